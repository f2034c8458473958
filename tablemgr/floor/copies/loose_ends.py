"""Boxes, slips and days that are open only on a branch that a restore left behind.

The restored table never heard of them, so the floor runs the table's own commands on them, and
keeps the entries.
"""

from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, func, insert, select

from tablemgr.floor import logbook, schema
from tablemgr.floor.copies.merged_record import SEQ_STEP
from tablemgr.floor.copies.reconciling import signed_on
from tablemgr.floor.copies.true_record import Reconciled, true_record
from tablemgr.floor.database import Database
from tablemgr.floor.link import orders
from tablemgr.journal.entries import encode, pit, timestamp
from tablemgr.pit.books import Books
from tablemgr.pit.day_figures import DayFigures
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.reports.bookkeeping.signed import day_figures
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.sign_off import SignDay, check_signable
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
    last_count: int | None  # The restored table may open again on a day that it had lost.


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


class LostDay(NamedTuple):
    state: State
    figures: DayFigures
    head: int  # The seq at which the copy ended when they were read.


def lost_day(database: Database, table: str, day: str) -> LostDay:
    """The floor dates a loose box or slip before the restore, so none may follow a signature."""
    state = of_table(database, table).state
    check_signable(day, state.books.unsigned_days)
    if state.books.pulled_boxes or state.books.open_slips:
        raise Refusal("First finish what the restore left open on the Count room and Cage pages")
    record = true_record(database, table)
    figures = day_figures(record, day)
    if figures.unfinished:
        raise Refusal("The day's last play has no closing count: open the restored table first")
    return LostDay(state, figures, next(record.newest_rows())[0] % SEQ_STEP)


def finish(
    database: Database, path: str, command: Command, person: Person, approver: Person | None
) -> None:
    """Its outcome is kept as an order's is."""
    table = path.removesuffix(SUFFIX)
    with database.reading() as db:
        version = _version(db, table)
    loose = _worked_out(database, table, version)
    day = lost_day(database, table, command.day) if isinstance(command, SignDay) else None
    with database.writing() as db:
        db.execute(select(schema.tables.c.id).filter_by(id=table).with_for_update())
        if orders.find(db, path, command, person):
            return
        if _version(db, table) != version:
            raise Refusal("Someone else has just worked on this table: send it again", "busy")
        if not isinstance(command, CountBox | OnSlip | SignDay):
            raise Refusal("Only a box, a slip or a day is finished on the floor", "invalid")
        draft = Draft(loose.state, timestamp(datetime.now(UTC)), person.id, person, approver)
        if day:
            draft.day_figures = day.figures
        message = command.run(draft) or ""
        if isinstance(command, SignDay):
            what, about = command.day, f"{signed_on(version.branch)}:{day.head if day else 0}"
        elif isinstance(command, CountBox):
            what, about = "a box", loose.hashes[command.pulled]
        else:
            what, about = command.serial, loose.hashes[command.serial]
        row = {"table_id": table, "about": about}
        db.execute(insert(schema.loose_ends).values(**row, body=encode(draft.entries[0]).decode()))
        orders.note_done(db, path, command, person, approver, message)
        second = f", with {approver.id}" if approver else ""
        done = f"{command.name} of {what}, which a restore of table {table} left open{second}"
        logbook.note(db, person.id, f"Ran {done}")


def _version(db: Connection, table: str) -> _Version:
    row = db.execute(select(schema.tables).filter_by(id=table)).first()
    if row is None:
        raise Refusal(f"No table {table[:40]} is enrolled", "not-found")
    made = select(func.count()).select_from(schema.loose_ends).filter_by(table_id=table)
    counts = (schema.entries.c.branch == row.branch) & (schema.entries.c.kind == pit.Counted.kind)
    last = select(func.max(schema.entries.c.seq)).where(counts)
    started = row.seq >= row.epoch_seq
    return _Version(
        row.branch, started, db.execute(made).scalar_one(), row.public_key, db.scalar(last)
    )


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
        unsigned_days=tuple(record.found.loose_days()),
    )
    hashes: dict[int | str, str] = {box.pulled: box.hash for box in boxes}
    hashes |= {one.slip.request.serial: one.hash for one in slips}
    return LooseEnds(State(table=table, books=books), hashes)
