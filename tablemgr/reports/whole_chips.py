"""A house whose every chip is whole, as in yen or won, has no use for hundredths in an estimate."""

from collections import Counter
from fractions import Fraction

from tablemgr.money import MINOR, all_whole
from tablemgr.reports.reading.source import Source
from tablemgr.reports.sheet import Column, Report, Section, added, rounded

# Columns that are worked out, and never counted or paid. A real amount is never rounded.
ESTIMATES = ("average", "theoretical", "own_theoretical")


def whole_on(source: Source, day: str) -> bool:
    return all_whole(source.house_on(day).chips)


def round_estimates(report: Report) -> None:
    """Totals still add up, and a headline still says what they do."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for section in report.sections:
        for column in section.columns:
            if column.kind == "money" and column.key in ESTIMATES:
                before[column.label] += _sum(section, column)
                _round_column(section, column)
                after[column.label] += _sum(section, column)
    for one in report.headlines:
        if one.kind == "money" and one.label in before and one.value is not None:
            one.value = after[one.label] if one.value == before[one.label] else _whole(one.value)


def _sum(section: Section, column: Column) -> int:
    return int(added(section.rows, column.key)[column.key] or 0)


def _round_column(section: Section, column: Column) -> None:
    key, total = column.key, section.total or {}
    is_sum = total.get(key) == added(section.rows, key)[key]
    for cells in (*(row.cells for row in section.rows), total):
        value = cells.get(key)
        if isinstance(value, int):
            cells[key] = _whole(value)
    if is_sum and key in total:
        total |= added(section.rows, key)


def _whole(amount: int) -> int:
    return rounded(Fraction(amount, MINOR)) * MINOR
