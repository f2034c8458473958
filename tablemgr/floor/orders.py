"""Commands that wait for their table, which fetches them, runs them and answers."""

import time
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, Row, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from tablemgr.floor import contact
from tablemgr.floor.schema import floor, orders, tables
from tablemgr.link import wire
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.duty import CallFloor

# Queued: the table has not had it. Sent: it has, so only its answer can say what happened.
State = Literal["queued", "sent", "done", "refused"]
OPEN = ("queued", "sent")
LAPSES_S = 8 * 60 * 60
CALL_LAPSES_S = 60  # Later, it could end another call than the one that was answered.
LAPSED = "It lapsed before the table fetched it: nothing changed"


class Outcome(msgspec.Struct, frozen=True):
    id: str
    table: str
    state: State
    code: str  # Of a refusal.
    message: str


def find(db: Connection, table: str, command: Command, person: Person) -> Outcome | None:
    """What has come of this command, if it was sent before."""
    row = db.execute(select(orders).filter_by(id=command.id)).first()
    if row and (row.table_id, row.digest) != (table, command.digest(person.id)):
        raise _id_reused()
    return outcome(row) if row else None


def place(
    db: Connection, table: str, command: Command, person: Person, approver: Person | None
) -> None:
    lock = select(tables.c.revoked).filter_by(id=table).with_for_update()
    if db.scalar(lock) is not False:
        raise Refusal(f"No table {table} is enrolled", "not-found")
    if find(db, table, command, person):
        return
    _lapse(db, table)
    waiting = select(func.count()).where(orders.c.table_id == table, orders.c.state.in_(OPEN))
    if db.execute(waiting).scalar_one() >= wire.MOST_ORDERS:
        raise Refusal(f"Too much waits for table {table} already: work at the table itself")
    now_s = time.time()
    row = insert(orders).values(
        id=command.id,
        table_id=table,
        command=command.name,
        body=msgspec.json.encode(msgspec.structs.replace(command, approval=None)).decode(),
        digest=command.digest(person.id),
        staff=person.id,
        signers=msgspec.json.encode((person, approver)).decode(),
        placed=now_s,
        lapses=now_s + (CALL_LAPSES_S if isinstance(command, CallFloor) else LAPSES_S),
        state="queued",
        code="",
        message="",
        seen=False,
    )
    try:
        db.execute(row)
    except IntegrityError:
        raise _id_reused() from None
    db.execute(update(tables).filter_by(id=table).values(waiting=True))


def exchange(db: Connection, table: str, answers: list[wire.Answer]) -> tuple[wire.Order, ...]:
    """Record a table's answers, and give it what still waits."""
    theirs = update(orders).filter_by(table_id=table)
    for answer in answers:
        state = "done" if answer.accepted else "refused"
        answered = theirs.filter_by(id=answer.id, state="sent")
        db.execute(answered.values(state=state, code=answer.code, message=answer.message))
    _lapse(db, table)
    sent = theirs.where(orders.c.state.in_(OPEN)).values(state="sent").returning(orders)
    signers = msgspec.json.Decoder(tuple[Person, Person | None])
    return tuple(
        wire.Order(row.id, row.command, row.body, *signers.decode(row.signers))
        for row in sorted(db.execute(sent), key=lambda row: row.placed)
    )


def abandon(db: Connection, table: str, why: str) -> None:
    for state, effect in (("queued", "nothing changed"), ("sent", "its journal says if it ran")):
        left = update(orders).filter_by(table_id=table, state=state)
        db.execute(left.values(state="refused", code="stale", message=f"{why}: {effect}"))


def withdraw(db: Connection, staff: str) -> None:
    """What someone left waiting must not run once they have lost the right."""
    theirs = update(orders).filter_by(staff=staff, state="queued")
    db.execute(theirs.values(state="refused", code="forbidden", message="Its sender may no longer"))


def mark_seen(db: Connection, staff: str, order: str | None = None) -> None:
    """One answer, or all that have come."""
    ended = orders.c.state.not_in(OPEN) | (
        (orders.c.state == "queued") & (orders.c.lapses < time.time())
    )
    which = orders.c.id == order if order else orders.c.placed > time.time() - 2 * LAPSES_S
    db.execute(update(orders).filter_by(staff=staff).where(ended, which).values(seen=True))


def in_touch(db: Connection, table: str) -> bool:
    seen = db.scalar(select(tables.c.seen).filter_by(id=table)) or 0
    return not contact.cut_off(time.time() - seen, db.execute(select(floor.c.tables)).scalar_one())


def outcome(row: Row[Any]) -> Outcome:
    if row.state == "queued" and row.lapses < time.time():
        return Outcome(row.id, row.table_id, "refused", "stale", LAPSED)
    if row.state in OPEN:
        message = (
            f"Waiting for the table: {row.table_id} has not answered, so this is not done yet."
        )
        return Outcome(row.id, row.table_id, row.state, "", message)
    return Outcome(row.id, row.table_id, row.state, row.code, row.message)


def _lapse(db: Connection, table: str) -> None:
    queued = update(orders).filter_by(table_id=table, state="queued")
    late = queued.where(orders.c.lapses < time.time())
    db.execute(late.values(state="refused", code="stale", message=LAPSED))


def _id_reused() -> Refusal:
    return Refusal("Another command had this id: make a new one for each", "id-reused")
