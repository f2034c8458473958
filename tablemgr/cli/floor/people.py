"""The floor's staff and players."""

from pathlib import Path

import click

from tablemgr.cli._shared import ask_pin_option, new_pin
from tablemgr.cli.floor.database import CONSOLE, check_manager, database_option, opened


@click.command()
@click.argument("staff_id", metavar="ID")
@database_option
@ask_pin_option
def reset(staff_id: str, where: str, ask_pin: bool) -> None:
    """Give someone a new PIN, as when the only manager is locked out."""
    pin = new_pin(ask_pin)
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor.people.staff import roster

        roster(db).reset_pin(staff_id, pin, CONSOLE)
    click.echo("The PIN is reset." if ask_pin else f"The new PIN is {pin}, shown only now.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def players(file: Path, where: str) -> None:
    """Add or change players from a CSV file: card, name; tier, credit limit, excluded."""
    with opened(where) as database:
        from tablemgr.floor.people import imports

        for told in imports.import_players(database, imports.read_players(file), CONSOLE):
            click.echo(told)


@click.command("staff")
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def import_staff(file: Path, where: str) -> None:
    """Add staff from a CSV file: id, name, role; pin. Whoever has no PIN is given one."""
    with opened(where) as database:
        from tablemgr.floor.people import imports

        with database.reading() as db:
            check_manager(database, db, CONSOLE)
        read = imports.read_staff(file)
        for told in imports.import_staff(database, read, CONSOLE, lambda: new_pin(False)):
            click.echo(told)
