"""A list in CSV as a spreadsheet saves it: any separator, title rows, more columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from drivers.shoe.code_map import REFORMATTED
from tablemgr.files import read_text
from tablemgr.refusal import BadInput, Refusal

Item = TypeVar("Item")
# For each column, the headings that it may have. The first is its name.
Headings = Sequence[Sequence[str]]
Cells = Mapping[str, str]


class CsvList(NamedTuple, Generic[Item]):
    items: list[Item]
    used: dict[str, str]  # Each column, and its heading in the file.
    ignored: list[str]

    def columns(self) -> str:
        """For whoever imports it."""
        used = [
            heading if _plain(heading) == column else f"{heading} (as {column})"
            for column, heading in self.used.items()
        ]
        return f"Columns used: {', '.join(used)}. Ignored: {', '.join(self.ignored) or 'none'}."


def read_list(
    path: Path, required: Headings, optional: Headings, item: Callable[[Cells], Item]
) -> CsvList[Item]:
    """`item` raises Refusal or BadInput for a row that is wrong."""
    text = read_text(path, "CSV")
    for separator in ",;\t|":
        lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = ([_visible(cell) for cell in cells] for cells in lines)
        try:
            if head := next((row for row in rows if _has_all(row, required)), None):
                places = _places(head, (*required, *optional))
                items = list(map(item, _cells(filter(any, rows), head, places)))
                used = {column: head[at] for column, at in places.items()}
                others = [one for at, one in enumerate(head) if one and at not in places.values()]
                return CsvList(items, used, others)
        except (Refusal, BadInput, csv.Error) as error:
            raise BadInput(f"{path}: line {lines.line_num}: {error}") from None
    *first, last = (headings[0] for headings in required)
    raise BadInput(f"{path}: has no line with the headings {', '.join(first)} and {last}")


def as_typed(cell: str) -> str:
    """For an id or a PIN."""
    if REFORMATTED.fullmatch(cell):
        raise Refusal(f"a spreadsheet has made a number of {cell}: format it as text")
    return cell


def _visible(cell: str) -> str:
    """Without the unseen marks that come with pasted text, and with right-to-left names."""
    if not cell.isprintable():
        cell = cell.replace("\u200c", " ")  # In Persian it keeps the parts of a name apart.
        cell = "".join(sign for sign in cell if unicodedata.category(sign) != "Cf")
    return cell.strip()


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"\w+", heading.lower().replace("_", " ")))


def _has_all(row: Sequence[str], required: Headings) -> bool:
    return all({*map(_plain, row)}.intersection(headings) for headings in required)


def _places(head: Sequence[str], columns: Headings) -> dict[str, int]:
    """A column's own name goes before its other headings."""
    plain, places = [*map(_plain, head)], {}
    for headings in columns:
        if heading := next((one for one in headings if one in plain), None):
            if plain.count(heading) > 1:
                raise Refusal(f"has two columns headed {heading}: rename or remove one")
            places[headings[0]] = plain.index(heading)
    return places


def _cells(
    rows: Iterable[list[str]], head: list[str], places: Mapping[str, int]
) -> Iterator[Cells]:
    second_column = sorted(places.values())[1]
    for cells in rows:
        if len(cells) <= second_column or any(cells[len(head) :]):
            raise Refusal(f"has {len(cells)} cells, not {len(head)}")
        # Some programs leave out the empty cells at the end of a row.
        cells += [""] * (len(head) - len(cells))
        if [*map(_plain, cells[: len(head)])] != [*map(_plain, head)]:
            yield {column: cells[at] for column, at in places.items()}
