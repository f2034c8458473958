"""The doctor's look at the shoe and the input devices."""

import errno
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from drivers.input import devices as input_devices
from drivers.shoe import ports
from drivers.shoe.code_map import missing_cards
from drivers.shoe.protocols import make_codec
from drivers.stop import Stop
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.ops.doctor.check import Check, fault, fine, is_running, note
from tablemgr.ops.doctor.port_holders import other_holders
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.service.devices.shoe_settings import ShoeSettings
from tablemgr.service.devices.wiring import SHOE
from tablemgr.service.settings import Settings

NUMBERED = re.compile(r"/dev/(ttyUSB|ttyACM|input/event)\d+")
BY_ID = re.compile(r"/dev/(serial|input)/by-id/.+")
IN_USE = "Stop the other program. `sudo fuser -v` with the device's path names it."
FREE_IT = "Free the button or replace it, and take anything that lies on a panel off it."
INPUT_FIX = "Check the cable, then device or phys: `tablemgr buttons list` shows what is there."


def check_devices(folder: Path, settings: Settings, journal: Journal) -> Iterator[Check]:
    """Opening a running table's port would take its cards, so its own word is asked instead."""
    devices = [
        (one.name, one.device, partial(_try_input, one), INPUT_FIX) for one in settings.inputs
    ]
    shoe = settings.shoe
    if shoe:
        devices.insert(0, (SHOE, shoe.port, partial(_try_shoe, shoe), _shoe_fix(shoe.port)))
        yield from _other_readers(shoe.port, folder)
    for name, path, try_it, fix in devices:
        yield _as_journaled(journal, name, fix) if is_running(folder) else try_it()
        yield from _unstable_name(name, path or "")
    maps = {one.name: one.code_map for one in settings.inputs} | {SHOE: shoe and shoe.code_map}
    for name, code_map in maps.items():
        if code_map and (missing := missing_cards(code_map)):
            found = f"The code map has no code for: {' '.join(missing)}."
            yield fault(name, found, "Add them, or make a new map with `tablemgr shoe learn`.")


def _other_readers(port: str, folder: Path) -> Iterator[Check]:
    for holder in other_holders(port, folder):
        found = f"{holder.name} (process {holder.pid}) has {port} open, and can take its cards."
        yield fault(SHOE, found, "Stop that program, and keep it from starting again.")


def _unstable_name(name: str, path: str) -> Iterator[Check]:
    if NUMBERED.fullmatch(path):
        found = f"The number in {path} can change when it is plugged in again."
    elif BY_ID.fullmatch(path):
        found = f"Devices of one make may share the name {path}, which then leads to any of them."
    else:
        return
    if name == SHOE:
        stable = ports.stable_name(path) or "its name under /dev/serial/by-path"
        yield note(name, found, f"Use {stable}.")
    else:
        advice = "Use its name under /dev/input/by-path, or what `tablemgr buttons list` shows."
        yield note(name, found, advice)


def _as_journaled(journal: Journal, name: str, fix: str) -> Check:
    last = None
    for entry in journal.marked(lifecycle.Started, lifecycle.DeviceChanged):
        if isinstance(entry.data, lifecycle.Started):
            last = None
        elif isinstance(entry.data, lifecycle.DeviceChanged) and entry.data.device == name:
            last = entry.data
    if last is None:
        found = "The running table has not reported it."
        return fault(name, found, "If it is new in the settings, restart the table.")
    found = f"The running table says: {last.detail}"
    if last.up:
        return fine(name, found)
    return fault(name, found, FREE_IT if "stuck" in last.detail else fix)


def _try_shoe(shoe: ShoeSettings) -> Check:
    baud = shoe.baud or make_codec(shoe.protocol, shoe.code_map).baud
    try:
        with closing(Stop()) as stop:
            ports.open_port(shoe.port, baud, stop).close()
    except ports.LINE_ERRORS as error:
        fix = _fix(getattr(error, "errno", None), "dialout", _shoe_fix(shoe.port))
        return fault(SHOE, ports.why_not_open(shoe.port, error), fix)
    return fine(SHOE, f"{shoe.port} opens. To try a card: tablemgr shoe listen {shoe.port}")


def _shoe_fix(port: str) -> str:
    if "://" in port:
        return "Check the serial server's power and network, and its address in [shoe] port."
    present = ", ".join(ports.plugged_in()) or "none"
    return f"Check the cable, then [shoe] port. Serial ports that are plugged in: {present}."


def _try_input(one: InputSettings) -> Check:
    decoder, where = one.decoder(), str(one.device or one.phys)
    try:
        path = one.device or input_devices.find(where, one.node, decoder.suits)
        with closing(input_devices.open_device(path)) as device:
            decoder.reset(device.state())
    except OSError as error:
        fix = _fix(error.errno, "input", INPUT_FIX)
        return fault(one.name, input_devices.why_not_open(where, error), fix)
    plugged = input_devices.plugged_at(path)
    if plugged and not decoder.suits(plugged.abilities):
        found = f'{where} is "{plugged.name}", which lacks the keys for this.'
        return fault(one.name, found, "`tablemgr buttons learn` finds the right device.")
    if decoder.held:
        return fault(one.name, f"The button for {decoder.held[0]} is down.", FREE_IT)
    return fine(one.name, f"{where} opens.")


def _fix(code: int | None, group: str, otherwise: str) -> str:
    if code == errno.EACCES:
        return f"sudo usermod -aG {group} USER, for the table's user, who then logs in again."
    return IN_USE if code in (errno.EBUSY, errno.EAGAIN) else otherwise
