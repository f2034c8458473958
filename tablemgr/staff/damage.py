"""Looks staff.db over for damage. Only the staff themselves cannot be done without."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from argon2 import extract_parameters
from sqlite_utils import Database

from tablemgr.journal.damage import passes
from tablemgr.journal.entries.lifecycle import StaffEvent
from tablemgr.journal.reader import is_damage
from tablemgr.pit.roles import ROLES
from tablemgr.staff.database import FILE_NAME, Staff, migrations, read_event
from tablemgr.staff.records import StaffRecord
from tablemgr.staff.roster import STAFF_ID

# Mendable: the staff are whole, and the damage is to sign-ins, indexes or the floor's lists.
Condition = Literal["sound", "mendable", "lost"]
LOST_STAFF = (
    f"Move {FILE_NAME} aside, and start the table. Its floor then sends the staff again. With no "
    f"floor, restore a backup to a spare folder and take its {FILE_NAME}, or use tablemgr staff add"
)
_UNREADABLE = (sqlite3.Error, ValueError, TypeError)
_COLUMNS = ", ".join(StaffRecord.__struct_fields__)


def condition(path: Path) -> Condition:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return "sound"  # Whoever opens it says what is wrong.
    with closing(_connect(path)) as db:
        try:
            db.execute("BEGIN")  # A running table may change it between two reads.
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
            if not tables and passes(db, "integrity_check"):
                return "sound"  # It is only now being made.
            _staff(db)
        except _UNREADABLE as error:
            return "sound" if isinstance(error, sqlite3.Error) and not is_damage(error) else "lost"
        with suppress(*_UNREADABLE):
            _check_the_rest(db, tables)
            return "sound" if passes(db, "integrity_check") else "mendable"
        return "mendable"


def mended(path: Path) -> bytes:
    """A new file with the same staff. Everyone signs in again, and the floor sends its lists."""
    with (
        closing(_connect(path)) as old,
        tempfile.TemporaryDirectory(prefix=".mended-") as scratch,
    ):
        Staff(Path(scratch)).close()
        made, staff = Path(scratch) / FILE_NAME, _staff(old)
        try:
            events = _events(old)
        except _UNREADABLE:
            events = [("@table", msgspec.json.encode(_as_now(one))) for one in staff]
        with closing(sqlite3.connect(made)) as new, new:
            marks = ", ".join("?" * len(StaffRecord.__struct_fields__))
            rows = map(msgspec.structs.astuple, staff)
            new.executemany(f"INSERT INTO staff ({_COLUMNS}) VALUES ({marks})", rows)
            new.executemany("INSERT INTO events (actor, event) VALUES (?, ?)", events)
        return made.read_bytes()


def _as_now(member: StaffRecord) -> StaffEvent:
    """The journal may have missed a change, so it is told how each of them stands."""
    return StaffEvent(
        "role-set" if member.enabled else "disabled", member.id, member.name, member.role
    )


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)


def _staff(db: sqlite3.Connection) -> list[StaffRecord]:
    """Raises unless they are all there, and each makes sense."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM staff NOT INDEXED").fetchall()
    named = [dict(zip(StaffRecord.__struct_fields__, row, strict=True)) for row in rows]
    staff = msgspec.convert(named, list[StaffRecord], strict=False)
    for one in staff:
        extract_parameters(one.pin)
        if not (STAFF_ID.fullmatch(one.id) and one.name.isprintable() and one.role in ROLES):
            raise ValueError("not a member of staff")
    ids, indexed = {one.id for one in staff}, set()
    with suppress(sqlite3.Error):
        indexed = {staff_id for (staff_id,) in db.execute("SELECT id FROM staff ORDER BY id")}
    badges = [one.badge for one in staff if one.badge]
    if indexed - ids or len(ids) < len(staff) or len(set(badges)) < len(badges):
        raise ValueError("someone is missing, or is there twice")
    return staff


def _events(db: sqlite3.Connection) -> list[Any]:
    rows = db.execute("SELECT actor, event FROM events ORDER BY id").fetchall()
    for actor, event in rows:
        read_event(event)
        msgspec.convert(actor, str)
    return rows


def _check_the_rest(db: sqlite3.Connection, tables: set[str]) -> None:
    _events(db)
    _check_layout(db)
    db.execute("SELECT token, staff, expires FROM sessions").fetchall()
    if "versions" in tables:
        [_] = db.execute("SELECT staff, players FROM versions")
        for _ in db.execute("SELECT card, name FROM players"):
            pass


def _check_layout(db: sqlite3.Connection) -> None:
    """It must be what its migrations make. One from a later release cannot be judged."""
    ran = f"SELECT migration_set, name, applied_at FROM {migrations.migrations_table}"
    applied = {name for owner, name, _ in db.execute(ran) if owner == migrations.name}
    with closing(sqlite3.connect(":memory:")) as fresh:
        model = Database(fresh, execute_plugins=False)
        known = [one.name for one in migrations.pending(model)]
        if applied > set(known):
            return
        migrations.apply(model, stop_before=next((n for n in known if n not in applied), None))
        if not applied <= set(known) or _layout(db) != _layout(fresh):
            raise ValueError("the tables are not as they were made")


def _layout(db: sqlite3.Connection) -> list[Any]:
    return db.execute(
        "SELECT made.type, made.name, info.name, info.type, info.dflt_value"
        " FROM sqlite_schema AS made LEFT JOIN pragma_table_info(made.name) AS info ORDER BY 2, 3"
    ).fetchall()
