"""Boxes and slips that are open only on a branch that a restore left behind.

The restored table never heard of them, so the floor runs the table's own commands on them, and
keeps the entries.
"""

from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, func, insert, select

from tablemgr.floor import logbook, orders, schema
from tablemgr.floor.database import Database
from tablemgr.floor.true_record import Reconciled, true_record
from tablemgr.journal.entries import encode, timestamp
from tablemgr.pit.books import Books
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.slips import OnSlip
from tablemgr.table.commands.tray import CountBox
from tablemgr.table.draft import Draft
from tablemgr.table.screen import Panel
from tablemgr.table.state import State

# After a table's id in a command's path. No id can hold it.
SUFFIX = ".lost"
_WHY = "The table was restored since, and does not know of it: it is finished here."


class LooseEnds(NamedTuple):
    state: State  # Enough of one for the table's own menus and commands.
    hashes: dict[int | str, str]  # By a box's pull or a slip's serial.


class _Version(NamedTuple):
    """Loose ends change only with one of these."""

    branch: int
    started: bool  # The enrolled epoch has arrived.
    entries_made: int
    key: str


def restored_tables(db: Connection) -> list[str]:
    left = select(schema.branches.c.table_id).where(schema.branches.c.last.is_not(None))
    return sorted(set(db.scalars(left)))


def of_table(database: Database, table: str) -> LooseEnds:
    with database.reading() as db:
        version = _version(db, table)
    return _worked_out(database, table, version)


def on_the_floor(table: str, panel: Panel) -> Panel:
    """A table's panel, with its commands sent here."""
    actions = tuple(replace(one, command=f"{one.command}/{table}{SUFFIX}") for one in panel.actions)
    return replace(panel, lines=(*panel.lines, _WHY), actions=actions)


def finish(
    database: Database, path: str, command: Command, person: Person, approver: Person | None
) -> None:
    """Its outcome is kept as an order's is."""
    table = path.removesuffix(SUFFIX)
    with database.reading() as db:
        version = _version(db, table)
    loose = _worked_out(database, table, version)
    with database.writing() as db:
        db.execute(select(schema.tables.c.id).filter_by(id=table).with_for_update())
        if orders.find(db, path, command, person):
            return
        if _version(db, table) != version:
            raise Refusal("Someone else has just worked on this table: send it again", "busy")
        if not isinstance(command, CountBox | OnSlip):
            raise Refusal("Only a box or a slip is finished on the floor", "invalid")
        draft = Draft(loose.state, timestamp(datetime.now(UTC)), person.id, person, approver)
        message = command.run(draft) or ""
        subject = command.pulled if isinstance(command, CountBox) else command.serial
        row = {"table_id": table, "about": loose.hashes[subject]}
        db.execute(insert(schema.loose_ends).values(**row, body=encode(draft.entries[0]).decode()))
        orders.note_done(db, path, command, person, approver, message)
        what = command.serial if isinstance(command, OnSlip) else "a box"
        second = f", with {approver.id}" if approver else ""
        done = f"{command.name} of {what}, which a restore of table {table} left open{second}"
        logbook.note(db, person.id, f"Ran {done}")


def _version(db: Connection, table: str) -> _Version:
    row = db.execute(select(schema.tables).filter_by(id=table)).first()
    if row is None:
        raise Refusal(f"No table {table[:40]} is enrolled", "not-found")
    made = select(func.count()).select_from(schema.loose_ends).filter_by(table_id=table)
    started = row.seq >= row.epoch_seq
    return _Version(row.branch, started, db.execute(made).scalar_one(), row.public_key)


@lru_cache(maxsize=1024)
def _worked_out(database: Database, table: str, _: _Version) -> LooseEnds:
    """The desks ask every few seconds, and this reads the table's whole history."""
    record = true_record(database, table)
    if not isinstance(record, Reconciled):
        return LooseEnds(State(table=table), {})
    boxes, slips = record.found.loose_boxes(), record.found.loose_slips()
    books = Books(
        pulled_boxes={box.pulled: record.pull_of(box) for box in boxes},
        open_slips={one.slip.request.serial: one.slip for one in slips},
    )
    hashes: dict[int | str, str] = {box.pulled: box.hash for box in boxes}
    hashes |= {one.slip.request.serial: one.hash for one in slips}
    return LooseEnds(State(table=table, books=books), hashes)
