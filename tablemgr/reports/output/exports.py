"""A report as CSV or XLSX. Amounts are numbers, and text is never a formula."""

import csv
import io
from datetime import datetime
from decimal import Decimal
from typing import Any

from tablemgr.money import MINOR, all_whole
from tablemgr.refusal import BadInput
from tablemgr.reports.sheet import Cells, Kind, Report, Section, Value, shown

TRAINING = "TRAINING"
MOST_XLSX_ROWS = 1_000_000
SHEET_DIGITS = 15  # A spreadsheet would round a number with more, so that goes in as text.
_NUMBER_FORMATS: dict[Kind, str] = {
    "text": "@",
    "money": "#,##0.00",
    "percent": "0.00%",
    "count": "#,##0",
    "number": "0",
    "day": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm:ss",
}


def as_csv(report: Report, section_name: str = "") -> bytes:
    """One section, with one header row and no total, so that its columns can be added up."""
    names = [section.name for section in report.sections]
    if section_name not in ("", *names):
        raise BadInput(f"section: the {report.name} report has {', '.join(names)}")
    section, mark = report.section(section_name or names[0]), [TRAINING] if report.training else []
    heads = [f"{c.label} %" if c.kind == "percent" else c.label for c in section.columns]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(heads + mark)
    for row in section.rows:
        cells = (_csv_cell(c.kind, row.cells.get(c.key), report) for c in section.columns)
        writer.writerow([*cells, *mark])
    # Without the byte order mark, Excel reads UTF-8 as a local code page.
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(kind: Kind, value: Value, report: Report) -> object:
    if isinstance(value, int):
        if kind == "money" and report.whole_chips and not value % MINOR:
            return value // MINOR
        return Decimal(value).scaleb(-2) if kind in ("money", "percent") else value
    text = shown(kind, value)
    # Where lists are split at semicolons, what follows one starts a cell as well.
    parts = [f"'{part}" if _like_formula(part) else part for part in text.split(";")]
    return ";".join(parts)


def _like_formula(text: str) -> bool:
    return text.lstrip(' \u00a0"').startswith(tuple("=+-@＝＋－＠"))


def as_xlsx(report: Report) -> bytes:
    """A sheet for each section."""
    from xlsxwriter import Workbook

    if any(section.count > MOST_XLSX_ROWS for section in report.sections):
        raise BadInput("That is more rows than a sheet holds: ask for fewer days, or for CSV")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": _title(report)})
        for section in report.sections:
            if section.rows or section is report.sections[0]:
                _write_sheet(book, report, section)
    return file.getvalue()


def _title(report: Report) -> str:
    return f"{TRAINING}: {report.title}" if report.training else report.title


def _write_sheet(book: Any, report: Report, section: Section) -> None:
    sheet = book.add_worksheet(section.name.replace("-", " ").capitalize())
    title = f"{_title(report)}: {section.title}"
    sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
    sheet.write_string(1, 0, report.scope())
    sheet.write_string(2, 0, " ".join([section.note, *report.notes, report.provenance()]).strip())
    top = 3
    body: list[Cells] = [row.cells for row in section.rows]
    total = [{section.columns[0].key: "Total"} | section.total] if section.total and body else []
    for at, column in enumerate(section.columns):
        values = [cells.get(column.key) for cells in body + total]
        whole = report.whole_chips and all_whole(one for one in values if isinstance(one, int))
        style = {
            "num_format": _NUMBER_FORMATS[
                "count" if whole and column.kind == "money" else column.kind
            ]
        }
        plain, bold = book.add_format(style), book.add_format(style | {"bold": True, "top": 1})
        side = "left" if column.kind == "text" else "right"
        head = book.add_format({"bold": True, "bottom": 1, "align": side})
        sheet.write_string(top, at, column.label, head)
        lengths = (len(shown(column.kind, value, whole)) for value in values)
        sheet.set_column(at, at, min(max(len(column.label) + 2, *lengths, 0) + 2, 60))
        for line, cells in enumerate(body, top + 1):
            _write_cell(sheet, (line, at), column.kind, cells.get(column.key), plain)
        for cells in total:
            kind = column.kind if at else "text"
            _write_cell(sheet, (top + 1 + len(body), at), kind, cells.get(column.key), bold)
    sheet.freeze_panes(top + 1, 0)
    sheet.autofilter(top, 0, top + len(body), len(section.columns) - 1)
    sheet.repeat_rows(top)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_header(f"&L{_title(report)}&RPage &P of &N")


def _write_cell(sheet: Any, at: tuple[int, int], kind: Kind, value: Value, style: Any) -> None:
    if isinstance(value, int) and len(str(abs(value)).rstrip("0")) > SHEET_DIGITS:
        sheet.write_string(*at, shown(kind, value), style)
    elif isinstance(value, int):
        places = {"money": -2, "percent": -4}.get(kind, 0)
        sheet.write_number(*at, Decimal(value).scaleb(places), style)
    elif value and kind in ("day", "time"):
        sheet.write_datetime(*at, datetime.fromisoformat(value[:19]), style)
    elif value:
        sheet.write_string(*at, shown(kind, value), style)  # Never `write`, which guesses.
    else:
        sheet.write_blank(*at, None, style)
