"""The master game report: each table's shifts, what explains their win, and the sign-offs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tablemgr.journal.entries import Entry, pit
from tablemgr.money import money
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.figures import Figures, Line, by_count_notes, summed, takings
from tablemgr.reports.bookkeeping.intervals import ADJUSTMENT, Interval
from tablemgr.reports.bookkeeping.signed import shift_figures, shifts_now
from tablemgr.reports.reading.source import Asked
from tablemgr.reports.revenue import headlines, is_adjusted, other_currency, shown_lines, trend
from tablemgr.reports.sheet import (
    Cells,
    Report,
    Row,
    Section,
    added,
    columns,
    report_link,
    round_link,
)
from tablemgr.table.sign_off import left_open

WHERE = (*columns("day", day="Day"), *columns("text", table="Table", shift="Shift"))
SHIFTS = (
    *WHERE,
    *columns("money", opener="Opener", fills="Fills", credits="Credits", closer="Closer"),
    *columns("money", drop="Drop", rake="Rake", win="Win"),
    *columns("percent", hold="Hold"),
    *columns("text", status="Status"),
)
CAUSES = {
    "results": "Rounds' results",
    "dealer_bets": "Bets for the dealer",
    "commission": "Commission collected, less marked",
    "amendments": "Amendments",
    "mispays": "Declared mispays",
    "untracked": "Without the system",
    "by_count": "Bets not tracked: by count",
}
EXPLAINED = (
    *WHERE,
    *columns("count", rounds="Rounds"),
    *columns("money", win="Win", **CAUSES, unexplained="Unexplained"),
)
TENDERS = {"cash": "Cash", "markers": "Markers, net", "coupons": "Coupons", "box": "Box over"}
DROP = (*WHERE, *columns("money", **TENDERS, drop="Drop"))
IN_PLAY = (
    *WHERE,
    *columns("time", since="Last count"),
    *columns("count", rounds="Rounds"),
    *columns("money", drop="Drop", rake="Rake", results="Rounds' results"),
)
ADJUSTMENTS = (
    *columns("day", day="Dated"),
    *columns("text", table="Table"),
    *columns("day", of_day="Signed day"),
    *columns("text", what="What"),
    *columns("money", amount="To the house"),
    *columns("time", time="Entered"),
    *columns("text", by="By"),
)
SIGN_OFFS = (
    *columns("day", day="Day"),
    *columns("text", table="Table", by="Auditor"),
    *columns("time", time="Signed"),
    *columns("text", note="Note"),
    *columns("money", drop="Drop", rake="Rake", win="Win", unexplained="Unexplained"),
    *columns("text", open="Open at signing", status="Status"),
)


def master_report(asked: Asked) -> Report:
    every = [Books(source, asked.period) for source in asked.sources]
    blind = Blind(asked)
    shifts, explained, drops, lines, reopened = [], [], [], [], False
    for books in every:
        for (day, shift), (spans, own) in _by_shift(books, blind).items():
            if asked.query.shift in ("", shift):
                where: Cells = {"day": day, "table": books.source.table, "shift": shift}
                shifts.append(_shift_row(books, where, spans, own))
                explained += [_explained_row(books, where, spans, own)] if own else []
                drops += [_drop_row(where, own)] if own and books.source.banked else []
                lines += own
                reopened |= any(span.start.data.count == "opener" for span in spans[1:])
    for rows in (shifts, explained, drops):
        rows.sort(key=lambda row: str(row.cells["day"]))
    total = added(shifts, "opener", "fills", "credits", "closer") | takings(lines)
    causes = added(explained, "rounds", "win", *CAUSES, "unexplained")
    formula = "Win = closer + credits + drop − opener − fills. At poker, the drop is the rake."
    if reopened:
        formula += " Where a table opened again within a shift, its openers and closers add up."
    meaning = "Unexplained = win − everything between. With honest dealing it is exactly 0."
    waiting = "These count towards the win once the tray is counted."
    sections = [
        Section("shifts", "Shifts", SHIFTS, shifts, total, formula),
        Section("in-play", "In play", IN_PLAY, list(_in_play(every, blind)), note=waiting),
        Section("explained", "What explains the win", EXPLAINED, explained, causes, meaning),
        Section("drop", "What is in the drop", DROP, drops, added(drops, *TENDERS, "drop")),
        adjustments(every, blind),
        Section("sign-offs", "Signed off", SIGN_OFFS, list(_sign_offs(every, blind))),
    ]
    charts, notes = (
        trend(lines, asked.period),
        [*blind.notes(), *by_count_notes(lines), *_overnight(every)],
    )
    return Report(headlines=headlines(lines), sections=sections, charts=charts, notes=notes)


class DayShift(NamedTuple):
    day: str
    shift: str


class ShiftPlay(NamedTuple):
    spans: list[Interval]
    lines: list[Line]


def _by_shift(books: Books, blind: Blind) -> dict[DayShift, ShiftPlay]:
    shifts: dict[DayShift, ShiftPlay] = defaultdict(lambda: ShiftPlay([], []))
    for span in books.intervals:
        if not span.while_closed:
            shifts[DayShift(span.day, span.shift)].spans.append(span)
    for line in shown_lines(books, blind):
        shifts[DayShift(line.day, line.shift)].lines.append(line)
    return shifts


def _shift_row(books: Books, where: Cells, spans: Sequence[Interval], lines: list[Line]) -> Row:
    cells = where | (takings(lines) if lines else {})
    cells = {key: cell for key, cell in cells.items() if key not in ("rounds", "unexplained")}
    if not spans:  # Adjustments to the drop and to the win have no hold.
        return Row(cells | {"hold": None, "status": "See adjustments"})
    shift = shift_figures(books, spans)
    cells |= {"opener": shift.opener, "closer": shift.closer}
    cells |= {"fills": shift.fills, "credits": shift.credits, "status": _status(books, spans)}
    # A slip keeps the name of the shift that requested it.
    slips = report_link("slips", where | {"shift": ""} if shift.shift == ADJUSTMENT else where)
    links = {"win": report_link("rounds", where), "closer": report_link("unexplained", where)}
    return Row(cells, links | {key: slips for key in ("fills", "credits") if cells[key]})


def _status(books: Books, spans: Sequence[Interval]) -> str:
    day = spans[0].day
    if spans[-1].end is None:
        return "Open: as at the last count"
    if any(signed.seq > spans[-1].last_seq for signed in books.sign_offs[day]):
        adjusted = spans[0].shift != ADJUSTMENT and is_adjusted(books, day)
        return "Signed off, then adjusted" if adjusted else "Signed off"
    if any(box.interval in spans and not box.counted for box in books.boxes.values()):
        return "Box not counted"
    return "Not signed off"


def _explained_row(books: Books, where: Cells, spans: Sequence[Interval], lines: list[Line]) -> Row:
    figures = summed(line.figures for line in lines)
    cells = where | {key: getattr(figures, key) for key in ("rounds", "win", "unexplained")}
    cells |= {key: getattr(figures, key) or None for key in CAUSES} | {"results": figures.results}
    if where["shift"] == ADJUSTMENT:
        return Row(cells)
    day = {"day": where["day"], "table": where["table"]}
    links = dict.fromkeys(("rounds", "results"), report_link("rounds", where))
    links["unexplained"] = report_link("unexplained", where)
    links["mispays"] = report_link("exceptions", day | {"kind": "mispay"})
    links["amendments"] = report_link("exceptions", day)
    house = books.source.house_at(spans[-1].end or spans[-1].start)
    return Row(cells, links, house.raises(figures.unexplained))


def _drop_row(where: Cells, lines: list[Line]) -> Row:
    figures = summed(line.figures for line in lines)
    cells = where | {key: getattr(figures, key) for key in (*TENDERS, "drop")}
    return Row(cells | {"box": figures.box or None})


def _in_play(every: Iterable[Books], blind: Blind) -> Iterator[Row]:
    for books in every:
        for span, figures in books.figures.items():
            if span.end is None:
                where: Cells = {"day": span.day, "table": books.source.table, "shift": span.shift}
                cells = dict(where, since=books.source.local(span.start), rounds=figures.rounds)
                if not blind.hides_span(books.source, span):
                    cells["drop" if books.source.banked else "rake"] = figures.drop
                links = {"rounds": report_link("rounds", where)}
                yield Row(cells | {"results": figures.results}, links)


def adjustments(every: Sequence[Books], blind: Blind) -> Section:
    rows = [
        Row(
            {
                "day": change.day,
                "table": books.source.table,
                "of_day": change.of_day,
                "what": f"{change.what}, in {other}"
                if (other := other_currency(books, change))
                else change.what,
                "amount": change.amount,
                "time": books.source.local(change.entry),
                "by": books.source.staff(change.entry.actor, change.entry),
            },
            {"what": round_link(books.source.table, change.round)} if change.round else {},
        )
        for books in every
        for change in books.adjustments
    ]
    rows += [row for books in every for row in _played_on(books, blind)]
    note = "A signed day's figures never change. Each of these counts on its own date."
    return Section("adjustments", "Adjustments after sign-off", ADJUSTMENTS, rows, note=note)


def _played_on(books: Books, blind: Blind) -> Iterator[Row]:
    """Play on a day that was already signed off."""
    source, days = books.source, defaultdict(list)
    for span in books.intervals:
        if span.shift == ADJUSTMENT and not span.while_closed:
            days[span.day].append(span)
    for day, spans in days.items():
        start, figures = spans[0].start, shift_figures(books, spans)
        what = "Play that was counted after the sign-off"
        if not figures.drop and all(books.figures[one] == Figures() for one in spans if one.end):
            what = "Opened again after the sign-off, with no play counted"
        cells: Cells = {"day": day, "table": source.table, "of_day": day}
        cells |= {"what": what, "time": source.local(start)}
        if not blind.hides(source, day, ADJUSTMENT):
            cells["amount"] = figures.win
        terms = {"day": day, "table": source.table, "shift": ADJUSTMENT}
        yield Row(
            cells | {"by": source.staff(start.actor, start)}, {"what": report_link("rounds", terms)}
        )


def _sign_offs(every: Iterable[Books], blind: Blind) -> Iterator[Row]:
    for books in every:
        for day, signatures in sorted(books.sign_offs.items()):
            for signed in signatures if day in books.period else ():
                yield _sign_off_row(books, signed, blind)


def _sign_off_row(books: Books, signed: Entry[pit.DaySigned], blind: Blind) -> Row:
    source, day, shifts = books.source, signed.data.day, signed.data.shifts
    cells: Cells = {"day": day, "table": source.table, "note": signed.data.note}
    cells |= {"by": source.staff(signed.actor, signed), "time": source.local(signed)}
    cells["open"] = left_open(signed.data)
    if not shifts:
        return Row(cells | {"status": "No figures were recorded"})
    if not any(blind.hides(source, day, one.shift) for one in shifts):
        cells["drop" if source.banked else "rake"] = sum(one.drop for one in shifts)
        cells["win"] = sum(one.win for one in shifts)
    cells["unexplained"] = sum(one.unexplained for one in shifts)
    if shifts_now(books, signed) != shifts:
        return Row(cells | {"status": "The shifts above differ from what was signed"}, raised=True)
    return Row(cells | {"status": "The shifts above are as signed"})


def _overnight(every: Iterable[Books]) -> Iterator[str]:
    for books in every:
        for span, figures in books.figures.items():
            if span.while_closed and figures.unexplained:
                yield (
                    f"{books.source.table}'s opener on {span.day} differs from the closer before "
                    f"it by {money(figures.unexplained)}. That is in no shift's win: "
                    "see Unexplained differences."
                )
