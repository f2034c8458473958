"""Letting tables in, shutting them out, and listing them."""

import click

from tablemgr.cli._shared import flags, json_option, print_json
from tablemgr.cli.floor.database import CONSOLE, check_manager, database_option, opened


@click.command()
@click.argument("table")
@database_option
@click.option("--manager", default=CONSOLE, help="The manager to record, as for a replaced box.")
def code(table: str, where: str, manager: str) -> None:
    """Print a one-time code for a table, good for an hour."""
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor.link import enrolment

        check_manager(database, db, manager)
        issued = enrolment.issue_code(db, table, manager)
    click.echo(issued)


@click.command()
@click.argument("table")
@database_option
@click.option("--reason", required=True, help="Why, for the floor's log.")
def revoke(table: str, where: str, reason: str) -> None:
    """Refuse a table's key from now on. The floor keeps its copy."""
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor.link import enrolment

        enrolment.revoke(db, table, CONSOLE, reason)
    click.echo(f"Table {table} is revoked. The floor keeps its copy, and a new code lets it in.")


@click.command()
@database_option
@json_option
def tables(where: str, as_json: bool) -> None:
    """List the tables and their alarms. The exit status is 1 if there is an alarm."""
    with opened(where) as database, database.reading() as db:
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
