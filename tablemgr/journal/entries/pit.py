"""Entries about the tray, the drop and the people at the table. Transfers follow them."""

from typing import Literal

from msgspec import Struct

from tablemgr.journal.entries.base import Data

# A pause and a return bound a period of play without the system.
CountKind = Literal["opener", "shift", "spot", "closer", "pause", "return"]
SlipKind = Literal["fill", "credit"]
Capacity = Literal["cashier", "runner", "dealer", "supervisor"]


class Counted(Data, frozen=True):
    """`expected` is the tray's balance in the ledger, and None at a table's first opener."""

    kind = "counted"
    count: CountKind
    chips: dict[int, int]  # Denomination: how many.
    other: int  # Cash in a poker bank, or low chips judged by eye in a spot count.
    total: int
    expected: int | None
    dealer: str
    supervisor: str
    day: str  # The gaming day and shift that an opener or a shift count starts; else the current.
    shift: str
    untracked: bool = False  # Rounds were dealt since the last count whose bets nobody keyed.

    @property
    def is_compared(self) -> bool:
        """False where the ledger could not know what the tray should hold."""
        return self.expected is not None and self.count != "return" and not self.untracked

    @property
    def unexplained(self) -> int:
        return self.total - (self.expected or 0) if self.is_compared else 0


class DealerChanged(Data, frozen=True):
    kind = "dealer-changed"
    dealer: str
    name: str
    burns: int = 0


class BoxMounted(Data, frozen=True):
    kind = "box-mounted"
    box: str


class BoxPulled(Data, frozen=True):
    kind = "box-pulled"
    box: str
    drop: int
    cash: int  # The drop without markers and coupons. Rake counts as cash.


class BoxCounted(Data, frozen=True):
    kind = "box-counted"
    pulled: int  # The seq of its BoxPulled.
    box: str
    counted: int
    recorded: int
    counters: tuple[str, str]


class SlipRequested(Data, frozen=True):
    kind = "slip-requested"
    serial: str
    slip: SlipKind
    chips: dict[int, int]
    total: int
    supervisor: str
    day: str
    shift: str


class SlipSigned(Data, frozen=True):
    kind = "slip-signed"
    serial: str
    capacity: Capacity
    staff: str
    name: str


class SlipVoided(Data, frozen=True):
    kind = "slip-voided"
    serial: str
    reason: str
    cashier: str
    witness: str


Tender = Literal[
    "cash",
    "marker",
    "coupon",
    "marker-repaid-chips",
    "marker-repaid-cash",
    "cash-out",
    "money-play",  # Cash that was bet and lost. It is dropped, as a buy-in is.
    "money-play-kept",  # Cash that was bet and did not lose. Its player keeps it.
    "change-taken",  # The two halves of an exchange of cash for cash.
    "change-given",
]
Doubt = Literal[
    "issued-twice",
    "unknown",
    "overpaid",
    "other-player",
    "other-currency",
    "at-cage",
    "no-limit",
    "over-limit",
    "used-twice",
]


class Exchanged(Data, frozen=True):
    """A buy-in, or another exchange between a player and the table."""

    kind = "exchanged"
    tender: Tender
    amount: int
    seat: int
    player: str
    day: str  # The gaming day by the clock, for cash totals.
    reference: str = ""  # The number on a marker or coupon.
    approver: str | None = None


class ExchangeDoubted(Data, frozen=True):
    """A marker or a coupon was taken although the register spoke against it."""

    kind = "exchange-doubted"
    entry: int
    doubt: Doubt
    text: str
    approver: str | None = None
    cut_off: bool = False  # The table went by what it last knew.


class CashFlagged(Data, frozen=True):
    """A person's cash for the gaming day, in or out, passed a threshold, as the table knew it."""

    kind = "cash-flagged"
    player: str
    day: str
    direction: Literal["in", "out"]
    total: int
    level: Literal["log", "report"]


class Tipped(Data, frozen=True):
    """A tip outside a round."""

    kind = "tipped"
    amount: int
    dealer: str
    seat: int = 0


class CommissionSettled(Data, frozen=True):
    """A seat handed over the commission that it owed. Below zero, the house gave some back."""

    kind = "commission-settled"

    seat: int
    amount: int
    player: str
    waived: bool = False  # It was written off, and no chips moved.


class SeatChanged(Data, frozen=True):
    """Who is at a seat now; `player` is None when it is empty. Unnamed ids start with "~"."""

    kind = "seat-changed"
    seat: int
    player: str | None
    name: str = ""
    sitting_out: bool = False
    moved_from: int = 0  # The seat that they had just before.


class StackCorrected(Data, frozen=True):
    kind = "stack-corrected"
    seat: int
    old: int
    new: int


class PlayersMerged(Data, frozen=True):
    """An unnamed player turned out to be `into`: a card, or someone else unnamed."""

    kind = "players-merged"
    player: str
    into: str
    name: str
    reason: str = ""  # These two are set if it was said from the cash log.
    supervisor: str | None = None


class Rated(Data, frozen=True):
    """A supervisor's rating of a player, whole, as it now stands."""

    kind = "rated"

    rating: int  # The seq of its first entry.
    player: str
    average_bet: int  # Over the whole rating. 0 strikes one that was opened in error.
    supervisor: str
    name: str = ""
    spot: str = ""  # Where most was bet, in a game with spots.
    closed: bool = False
    result: int | None = None  # What the player won, if the supervisor could tell.


class DifferenceAnswered(Data, frozen=True):
    """What the pit found out about a count of the tray or of a box that it was told of."""

    kind = "difference-answered"
    at: int  # The seq of the count.
    note: str


class SignedShift(Struct, frozen=True, forbid_unknown_fields=True):
    """A shift's figures. Where a table opened twice in it, its openers and closers add up."""

    shift: str
    opener: int
    fills: int
    credits: int
    closer: int
    drop: int
    win: int
    unexplained: int


class DaySigned(Data, frozen=True):
    """The day's figures, and what was still open. Format 1 recorded neither."""

    kind = "day-signed"
    day: str
    note: str = ""
    shifts: tuple[SignedShift, ...] = ()
    boxes: tuple[str, ...] = ()
    slips: tuple[str, ...] = ()
    open_alerts: int = 0
    open_differences: int = 0
