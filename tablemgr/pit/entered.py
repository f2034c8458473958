"""What was keyed at a table lately, as it now stands, and what has happened since each item."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections, play
from tablemgr.pit.people import Stint

MOST_KEPT = 2_000  # About a week at a busy table. An auditor adjusts what is older.


class Item(Struct, frozen=True, tag=True):
    seq: int
    time: str
    first: int  # The figure as it was first keyed.


class Exchange(Item, frozen=True):
    data: pit.Exchanged
    seated: int  # A seq at which its player had its seat.


class Chips(Item, frozen=True):
    what: pit_corrections.OwnChips
    seat: int
    amount: int


class Count(Item, frozen=True):
    data: pit.Counted


class Box(Item, frozen=True):
    """Its seq is that of its pull."""

    data: pit.BoxPulled
    counted: int | None = None
    counted_at: int = 0  # The seq of its first count.


class Slip(Item, frozen=True):
    """Its seq is that at which its chips reached or left the tray."""

    data: pit.SlipRequested


AnyItem = Exchange | Chips | Count | Box | Slip
Kind = TypeVar("Kind", bound=Item)


class Entered(Struct, frozen=True):
    """The oldest are forgotten first, so whatever followed an item that is kept is kept too."""

    items: dict[int, AnyItem] = field(default_factory=dict)
    forgotten: int = 0  # The seq of the last item that is no longer kept.

    def all(self, kind: type[Kind]) -> Iterator[Kind]:
        return (item for item in self.items.values() if isinstance(item, kind))

    def next_after(self, kind: type[Kind], seq: int) -> Kind | None:
        return next((item for item in self.all(kind) if item.seq > seq), None)

    def slip(self, serial: str) -> Slip | None:
        return next((item for item in self.all(Slip) if item.data.serial == serial), None)

    def named_by(self, correction: Data) -> AnyItem | None:
        seq = getattr(correction, "entry", None) or getattr(correction, "pulled", None)
        return self.items.get(seq or 0)

    def put(self, item: AnyItem) -> "Entered":
        items, forgotten = self.items | {item.seq: item}, self.forgotten
        if len(items) > MOST_KEPT:
            del items[forgotten := next(iter(items))]
        return Entered(items, forgotten)

    def after(self, entry: Entry[Data]) -> "Entered":
        seq, time = entry.seq, entry.time
        match data := entry.data:
            case pit.Exchanged():
                return self.put(Exchange(seq, time, data.amount, data, seq))
            case pit.Tipped():
                return self.put(Chips(seq, time, data.amount, "tip", data.seat, data.amount))
            case play.Transfer(reason="sit" | "add-chips" as what):
                return self.put(Chips(seq, time, data.amount, what, data.seat, data.amount))
            case pit.Counted():
                return self.put(Count(seq, time, data.total, data))
            case pit.BoxPulled():
                return self.put(Box(seq, time, 0, data))
            case pit.SlipVoided() if slip := self.slip(data.serial):
                items = {key: item for key, item in self.items.items() if item is not slip}
                return replace(self, items=items)
            case pit_corrections.PlayerCorrected():
                return self._reassigned(data)
            case pit.BoxCounted() if isinstance(box := self.items.get(data.pulled), Box):
                return self.put(
                    replace(box, first=data.counted, counted=data.counted, counted_at=seq)
                )
            case pit_corrections.Countersigned() | pit_corrections.Restated():
                corrected = self._corrected(data)
                return self.put(corrected) if corrected else self
        return self

    def _corrected(self, data: Data) -> AnyItem | None:
        if isinstance(data, pit_corrections.SlipCorrected):
            slip = self.slip(data.serial)
            chips, total = data.chips, data.total
            return slip and replace(slip, data=replace(slip.data, chips=chips, total=total))
        item = self.named_by(data)
        match data:
            case pit_corrections.ExchangeCorrected() if isinstance(item, Exchange):
                return replace(item, data=data.now, seated=data.seated)
            case pit_corrections.ChipsCorrected() if isinstance(item, Chips):
                return replace(item, amount=data.new)
            case pit_corrections.CountCorrected() if isinstance(item, Count):
                count = replace(item.data, chips=data.chips, other=data.other, total=data.total)
                return replace(item, data=count)
            case pit_corrections.Restated() if isinstance(item, Count):
                return replace(item, data=replace(item.data, expected=data.expected))
            case pit_corrections.Restated() if isinstance(item, Box):
                return replace(item, data=replace(item.data, cash=data.expected))
            case pit_corrections.BoxRecounted() if isinstance(item, Box):
                return replace(item, counted=data.counted)
            case pit_corrections.BoxRenumbered() if isinstance(item, Box):
                return replace(item, data=replace(item.data, box=data.box))
        return None

    def _reassigned(self, data: pit_corrections.PlayerCorrected) -> "Entered":
        stint = Stint(data.seat, data.first, data.last)
        theirs = {
            item.seq: replace(item, data=replace(item.data, player=data.new))
            for item in self.all(Exchange)
            if item.data.player == data.old and stint.covers(item.data.seat, item.seated)
        }
        return replace(self, items=self.items | theirs)
