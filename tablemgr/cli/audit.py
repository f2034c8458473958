"""`tablemgr audit`."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from tablemgr import audit as second_opinion
from tablemgr.audit import Head, Verdict, parse_fingerprint, parse_head
from tablemgr.audit.evidence.excerpt import Excerpt
from tablemgr.audit.evidence.file import looks_like_evidence, read_evidence
from tablemgr.audit.evidence.verify import verify
from tablemgr.audit.games.registry import hand_histories
from tablemgr.cli._shared import json_option
from tablemgr.cli._verdicts import (
    conclude,
    describe,
    print_lines,
    verdict_lines,
)
from tablemgr.journal.reader import FILE_NAME, Journal
from tablemgr.journal.record import Record
from tablemgr.money import MINOR, parse_amount
from tablemgr.refusal import BadInput
from tablemgr.service.workers.seal_process import with_seals_aside
from tablemgr.service.workers.warnings_process import Warnings, find_warnings, finding_in_child

LONG = 50_000  # Entries. Below this, a second process takes longer to start than it saves.

no_warnings_option = click.option(
    "--no-warnings", is_flag=True, help="Do not run the fraud detectors."
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "--head", "heads", metavar="[SEQ:]HASH", multiple=True, help="A head noted at a closer."
)
@click.option(
    "--fingerprint", "keys", metavar="HEX", multiple=True, help="A key's, as noted at a closer."
)
@click.option(
    "--preset",
    type=click.Choice(hand_histories.PRESETS, case_sensitive=False),
    help="The rules of hand histories.  [default: tournament, or those that an export carries]",
)
@click.option("--chip", metavar="AMOUNT", help="The smallest chip of hand histories.")
@click.option(
    "--rake", metavar="PERCENT", help="Check that hand histories were raked so: 5, or 0 for none."
)
@click.option("--rake-cap", metavar="AMOUNT", help="With --rake, the most taken from one hand.")
@click.option("--statement", is_flag=True, help="Print an evidence file as a readable statement.")
@no_warnings_option
@json_option
def audit(
    paths: tuple[Path, ...],
    heads: tuple[str, ...],
    keys: tuple[str, ...],
    preset: str | None,
    chip: str | None,
    rake: str | None,
    rake_cap: str | None,
    statement: bool,
    no_warnings: bool,
    as_json: bool,
) -> None:
    """Check table folders, journals, backups, evidence or hand histories (.phh, .phhs).

    Every payout is worked out again. It only reads, and may run beside the table.
    """
    files = [file for path in paths for file in _files(path)]
    journals = [file for file in files if file.suffix.lower() not in hand_histories.SUFFIXES]
    if heads and len(journals) > 1:
        raise BadInput("--head belongs to one journal: audit each by itself")
    if (heads or keys) and not journals:
        raise BadInput("--head and --fingerprint are for journals: hand histories are not signed")
    if (smallest := parse_amount(chip) if chip else None) is not None and smallest < 1:
        raise BadInput("--chip must be above 0")
    if rake is not None and len(journals) == len(files):
        raise BadInput("--rake is for hand histories: a journal holds its own rules")
    histories = partial(
        hand_histories.audit_histories, preset=preset, chip=smallest, rake=_rake(rake, rake_cap)
    )
    known = [*map(parse_head, heads)], [*map(parse_fingerprint, keys)]
    if statement:
        if as_json or len(files) > 1 or not looks_like_evidence(files[0]):
            raise BadInput("--statement takes one file from tablemgr evidence, and no --json")
        _print_statement(files[0], *known)
        return
    results = [
        _audit_journal(file, *known, warn=not no_warnings)
        if file in journals
        else (histories(file) if len(files) == 1 else _unchecked_if_unreadable(histories, file), [])
        for file in files
    ]
    conclude(results, as_json)


def _rake(percent: str | None, cap: str | None) -> hand_histories.Rake | None:
    if percent is None:
        if cap is not None:
            raise BadInput("--rake-cap goes with --rake")
        return None
    try:
        basis_points = parse_amount(percent.strip().removesuffix("%"))  # Hundredths, like money.
    except BadInput:
        basis_points = -1
    if not 0 <= basis_points <= 100 * MINOR:
        raise BadInput(f"--rake is a percentage from 0 to 100, like 5 or 4.5, not {percent[:30]!r}")
    if (most := None if cap is None else parse_amount(cap)) is not None and most < 0:
        raise BadInput("--rake-cap must be 0 or more")
    return hand_histories.Rake(basis_points, most)


def _unchecked_if_unreadable(audit_file: Callable[[Path], Verdict], file: Path) -> Verdict:
    """A file of histories that cannot be read hides nothing in the rest."""
    try:
        return audit_file(file)
    except BadInput as refusal:
        why = str(refusal).removeprefix(f"{file}: ")
        return Verdict(str(file), ok=False, table=file.name, unchecked=[why])


def _print_statement(path: Path, heads: Collection[Head], keys: Collection[str]) -> None:
    # A replay's wording comes from the games, which the audit itself never loads.
    from tablemgr.reports.output.statement import statement

    evidence = read_evidence(path)
    verdict = verify(evidence, str(path), heads=heads, fingerprints=keys)
    if verdict.altered:
        verdict.notes.append("No statement is made of such a file")
        print_lines(verdict_lines(verdict, []))
    else:
        findings = [*map(describe, verdict.findings)]
        # Whole or not at all, as it may be going to a printer.
        print_lines(list(statement(Excerpt(evidence, str(path)), verdict, findings)))
    if not verdict.ok:
        raise SystemExit(1)


def _files(path: Path) -> list[Path]:
    """A folder is a table's, or else one of hand histories."""
    if path.is_dir() and not (path / FILE_NAME).exists():
        return sorted(
            file for file in path.glob("*") if file.suffix.lower() in hand_histories.SUFFIXES
        ) or [path]
    return [path]


def _audit_journal(
    path: Path, heads: Collection[Head], keys: Collection[str], *, warn: bool
) -> tuple[Verdict, Warnings]:
    if looks_like_evidence(path):
        return verify(read_evidence(path), str(path), heads=heads, fingerprints=keys), []
    with ExitStack() as stack:
        journal, from_child = stack.enter_context(Journal(path)), None
        length = _length(journal)
        is_long = (length or 0) > LONG
        if warn and is_long:
            from_child = stack.enter_context(finding_in_child(path))
        with _progress_bar("Auditing", length) as done:
            check = partial(
                second_opinion.audit, journal, heads=heads, fingerprints=keys, progress=done
            )
            verdict = with_seals_aside(lambda seals: check(is_signed=seals)) if is_long else check()
        if journal.summaries and journal.summaries.years():
            # Reports load the games, which the audit of the entries never does.
            from tablemgr.reports.bookkeeping.summaries import check_summaries

            journal.db.execute("BEGIN")  # The table may deal on meanwhile.
            check_summaries(journal, verdict)
        if not warn or verdict.altered:
            return verdict, []
        if from_child is None or (found := from_child()) is None:
            return verdict, fraud_warnings(journal, verdict)
    warnings, notes = found
    verdict.notes += notes
    return verdict, [one for one in warnings if one["at"] <= verdict.entries]


def fraud_warnings(record: Record, verdict: Verdict) -> Warnings:
    """For a record that has been audited already."""
    with _progress_bar("Looking for fraud", verdict.entries) as done:
        warnings, notes = find_warnings(record, verdict.entries, done)
    verdict.notes += notes
    return warnings


def _length(journal: Journal) -> int | None:
    try:
        [(last,)] = journal.db.execute("SELECT CAST(max(seq) AS INTEGER) FROM entries")
    except sqlite3.Error:
        return None  # The audit will say what is wrong.
    return int(last or 0)


@contextmanager
def _progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda seq: bar.update(task, completed=seq)
