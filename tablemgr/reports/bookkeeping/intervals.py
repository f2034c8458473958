"""The stretches between two counts. Each round and each movement of chips lies in one."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

from tablemgr.journal.entries import Data, Entry, pit
from tablemgr.journal.record import LAST
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source

ADJUSTMENT = "adjustment"  # In place of a shift's name.
D = TypeVar("D", bound=Data)


@dataclass(frozen=True, eq=False)
class Interval:
    start: Entry[pit.Counted]
    end: Entry[pit.Counted] | None  # None while it is in play.
    day: str
    shift: str

    @property
    def while_closed(self) -> bool:
        """From a closer to the next opener."""
        return self.start.data.count == "closer"

    @property
    def paused(self) -> bool:
        return self.start.data.count == "pause"

    @property
    def last_seq(self) -> int:
        return self.end.seq if self.end else LAST


def intervals(source: Source, period: Period) -> list[Interval]:
    """A gaming day's intervals are those of the shifts that its counts began, however late.

    One that ends after its day was first signed off is an adjustment, and no shift's.
    """
    since, until = period.window()
    near = source.record.marked(pit.Counted, since=since, until=until)
    if not (own := [count for count in near if count.data.day in period]):
        return []
    # From here on all goes by seq, as the clock may have been wrong at any moment in between.
    first, counts = source.latest(pit.Counted, before=own[0]) or own[0], []
    for count in source.record.onwards(pit.Counted, first=first.seq):
        counts.append(count)
        if count.seq > own[-1].seq and count.data.day not in period:
            break
    signed: dict[str, int] = {}
    # A later signature matters only to an interval that is still in play.
    last = counts[-1].seq if counts[-1].data.day not in period else LAST
    for one in source.record.among(pit.DaySigned, first=first.seq, last=last):
        signed.setdefault(one.data.day, one.seq)
    found = []
    for start, end in zip_longest(counts, counts[1:]):
        named_by = end if start.data.count == "closer" else start
        if named_by and named_by.data.day in period:
            day = named_by.data.day
            late = day in signed and (end is None or signed[day] < end.seq)
            found.append(Interval(start, end, day, ADJUSTMENT if late else named_by.data.shift))
    return found


def holding(spans: Sequence[Interval], seq: int) -> Interval | None:
    at = bisect_left(spans, seq, key=lambda span: span.last_seq)
    return spans[at] if at < len(spans) and spans[at].start.seq < seq else None


def within(
    source: Source, spans: Sequence[Interval], *kinds: type[D]
) -> Iterator[tuple[Interval, Entry[D]]]:
    if spans:
        for entry in source.record.among(*kinds, first=spans[0].start.seq, last=spans[-1].last_seq):
            if span := holding(spans, entry.seq):
                yield span, entry
