"""The [[input]] tables of table.toml: buttons, touch panels and keyboard-wedge scanners."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from drivers.input.buttons import Buttons, key_code, parse_binding
from drivers.input.events import DEBOUNCE_MS, STUCK_MS, Decoder
from drivers.input.touch import AS_MADE, Axes, Mounting, Range, Touch, Zone, axis_code
from drivers.input.wedge import BadgeWedge, CardWedge
from drivers.shoe.scans import DOUBLE_READ_MS
from tablemgr.files import Section
from tablemgr.games.protocol import Game
from tablemgr.games.wording import seat_numbers
from tablemgr.service.devices.bindings import check_binding
from tablemgr.service.devices.shoe_settings import read_code_map

GUARD_MS = 300
NAME = re.compile(r"\w[\w .'-]{0,39}")
# These act in the journal under their own names.
TAKEN_NAMES = ("shoe", "table", "journal", "console")

MOST_NODES = 64
_COMMON = ("name", "kind", "device", "phys", "node")
_PRESSED = ("seat", "guard_ms", "debounce_ms", "stuck_ms")
_KEYS_BY_KIND = {
    "buttons": ("keys", *_PRESSED),
    "touch": (
        "zones",
        "swap",
        "invert_x",
        "invert_y",
        "x_range",
        "y_range",
        "x_axis",
        "y_axis",
        *_PRESSED,
    ),
    "scanner": ("reads", "code_map", "double_read_ms", "suppress_ms"),
}


@dataclass(frozen=True)
class InputSettings:
    name: str
    kind: str
    device: str | None = None
    phys: str | None = None
    node: int | None = None
    seat: int | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    zones: tuple[Zone, ...] = ()
    mounting: Mounting = AS_MADE
    guard_ms: int = GUARD_MS
    debounce_ms: int = DEBOUNCE_MS
    stuck_ms: int = STUCK_MS
    reads: str = ""
    code_map: Mapping[str, str] = field(default_factory=dict)
    double_read_ms: int = DOUBLE_READ_MS
    suppress_ms: int = 0

    def decoder(self) -> Decoder[Any]:
        if self.kind == "buttons":
            return Buttons(self.keys, self.seat, self.debounce_ms)
        if self.kind == "touch":
            return Touch(self.zones, self.seat, self.mounting, self.debounce_ms)
        if self.reads == "cards":
            return CardWedge(self.code_map, self.double_read_ms, self.suppress_ms)
        return BadgeWedge()


def read_inputs(top: Section, folder: Path, game: Game) -> tuple[InputSettings, ...]:
    inputs: list[InputSettings] = []
    for section in top.sections("input"):
        one = _read_input(section, folder, game)
        for other in inputs:
            if one.name.lower() == other.name.lower():
                raise section.wrong("name", f'must be its own: another input is "{other.name}"')
            if _same_device(one, other):
                problem = (
                    f'is also that of "{other.name}": list a device once, with all its keys. '
                    "If one plug makes several, give each its phys and node"
                )
                raise section.wrong("device" if one.device else "phys", problem)
        inputs.append(one)
    return tuple(inputs)


def _same_device(one: InputSettings, other: InputSettings) -> bool:
    if one.device or other.device or one.phys != other.phys:
        return bool(one.device) and one.device == other.device
    # One plug may make several devices, all with one physical path.
    return one.node == other.node if one.node and other.node else one.kind == other.kind


def check_name(name: str) -> None:
    if not NAME.fullmatch(name) or name.lower() in TAKEN_NAMES:
        rule = f"1 to 40 letters, digits, spaces and dashes, and none of {', '.join(TAKEN_NAMES)}"
        raise ValueError(f"must be {rule}")


def _read_input(section: Section, folder: Path, game: Game) -> InputSettings:
    kind = section.choice("kind", list(_KEYS_BY_KIND))
    section.only(*_COMMON, *_KEYS_BY_KIND[kind])
    name, device, phys = section.text("name"), section.text("device", ""), section.text("phys", "")
    try:
        check_name(name)
    except ValueError as error:
        raise section.wrong("name", str(error)) from None
    if bool(device) == bool(phys) or "\0" in device:
        problem = "or phys must name the device, but not both. `tablemgr buttons list` shows them"
        raise section.wrong("device", problem)
    node = section.integer("node", 1, MOST_NODES) if "node" in section else None
    if node and device:
        raise section.wrong("node", "goes with phys, not with device")
    own = _scanner(section, folder) if kind == "scanner" else _pressed(section, kind, game)
    settings = InputSettings(name, kind, device or None, phys or None, node, **own)
    with _blaming(section, _KEYS_BY_KIND[kind][0]):
        settings.decoder()
    return settings


def _scanner(section: Section, folder: Path) -> dict[str, Any]:
    if section.choice("reads", ("cards", "badges")) == "badges":
        section.only(*_COMMON, "reads")
        return {"reads": "badges"}
    return {
        "reads": "cards",
        "code_map": read_code_map(section, folder),
        "double_read_ms": section.integer("double_read_ms", 0, 5000, DOUBLE_READ_MS),
        "suppress_ms": section.integer("suppress_ms", 0, 5000, 0),
    }


def _pressed(section: Section, kind: str, game: Game) -> dict[str, Any]:
    seat = _seat(section, game)
    shared = {
        "seat": seat,
        "guard_ms": section.integer("guard_ms", 0, 5000, GUARD_MS),
        "debounce_ms": section.integer("debounce_ms", 0, 1000, DEBOUNCE_MS),
        "stuck_ms": section.integer("stuck_ms", 100, 600_000, STUCK_MS),
    }
    if kind == "buttons":
        return shared | {"keys": _keys(section.section("keys"), seat, game)}
    flags = (section.flag(flag, False) for flag in ("swap", "invert_x", "invert_y"))
    swap, invert_x, invert_y = flags
    ranges = _range(section, "x_range"), _range(section, "y_range")
    zones = tuple(_zone(zone, seat, game) for zone in section.sections("zones"))
    mounting = Mounting(swap, invert_x, invert_y, *ranges, axes=_axes(section))
    return shared | {"zones": zones, "mounting": mounting}


def _seat(section: Section, game: Game) -> int | None:
    if "seat" not in section:
        return None
    if (seat := section.integer("seat", 1, game.seats[-1])) not in game.seats:
        raise section.wrong("seat", f"is wrong: {seat_numbers(game.seats)}")
    return seat


def _keys(section: Section, seat: int | None, game: Game) -> dict[str, str]:
    keys = {key.upper(): section.text(key) for key in section.values}
    for key, binding in keys.items():
        with _blaming(section, key):
            key_code(key)
            check_binding(*parse_binding(binding, seat), game)
    return keys


def _zone(section: Section, seat: int | None, game: Game) -> Zone:
    section.only("action", "seat", "box")
    action, own_seat, box = section.text("action"), _seat(section, game), section.items("box")
    with _blaming(section, "action"):
        check_binding(*parse_binding(action, own_seat or seat), game)
    if not all(type(edge) in (int, Decimal) for edge in box):
        raise section.wrong("box", "must be four numbers: [left, top, right, bottom], 0 to 100")
    with _blaming(section, "box"):
        return Zone(action, [float(Decimal(edge)) for edge in box], own_seat)


def _range(section: Section, key: str) -> Range | None:
    if key not in section:
        return None
    ends = section.items(key)
    if [type(end) for end in ends] != [int, int] or ends[0] >= ends[1]:
        raise section.wrong(key, "must be two whole numbers: [lowest, highest]")
    return ends[0], ends[1]


def _axes(section: Section) -> Axes | None:
    if "x_axis" not in section and "y_axis" not in section:
        return None
    codes = []
    for key in ("x_axis", "y_axis"):
        name = section.text(key)
        with _blaming(section, key):
            codes.append(axis_code(name))
    if codes[0] == codes[1]:
        raise section.wrong("y_axis", "must be another axis than x_axis")
    return Axes(*codes)


@contextmanager
def _blaming(section: Section, key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise section.wrong(key, f"is wrong: {error}") from None
    except ImportError:
        raise section.wrong(key, "needs evdev, which runs on Linux only") from None
