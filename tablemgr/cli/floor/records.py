"""The audit, evidence and reports, from the floor's copies."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from tablemgr.cli._evidence import asked_day, evidence_options, tell
from tablemgr.cli._looks import checked_auditor
from tablemgr.cli._shared import created, json_option, progress
from tablemgr.cli._verdicts import conclude
from tablemgr.cli.audit import fraud_warnings, no_warnings_option
from tablemgr.cli.floor.database import CONSOLE, database_option, opened
from tablemgr.cli.report import EPILOG, report_options, write_report
from tablemgr.reports.catalogue import listing


@click.command()
@click.argument("named", metavar="[TABLE]...", nargs=-1)
@database_option
@no_warnings_option
@json_option
def audit(named: tuple[str, ...], where: str, no_warnings: bool, as_json: bool) -> None:
    """Audit the floor's copies, of every table or of those named."""
    results = []
    with opened(where) as database:
        from tablemgr.floor.copies.auditing import audit_copy, shipped

        copies = shipped(database, named)
        for copy in progress(copies, len(copies), "Auditing"):
            verdict = audit_copy(copy)
            warnings = [] if no_warnings or verdict.altered else fraud_warnings(copy, verdict)
            results.append((verdict, [one for one in warnings if copy.owns(one["at"])]))
    conclude(results, as_json)


@click.command()
@click.argument("table")
@database_option
@evidence_options
def evidence(
    table: str,
    where: str,
    number: int | None,
    day: str | None,
    output: Path,
    auditor: str | None,
    as_json: bool,
) -> None:
    """Write one file that proves a table's round or day, from the floor's copy."""
    day = asked_day(number, day)
    with opened(where) as database, created(output) as file:
        from tablemgr.floor.copies.evidence import gather_on_floor, issue
        from tablemgr.floor.people.staff import credentials_check

        gathered = gather_on_floor(database, table, number or 0, day)
        by = checked_auditor(credentials_check(database), auditor) if gathered.looks else CONSOLE
        made = issue(database, gathered, by)
        file.write(made.encoded().decode())
    tell(made, output, as_json)


@click.command(epilog=EPILOG)
@click.argument("name", metavar="[REPORT]", default="master")
@database_option
@report_options
def report(name: str, where: str, **options: Any) -> None:
    """Report on all the tables together. By default, the master report."""
    listing(name)
    with opened(where) as database:
        from tablemgr.floor.copies.archive import records
        from tablemgr.floor.copies.lags import lags
        from tablemgr.floor.register.for_reports import FloorRegister

        write_report(
            name,
            lambda query: nullcontext(records(database, query.table)),
            lags=lambda query: lags(database, query),
            register=FloorRegister(database),
            **options,
        )
