"""The options, readers and files of the shoe's commands."""

import contextlib
import os
import queue
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from drivers.device_thread import DeviceThread
from drivers.shoe.codec import Codec
from drivers.shoe.protocols import PROTOCOLS
from drivers.shoe.reader import ShoeReader
from drivers.shoe.reports import Report
from tablemgr.refusal import BadInput
from tablemgr.service.devices.shoe_settings import load_code_map

MAX_WAITING = 1000
protocol_choice = click.Choice(PROTOCOLS, case_sensitive=False)
map_option = click.option(
    "--map", "map_path", type=click.Path(path_type=Path), help="The code map, for line and ssi."
)
baud_option = click.option(
    "--baud", type=click.IntRange(50, 4_000_000), help="If it is not the protocol's usual rate."
)


def shoe_reports(
    port: str, codec: Codec, baud: int | None
) -> contextlib.AbstractContextManager[Iterator[Report]]:
    where = f"{port} at {baud or codec.baud} baud"
    return device_reports(partial(ShoeReader, port, codec, baud=baud), where)


@contextlib.contextmanager
def device_reports(
    make: Callable[..., DeviceThread[Report]], where: str
) -> Iterator[Iterator[Report]]:
    """A port that cannot be opened at first is a mistake. One that is lost later is waited for."""
    heard: queue.Queue[Report] = queue.Queue(MAX_WAITING)
    first_link: queue.Queue[tuple[bool, str]] = queue.Queue()
    opened = False

    def on_reports(reports: list[Report]) -> bool:
        for report in reports:
            heard.put(report)
        return True

    def on_link(up: bool, detail: str) -> None:
        if opened:
            click.echo(detail, err=True)
        else:
            first_link.put((up, detail))

    try:
        reader = make(on_reports, on_link)
    except ValueError as error:
        raise BadInput(str(error)) from None
    reader.start()
    try:
        opened, detail = first_link.get()
        if not opened:
            raise BadInput(detail)
        click.echo(f"Listening to {where}.", err=True)
        yield iter(heard.get, None)
    finally:
        reader.stop()


@contextlib.contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Private, as codes and recordings give cards away. Removed again if it stays empty."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise BadInput(f"{path}: cannot be created: {error.strerror}") from None
    with os.fdopen(descriptor, "wb") as file:
        try:
            yield file
        finally:
            if not file.tell():
                path.unlink()


def optional_code_map(path: Path | None) -> dict[str, str] | None:
    return load_code_map(path) if path else None


def report_line(report: Report) -> str:
    late = "(the value of an unread card)" if report.late else ""
    words = (report.card, late, report.detail)
    return f"{report.kind:9}{' '.join(filter(None, words))}"
