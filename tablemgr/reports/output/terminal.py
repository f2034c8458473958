"""A report in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablemgr.reports.output.exports import TRAINING
from tablemgr.reports.reading.provenance import warnings
from tablemgr.reports.sheet import FIGURES, Report, Section, shown

# A figure is never cut short or folded. A narrow terminal wraps the line instead.
UNLIMITED = 1_000


def print_report(report: Report) -> None:
    console = Console(markup=False, emoji=False, highlight=False, width=UNLIMITED)
    whole = report.whole_chips
    title = Text(report.title, "bold")
    if report.training:
        title.append("  ").append(TRAINING, "bold reverse")
    console.print(title)
    console.print(report.scope())
    console.print(report.provenance())
    for warning in (unverified := warnings(report.heads)):
        console.print(Text(warning, "bold red"))
    if report.headlines:
        figures = (f"{one.label}: {shown(one.kind, one.value, whole)}" for one in report.headlines)
        console.print("   ".join(figures))
    filled = [section for section in report.sections if section.rows]
    for section in filled:
        console.print(Text(f"\n{section.title}", "bold"))
        console.print(_table(section, whole))
        if section.note:
            console.print(Text(section.note, "dim"))
    notes = [note for note in report.notes if note not in unverified]
    for note in notes + ([] if filled else ["Nothing is recorded for this."]):
        console.print(f"\n{note}")


def _table(section: Section, whole_chips: bool) -> Table:
    columns, total = section.filled_columns(), section.total
    flagged = any(row.raised for row in section.rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(column.label, justify="right" if column.kind in FIGURES else "left")
    if flagged:
        table.add_column("")
    for row in section.rows:
        cells = [
            Text(shown(column.kind, row.cells.get(column.key), whole_chips)) for column in columns
        ]
        if row.raised:
            table.add_row(*cells, "!", style="red")
        else:
            table.add_row(*cells)
    if total:
        cells = [
            Text(shown(column.kind, total.get(column.key), whole_chips)) for column in columns[1:]
        ]
        table.add_row("Total", *cells, style="bold")
    return table
