"""`tablemgr report`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from tablemgr.cli._games import GameChoice
from tablemgr.cli._shared import json_option, print_json
from tablemgr.journal.record import Record
from tablemgr.refusal import BadInput
from tablemgr.reports.catalogue import REPORTS, run_report
from tablemgr.reports.output.exports import as_csv, as_xlsx
from tablemgr.reports.query import CHOICES, Query, read_query
from tablemgr.reports.reading.lag import Lag
from tablemgr.reports.reading.register import Register
from tablemgr.staff.card_list import opened_with_names

TERMS = {
    "day": ("DAY", "One gaming day, like 2026-03-31. Without any, the last one with play."),
    "from": ("DAY", "The first gaming day."),
    "to": ("DAY", "The last gaming day."),
    "span": ("", "The month or the year up to the last day, or all days."),
    "table": ("ID", "Only this table."),
    "game": ("", "Only this game's tables."),
    "shift": ("NAME", "Only this shift."),
    "by": ("", "revenue: what a row is. By default a day."),
    "kind": ("", "exceptions: only this kind."),
    "player": ("WHO", "rounds, ratings, cash: a player's id, or a part of their name."),
    "dealer": ("WHO", "rounds, exceptions: a dealer's id, or a part of their name."),
    "seat": ("N", "rounds: only this seat."),
    "rounds": ("N[-M]", "rounds: by number."),
    "since": ("HH:MM", "rounds: in play from this local time."),
    "until": ("HH:MM", "rounds: in play up to this local time."),
    "least": ("AMOUNT", "rounds: a seat wagered, won or lost at least this."),
    "most": ("AMOUNT", "rounds: a seat wagered, won or lost at most this."),
}
FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
EPILOG = "\b\nReports:\n" + "\n".join(f"  {name:13}{one.title}" for name, one in REPORTS.items())


def _type_of(term: str) -> click.Choice[str] | None:
    if term == "game":
        return GameChoice()
    return click.Choice(CHOICES[term]) if term in CHOICES else None


def report_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `write_report` takes."""
    options = [
        click.option(
            f"--{term}",
            type=_type_of(term),
            metavar=metavar or None,
            help=text,
        )
        for term, (metavar, text) in TERMS.items()
    ]
    options += [
        json_option,
        click.option(
            "--csv", "csv_file", type=FILE, help="Write one section as CSV. - is standard output."
        ),
        click.option("--section", default="", help="The section for --csv. By default the first."),
        click.option("--xlsx", "xlsx_file", type=FILE, help="Write every section to a workbook."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command(epilog=EPILOG)
@click.argument("words", metavar="[REPORT] PATH...", nargs=-1, required=True)
@report_options
def report(words: tuple[str, ...], **options: Any) -> None:
    """Report on table folders or journals, also while they deal. By default, the master report."""
    name, paths = _report_and_paths(words)
    write_report(name, lambda _: opened_with_names(paths), **options)


def write_report(
    name: str,
    records: Callable[[Query], AbstractContextManager[Sequence[Record]]],
    as_json: bool,
    csv_file: Path | None,
    section: str,
    xlsx_file: Path | None,
    lags: Callable[[Query], Sequence[Lag]] = lambda _: (),
    register: Register | None = None,
    **terms: Any,
) -> None:
    files = {form: file for form, file in (("csv", csv_file), ("xlsx", xlsx_file)) if file}
    for form, file in files.items():
        # A path that was meant as a journal must never be written over.
        if str(file) != "-" and file.suffix.lower() != f".{form}":
            raise BadInput(f"--{form}: give a file whose name ends in .{form}, not {file}")
    to_stdout = [file for file in files.values() if str(file) == "-"]
    if len(to_stdout) > 1 or (to_stdout and as_json):
        raise BadInput("Only one of --json, --csv and --xlsx can go to standard output")
    if section and not csv_file:
        raise BadInput("--section goes with --csv")
    query = read_query({term: text for term, text in terms.items() if text})
    behind = lags(query)
    with records(query) as found:
        made = run_report(name, found, query, lags=behind, register=register)
    if csv_file:  # It has no place for notes.
        for note in made.notes:
            click.echo(note, err=True)
    for form, file in files.items():
        _write(file, as_csv(made, section) if form == "csv" else as_xlsx(made))
    if as_json:
        print_json(made)
    elif not files:
        from tablemgr.reports.output.terminal import print_report

        print_report(made)


def _report_and_paths(words: tuple[str, ...]) -> tuple[str, list[Path]]:
    first, *rest = words
    if first in REPORTS and (rest or not Path(first).exists()):
        if not rest:
            raise BadInput(f"Name a table's folder or a journal: tablemgr report {first} PATH")
        return first, [Path(word) for word in rest]
    if rest and not Path(first).exists():
        raise BadInput(
            f"{first} is no folder or file, and none of the reports: {', '.join(REPORTS)}"
        )
    return "master", [Path(word) for word in words]


def _write(file: Path, content: bytes) -> None:
    if str(file) == "-":
        click.echo(content, nl=False)
        return
    try:
        file.write_bytes(content)
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {file}", err=True)
