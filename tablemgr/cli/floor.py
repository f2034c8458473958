"""`tablemgr floor`. Only `enrol` and `replace` run on a table's box, and they need no extra."""

import re
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tablemgr.cli._evidence import asked_day, evidence_options, tell
from tablemgr.cli._looks import checked_auditor
from tablemgr.cli._shared import (
    ask_pin_option,
    created,
    flags,
    folder_argument,
    json_option,
    log_format_option,
    log_to_stderr,
    new_pin,
    print_json,
    progress,
    some,
)
from tablemgr.cli.audit import conclude, fraud_warnings, no_warnings_option
from tablemgr.cli.report import EPILOG, report_options, write_report
from tablemgr.link import client
from tablemgr.pit.roles import Person
from tablemgr.refusal import BadInput
from tablemgr.reports.catalogue import listing
from tablemgr.staff import pins
from tablemgr.staff.roster import checked

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from tablemgr.floor.database import Database

BY = "@console"
EXTRA = ("alembic", "gunicorn", "psycopg", "sqlalchemy")

database_option = click.option(
    "--database",
    "where",
    metavar="PATH|URL",
    default="floor.db",
    envvar="TABLEMGR_FLOOR_DATABASE",
    show_default=True,
    show_envvar=True,
    help="An SQLite file, or postgresql://USER@HOST/NAME.",
)
url_option = click.option("--floor", "url", metavar="URL", required=True, help="The floor.")
code_option = click.option("--code", prompt=True, help="The one-time code for this table.")
ca_option = click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust this CA, and no other, for the floor's certificate.",
)
http_option = click.option("--allow-http", is_flag=True, help="Allow plain HTTP beyond loopback.")


@click.group()
def floor() -> None:
    """Bring many tables together."""


def need_extra() -> None:
    if missing := [name for name in EXTRA if find_spec(name) is None]:
        raise BadInput(
            f"The floor service needs {', '.join(missing)}. In the checkout, run: "
            f'{sys.executable} -m pip install ".[floor]"'
        )


@contextmanager
def _opened(where: str, *, create: bool = False, serving: bool = False) -> Iterator["Database"]:
    need_extra()
    from tablemgr.floor import restores
    from tablemgr.floor.database import COMMAND_LINE, SERVICE, Database

    if not (create or "://" in where or Path(where).is_file()):
        raise BadInput(f"{where}: there is no floor here. Create one with tablemgr floor init")
    with closing(Database(where, SERVICE if serving else COMMAND_LINE)) as database:
        database.upgrade()
        restores.notice(database)
        yield database


def _found(database: "Database", manager: Person, pin: str, *, shown: bool, training: bool) -> bool:
    from tablemgr.floor.people import staff

    with database.writing() as db:
        if not staff.found(db, manager, pin, training=training):
            return False
    click.echo(f"Created a {'training' if training else 'live'} floor in {database.name}.")
    secret = f" with PIN {pin}, shown only now" if shown else ""
    click.echo(f"The manager signs in as {manager.id}{secret}.")
    return True


@floor.command()
@database_option
@click.option("--manager", default="manager", show_default=True, help="The first manager's id.")
@click.option("--name", default="Manager", show_default=True, help="The first manager's name.")
@ask_pin_option
@click.option("--training", is_flag=True, help="For training tables alone, for ever.")
def init(where: str, manager: str, name: str, ask_pin: bool, training: bool) -> None:
    """Create the floor's database and its first manager."""
    first, pin = checked(Person(manager, name, "manager")), new_pin(ask_pin)
    pins.check_form(pin)
    with _opened(where, create=True) as database:
        if not _found(database, first, pin, shown=not ask_pin, training=training):
            raise BadInput(f"{database.name}: already holds a floor")


@floor.command()
@database_option
@click.option("--listen", default="127.0.0.1", show_default=True, help="The address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8100, show_default=True, help="The port."
)
@click.option("--host", "hosts", multiple=True, help="A name by which it is reached. Repeatable.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=2,
    show_default=True,
    help="Processes. SQLite has one.",
)
@log_format_option
def serve(
    where: str, listen: str, port: int, hosts: tuple[str, ...], workers: int, log_format: str
) -> None:
    """Run the floor service, until Ctrl-C or SIGTERM. It creates or migrates its database."""
    if not listen or not all(re.fullmatch(r"[\w.-]+", host) for host in hosts):
        raise BadInput(
            "--listen takes an address, and --host a name without a port, like floor.pit"
        )
    with _opened(where, create=True, serving=True) as database:
        from tablemgr.floor import server

        listener, url = server.listen(listen, port)
        manager = Person("manager", "Manager", "manager")
        _found(database, manager, new_pin(False), shown=True, training=False)
        log_to_stderr(log_format)
        click.echo(f"Floor: {url}/")
        app = server.floor_app(database, [host.lower() for host in (*hosts, listen)])
        server.serve(app, listener, workers)


@floor.command()
@click.argument("table")
@database_option
@click.option("--manager", default=BY, help="The manager to record, as for a replaced box.")
def code(table: str, where: str, manager: str) -> None:
    """Print a one-time code for a table, good for an hour."""
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor.link import enrolment

        _check_manager(database, db, manager)
        issued = enrolment.issue_code(db, table, manager)
    click.echo(issued)


def _check_manager(database: "Database", db: "Connection", manager: str) -> None:
    from tablemgr.floor.people import staff

    managers = {one.id for one in staff.credentials(db) if one.role == "manager" and one.enabled}
    if not managers:
        raise BadInput(f"{database.name}: has no manager yet. Run tablemgr floor init")
    if manager not in (BY, *managers):
        raise BadInput(f"{manager} is not a manager's id")


@floor.command()
@database_option
def restored(where: str) -> None:
    """After a restore of the database: refuse each table until it is confirmed."""
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor import restores

        restores.hold(db, BY)
        held = restores.held(db)
    click.echo(
        f"Refused until they are confirmed: {', '.join(held) or 'none'}.\n"
        "Revoke again each box that was revoked since the backup, and enrol again each that was "
        "replaced.\nMake again each change to the staff and their PINs. Then run tablemgr floor "
        "confirm.\nEach consumer of the feed needs a new token."
    )


@floor.command()
@click.argument("named", metavar="[TABLE]...", nargs=-1)
@database_option
@click.option("--manager", metavar="ID", required=True, help="Who confirms, for the floor's log.")
def confirm(named: tuple[str, ...], where: str, manager: str) -> None:
    """Let tables in again after a restore of the floor. With none named, it asks about all."""
    with _opened(where) as database:
        from tablemgr.floor import restores

        with database.reading() as db:
            _check_manager(database, db, manager)
            held = restores.held(db)
        if strangers := [table for table in named if table not in held]:
            raise BadInput(f"Table {strangers[0]} does not wait to be confirmed")
        if held and not named:
            click.echo(f"These boxes will get the staff's hashed PINs: {', '.join(held)}")
            click.confirm("Is each of them still the house's?", abort=True)
        with database.writing() as db:
            restores.confirm(db, named or held, manager)
    click.echo(f"Confirmed {some(len(set(named or held)), 'table')}.")


@floor.command()
@click.argument("table")
@database_option
@click.option("--reason", required=True, help="Why, for the floor's log.")
def revoke(table: str, where: str, reason: str) -> None:
    """Refuse a table's key from now on. The floor keeps its copy."""
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor.link import enrolment

        enrolment.revoke(db, table, BY, reason)


@floor.group()
def feed() -> None:
    """The tokens with which other systems read the feed."""


@feed.command("issue")
@click.argument("name")
@database_option
@click.option("--manager", default=BY, help="The manager to record, for the floor's log.")
def issue_token(name: str, where: str, manager: str) -> None:
    """Print a new token for a consumer, such as loyalty. It is shown only now."""
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor.feed import tokens

        _check_manager(database, db, manager)
        token = tokens.issue(db, name, manager)
    click.echo(token)


@feed.command("revoke")
@click.argument("name")
@database_option
@click.option("--reason", required=True, help="Why, for the floor's log.")
def revoke_token(name: str, where: str, reason: str) -> None:
    """Refuse a consumer's token from now on. Its cursor stays good."""
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor.feed import tokens

        tokens.revoke(db, name, BY, reason)
    click.echo(f"The token of {name} is revoked.")


@feed.command("list")
@database_option
def list_tokens(where: str) -> None:
    """List the consumers that have a token."""
    with _opened(where) as database, database.reading() as db:
        from tablemgr.floor.feed import tokens
        from tablemgr.floor.logbook import clock

        lines = [f"{name:<20} issued {clock(at)}" for name, at in tokens.issued(db).items()]
    click.echo("\n".join(lines) or "No consumer has a token.")


@floor.command()
@click.argument("staff_id", metavar="ID")
@database_option
@ask_pin_option
def reset(staff_id: str, where: str, ask_pin: bool) -> None:
    """Give someone a new PIN, as when the only manager is locked out."""
    pin = new_pin(ask_pin)
    with _opened(where) as database, database.writing() as db:
        from tablemgr.floor.people.staff import roster

        roster(db).reset_pin(staff_id, pin, BY)
    click.echo("The PIN is reset." if ask_pin else f"The new PIN is {pin}, shown only now.")


@floor.command()
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def players(file: Path, where: str) -> None:
    """Add or change players from a CSV file: card, name; tier, credit limit, excluded."""
    with _opened(where) as database:
        from tablemgr.floor.people import imports

        for told in imports.import_players(database, imports.read_players(file), BY):
            click.echo(told)


@floor.command("staff")
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def import_staff(file: Path, where: str) -> None:
    """Add staff from a CSV file: id, name, role; pin. Whoever has no PIN is given one."""
    with _opened(where) as database:
        from tablemgr.floor.people import imports

        with database.reading() as db:
            _check_manager(database, db, BY)
        read = imports.read_staff(file)
        for told in imports.import_staff(database, read, BY, lambda: new_pin(False)):
            click.echo(told)


@floor.command()
@database_option
@json_option
def tables(where: str, as_json: bool) -> None:
    """List the tables and their alarms. The exit status is 1 if there is an alarm."""
    with _opened(where) as database, database.reading() as db:
        from tablemgr.floor.pit import table_status

        listed = table_status.listing(db)
    if as_json:
        print_json({"tables": listed})
    for one in () if as_json else listed:
        marks = flags({"training": one.training, "revoked": one.revoked, "cut off": one.cut_off})
        click.echo(f"{one.table:<12} {one.seq:>12,} entries  key {one.fingerprint}{marks}")
        for alarm in one.alarms:
            click.echo(f"  Alarm: {alarm}")
    if any(one.alarms for one in listed):
        raise click.exceptions.Exit(1)


@floor.command()
@click.argument("named", metavar="[TABLE]...", nargs=-1)
@database_option
@no_warnings_option
@json_option
def audit(named: tuple[str, ...], where: str, no_warnings: bool, as_json: bool) -> None:
    """Audit the floor's copies, of every table or of those named."""
    results = []
    with _opened(where) as database:
        from tablemgr.floor.copies.auditing import audit_copy, shipped

        copies = shipped(database, named)
        for copy in progress(copies, len(copies), "Auditing"):
            verdict = audit_copy(copy)
            warnings = [] if no_warnings or verdict.altered else fraud_warnings(copy, verdict)
            results.append((verdict, [one for one in warnings if copy.owns(one["at"])]))
    conclude(results, as_json)


@floor.command()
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
    with _opened(where) as database, created(output) as file:
        from tablemgr.floor.copies.evidence import gather_on_floor, issue
        from tablemgr.floor.people.staff import credentials_check

        gathered = gather_on_floor(database, table, number or 0, day)
        by = checked_auditor(credentials_check(database), auditor) if gathered.looks else BY
        made = issue(database, gathered, by)
        file.write(made.encoded().decode())
    tell(made, output, as_json)


@floor.command(epilog=EPILOG)
@click.argument("name", metavar="[REPORT]", default="master")
@database_option
@report_options
def report(name: str, where: str, **options: Any) -> None:
    """Report on all the tables together. By default, the master report."""
    listing(name)
    with _opened(where) as database:
        from tablemgr.floor.copies.archive import records
        from tablemgr.floor.copies.lags import lags

        write_report(
            name,
            lambda query: nullcontext(records(database, query.table)),
            lags=lambda query: lags(database, query),
            **options,
        )


@floor.command()
@folder_argument
@url_option
@code_option
@click.option("--reason", required=True, help="Why, for the journal.")
@ca_option
@http_option
def replace(
    folder: Path, url: str, code: str, reason: str, ca_file: Path | None, allow_http: bool
) -> None:
    """On a new box: make a dead table's folder from the floor's copy, and enrol it."""
    from tablemgr.link.replace import replace_box

    done = replace_box(folder, client.FloorAddress(url, ca_file, allow_http), code, reason)
    rounds = some(done.verdict.rounds, "round")
    click.echo(
        f"Restored {rounds} to {folder}, now in epoch {done.epoch}.\n"
        f"Its new key, {done.fingerprint}, is enrolled, and the old box is refused.\n"
        "Give that fingerprint to the auditors: tablemgr audit needs it as --fingerprint.\n"
        f"Check the devices in table.toml, run tablemgr serve {folder}, count the tray and shuffle."
    )


@floor.command()
@folder_argument
@url_option
@code_option
@ca_option
@http_option
def enrol(folder: Path, url: str, code: str, ca_file: Path | None, allow_http: bool) -> None:
    """On a table's box: join a floor. The table may be running."""
    enrolled = client.enrol(folder, client.FloorAddress(url, ca_file, allow_http), code)
    click.echo(
        f"Enrolled. The floor has {enrolled.seq:,} entries, and gets the rest while the table runs."
        "\nStaff now come from the floor."
    )
