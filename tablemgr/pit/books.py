"""What the pit keeps track of at one table."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.accounts import DROP, TRAY
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, play
from tablemgr.pit import entered
from tablemgr.pit.cash import CASH, Direction
from tablemgr.pit.entered import Entered
from tablemgr.pit.gaming_day import shift_at
from tablemgr.pit.ledger import post
from tablemgr.pit.people import Identities, People
from tablemgr.pit.slips import Slip

Status = Literal["closed", "open", "paused"]
_STATUS_AFTER: dict[pit.CountKind, Status] = {
    "opener": "open",
    "closer": "closed",
    "pause": "paused",
    "return": "open",
}


class Books(Struct, frozen=True):
    balances: dict[str, int] = field(default_factory=dict)
    status: Status = "closed"
    last_count: pit.Counted | None = None
    shift_ends: str = ""
    box: str | None = None
    box_cash: int = 0
    pulled_boxes: dict[int, pit.BoxPulled] = field(default_factory=dict)  # Not yet counted.
    slips_issued: int = 0
    open_slips: dict[str, Slip] = field(default_factory=dict)
    entered: Entered = Entered()
    people: People = People()
    unsigned_days: tuple[str, ...] = ()

    def balance(self, account: str) -> int:
        return self.balances.get(account, 0)

    def cash_totals(self, day: str) -> dict[tuple[str, Direction], int]:
        totals: dict[tuple[str, Direction], int] = {}
        identities = self.identities()
        for item in self.entered.all(entered.Exchange):
            if item.data.day == day and item.data.amount and item.data.tender in CASH:
                key = (identities.of(item.data.player), CASH[item.data.tender])
                totals[key] = totals.get(key, 0) + item.data.amount
        return totals

    def identities(self) -> Identities:
        return Identities(self.people.joins)


def books_after(books: Books, house: lifecycle.House, entry: Entry[Data]) -> Books:
    keyed, people = books.entered.after(entry), books.people.after(entry)
    if keyed is not books.entered or people is not books.people:
        books = replace(books, entered=keyed, people=people)
    match data := entry.data:
        case play.Transfer():
            return _transfer(books, data)
        case pit.Counted():
            return _count(books, house, data, entry.time)
        case pit.BoxMounted():
            return replace(books, box=data.box)
        case pit.BoxPulled():
            pulled = books.pulled_boxes | {entry.seq: data}
            return replace(books, box=None, box_cash=0, pulled_boxes=pulled)
        case pit.BoxCounted():
            pulled = {seq: box for seq, box in books.pulled_boxes.items() if seq != data.pulled}
            return replace(books, pulled_boxes=pulled)
        case pit.SlipRequested():
            slips = books.open_slips | {data.serial: Slip(data, {})}
            return replace(books, open_slips=slips, slips_issued=books.slips_issued + 1)
        case pit.SlipSigned() | pit.SlipVoided():
            return _slip(books, entry, data)
        case pit_corrections.BoxRenumbered(pulled=None):
            return replace(books, box=data.box)
        case (
            pit_corrections.CountCorrected()
            | pit_corrections.BoxRenumbered()
            | pit_corrections.Restated()
        ):
            return _as_corrected(books)
        case pit.DaySigned():
            days = tuple(day for day in books.unsigned_days if day != data.day)
            return replace(books, unsigned_days=days)
        case lifecycle.EpochStarted():
            return replace(books, status="closed", slips_issued=0)
    return books


def _transfer(books: Books, transfer: play.Transfer) -> Books:
    cash = books.box_cash
    if transfer.reason in ("cash", "rake", "rake-refund"):
        if transfer.destination == DROP:
            cash += transfer.amount
        elif transfer.source == DROP:
            cash -= transfer.amount
    return replace(books, balances=post(books.balances, transfer), box_cash=cash)


def _count(books: Books, house: lifecycle.House, count: pit.Counted, time: str) -> Books:
    if count.count in ("opener", "shift"):
        days = tuple(dict.fromkeys((*books.unsigned_days, count.day)))
        _, shift_ends = shift_at(house, time)
        books = replace(books, shift_ends=shift_ends, unsigned_days=days)
    return replace(books, last_count=count, status=_STATUS_AFTER.get(count.count, books.status))


def _slip(books: Books, entry: Entry[Data], data: pit.SlipSigned | pit.SlipVoided) -> Books:
    slips = dict(books.open_slips)
    slip = slips.pop(data.serial)
    if isinstance(data, pit.SlipSigned):
        before, slip = slip, replace(slip, signed=slip.signed | {data.capacity: data.staff})
        if (before.account == TRAY) != (slip.account == TRAY):
            moved = entered.Slip(entry.seq, entry.time, slip.request.total, slip.request)
            books = replace(books, entered=books.entered.put(moved))
        if slip.due:
            slips = books.open_slips | {data.serial: slip}
    return replace(books, open_slips=slips)


def _as_corrected(books: Books) -> Books:
    """The last count and the boxes that wait follow their items."""
    counts = [item.data for item in books.entered.all(entered.Count)]
    boxes = {item.seq: item.data for item in books.entered.all(entered.Box)}
    waiting = {seq: boxes.get(seq, box) for seq, box in books.pulled_boxes.items()}
    last_count = counts[-1] if counts else books.last_count
    return replace(books, last_count=last_count, pulled_boxes=waiting)
