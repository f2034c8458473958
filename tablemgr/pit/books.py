"""What the pit keeps track of at one table."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.accounts import DROP
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.pit.cash import CASH, Direction
from tablemgr.pit.gaming_day import shift_at
from tablemgr.pit.ledger import post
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
    cash_day: str = ""
    cash: dict[tuple[str, Direction], int] = field(default_factory=dict)
    unsigned_days: tuple[str, ...] = ()

    def balance(self, account: str) -> int:
        return self.balances.get(account, 0)

    def cash_total(self, day: str, player: str, direction: Direction) -> int:
        return self.cash.get((player, direction), 0) if day == self.cash_day else 0


def record(books: Books, house: lifecycle.House, entry: Entry[Data]) -> Books:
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
            return _slip(books, data)
        case pit.Exchanged() if data.tender in CASH:
            key = (data.player, CASH[data.tender])
            cash = dict(books.cash) if data.day == books.cash_day else {}
            cash[key] = cash.get(key, 0) + data.amount
            return replace(books, cash_day=data.day, cash=cash)
        case pit.PlayersMerged():
            return _merge(books, data)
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
        books = replace(books, shift_ends=shift_at(house, time)[1], unsigned_days=days)
    return replace(books, last_count=count, status=_STATUS_AFTER.get(count.count, books.status))


def _slip(books: Books, data: pit.SlipSigned | pit.SlipVoided) -> Books:
    slips = dict(books.open_slips)
    slip = slips.pop(data.serial)
    if isinstance(data, pit.SlipSigned):
        slip = replace(slip, signed=slip.signed | {data.capacity: data.staff})
        if slip.due:
            slips = books.open_slips | {data.serial: slip}
    return replace(books, open_slips=slips)


def _merge(books: Books, merged: pit.PlayersMerged) -> Books:
    cash: dict[tuple[str, Direction], int] = {}
    for (player, direction), total in books.cash.items():
        key = (merged.into if player == merged.player else player, direction)
        cash[key] = cash.get(key, 0) + total
    return replace(books, cash=cash)
