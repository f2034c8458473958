"""The sign-offs and box counts that bear on a period. Every later day has them too, unread.

A table counts a box once, and signs a day once after its last count. On the floor a restored
table may have done either on each branch, so there they are all read.
"""

from collections.abc import Collection, Iterator, Sequence

from tablemgr.journal.entries import Entry, pit
from tablemgr.journal.record import LAST
from tablemgr.reports.bookkeeping.intervals import Interval
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source


def signatures(
    source: Source, period: Period, spans: Sequence[Interval]
) -> Iterator[Entry[pit.DaySigned]]:
    """Of the period's days. Only a day with a count can be signed."""
    since, until = period.window()
    near = source.record.marked(pit.Counted, since=since, until=until)
    counts = sorted((*near, *(span.end for span in spans if span.end)), key=lambda one: one.seq)
    if not (unsigned := {one.data.day: one.seq for one in counts if one.data.day in period}):
        return
    for signed in source.record.onwards(pit.DaySigned, first=counts[0].seq):
        if (day := signed.data.day) in period:
            yield signed
        if unsigned.get(day, LAST) < signed.seq:
            del unsigned[day]
        if not (unsigned or source.restored):
            return


def box_counts(
    source: Source, pulls: Collection[int], first: int, at_least_to: int = 0
) -> Iterator[Entry[pit.BoxCounted]]:
    """From one seq on, until the boxes of these pulls are counted and the other seq is reached."""
    waiting = set(pulls)
    if not (waiting or at_least_to):
        return
    for count in source.record.onwards(pit.BoxCounted, first=first):
        yield count
        waiting.discard(count.data.pulled)
        if not (waiting or count.seq < at_least_to or source.restored):
            return
