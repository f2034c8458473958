"""Entries about the table itself: its identity, settings, devices and staff."""

from typing import Any, Literal

from msgspec import Struct

from tablemgr.journal.entries.base import Data


class TableCreated(Data, frozen=True):
    kind = "table-created"
    format: int
    table: str
    game: str
    public_key: str
    training: bool


class FormatRaised(Data, frozen=True):
    """What follows is of this format. An earlier reader refuses this kind, and so misreads none."""

    kind = "format-raised"
    format: int


class EpochStarted(Data, frozen=True):
    """A restore or a replaced box. The actor is the manager; a count and a shuffle follow."""

    kind = "epoch-started"
    epoch: int
    parent_hash: str
    public_key: str
    reason: str


class Started(Data, frozen=True):
    kind = "started"
    version: str


class Seal(Data, frozen=True):
    """The table's signature over the hash of the entry before it."""

    kind = "seal"
    routine = True
    signature: str


class Accepted(Data, frozen=True):
    """Ends a command's entries. A retry with the same id gets the same answer."""

    kind = "accepted"
    routine = True
    id: str
    command: str
    digest: str
    message: str = ""


class RulesSet(Data, frozen=True):
    """The rules of every round that starts after it."""

    kind = "rules-set"
    game: str
    rules: dict[str, Any]
    approver: str | None = None  # None if they came from table.toml.


class LimitsPlanned(Data, frozen=True):
    """The limits that each count which starts this shift puts in force. None ends the plan."""

    kind = "limits-planned"
    shift: str
    limits: dict[str, int]  # By their keys in the rules.
    approver: str


class Shift(Struct, frozen=True):
    name: str
    starts: int  # Local hour.


class House(Struct, frozen=True, cache_hash=True):
    """The settings that do not depend on the game."""

    currency: str = "USD"
    chips: tuple[int, ...] = (100, 250, 500, 2_500, 10_000, 50_000, 100_000)
    time_zone: str = "UTC"
    day_starts: int = 6
    shifts: tuple[Shift, ...] = (Shift("day", 6), Shift("swing", 14), Shift("grave", 22))
    low_tray: int = 500_000
    count_tolerance: int = 2_500
    cash_log: int = 300_000
    cash_report: int = 1_000_000
    bet_rise: int = 2_500
    settled_hands_stand: bool = True
    burn_new_shoe: int = 1
    burn_new_dealer: int = 1
    shuffle_at_percent: int = 60
    cash_report_days: int = 15

    def raises(self, difference: int) -> bool:
        """Whether a tray or a box is out by enough to be raised with the pit."""
        return difference != 0 and abs(difference) >= self.count_tolerance


class HouseSet(Data, frozen=True):
    kind = "house-set"
    house: House


class DeviceChanged(Data, frozen=True):
    kind = "device-changed"
    device: str
    up: bool
    detail: str = ""


class DeviceNoted(Data, frozen=True):
    kind = "device-noted"
    device: str
    detail: str


StaffEventName = Literal[
    "signed-in",
    "signed-out",
    "sign-in-failed",
    "tried-while-disabled",
    "locked",
    "added",
    "role-set",
    "pin-reset",
    "badge-set",
    "disabled",
    "enabled",
    "renamed",
    "replaced",
]


class StaffEvent(Data, frozen=True):
    kind = "staff-event"
    event: StaffEventName
    staff: str
    name: str = ""
    role: str = ""


class StaffRenamed(StaffEvent, frozen=True):
    """A name was corrected (`renamed`), or the floor gave the id to another person (`replaced`).

    It is a kind of its own, so that a report finds it without reading every sign-in.
    """

    kind = "staff-renamed"
    old: str = ""
    reason: str = ""
    approver: str | None = None


class CardsLooked(Data, frozen=True):
    """An auditor saw the cards that a round never showed."""

    kind = "cards-looked"
    round: int


class FloorCalled(Data, frozen=True):
    kind = "floor-called"
    calling: bool  # False when the call is answered or taken back.


class AlertRaised(Data, frozen=True):
    kind = "alert-raised"
    detector: str
    text: str
    chance: str  # How likely this is in honest play, as a decimal number.
    people: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    rounds: tuple[int, ...] = ()
    at: int = 0  # The seq of the entry that completed the evidence.


class AlertHandled(Data, frozen=True):
    kind = "alert-handled"
    alert: int
    closed: bool  # False: only acknowledged.
    note: str = ""
