"""Wires the drivers to the writer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from drivers.device_thread import DeviceThread
from drivers.input.reader import InputReader
from drivers.shoe.protocols import make_codec
from drivers.shoe.reader import ShoeReader
from drivers.shoe.reports import Report
from tablemgr.service.devices.badges import LastBadge
from tablemgr.service.devices.buttons import Presses
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.service.devices.shoe_reports import shoe_report
from tablemgr.service.devices.shoe_settings import ShoeSettings
from tablemgr.service.settings import Settings
from tablemgr.service.writer import Writer
from tablemgr.staff.database import Staff
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import DeviceStatus, ShoeReports

SHOE = "shoe"


class Devices:
    def __init__(self, settings: Settings, writer: Writer, staff: Staff) -> None:
        self.badge = LastBadge()
        self.presses = Presses(writer, staff)
        self.shoe = shoe_reader(settings.shoe, writer) if settings.shoe else None
        self._readers: list[DeviceThread[Any]] = [self.shoe] if self.shoe else []
        self._readers += [self._input_reader(one, writer) for one in settings.inputs]

    @contextmanager
    def reading(self) -> Iterator[None]:
        with ExitStack() as stack:
            for reader in self._readers:
                reader.start()
                stack.callback(reader.stop)
            yield

    def _input_reader(self, one: InputSettings, writer: Writer) -> InputReader[Any]:
        on_inputs: Callable[[list[Any]], bool]
        if one.reads == "cards":
            on_inputs = partial(report_cards, writer, one.name)
        elif one.reads == "badges":
            on_inputs = self.badge.scanned
        else:
            on_inputs = partial(self.presses.take, one.name, one.guard_ms)
        on_link = partial(report_link, writer, one.name, reads_cards=one.reads == "cards")
        return InputReader(
            one.decoder(),
            on_inputs,
            on_link,
            device=one.device,
            phys=one.phys,
            node=one.node,
            stuck_ms=one.stuck_ms,
        )


def shoe_reader(shoe: ShoeSettings, writer: Writer) -> ShoeReader:
    codec = make_codec(
        shoe.protocol,
        shoe.code_map,
        double_read_ms=shoe.double_read_ms,
        suppress_ms=shoe.suppress_ms,
        acknowledge=shoe.acknowledge,
    )
    on_link = partial(report_link, writer, SHOE, reads_cards=True)
    return ShoeReader(shoe.port, codec, partial(report_cards, writer, SHOE), on_link, shoe.baud)


def report_cards(writer: Writer, device: str, reports: Sequence[Report]) -> bool:
    """Reports that came together are stored together: a crash cannot keep only some."""
    heard = tuple(shoe_report(device, one) for one in reports)
    return writer.report(Happening(f"@{device}", ShoeReports(heard)))


def report_link(
    writer: Writer, device: str, up: bool, detail: str, *, reads_cards: bool = False
) -> None:
    writer.report(Happening(f"@{device}", DeviceStatus(device, up, detail, reads_cards)))
