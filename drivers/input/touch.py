"""Touch panels: each finger that lands in a zone is a press."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from drivers.input import events as ev
from drivers.input.buttons import binding_words, parse_binding
from drivers.input.events import DEBOUNCE_MS, Abilities, Decoder, DeviceState, Event, Heard, Press
from drivers.input.fingers import Fingers

# For a FIFO, which cannot be asked.
DEFAULT_RANGE = (0, 4095)

Range = tuple[int, int]
Point = tuple[float, float]
Reading = dict[int, float]  # Where a finger is, in percent of each axis.

WRONG_AXES = (
    "The panel gives its touches on other axes than those set. "
    "Set x_axis and y_axis: `tablemgr buttons learn --touch` finds them."
)


class Axes(NamedTuple):
    x: int
    y: int


SINGLE_TOUCH, MULTITOUCH = Axes(ev.ABS_X, ev.ABS_Y), Axes(ev.ABS_MT_X, ev.ABS_MT_Y)


def axis_code(name: str) -> int:
    """A name such as ABS_Z, in any case, or the number of an axis that has none."""
    for code in ev.PLACE_AXES:
        if name.upper() == axis_name(code):
            return code
    raise ValueError(f"{name} is not an axis, such as ABS_Z or ABS_RX.")


def axis_name(code: int) -> str:
    from evdev import ecodes

    return str(ecodes.ABS.get(code, code))


@dataclass(frozen=True, slots=True)
class Zone:
    """`box` is left, top, right and bottom, in percent of the panel as the player sees it."""

    action: str
    box: Sequence[float]
    seat: int | None = None

    def __post_init__(self) -> None:
        box = self.box
        if len(box) != 4 or not (0 <= box[0] < box[2] <= 100 and 0 <= box[1] < box[3] <= 100):
            raise ValueError(
                f"The box of {self.action} must be [left, top, right, bottom], 0 to 100."
            )

    def holds(self, x: float, y: float) -> bool:
        left, top, right, bottom = self.box
        return (left <= x < right or x == right == 100) and (
            top <= y < bottom or y == bottom == 100
        )

    def overlaps(self, other: "Zone") -> bool:
        return all(
            self.box[n] < other.box[n + 2] and other.box[n] < self.box[n + 2] for n in (0, 1)
        )


@dataclass(frozen=True, slots=True)
class Mounting:
    """The axes are swapped first, then inverted. Ranges are of the panel's own axes.

    `axes` is for a panel that reports on others than the usual ones.
    """

    swap: bool = False
    invert_x: bool = False
    invert_y: bool = False
    x_range: Range | None = None
    y_range: Range | None = None
    axes: Axes | None = None

    def __post_init__(self) -> None:
        if any(r and (len(r) != 2 or r[0] >= r[1]) for r in (self.x_range, self.y_range)):
            raise ValueError("A range must be [lowest, highest].")

    def upright(self, x: float, y: float) -> Point:
        x, y = (y, x) if self.swap else (x, y)
        return 100 - x if self.invert_x else x, 100 - y if self.invert_y else y


AS_MADE = Mounting()


class Panel(Decoder[Heard]):
    """Hears where each finger lands."""

    def __init__(self, mounting: Mounting = AS_MADE) -> None:
        self._mounting = mounting
        self._moved: set[int] = set()  # The axes that have ever been sent.
        self.reset(DeviceState())

    def suits(self, abilities: Abilities) -> bool:
        return bool({ev.BTN_TOUCH, ev.BTN_LEFT} & abilities.keys) or ev.ABS_MT_X in abilities.axes

    def reset(self, state: DeviceState) -> None:
        self._ranges = state.ranges
        self._fingers = Fingers(state, single_touch=self._mounting.axes is not None)

    def feed(self, event: Event) -> list[Heard]:
        if event.type == ev.EV_ABS and event.code in ev.PLACE_AXES:
            self._moved.add(event.code)
        heard: list[Heard] = []
        for finger, place in self._fingers.feed(event):
            self._lifted(finger, event.at_s)
            if place:
                reading = {axis: self._percent(axis, value) for axis, value in place.items()}
                heard += self._landed(finger, reading, event.at_s)
        return heard

    @abstractmethod
    def _landed(self, finger: int, reading: Reading, at_s: float) -> list[Heard]: ...

    def _lifted(self, finger: int, at_s: float) -> None:
        """Also called when one finger takes over another's slot."""

    @property
    def _axes(self) -> Axes:
        return self._mounting.axes or (MULTITOUCH if self._fingers.multitouch else SINGLE_TOUCH)

    @property
    def _on_wrong_axes(self) -> bool:
        """An axis that is declared but never sent has a value, which would put every touch in
        one place."""
        return (
            not self._fingers.multitouch and bool(self._moved) and not self._moved & {*self._axes}
        )

    def _point(self, reading: Reading) -> Point | None:
        x, y = self._axes
        if self._on_wrong_axes or x not in reading or y not in reading:
            return None
        return self._mounting.upright(reading[x], reading[y])

    def _percent(self, axis: int, value: int) -> float:
        given = {self._axes.x: self._mounting.x_range, self._axes.y: self._mounting.y_range}
        low, high = given.get(axis) or self._ranges.get(axis, DEFAULT_RANGE)
        return min(100, max(0, 100 * (value - low) / (high - low or 1)))


class Readings(Panel[Reading]):
    """Where each finger lands, on every axis: for setting a panel up."""

    def _landed(self, finger: int, reading: Reading, at_s: float) -> list[Reading]:
        return [reading]


class Touch(Panel[Press]):
    """A zone acts like a button: a second finger in it, or one that slides in, is no press."""

    def __init__(
        self,
        zones: Sequence[Zone],
        seat: int | None = None,
        mounting: Mounting = AS_MADE,
        debounce_ms: float = DEBOUNCE_MS,
    ) -> None:
        if not zones:
            raise ValueError("A touch panel needs zones.")
        for one, other in combinations(zones, 2):
            if one.overlaps(other):
                raise ValueError(f"The zones of {one.action} and {other.action} overlap.")
        self._zones = zones
        self.bindings = {n: parse_binding(z.action, z.seat or seat) for n, z in enumerate(zones)}
        self._debounce_s = debounce_ms / 1000
        self._touched = False
        super().__init__(mounting)

    @property
    def held(self) -> list[str]:
        return [binding_words(*self.bindings[zone]) for zone in self._zone_of_finger.values()]

    @property
    def fault(self) -> str | None:
        return WRONG_AXES if self._touched and self._on_wrong_axes else None

    def reset(self, state: DeviceState) -> None:
        super().reset(state)
        self._zone_of_finger: dict[int, int] = {}
        self._released_s: dict[int, float] = {}

    def _landed(self, finger: int, reading: Reading, at_s: float) -> list[Press]:
        self._touched, point = True, self._point(reading)
        zone = next((n for n, zone in enumerate(self._zones) if point and zone.holds(*point)), None)
        if zone is None:
            return []
        held = zone in self._zone_of_finger.values()
        self._zone_of_finger[finger] = zone
        if held or at_s - self._released_s.get(zone, float("-inf")) < self._debounce_s:
            return []
        return [Press(*self.bindings[zone], at_s)]

    def _lifted(self, finger: int, at_s: float) -> None:
        if finger in self._zone_of_finger:
            self._released_s[self._zone_of_finger.pop(finger)] = at_s
