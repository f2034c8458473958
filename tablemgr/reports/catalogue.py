"""Every report by name, and the one way to run them."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import asdict, replace

from tablemgr.journal.entries import Data, pit, play
from tablemgr.journal.record import Record
from tablemgr.money import money
from tablemgr.refusal import BadInput, Refusal
from tablemgr.reports.bookkeeping.books import LATE_CHANGES
from tablemgr.reports.bookkeeping.intervals import ADJUSTMENT
from tablemgr.reports.by_dealer_or_hour import DEALER_OR_HOUR, dealer_or_hour_report
from tablemgr.reports.cash import cash_report
from tablemgr.reports.entered import entered_report
from tablemgr.reports.exceptions import exceptions_report
from tablemgr.reports.master import master_report
from tablemgr.reports.packet.report import packet_report
from tablemgr.reports.query import Query
from tablemgr.reports.rake import rake_report
from tablemgr.reports.ratings import ratings_report
from tablemgr.reports.reading.currencies import in_one_currency
from tablemgr.reports.reading.lag import Lag, lags_in
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.provenance import noting_reads, warnings
from tablemgr.reports.reading.register import Register
from tablemgr.reports.reading.source import Asked, Source, natural_order
from tablemgr.reports.revenue import revenue_report
from tablemgr.reports.rounds import rounds_report
from tablemgr.reports.sheet import Report
from tablemgr.reports.slips import slips_report
from tablemgr.reports.spots import spots_report
from tablemgr.reports.to_date import to_date_report
from tablemgr.reports.unexplained import unexplained_report
from tablemgr.reports.whole_chips import round_estimates, whole_on


class Listing(NamedTuple):
    title: str
    make: Callable[[Asked], Report]
    terms: tuple[str, ...] = ()  # Besides the days, the table and the game.
    by_clock: bool = False  # Its days follow the clock, and not the counts that began shifts.


SEARCH = ("shift", "since", "until", "rounds", "seat", "player", "dealer", "least", "most")
REPORTS = {
    "master": Listing("Master game report", master_report, ("shift",)),
    "packet": Listing("Daily packet", packet_report),
    "revenue": Listing("Drop, win and hold", revenue_report, ("by", "shift")),
    "to-date": Listing("Month and year to date", to_date_report),
    "unexplained": Listing("Unexplained differences", unexplained_report, ("shift",)),
    "exceptions": Listing("Exceptions", exceptions_report, ("kind", "dealer"), by_clock=True),
    "slips": Listing("Fills and credits", slips_report, ("shift",)),
    "entered": Listing("Buy-ins and tips", entered_report, ("shift", "player")),
    "rake": Listing("Rake", rake_report, ("shift",)),
    "spots": Listing("Spots and commission", spots_report, ("shift",)),
    "ratings": Listing("Ratings", ratings_report, ("shift", "player")),
    "cash": Listing("Cash log", cash_report, ("player",), by_clock=True),
    "rounds": Listing("Rounds", rounds_report, SEARCH),
}
_PLAY: tuple[type[Data], ...] = (pit.Counted, pit.Exchanged, play.RoundFinished)


def listing(name: str) -> Listing:
    if name not in REPORTS:
        known = ", ".join(REPORTS)
        raise Refusal(f"There is no report {name[:30]!r}. There are: {known}", "not-found")
    return REPORTS[name]


def run_report(
    name: str,
    records: Sequence[Record],
    query: Query,
    *,
    blind: bool = False,
    lags: Sequence[Lag] = (),
    register: Register | None = None,
) -> Report:
    """With `blind`, it gives no figure of a drop box that is still to be counted."""
    listed, filters = listing(name), _filters(query)
    for term in filters:
        if term not in ("table", "game", *listed.terms):
            takers = ", ".join(key for key, other in REPORTS.items() if term in other.terms)
            raise BadInput(f"{term}: the {name} report does not take it, only: {takers}")
    sources = _chosen(records, query)
    shifts = dict.fromkeys(shift for source in sources for shift in source.shifts())
    if query.shift not in ("", ADJUSTMENT, *shifts):
        raise BadInput(f"shift: {query.shift!r} is not one of {', '.join(shifts)}")
    period = _period(sources, query, listed)
    if name == "to-date":
        period = Period(period.last, period.last)
    with noting_reads(sources) as heads:
        period, currency, notes = in_one_currency(sources, period)
        make = dealer_or_hour_report if query.by in DEALER_OR_HOUR else listed.make
        report = make(Asked(sources, period, query, blind, register))
    for source, head in zip(sources, heads, strict=True):
        for keep in () if head.problem else source.once_verified:
            keep()
    if whole_chips := all(whole_on(source, period.last.isoformat()) for source in sources):
        round_estimates(report)
    behind = lags_in(lags, sources, period)
    gaps = [f"Incomplete: {lag.table} {lag.why}, so its newest play is not here." for lag in behind]
    notes = [*warnings(heads), *gaps, *notes, *report.notes]
    if len({(source.house.time_zone, source.house.day_starts) for source in sources}) > 1:
        notes = [*notes, "These tables do not start their gaming day at the same moment."]
    return replace(
        report,
        name=name,
        title=listed.title,
        first_day=period.first.isoformat(),
        last_day=period.last.isoformat(),
        filters={term: text for term, text in filters.items() if term not in ("table", "by")},
        tables=list(dict.fromkeys(source.table for source in sources)),
        training=sources[0].training,
        currency=currency,
        whole_chips=whole_chips,
        time_zone=", ".join(sorted({source.house.time_zone for source in sources})),
        notes=notes,
        heads=heads,
        behind=[lag.table for lag in behind],
    )


def _filters(query: Query) -> dict[str, str]:
    filters, defaults = {}, asdict(Query())
    for term, value in asdict(query).items():
        if term not in ("first", "last", "span") and value != defaults[term]:
            text = "-".join(map(str, dict.fromkeys(value))) if term == "rounds" else str(value)
            filters[term] = money(value) if term in ("least", "most") else text
    return filters


def _chosen(records: Sequence[Record], query: Query) -> list[Source]:
    every = sorted(map(Source, records), key=lambda source: natural_order(source.table))
    sources = [
        source
        for source in every
        if query.table.casefold() in ("", source.table.casefold())
        and query.game in ("", source.game)
    ]
    if not sources:
        known = ", ".join(f"{source.table} ({source.game})" for source in every) or "none"
        raise Refusal(f"No table matches. The tables here are: {known}", "not-found")
    training = [source.table for source in sources if source.training]
    if 0 < len(training) < len(sources):
        raise BadInput(
            f"Training tables ({', '.join(training)}) never add up with live ones: "
            "report on them apart"
        )
    return sources


def _period(sources: Sequence[Source], query: Query, listed: Listing) -> Period:
    last = query.last or max(_last_day(source, listed) for source in sources)
    last = max(last, query.first or last)
    # A round's number says when it was.
    span = query.span or ("all" if query.rounds and not (query.first or query.last) else "")
    if span == "all":
        days = [day for source in sources for day in _known_days(source)]
        return Period(min(last, *days), query.last or max(last, *days))
    if span:
        return Period(last.replace(month=1 if span == "year" else last.month, day=1), last)
    return Period(query.first or last, last)


def _known_days(source: Source) -> list[date]:
    """Any count's day may be the earliest or the latest, if the clock was wrong."""
    days = {count.data.day for count in source.record.marked(pit.Counted)}
    days.add(source.day_of(source.record.entry(1) or source.newest()))
    if change := source.latest(*LATE_CHANGES):  # It may be dated after the last count.
        days.add(source.day_of(change))
    return [*map(date.fromisoformat, days)]


def _last_day(source: Source, listed: Listing) -> date:
    if not listed.by_clock and (count := source.latest(pit.Counted)):
        return date.fromisoformat(count.data.day)
    return date.fromisoformat(source.day_of(source.latest(*_PLAY) or source.newest()))
