"""Drop, win and hold: grouped as asked, and for the day, the month and the year to date."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Adjustment, Books
from tablemgr.reports.bookkeeping.figures import Line, takings
from tablemgr.reports.bookkeeping.intervals import ADJUSTMENT
from tablemgr.reports.query import By
from tablemgr.reports.reading.currencies import currency_on
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Asked, natural_order
from tablemgr.reports.sheet import (
    Chart,
    Column,
    Headline,
    Report,
    Row,
    Section,
    Series,
    columns,
    report_link,
)

TAKINGS = (
    *columns("money", drop="Drop", rake="Rake", win="Win"),
    *columns("percent", hold="Hold"),
    *columns("money", unexplained="Unexplained"),
)
ROUNDS = Column("rounds", "Rounds", "count")
GROUPS: dict[By, Callable[[Line], str]] = {
    "day": lambda line: line.day,
    "shift": lambda line: line.shift,
    "month": lambda line: line.day[:7],
    "year": lambda line: line.day[:4],
    "table": lambda line: line.source.table,
    "game": lambda line: line.source.title,
}
MOST_DAYS_CHARTED = 92
COUNTED_ONLY = "Figures run to each table's last count. Hold is of the banked games alone."


def shown_lines(books: Books, blind: Blind, shift: str = "") -> list[Line]:
    """Without hidden shifts."""
    return [
        line
        for line in own_lines(books)
        if shift in ("", line.shift) and not blind.hides(line.source, line.day, line.shift)
    ]


def own_lines(books: Books) -> list[Line]:
    """Without adjustments to days in another currency."""
    foreign = [change.figures for change in books.adjustments if other_currency(books, change)]
    return [line for line in books.lines() if not any(line.figures is one for one in foreign)]


def other_currency(books: Books, change: Adjustment) -> str:
    """The currency of the day that it adjusts, if that is not the report's."""
    own = currency_on(books.source, change.of_day)
    return "" if own == currency_on(books.source, books.period.last.isoformat()) else own


def grouped(lines: Iterable[Line], by: By) -> dict[str, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[GROUPS[by](line)].append(line)
    return {
        key: groups[key] for key in (groups if by == "shift" else sorted(groups, key=natural_order))
    }


def headlines(lines: Sequence[Line]) -> list[Headline]:
    cells = takings(lines)
    return [
        Headline(column.label, column.kind, value, column.key == "unexplained" and value != 0)
        for column in (*TAKINGS, ROUNDS)
        if lines and isinstance(value := cells[column.key], int)
    ]


def trend(lines: Sequence[Line], period: Period) -> list[Chart]:
    """The amounts, then the hold. A day without play keeps its place on the axis."""
    played = sorted({line.day for line in lines})
    days = [day for day in period.days() if played and played[0] <= day <= played[-1]]
    by: By = "day" if len(days) <= MOST_DAYS_CHARTED else "month"
    labels = days if by == "day" else sorted({day[:7] for day in days})
    cells = {label: takings(own) for label, own in grouped(lines, by).items()}

    def series(*keys: str) -> list[Series]:
        found = []
        for key in keys:
            values = [cells.get(label, {}).get(key) for label in labels]
            if any(value is not None for value in values):
                figures = [value if isinstance(value, int) else None for value in values]
                found.append(Series(key.capitalize(), figures))
        return found

    amounts = series("drop", "win") if series("drop") else series("rake")
    title = " and ".join(one.name for one in amounts).capitalize()
    charts = [
        Chart(f"{title} by {by}", "money", labels, amounts),
        Chart(f"Hold by {by}", "percent", labels, series("hold")),
    ]
    return [chart for chart in charts if len(labels) > 1 and chart.series]


def revenue_report(asked: Asked) -> Report:
    query, by = asked.query, asked.query.by
    every = [Books(source, asked.period) for source in asked.sources]
    blind = Blind(asked)
    lines = [line for books in every for line in shown_lines(books, blind, query.shift)]
    rows = []
    for name, own in grouped(lines, by).items():
        days = sorted(line.day for line in own)
        terms = {"from": days[0], "to": days[-1], "table": query.table, "game": query.game}
        terms["shift"] = query.shift
        if by in ("table", "game", "shift"):
            terms[by] = own[0].source.game if by == "game" else name
        links: dict[str, str] = {by: report_link("master", terms)}
        if name != ADJUSTMENT:
            links |= dict.fromkeys(("rounds", "win"), report_link("rounds", terms))
            links["unexplained"] = report_link("unexplained", terms)
        status = _signed(every, name) if by == "day" else None
        rows.append(Row({by: name} | takings(own) | {"status": status}, links))
    first = Column(by, by.capitalize(), "day" if by == "day" else "text")
    heads = (first, ROUNDS, *TAKINGS, Column("status", "Status"))
    section = Section("revenue", f"By {by}", heads, rows, takings(lines), COUNTED_ONLY)
    return Report(
        headlines=headlines(lines),
        sections=[section],
        charts=trend(lines, asked.period),
        notes=blind.notes(),
    )


def _signed(every: Sequence[Books], day: str) -> str:
    played = [books for books in every if any(span.day == day for span in books.intervals)]
    signed = sum(books.sign_off(day) is not None for books in played)
    if not played:
        return "Adjustments only"
    if any(books.sign_offs[day] and not books.sign_off(day) for books in played):
        return "Opened again after sign-off"
    if signed < len(played):
        return f"{signed} of {len(played)} tables signed off" if signed else "Not signed off"
    if any(is_adjusted(books, day) for books in played):
        return "Signed off, then adjusted"
    return "Signed off"


def is_adjusted(books: Books, day: str) -> bool:
    reopened = any((span.day, span.shift) == (day, ADJUSTMENT) for span in books.intervals)
    return reopened or any(change.of_day == day for change in books.adjustments)
