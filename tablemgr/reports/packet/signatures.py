"""Whether each table's day is signed off, and whether the entries give the figures signed."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import asdict

from tablemgr.journal.entries import Entry, lifecycle, pit
from tablemgr.money import money
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.signed import shifts_now
from tablemgr.reports.packet.leads import Lead
from tablemgr.reports.sheet import Cells, Row, Section, columns, report_link

WAITS = "Waits for a signature"
RESTORED = "The table was restored before the sign-off, and signed without what it had lost"
COLUMNS = (
    *columns("day", day="Day"),
    *columns("text", table="Table", status="Status", by="Auditor"),
    *columns("time", time="Signed"),
)


def signatures(every: Sequence[Books]) -> Section:
    rows = [
        _row(books, day)
        for books in every
        for day in dict.fromkeys(span.day for span in books.intervals)
    ]
    note = "A sign-off's figures are not taken on trust: they are worked out from the entries."
    return Section("signatures", "Sign-off", COLUMNS, rows, note=note)


def false_sign_offs(books: Books, blind: Blind) -> Iterator[Lead]:
    source = books.source
    for day, signatures in books.sign_offs.items():
        for signed in signatures if day in books.period else ():
            if wrong := "; ".join(_departures(books, signed, blind)):
                link = report_link("master", {"day": day, "table": source.table})
                what = f"The sign-off of {day} is not what the entries give: {wrong}"
                if _restored_before(books, signed):
                    what += f". {RESTORED}"
                yield Lead(
                    "sign-off", source.table, what, link, who=source.staff(signed.actor, signed)
                )


def _restored_before(books: Books, signed: Entry[pit.DaySigned]) -> bool:
    """Only the floor has the branch that a restore left behind."""
    record = books.source.record
    starts = [span.start.seq for span in books.intervals if span.day == signed.data.day]
    if not starts or len(record.originals()) == 1:
        return False
    return any(record.among(lifecycle.EpochStarted, first=starts[0], last=signed.seq))


def _row(books: Books, day: str) -> Row:
    source = books.source
    cells: Cells = {"day": day, "table": source.table}
    if signed := books.sign_off(day):
        cells |= {"by": source.staff(signed.actor, signed), "time": source.local(signed)}
        if not _records_figures(books, signed):
            return Row(cells | {"status": "Signed before figures were recorded"})
        if shifts_now(books, signed) != signed.data.shifts:
            return Row(cells | {"status": "Signed with other figures"}, raised=True)
        return Row(cells | {"status": "Signed, and its figures hold"})
    in_play = any(
        span.day == day and span.end is None and not span.while_closed for span in books.intervals
    )
    return Row(cells | {"status": "Still in play" if in_play else WAITS})


def _records_figures(books: Books, signed: Entry[pit.DaySigned]) -> bool:
    """Format 1 had none."""
    raised = books.source.record.among(lifecycle.FormatRaised, first=1, last=signed.seq)
    return bool(signed.data.shifts) or any(raised)


def _departures(books: Books, signed: Entry[pit.DaySigned], blind: Blind) -> Iterator[str]:
    if not _records_figures(books, signed):
        return
    for said, true in zip_longest(signed.data.shifts, shifts_now(books, signed)):
        if said is None or true is None or said.shift != true.shift:
            yield "it has other shifts"
            return
        hidden = ("drop", "win") if blind.hides(books.source, signed.data.day, true.shift) else ()
        for figure, amount in asdict(true).items():
            if (recorded := getattr(said, figure)) != amount:
                how = (
                    "differs" if figure in hidden else f"is {money(amount)}, not {money(recorded)}"
                )
                yield f"the {true.shift} shift's {figure} {how}"
