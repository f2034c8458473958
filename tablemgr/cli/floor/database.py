"""Opening the floor's database. The floor's modules load late, as a table's box lacks the extra."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tablemgr.refusal import BadInput

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from tablemgr.floor.database import Database

CONSOLE = "@console"  # The actor in the floor's log, where no person is named.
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


def need_extra() -> None:
    if missing := [name for name in EXTRA if find_spec(name) is None]:
        raise BadInput(
            f"The floor service needs {', '.join(missing)}. In the checkout, run: "
            f'{sys.executable} -m pip install ".[floor]"'
        )


@contextmanager
def opened(where: str, *, create: bool = False, serving: bool = False) -> Iterator["Database"]:
    need_extra()
    from tablemgr.floor import restores
    from tablemgr.floor.database import COMMAND_LINE, SERVICE, Database

    if not (create or "://" in where or Path(where).is_file()):
        raise BadInput(f"{where}: there is no floor here. Create one with tablemgr floor init")
    with closing(Database(where, SERVICE if serving else COMMAND_LINE)) as database:
        database.upgrade()
        restores.hold_if_restored(database)
        yield database


def check_manager(database: "Database", db: "Connection", manager: str) -> None:
    from tablemgr.floor.people import staff

    managers = {one.id for one in staff.credentials(db) if one.role == "manager" and one.enabled}
    if not managers:
        raise BadInput(f"{database.name}: has no manager yet. Run tablemgr floor init")
    if manager not in (CONSOLE, *managers):
        raise BadInput(f"{manager} is not a manager's id")
