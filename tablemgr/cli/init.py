"""`tablemgr init`."""

from contextlib import closing
from pathlib import Path

import click

from tablemgr.cli._games import GameChoice
from tablemgr.cli._shared import ask_pin_option, folder_argument, new_pin
from tablemgr.pit.roles import Person
from tablemgr.service.folder import create_folder, table_id_for
from tablemgr.service.settings import FILE_NAME, read_settings
from tablemgr.staff import pins
from tablemgr.staff.database import Staff
from tablemgr.staff.roster import checked


@click.command()
@folder_argument
@click.option("--game", type=GameChoice(), required=True, help="The game.")
@click.option("--table", help="The table's id, as on its slips.  [default: the folder's name]")
@click.option("--manager", default="manager", show_default=True, help="The first manager's id.")
@click.option("--name", default="Manager", show_default=True, help="The first manager's name.")
@ask_pin_option
@click.option("--training", is_flag=True, help="For simulated hardware: marked so for ever.")
def init(
    folder: Path,
    game: str,
    table: str | None,
    manager: str,
    name: str,
    ask_pin: bool,
    training: bool,
) -> None:
    """Create a table: its settings, journal, key and first manager."""
    first, pin = checked(Person(manager, name, "manager")), new_pin(ask_pin)
    pins.check_form(pin)
    table = table or table_id_for(folder)
    create_folder(folder, game, table, training=training)
    with closing(Staff(folder)) as staff:
        staff.roster.add(first, pin, by="@console")
    has_shoe = read_settings(folder).shoe is not None
    first_settings = "the limits and the shoe's port" if has_shoe else "the title and the limits"
    click.echo(f"Created {'training' if training else 'live'} table {table} in {folder}.")
    click.echo(
        f"The manager signs in as {first.id}"
        + ("." if ask_pin else f" with PIN {pin}, shown only now.")
    )
    click.echo(
        f"\nNext:\n  1. Set {first_settings} in {folder / FILE_NAME}.\n"
        f"  2. Add a dealer: tablemgr staff add {folder} ID --name NAME --role dealer\n"
        f"  3. Check it all: tablemgr doctor {folder}\n"
        f"  4. tablemgr serve {folder}"
    )
