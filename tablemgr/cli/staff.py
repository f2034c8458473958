"""`tablemgr staff`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from tablemgr.cli._shared import (
    ask_pin_option,
    flags,
    folder_argument,
    json_option,
    new_pin,
    print_json,
)
from tablemgr.pit.roles import ROLES, Person, Role
from tablemgr.service.folder import check_folder
from tablemgr.staff.database import Staff
from tablemgr.staff.roster import Roster

# Whoever can open the folder can do this, and the journal says that it was done from here.
BY = "@console"
ROLE = click.Choice(ROLES, case_sensitive=False)
id_argument = click.argument("staff_id", metavar="ID")


@click.group()
def staff() -> None:
    """Manage a table's staff, also while it runs."""


@contextmanager
def _opened(folder: Path) -> Iterator[Roster]:
    check_folder(folder)
    with closing(Staff(folder)) as opened:
        yield opened.roster


@staff.command("list")
@folder_argument
@json_option
def list_staff(folder: Path, as_json: bool) -> None:
    """List everyone."""
    with _opened(folder) as roster:
        members = roster.members()
    if as_json:
        print_json({"staff": members})
        return
    for member in members:
        marks = flags({"disabled": not member.enabled, "locked out": member.locked})
        click.echo(f"{member.id:<12} {member.role:<11} {member.name}{marks}")


@staff.command()
@folder_argument
@id_argument
@click.option("--name", required=True, help="Their name.")
@click.option("--role", type=ROLE, required=True, help="Their role.")
@ask_pin_option
def add(folder: Path, staff_id: str, name: str, role: Role, ask_pin: bool) -> None:
    """Add someone."""
    with _opened(folder) as roster:
        roster.add(Person(staff_id, name, role), pin := new_pin(ask_pin), BY)
    click.echo(f"Added {staff_id}" + ("." if ask_pin else f" with PIN {pin}, shown only now."))


@staff.command()
@folder_argument
@id_argument
@click.argument("new_role", metavar="ROLE", type=ROLE)
def role(folder: Path, staff_id: str, new_role: Role) -> None:
    """Set someone's role."""
    with _opened(folder) as roster:
        roster.set_role(staff_id, new_role, BY)


@staff.command()
@folder_argument
@id_argument
@click.option("--name", required=True, help="Their right name.")
@click.option("--reason", required=True, help="Why it is corrected.")
def rename(folder: Path, staff_id: str, name: str, reason: str) -> None:
    """Correct someone's name. Another person gets another id."""
    with _opened(folder) as roster:
        old = roster.rename(staff_id, name, BY, reason.strip(), approver=None)
    click.echo(f"{staff_id} is {name.strip()}, not {old}.")


@staff.command()
@folder_argument
@id_argument
@ask_pin_option
def reset(folder: Path, staff_id: str, ask_pin: bool) -> None:
    """Give someone a new PIN, which also ends a lockout."""
    with _opened(folder) as roster:
        roster.reset_pin(staff_id, pin := new_pin(ask_pin), BY)
    click.echo("The PIN is reset." if ask_pin else f"The new PIN is {pin}, shown only now.")


@staff.command()
@folder_argument
@id_argument
@click.option("--remove", is_flag=True, help="Take their badge away.")
def badge(folder: Path, staff_id: str, remove: bool) -> None:
    """Give someone a badge: scan it or type its code."""
    with _opened(folder) as roster:
        roster.set_badge(staff_id, None if remove else click.prompt("Badge", hide_input=True), BY)


@staff.command()
@folder_argument
@id_argument
def disable(folder: Path, staff_id: str) -> None:
    """Sign someone out, and keep them out."""
    with _opened(folder) as roster:
        roster.set_enabled(staff_id, False, BY)


@staff.command()
@folder_argument
@id_argument
def enable(folder: Path, staff_id: str) -> None:
    """Let someone sign in again."""
    with _opened(folder) as roster:
        roster.set_enabled(staff_id, True, BY)
