"""Creating the floor, running it, and putting it back in use after a restore."""

import re
from typing import TYPE_CHECKING

import click

from tablemgr.cli._shared import ask_pin_option, log_format_option, log_to_stderr, new_pin, some
from tablemgr.cli.floor.database import CONSOLE, check_manager, database_option, opened
from tablemgr.pit.roles import Person
from tablemgr.refusal import BadInput
from tablemgr.staff import pins
from tablemgr.staff.roster import checked

if TYPE_CHECKING:
    from tablemgr.floor.database import Database


def _create_floor(
    database: "Database", manager: Person, pin: str, *, shown: bool, training: bool
) -> bool:
    from tablemgr.floor.people import staff

    with database.writing() as db:
        if not staff.set_up_floor(db, manager, pin, training=training):
            return False
    click.echo(f"Created a {'training' if training else 'live'} floor in {database.name}.")
    secret = f" with PIN {pin}, shown only now" if shown else ""
    click.echo(f"The manager signs in as {manager.id}{secret}.")
    return True


@click.command()
@database_option
@click.option("--manager", default="manager", show_default=True, help="The first manager's id.")
@click.option("--name", default="Manager", show_default=True, help="The first manager's name.")
@ask_pin_option
@click.option("--training", is_flag=True, help="For training tables alone, for ever.")
def init(where: str, manager: str, name: str, ask_pin: bool, training: bool) -> None:
    """Create the floor's database and its first manager."""
    first, pin = checked(Person(manager, name, "manager")), new_pin(ask_pin)
    pins.check_form(pin)
    with opened(where, create=True) as database:
        if not _create_floor(database, first, pin, shown=not ask_pin, training=training):
            raise BadInput(f"{database.name}: already holds a floor")


@click.command()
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
    with opened(where, create=True, serving=True) as database:
        from tablemgr.floor import server

        listener, url = server.listen(listen, port)
        manager = Person("manager", "Manager", "manager")
        _create_floor(database, manager, new_pin(False), shown=True, training=False)
        log_to_stderr(log_format)
        click.echo(f"Floor: {url}/")
        app = server.floor_app(database, [host.lower() for host in (*hosts, listen)])
        server.serve(app, listener, workers)


@click.command()
@database_option
def restored(where: str) -> None:
    """After a restore of the database: refuse each table until it is confirmed."""
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor import restores

        restores.hold(db, CONSOLE)
        held = restores.held(db)
    click.echo(
        f"Refused until they are confirmed: {', '.join(held) or 'none'}.\n"
        "Revoke again each box that was revoked since the backup, and enrol again each that was "
        "replaced.\nMake again each change to the staff and their PINs. Then run tablemgr floor "
        "confirm.\nEach consumer of the feed needs a new token."
    )


@click.command()
@click.argument("named", metavar="[TABLE]...", nargs=-1)
@database_option
@click.option("--manager", metavar="ID", required=True, help="Who confirms, for the floor's log.")
def confirm(named: tuple[str, ...], where: str, manager: str) -> None:
    """Let tables in again after a restore of the floor. With none named, it asks about all."""
    with opened(where) as database:
        from tablemgr.floor import restores

        with database.reading() as db:
            check_manager(database, db, manager)
            held = restores.held(db)
        if strangers := [table for table in named if table not in held]:
            raise BadInput(f"Table {strangers[0]} does not wait to be confirmed")
        if held and not named:
            click.echo(f"These boxes will get the staff's hashed PINs: {', '.join(held)}")
            click.confirm("Is each of them still the house's?", abort=True)
        with database.writing() as db:
            restores.confirm(db, named or held, manager)
    click.echo(f"Confirmed {some(len(set(named or held)), 'table')}.")
