"""Counts that differ by the tolerance or more. Each is raised with the pit until it is answered."""

from msgspec import Struct
from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections
from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import money
from tablemgr.pit import entered
from tablemgr.pit.gaming_day import gaming_day, local_time

KINDS = (pit.Counted, pit.BoxCounted, pit.DifferenceAnswered)
CORRECTIONS = (
    pit_corrections.CountCorrected,
    pit_corrections.BoxRecounted,
    pit_corrections.Restated,
)
_COUNTS = {"opener": "The opener", "closer": "The closer"}


class Difference(Struct, frozen=True):
    what: str  # "The closer", "Box 7".
    amount: int  # Over, or short if below zero.
    day: str
    time: str  # Local, to the minute.
    dealer: str = ""  # Who counted the tray, and so may not answer for it.

    def __str__(self) -> str:
        side = "over" if self.amount > 0 else "short"
        return f"{self.what} was {money(abs(self.amount))} {side}"


def after(raised: dict[int, Difference], house: House, entry: Entry[Data]) -> dict[int, Difference]:
    """Those that are unanswered, by the seq of their count."""
    match data := entry.data:
        case pit.Counted() if data.unexplained:
            what = _COUNTS.get(data.count, f"The {data.count} count")
            amount, day, dealer = data.unexplained, data.day, data.dealer
        case pit.BoxCounted():
            what, amount = f"Box {data.box}", data.counted - data.recorded
            day, dealer = gaming_day(house, entry.time).isoformat(), ""
        case pit.DifferenceAnswered():
            return {seq: one for seq, one in raised.items() if seq != data.at}
        case _:
            return raised
    if not house.raises(amount):
        return raised
    time = f"{local_time(house, entry.time):%Y-%m-%d %H:%M}"
    return raised | {entry.seq: Difference(what, amount, day, time, dealer)}


def corrected(
    raised: dict[int, Difference], house: House, item: entered.AnyItem | None, time: str
) -> dict[int, Difference]:
    """A correction settles a difference, changes it, or raises a new one."""
    count: Entry[Data]
    match item:
        case entered.Count():
            count = Entry(item.seq, item.time, "", item.data)
        case entered.Box() if item.counted is not None:
            figures = (item.data.box, item.counted, item.data.cash)
            count = Entry(item.counted_at, time, "", pit.BoxCounted(item.seq, *figures, ("", "")))
        case _:
            return raised
    return after({seq: one for seq, one in raised.items() if seq != count.seq}, house, count)


def restated(count: Entry[Data], correction: Data) -> Entry[Data]:
    """The count of a tray or a box after a correction, which may be of another count."""
    data = count.data
    if isinstance(data, pit.Counted):
        match correction:
            case pit_corrections.CountCorrected(entry=count.seq, total=total):
                data = replace(data, total=total)
            case pit_corrections.Restated(entry=count.seq, expected=expected):
                data = replace(data, expected=expected)
    elif isinstance(data, pit.BoxCounted):
        match correction:
            case pit_corrections.BoxRecounted(pulled=data.pulled, counted=counted):
                data = replace(data, counted=counted)
            case pit_corrections.Restated(entry=data.pulled, expected=expected):
                data = replace(data, recorded=expected)
    return replace(count, data=data)
