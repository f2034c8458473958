"""The sums behind win, hold and unexplained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import astuple

from tablemgr.journal.entries import pit
from tablemgr.reports.reading.source import Source
from tablemgr.reports.sheet import Cells, percent


class Figures(Struct):
    """Amounts are the house's: a gain is above zero."""

    rounds: int = 0
    tray: int = 0  # The later count less the earlier.
    fills: int = 0
    credits: int = 0
    cash: int = 0
    markers: int = 0  # Issued, less those repaid at the table.
    coupons: int = 0
    rake: int = 0
    box: int = 0  # What the count room found, less what was recorded.
    results: int = 0
    dealer_bets: int = 0
    amendments: int = 0
    mispays: int = 0
    untracked: int = 0  # Play without the system.
    by_count: int = 0  # Play whose bets nobody keyed.
    commission: int = 0  # What was collected, less what was marked as owed.

    @property
    def drop(self) -> int:
        return self.cash + self.markers + self.coupons + self.rake + self.box

    @property
    def win(self) -> int:
        return self.tray + self.credits + self.drop - self.fills

    @property
    def unexplained(self) -> int:
        owed = self.results + self.dealer_bets + self.amendments + self.commission
        return self.win - owed - self.mispays - self.untracked - self.by_count

    def add(self, other: "Figures") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def __neg__(self) -> "Figures":
        return Figures(*(-value for value in astuple(self)))


@dataclass(frozen=True)
class Line:
    """Figures that count towards a table's shift."""

    source: Source
    day: str
    shift: str
    figures: Figures


def summed(many: Iterable[Figures]) -> Figures:
    return Figures(*map(sum, zip(*map(astuple, many), strict=True)))


def takings(lines: Sequence[Line]) -> Cells:
    """Poker's drop is its rake. It is kept apart, so that it cannot flatter the hold."""
    banked = [line.figures for line in lines if line.source.banked]
    poker = [line.figures for line in lines if not line.source.banked]
    house, whole = summed(banked), summed(banked + poker)
    return {
        "rounds": whole.rounds,
        "drop": house.drop if banked else None,
        "rake": summed(poker).drop if poker else None,
        "win": whole.win,
        "hold": percent(house.win, house.drop),
        "unexplained": whole.unexplained,
    }


def by_count_notes(lines: Iterable[Line]) -> list[str]:
    tables = dict.fromkeys(line.source.table for line in lines if line.figures.by_count)
    if not tables:
        return []
    return [
        f"No bets were tracked at {', '.join(tables)}. That win comes from the counts alone, so "
        "a mispay or a theft from the tray cannot show as unexplained. A short drop box still does."
    ]


def of_exchange(exchange: pit.Exchanged) -> Figures:
    """A marker that is repaid comes out of the box, and its cash, if any, goes in."""
    amount = exchange.amount
    match exchange.tender:
        case "cash" | "money-play":
            return Figures(cash=amount)
        case "coupon":
            return Figures(coupons=amount)
        case "marker":
            return Figures(markers=amount)
        case "marker-repaid-chips":
            return Figures(markers=-amount)
        case "marker-repaid-cash":
            return Figures(cash=amount, markers=-amount)
        case "cash-out" | "money-play-kept" | "change-taken" | "change-given":
            return Figures()
