"""Unexplained differences: by count interval, with everyone who dealt in it, and by drop box."""

from collections.abc import Iterable, Sequence

from tablemgr.journal.entries.lifecycle import House
from tablemgr.pit.wording import adjusted_since
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books, Box
from tablemgr.reports.bookkeeping.figures import Figures
from tablemgr.reports.bookkeeping.intervals import ADJUSTMENT, Interval
from tablemgr.reports.master import adjustments
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.revenue import other_currency
from tablemgr.reports.sheet import (
    Cells,
    Chart,
    Headline,
    Report,
    Row,
    Section,
    Series,
    added,
    columns,
    report_link,
)

INTERVALS = (
    *columns("text", table="Table"),
    *columns("time", start="From", end="To"),
    *columns("text", counts="Counts", dealers="Who dealt"),
    *columns("count", rounds="Rounds"),
    *columns("money", win="Win", explained="Explained", unexplained="Unexplained"),
    *columns("money", found="Shown at the count"),
    *columns("text", status="Status"),
)
BOXES = (
    *columns("text", table="Table", box="Box"),
    *columns("time", pulled="Pulled"),
    *columns("text", dealers="Who dealt"),
    *columns("money", recorded="Recorded", counted="Counted", difference="Difference"),
    *columns("money", unexplained="Unexplained"),
    *columns("text", counters="Counted by", status="Status"),
)
MOST_CHARTED = 200


def unexplained_report(asked: Asked) -> Report:
    every = [Books(source, asked.period) for source in asked.sources]
    blind = Blind(asked)
    rows = [
        _interval_row(books, span, blind)
        for books in every
        for span in books.intervals
        if span.end and asked.query.shift in ("", span.shift)
    ]
    rows.sort(key=lambda row: str(row.cells["end"]))
    total = added(rows, "rounds", "win", "explained", "unexplained")
    note = (
        "A difference belongs to the interval and to everyone who dealt in it, never to one name. "
        "Below the house's tolerance it is listed, and not raised."
    )
    boxes = box_section(every, asked.query.shift, blind)
    trays, in_boxes = (int(cells.get("unexplained") or 0) for cells in (total, boxes.total or {}))
    raised = sum(row.raised for row in rows + boxes.rows)
    return Report(
        headlines=[
            Headline("Unexplained in trays", "money", trays, trays != 0),
            Headline("Unexplained in boxes", "money", in_boxes, in_boxes != 0),
            Headline("Intervals", "count", len(rows)),
            Headline("Raised", "count", raised, raised > 0),
            *_in_adjustments(every, asked.query.shift),
        ],
        sections=[
            Section("intervals", "Between counts", INTERVALS, rows, total, note),
            boxes,
            adjustments(every, blind),
        ],
        charts=_chart(rows),
        notes=blind.notes(),
    )


def _in_adjustments(every: Sequence[Books], shift: str) -> list[Headline]:
    """Those that are dated in the period. With them the headlines add up to the master report's."""
    amount = sum(
        change.figures.unexplained
        for books in every
        for change in books.adjustments
        if change.figures and change.day in books.period and not other_currency(books, change)
    )
    if not amount or shift not in ("", ADJUSTMENT):
        return []
    return [Headline("Unexplained in adjustments", "money", amount, True)]


def _verdict(difference: int, house: House) -> str:
    if not difference:
        return "Balanced"
    return "Raised" if house.raises(difference) else "Within tolerance"


def _since(signed: Figures, adjusted_by: Figures) -> str:
    if not adjusted_by.unexplained:
        return ""
    return f". {adjusted_since(signed.unexplained + adjusted_by.unexplained)}"


def _interval_row(books: Books, span: Interval, blind: Blind) -> Row:
    source, figures = books.source, books.figures[span]
    start, end = span.start, span.end or span.start
    dealers = books.dealers_in(span)
    house = source.house_at(end)
    status = _verdict(figures.unexplained, house)
    no_win = span.while_closed or blind.hides_span(source, span)
    if end.data.untracked:
        status = "By count: bets not tracked"
    status += _since(figures, books.adjusted_by[span])
    cells: Cells = {
        "table": source.table,
        "start": source.local(start),
        "end": source.local(end),
        "counts": f"{start.data.count} to {end.data.count}",
        "dealers": source.staff_names(dealers, start),
        "rounds": figures.rounds,
        "win": None if no_win else figures.win,
        "explained": None if no_win else figures.win - figures.unexplained,
        "unexplained": figures.unexplained,
        "status": "Without the system" if span.paused and source.banked else status,
    }
    # The table's own figure is given only where it differs, as after a mispay declared late.
    found = end.data.total - (end.data.expected or 0)
    if found != figures.unexplained and not (span.paused or end.data.untracked):
        cells["found"] = found
    links = {}
    if rounds := books.rounds.get(span):
        terms = {"day": span.day, "table": source.table, "rounds": f"{rounds.first}-{rounds.last}"}
        links = dict.fromkeys(("rounds", "unexplained"), report_link("rounds", terms))
    raised = house.raises(figures.unexplained) and not end.data.untracked
    return Row(cells, links, raised)


def box_section(every: Iterable[Books], shift: str, blind: Blind) -> Section:
    rows = [
        _box_row(books.source, box, blind)
        for books in every
        for box in books.boxes.values()
        if shift in ("", box.interval.shift)
    ]
    total = added(rows, "recorded", "counted", "difference", "unexplained")
    note = "Cash and rake. Markers and coupons are not in the count room's figure."
    return Section("boxes", "Drop boxes", BOXES, rows, total, note)


def _box_row(source: Source, box: Box, blind: Blind) -> Row:
    pulled, span = box.pulled, box.interval
    cells: Cells = {"table": source.table, "box": pulled.data.box, "pulled": source.local(pulled)}
    cells |= {"dealers": source.staff_names(box.dealers, pulled), "recorded": pulled.data.cash}
    terms = {"day": span.day, "table": source.table, "shift": span.shift}
    links = {"recorded": report_link("rounds", terms)}
    if box.counted is None:
        if blind.hides_span(source, span):
            del cells["recorded"]
        return Row(cells | {"status": "Not counted"}, links)
    count = box.counted.data
    cells |= {"counted": count.counted, "difference": count.counted - pulled.data.cash}
    cells["counters"] = source.staff_names(count.counters, box.counted)
    if box.figures is None:
        return Row(cells | {"status": "Counted after sign-off"}, links, raised=True)
    unexplained, house = box.figures.unexplained, source.house_at(pulled)
    status = _verdict(unexplained, house) + _since(box.figures, box.adjusted_by)
    cells["status"] = "Without the system" if box.figures.untracked else status
    return Row(cells | {"unexplained": unexplained}, links, house.raises(unexplained))


def _chart(rows: Sequence[Row]) -> list[Chart]:
    """By interval, or by day or month where there are too many."""
    sums: dict[str, int] = {}
    for by, length in (("interval", 16), ("date", 10), ("month", 7)):  # noqa: B007
        sums = {}
        for row in rows:
            label = str(row.cells["end"])[:length].replace("T", " ")
            sums[label] = sums.get(label, 0) + int(row.cells["unexplained"] or 0)
        if len(sums) <= MOST_CHARTED:
            break
    if len(sums) < 2 or not any(sums.values()):
        return []
    series = [Series("Unexplained", list(sums.values()))]
    return [Chart(f"Unexplained by {by}", "money", list(sums), series)]
