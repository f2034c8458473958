"""The figures that a sign-off records, and whether the books still give them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from tablemgr.journal.entries import Entry, pit
from tablemgr.journal.record import LAST, Record
from tablemgr.pit.day_figures import DayFigures
from tablemgr.reports.bookkeeping.blind import uncounted
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.figures import summed
from tablemgr.reports.bookkeeping.intervals import Interval
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source


def day_figures(record: Record, day: str) -> DayFigures:
    source, when = Source(record), date.fromisoformat(day)
    books = Books(source, Period(when, when))
    waiting = uncounted(source, books.intervals)
    return DayFigures(
        _shifts(books, day, LAST),
        boxes=tuple(dict.fromkeys(waiting.values())),
        hidden=tuple(dict.fromkeys(span.shift for span in waiting)),
        unfinished=any(span.end is None for span in books.intervals),
        adjustments=sum(1 for change in books.adjustments if change.figures and change.day == day),
    )


def shifts_now(books: Books, signed: Entry[pit.DaySigned]) -> tuple[pit.SignedShift, ...]:
    """The shifts that a signature covers, worked out again."""
    return _shifts(books, signed.data.day, signed.seq)


def _shifts(books: Books, day: str, before: int) -> tuple[pit.SignedShift, ...]:
    shifts = defaultdict(list)
    for span in books.intervals:
        if span.day == day and not span.while_closed and span.last_seq < before:
            shifts[span.shift].append(span)
    return tuple(shift_figures(books, spans) for spans in shifts.values())


def shift_figures(books: Books, spans: Sequence[Interval]) -> pit.SignedShift:
    """Up to the shift's last count."""
    trays = [books.figures[span] for span in spans if span.end]
    boxes = [box.figures for box in books.boxes.values() if box.figures and box.interval in spans]
    figures = summed(trays + boxes)
    # A table may open twice in a shift. Its openers and closers then add up, so that win holds.
    openers = [span for span in spans if span is spans[0] or span.start.data.count == "opener"]
    opener = sum(map(books.opener, openers))
    return pit.SignedShift(
        spans[0].shift,
        opener,
        figures.fills,
        figures.credits,
        opener + figures.tray,
        figures.drop,
        figures.win,
        figures.unexplained,
    )
