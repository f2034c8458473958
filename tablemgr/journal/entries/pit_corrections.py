"""Entries that put the pit's books right. Each names what it corrects, which stays as it was.

A correction gives the whole new figure, never a difference, so that the last one decides.
"""

from typing import Literal

from tablemgr.journal.entries.base import Data
from tablemgr.journal.entries.pit import Exchanged

# Chips that are a player's own: a tip, or in poker a stack brought to the table or added to.
OwnChips = Literal["tip", "sit", "add-chips"]
AdjustedFigure = Literal["drop", "fills", "credits", "closer"]


class Countersigned(Data, frozen=True, kw_only=True):
    """The actor and the approver both sign it."""

    reason: str
    approver: str


class ExchangeCorrected(Countersigned, frozen=True):
    """An amount of 0 voids it."""

    kind = "exchange-corrected"
    entry: int
    was: Exchanged
    now: Exchanged
    seated: int  # A seq at which the player of `now` had its seat.


class ChipsCorrected(Countersigned, frozen=True):
    """`entry` is a tip, or the transfer that brought chips to a stack."""

    kind = "chips-corrected"
    entry: int
    what: OwnChips
    seat: int
    old: int
    new: int


class CountCorrected(Countersigned, frozen=True):
    kind = "count-corrected"
    entry: int
    chips: dict[int, int]
    other: int
    old: int
    total: int


class BoxRecounted(Countersigned, frozen=True):
    kind = "box-recounted"
    pulled: int
    box: str
    old: int
    counted: int
    recorded: int


class BoxRenumbered(Countersigned, frozen=True):
    """Without `pulled`, it is the box that is on the table."""

    kind = "box-renumbered"
    old: str
    box: str
    pulled: int | None = None


class SlipCorrected(Countersigned, frozen=True):
    """The chips that a complete slip really moved."""

    kind = "slip-corrected"
    serial: str
    chips: dict[int, int]
    old: int
    total: int


class Restated(Data, frozen=True):
    """After a correction, this is what an earlier count or pulled box should have held."""

    kind = "restated"
    entry: int
    expected: int


class PlayerCorrected(Countersigned, frozen=True):
    """At this seat, from seq `first` to `last`, `old` was `new`. A visit has one for each seat."""

    kind = "player-corrected"
    seat: int
    first: int
    last: int
    old: str
    new: str
    name: str = ""


class PlayersParted(Countersigned, frozen=True):
    """Undoes a PlayersMerged."""

    kind = "players-parted"
    player: str
    into: str


class Adjusted(Countersigned, frozen=True):
    """An auditor changes a figure of `of_day`. It counts on `day`, and no chips move."""

    kind = "adjusted"
    day: str
    of_day: str
    figure: AdjustedFigure
    amount: int


KINDS: tuple[type[Countersigned], ...] = tuple(Countersigned.__subclasses__())
