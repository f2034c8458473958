"""Each gaming day has one currency, and a report never reaches across a change of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from tablemgr.journal.entries import pit
from tablemgr.refusal import BadInput
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source


class Change(NamedTuple):
    day: str  # The first in the new currency.
    old: str
    new: str
    in_mid_day: bool  # The first release allowed that.


class InOneCurrency(NamedTuple):
    period: Period
    currency: str
    notes: list[str]


def currency_on(source: Source, day: str) -> str:
    later = (change.old for change in currency_changes(source) if day < change.day)
    return next(later, source.house.currency)


def in_one_currency(sources: Sequence[Source], period: Period) -> InOneCurrency:
    """As much of the period, back from its last day, as has that day's currency."""
    currencies = sorted({currency_on(source, period.last.isoformat()) for source in sources})
    if len(currencies) > 1:
        raise BadInput(f"Tables in {' and '.join(currencies)} never add up: report on them apart")
    first, notes = period.first, []
    for source in sources:
        for change in currency_changes(source):
            if change.day in period and change.day > period.first.isoformat():
                first = max(first, date.fromisoformat(change.day))
                notes.append(
                    f"{source.table} changed from {change.old} to {change.new} on {change.day}. "
                    "Currencies never add up, so earlier days are left out: ask for them apart."
                )
            if change.day in period and change.in_mid_day:
                notes.append(
                    f"{source.table} began {change.day} in {change.old}: that day's figures "
                    f"mix it with {change.new}."
                )
    return InOneCurrency(replace(period, first=first), currencies[0], notes)


def currency_changes(source: Source) -> Iterator[Change]:
    """A change before the first count only puts the setting right."""
    old = ""
    for entry in source.houses:
        new = entry.data.house.currency
        if old and new != old and (count := source.latest(pit.Counted, before=entry)):
            day = source.day_of(entry)
            yield Change(day, old, new, count.data.day >= day or count.data.count != "closer")
        old = new
