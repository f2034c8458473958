"""A table's finished days of one year, added up once, for the report that reaches back that far.

A summary names the head that it was made from. Before each use, the entries after that head are
searched for any that bears on a day in it, and that day and all after it are worked out again.
"""

from collections import defaultdict
from datetime import date
from functools import cache, partial
from importlib.metadata import version
from itertools import zip_longest

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from tablemgr.audit.findings import Finding, Verdict
from tablemgr.journal.entries import Data, Entry, pit, pit_corrections, play
from tablemgr.journal.record import LAST, Record
from tablemgr.journal.summaries import checksummed, if_whole
from tablemgr.refusal import BadInput
from tablemgr.reports.bookkeeping.blind import uncounted
from tablemgr.reports.bookkeeping.books import LATE_CHANGES, Books
from tablemgr.reports.bookkeeping.figures import Figures, summed
from tablemgr.reports.reading.currencies import Change, currency_changes
from tablemgr.reports.reading.period import DAY, Period
from tablemgr.reports.reading.source import Source
from tablemgr.reports.revenue import own_lines
from tablemgr.reports.slips import slip_histories


class Day(Struct, array_like=True):
    day: str
    shifts: dict[str, tuple[int, ...]] = {}  # The fields of each one's Figures.
    uncounted: list[tuple[str, str]] = []  # A shift, and a box that hides its takings.
    last_seq: int = 0  # Of its last count.
    last_round: int = 0
    finished: bool = True  # Its last count is made, and its last box is pulled.


class Summary(Struct):
    made_by: str
    seq: int
    hash: str
    currencies: list[Change]
    first: date
    until: date  # It has the days before this one.
    days: list[Day]


def days_of(source: Source, period: Period) -> list[Day]:
    """Of a period within one year and one currency. Its last day always comes from the entries."""
    store, head = source.record.summaries, source.record.head()
    if store is None or head is None:
        return _added_up(source, period)
    stored = _decoded(store.read(period.last.year))
    sound = stored and stored.first == period.first and _still_true(source, stored)
    kept = _before(sound, period.last) if sound else None
    fresh = _added_up(source, Period(kept.until if kept else period.first, period.last))
    days = [*(kept.days if kept else ()), *fresh]
    unfinished = (date.fromisoformat(day.day) for day in fresh if not day.finished)
    currencies = list(currency_changes(source))
    whole = Summary(_made_by(), *head, currencies, period.first, period.last, days)
    new = _before(whole, min(unfinished, default=period.last))
    if new.until > (sound.until if sound else period.first):
        source.once_verified.append(partial(store.write, period.last.year, _encoded(new)))
    return days


def check_summaries(record: Record, verdict: Verdict) -> None:
    """For the audit: every day that a report would take from a summary is added up again."""
    if (store := record.summaries) is None or verdict.altered:
        return
    for year in store.years():
        try:
            day = _first_wrong(Source(record), _decoded(store.read(year)))
        except BadInput:
            continue  # No report can be made either, and the audit has said why.
        if day:
            why = (
                f"The summary of {day} is not what the entries give, so the to-date report may "
                f"have been wrong. To have it made again, {store.how_to_delete}"
            )
            verdict.add(Finding("index", why, verdict.table))


def _first_wrong(source: Source, stored: Summary | None) -> str:
    if not (sound := stored and _still_true(source, stored)) or sound.until <= sound.first:
        return ""
    true = _added_up(source, Period(sound.first, sound.until - DAY))
    pairs = zip_longest(sound.days, true)
    wrong = next((pair for pair in pairs if pair[0] != pair[1]), ())
    return min((day.day for day in wrong if day), default="")


def _added_up(source: Source, period: Period) -> list[Day]:
    books, days = Books(source, period), dict[str, Day]()
    shifts: dict[tuple[str, str], list[Figures]] = defaultdict(list)
    for line in own_lines(books):
        shifts[line.day, line.shift].append(line.figures)
    for (name, shift), figures in shifts.items():
        days.setdefault(name, Day(name)).shifts[shift] = astuple(summed(figures))
    waiting = uncounted(source, books.intervals)
    last_pull = source.latest(pit.BoxPulled) if waiting else None
    for span in books.intervals:
        day = days.setdefault(span.day, Day(span.day))
        day.last_seq = span.last_seq
        day.last_round = max((day.last_round, *books.rounds.get(span, ())))
        if span in waiting:
            day.uncounted.append((span.shift, waiting[span]))
        on_the_table = span in waiting and (last_pull is None or last_pull.seq < span.start.seq)
        if span.end is None or on_the_table:
            day.finished = False
    return [days[name] for name in sorted(days)]


def _still_true(source: Source, summary: Summary) -> Summary | None:
    """As much of it as no later entry bears on. None if it is of another journal."""
    record = source.record
    if [digest for _, _, digest in record.rows(summary.seq, summary.seq)] != [summary.hash]:
        return None
    if summary.currencies != list(currency_changes(source)):
        return None
    for entry in record.among(pit.Counted, *LATE_CHANGES, first=summary.seq + 1):
        summary = _before(summary, date.fromisoformat(_first_touched(source, summary, entry)))
    return summary


def _first_touched(source: Source, summary: Summary, entry: Entry[Data]) -> str:
    """An entry bears on the day that it is dated, and on the day of whatever it is about."""
    dated, seq, number = source.day_of(entry), LAST, LAST
    match data := entry.data:
        case pit.Counted() | pit_corrections.Adjusted():
            dated = min(dated, data.day)
        case pit.BoxCounted() | pit_corrections.BoxRecounted() | pit_corrections.BoxRenumbered():
            seq = data.pulled or LAST
        case pit_corrections.ExchangeCorrected() | pit_corrections.CountCorrected():
            seq = data.entry
        case pit_corrections.SlipCorrected():
            seq = min(
                (one.request.seq for one in slip_histories(source, entry.seq, entry.seq)), default=0
            )
        case play.Mispaid() | play.RoundAmended():
            number = data.round
        case _:
            seq = 0  # A kind that is not known here could bear on any day.
    about = (day.day for day in summary.days if seq <= day.last_seq or number <= day.last_round)
    return min(dated, next(about, dated))


def _before(summary: Summary, day: date) -> Summary:
    until = max(summary.first, min(summary.until, day))
    name = until.isoformat()
    return replace(summary, until=until, days=[one for one in summary.days if one.day < name])


def _encoded(summary: Summary) -> bytes:
    return checksummed(msgspec.json.encode(summary))


def _decoded(content: bytes | None) -> Summary | None:
    """None if it is damaged, or another release's, which may add up in another way."""
    try:
        summary = msgspec.json.decode(if_whole(content), type=Summary)
    except (ValueError, RecursionError):
        return None
    return summary if summary.made_by == _made_by() else None


@cache
def _made_by() -> str:
    return " ".join((version("tablemgr"), *Figures.__struct_fields__))
