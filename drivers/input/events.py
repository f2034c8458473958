"""Linux input events, and what every decoder of them offers. No I/O and no clock."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_MT_REPORT, SYN_DROPPED = 0, 2, 3
UP, DOWN = 0, 1
BTN_LEFT, BTN_TOUCH = 0x110, 0x14A
ABS_X, ABS_Y, ABS_PRESSURE = 0, 1, 0x18
ABS_MT_TOUCH_MAJOR, ABS_MT_PRESSURE = 0x30, 0x3A
ABS_MT_SLOT, ABS_MT_X, ABS_MT_Y, ABS_MT_TRACKING_ID = 0x2F, 0x35, 0x36, 0x39
# A panel that describes its axes twice gets the next free codes for the second pair.
PLACE_AXES = range(ABS_PRESSURE)

DEBOUNCE_MS = 30
STUCK_MS = 5000

Heard = TypeVar("Heard")


class Event(NamedTuple):
    at_s: float
    type: int
    code: int
    value: int


@dataclass(frozen=True, slots=True)
class Press:
    """`at_s` is when it was pressed, on the clock of `time.monotonic`."""

    seat: int | None
    action: str
    at_s: float = field(default=0.0, compare=False)


@dataclass(frozen=True, slots=True)
class DeviceState:
    """Devices send only changes, so this is asked for on opening and after events are lost."""

    at_s: float = float("-inf")
    keys_down: frozenset[int] = frozenset()
    ranges: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    slot: int = 0
    # By slot and axis. Those that are not multitouch are in slot 0.
    positions: Mapping[tuple[int, int], int] = field(default_factory=dict)


class Abilities(NamedTuple):
    """The codes that a device says it can send."""

    keys: frozenset[int]
    axes: frozenset[int]


class Decoder(ABC, Generic[Heard]):
    @abstractmethod
    def suits(self, abilities: Abilities) -> bool:
        """Whether such a device could be the one meant: one plug may make several."""

    @abstractmethod
    def reset(self, state: DeviceState) -> None:
        """Whatever is down already is no press."""

    @abstractmethod
    def feed(self, event: Event) -> list[Heard]: ...

    @property
    def mid_frame(self) -> bool:
        return False

    @property
    def held(self) -> list[str]:
        """The buttons that are down now, in words."""
        return []

    @property
    def fault(self) -> str | None:
        """What its events show to be wrong with the device's settings."""
        return None

    def cut_off(self) -> list[Heard]:
        """The device fell silent in mid-frame, or was lost."""
        return []

    def overflowed(self) -> list[Heard]:
        """Events were lost. `reset` follows."""
        return []
