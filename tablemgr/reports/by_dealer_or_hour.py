"""Results by dealer and by hour. Win comes from counts, so these are added up from the rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, pit
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.figures import Figures, of_exchange, summed
from tablemgr.reports.bookkeeping.intervals import within
from tablemgr.reports.reading.played import played
from tablemgr.reports.reading.source import Asked, Source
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
    percent,
    report_link,
)

DEALER_OR_HOUR = ("dealer", "hour")
SUMS = ("rounds", "drop", "wagers", "results", "rake", "mispays")
FIGURES = (
    *columns("count", rounds="Rounds"),
    *columns("money", drop="Drop recorded", wagers="Wagers", results="Rounds' results"),
    *columns("percent", share="Of the wagers"),
    *columns("money", rake="Rake taken", mispays="Declared mispays"),
)
UNEXPLAINED = columns("money", alone="Unexplained, dealing alone", shared="Unexplained, shared")
NOTE = (
    "Results are the house's, of banked rounds as they now stand. They are not the win, which "
    "comes from counts."
)
SHARED = "A shared difference is listed whole for each dealer, and so has no total."


class Part(NamedTuple):
    source: Source
    entry: Entry[Data]  # Its time is the hour's, and its actor the dealer.
    sums: dict[str, int]


def dealer_or_hour_report(asked: Asked) -> Report:
    by, blind = asked.query.by, Blind(asked)
    every = [Books(source, asked.period) for source in asked.sources]
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    searches: dict[str, dict[str, str]] = {}
    for source, entry, sums in (part for books in every for part in _parts(asked, books, blind)):
        if by == "dealer":
            name, search = source.staff(entry.actor, entry), {"dealer": entry.actor}
        else:
            hour = source.local(entry)[11:13]
            name, search = f"{hour}:00", {"since": f"{hour}:00", "until": f"{hour}:59"}
        groups[name].update(sums)
        searches[name] = search
    for books in every if by == "dealer" else ():
        for name, sums in _unexplained(books, asked.query.shift):
            groups[name].update(sums)
    query, rows = asked.query, []
    terms = asked.period.terms() | {"table": query.table, "game": query.game, "shift": query.shift}
    starts = asked.sources[0].house.day_starts
    order = sorted(groups, key=lambda name: (by == "hour" and int(name[:2]) < starts, name))
    for name in order:
        links = dict.fromkeys(("alone", "shared"), report_link("unexplained", terms))
        links["rounds"] = report_link("rounds", terms | searches.get(name, {}))
        cells: Cells = {by: name, **groups[name]}
        rows.append(Row(_with_share(cells), links))
    total = _with_share(added(rows, *SUMS, "alone"))
    heads = (*columns("text", **{by: by.capitalize()}), *FIGURES)
    section = Section("revenue", f"By {by}", heads, rows, total, NOTE)
    if by == "dealer":
        section.columns, section.note = heads + UNEXPLAINED, f"{NOTE} {SHARED}"
    charted = "results" if total["results"] is not None else "rake"
    series = Series(charted.capitalize(), [groups[name][charted] for name in order])
    return Report(
        headlines=[
            Headline(column.label, column.kind, value)
            for column in FIGURES
            if isinstance(value := total[column.key], int)
        ],
        sections=[section],
        charts=[Chart(f"{series.name} by hour", "money", order, [series])]
        if by == "hour" and len(rows) > 1
        else [],
        notes=blind.notes(),
    )


def _with_share(cells: Cells) -> Cells:
    results, wagers = (int(cells.get(key) or 0) for key in ("results", "wagers"))
    return cells | {"share": percent(results, wagers)}


def _parts(asked: Asked, books: Books, blind: Blind) -> Iterator[Part]:
    source, shift = books.source, asked.query.shift
    for round_ in played(source, asked.period, shift):
        outcome, sums = round_.outcome, {"rounds": 1}
        if source.banked:
            sums["wagers"] = sum(outcome.wagers.values())
            sums["results"] = -sum(outcome.results.values())
            if round_.mispaid:
                sums["mispays"] = -sum(round_.mispaid.values())
        elif not blind.hides_span(source, round_.interval):
            sums["rake"] = outcome.rake
        # Whoever paid the round answers for it.
        yield Part(source, round_.finished, sums)
    for span, entry in within(source, books.intervals if source.banked else (), pit.Exchanged):
        if shift in ("", span.shift) and not blind.hides_span(source, span):
            yield Part(
                source, entry, {"drop": of_exchange(source.corrections.exchange(entry)).drop}
            )


def _unexplained(books: Books, shift: str) -> Iterator[tuple[str, dict[str, int]]]:
    """Of the trays and the boxes as they now stand, also where that was found after a sign-off."""
    found = [
        (span, books.dealers_in(span), summed([figures, books.adjusted_by[span]]))
        for span, figures in books.figures.items()
        if span.end and not span.while_closed  # Nobody deals between a closer and the next opener.
    ]
    found += [
        (box.interval, box.dealers, summed([box.figures or Figures(), box.adjusted_by]))
        for box in books.boxes.values()
    ]
    for span, dealers, figures in found:
        if figures.unexplained and shift in ("", span.shift):
            how = "alone" if len(set(dealers)) == 1 else "shared"
            for dealer in set(dealers):
                yield books.source.staff(dealer, span.start), {how: figures.unexplained}
