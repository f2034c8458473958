"""The day, the month and the year to date, by game and table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.figures import Figures, Line, takings
from tablemgr.reports.bookkeeping.summaries import days_of
from tablemgr.reports.reading.currencies import in_one_currency
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.revenue import COUNTED_ONLY, ROUNDS, TAKINGS, grouped, trend
from tablemgr.reports.sheet import Cells, Headline, Report, Row, Section, columns, report_link


def to_date_report(asked: Asked) -> Report:
    last = asked.period.last
    year, _, notes = in_one_currency(asked.sources, Period(last.replace(month=1, day=1), last))
    periods = {
        "day": ("The day", replace(year, first=last)),
        "month": ("Month to date", replace(year, first=max(year.first, last.replace(day=1)))),
        "year": ("Year to date", year),
    }
    blind = Blind(replace(asked, sources=[]))
    lines = [line for source in asked.sources for line in _lines(source, year, blind, asked)]
    heads = (*columns("text", game="Game", table="Table"), ROUNDS, *TAKINGS)
    sections, figures = [], []
    for name, (title, period) in periods.items():
        first = period.first.isoformat()
        own = [line for line in lines if line.day >= first]
        rows = [row for game in grouped(own, "game").values() for row in _game_rows(game, period)]
        if name != "day":
            title += f", from {period.first}"
        sections.append(Section(name, title, heads, rows, takings(own)))
        figures.append(Headline(f"Win, {periods[name][0].lower()}", "money", _win(own)))
    return Report(
        headlines=figures,
        sections=sections,
        charts=trend(lines, year),
        notes=[*notes, *blind.notes(), COUNTED_ONLY],
    )


def _lines(source: Source, year: Period, blind: Blind, asked: Asked) -> Iterator[Line]:
    for day in days_of(source, year):
        for shift, box in day.uncounted if asked.blind else ():
            blind.hide(source, day.day, shift, box)
        shown = [one for name, one in day.shifts.items() if not blind.hides(source, day.day, name)]
        if shown:
            # This report never tells a day's shifts apart.
            yield Line(source, day.day, "", Figures(*map(sum, zip(*shown, strict=True))))


def _win(lines: Iterable[Line]) -> int:
    return sum(line.figures.win for line in lines)


def _game_rows(lines: Sequence[Line], period: Period) -> list[Row]:
    """A row for each table, and one for the game if it has several."""
    source, tables = lines[0].source, grouped(lines, "table")
    groups = [(table, {"table": table}, own) for table, own in tables.items()]
    if len(tables) > 1:
        groups.append(("All tables", {"game": source.game}, list(lines)))
    rows = []
    for name, narrowed, own in groups:
        terms = period.terms() | narrowed
        cells: Cells = {"game": source.title, "table": name}
        links = {"table": report_link("master", terms), "rounds": report_link("rounds", terms)}
        rows.append(Row(cells | takings(own), links))
    return rows
