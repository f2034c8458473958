"""The one structure that every report returns, and that every renderer takes."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal
from urllib.parse import quote, urlencode

from msgspec import Struct
from msgspec.structs import replace

from tablemgr.money import MINOR, money

# Money is in minor units, and a percentage in hundredths. A time is local, with its offset.
# A number is one that names something, like a round's: it is never grouped or added up.
Kind = Literal["text", "money", "percent", "count", "number", "day", "time"]
Value = int | str | None
Cells = dict[str, Value]
FIGURES = ("money", "percent", "count", "number")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Column(Struct, frozen=True):
    key: str
    label: str
    kind: Kind = "text"


class Row(Struct, omit_defaults=True):
    cells: Cells
    links: dict[str, str] = {}  # From a cell's key to the page behind it.
    raised: bool = False  # It needs someone's attention.


class Series(Struct):
    name: str
    values: list[int | None]


class Chart(Struct):
    title: str
    kind: Kind
    labels: list[str]
    series: list[Series]


class Section(Struct):
    name: str
    title: str
    columns: tuple[Column, ...]
    rows: list[Row]
    total: Cells | None = None
    note: str = ""
    count: int = 0  # How many rows there are on all pages.

    def __post_init__(self) -> None:
        self.count = self.count or len(self.rows)

    def filled_columns(self) -> list[Column]:
        """People are spared the columns that do not apply, like rake at a banked table."""
        filled = {
            key for row in self.rows for key, value in row.cells.items() if value not in (None, "")
        }
        return [column for column in self.columns if column.key in filled]


class Headline(Struct):
    label: str
    kind: Kind
    value: int | None
    raised: bool = False


class MadeFrom(Struct, frozen=True, omit_defaults=True):
    table: str
    head: str  # The last seal, as SEQ:HASH.
    problem: str = ""  # Why what was read does not verify.
    restored: bool = False  # It was pieced together from branches, so only this seal was checked.

    def __str__(self) -> str:
        unchecked = " (restored: only this seal was checked)" if self.restored else ""
        return f"{self.table} {short_head(self.head)}{unchecked}"


def short_head(head: str) -> str:
    """With the fewest digits that `tablemgr audit --head` takes."""
    seq, colon, digest = head.partition(":")
    return seq + colon + digest[:16]


class Report(Struct, kw_only=True):
    name: str = ""
    title: str = ""
    first_day: str = ""
    last_day: str = ""
    filters: dict[str, str] = {}
    tables: list[str] = []
    training: bool = False
    currency: str = ""
    time_zone: str = ""
    headlines: list[Headline] = []
    sections: list[Section]
    charts: list[Chart] = []
    notes: list[str] = []
    behind: list[str] = []  # Tables of which the floor may lack play in these days.
    whole_chips: bool = False  # No chip has a fraction. Amounts are in hundredths all the same.
    heads: list[MadeFrom] = []

    def provenance(self) -> str:
        heads = ", ".join(map(str, self.heads))
        return f"Made from the head{'s' if len(self.heads) > 1 else ''}: {heads}"

    def section(self, name: str) -> Section:
        return next(section for section in self.sections if section.name == name)

    def period(self) -> str:
        if self.first_day == self.last_day:
            return f"Gaming day {self.first_day}"
        return f"Gaming days {self.first_day} to {self.last_day}"

    def scope(self) -> str:
        many = len(self.tables) > 6
        tables = f"{len(self.tables)} tables" if many else f"Table {', '.join(self.tables)}"
        narrowed = [f"{key}: {value}" for key, value in self.filters.items()]
        units = [f"Amounts in {self.currency}", f"Times in {self.time_zone}"]
        return " · ".join([self.period(), tables, *narrowed, *units])

    def page(self, number: int, size: int) -> "Report":
        """Totals still cover every row."""
        rows = slice((number - 1) * size, number * size)
        return replace(self, sections=[replace(one, rows=one.rows[rows]) for one in self.sections])


def columns(kind: Kind, /, **labels: str) -> tuple[Column, ...]:
    return tuple(Column(key, label, kind) for key, label in labels.items())


def added(rows: Iterable[Row], *keys: str) -> Cells:
    totals: Cells = dict.fromkeys(keys)
    for row in rows:
        for key in keys:
            if isinstance(value := row.cells.get(key), int):
                totals[key] = int(totals[key] or 0) + value
    return totals


def rounded(exact: Fraction) -> int:
    """Halves go away from zero, as in a spreadsheet."""
    whole = int(abs(exact) + Fraction(1, 2))
    return -whole if exact < 0 else whole


def ratio(part: int, whole: int) -> int | None:
    return rounded(Fraction(part, whole)) if whole > 0 else None


def percent(part: int, whole: int) -> int | None:
    return ratio(part * 10_000, whole)


def shown(kind: Kind, value: Value, whole_chips: bool = False) -> str:
    """A cell as people read it.

    Amounts keep their cents, so that a column lines up. With `whole_chips`, only if they have any.
    """
    if value is None:
        return ""
    if isinstance(value, str):
        return value[:19].replace("T", " ") if kind == "time" else _CONTROLS.sub(" ", value)
    if kind == "money" and whole_chips:
        return money(value)
    if kind in ("money", "percent"):
        whole, cents = divmod(abs(value), MINOR)
        sign, unit = "−" if value < 0 else "", "%" if kind == "percent" else ""
        return f"{sign}{whole:,}.{cents:02}{unit}"
    return f"{value:,}" if kind == "count" else str(value)


def report_link(name: str, terms: Mapping[str, object]) -> str:
    return f"/reports/{name}?{urlencode({key: term for key, term in terms.items() if term})}"


def round_link(table: str, number: int) -> str:
    return f"/rounds/{quote(table)}/{number}"
