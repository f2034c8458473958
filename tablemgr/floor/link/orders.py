"""Commands that wait for their table, which fetches them, runs them and answers."""

import time
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, Row, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from tablemgr.floor.link import contact
from tablemgr.floor.schema import floor, orders, staff, tables
from tablemgr.journal.entries import Data, Entry, lifecycle
from tablemgr.link import wire
from tablemgr.pit.roles import Person, is_known
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.duty import CallFloor

# Queued: the table has not had it. Sent: it has, so only its answer can say what happened.
State = Literal["queued", "sent", "done", "refused"]
OPEN = ("queued", "sent")
LAPSES_S = 8 * 60 * 60
CALL_LAPSES_S = 60  # Later, it could end another call than the one that was answered.
LAPSED = "It lapsed before the table fetched it: nothing changed"
_EFFECT = {"queued": "nothing changed", "sent": "its journal says if it ran"}
_SIGNERS = msgspec.json.Decoder(tuple[Person, Person | None])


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
    _insert(db, table, command, person, approver, "queued", "")
    db.execute(update(tables).filter_by(id=table).values(waiting=True))


def note_done(
    db: Connection,
    table: str,
    command: Command,
    person: Person,
    approver: Person | None,
    message: str,
) -> None:
    """For a command that the floor has run in a table's place."""
    _insert(db, table, command, person, approver, "done", message)


def _insert(
    db: Connection,
    table: str,
    command: Command,
    person: Person,
    approver: Person | None,
    state: State,
    message: str,
) -> None:
    now_s = time.time()
    row = insert(orders).values(
        id=command.id,
        table_id=table,
        command=command.name,
        body=msgspec.json.encode(command.body()).decode(),
        digest=command.digest(person.id),
        staff=person.id,
        signers=msgspec.json.encode((person, approver)).decode(),
        placed=now_s,
        lapses=now_s + (CALL_LAPSES_S if isinstance(command, CallFloor) else LAPSES_S),
        state=state,
        code="done" if state == "done" else "",
        message=message,
        seen=False,
    )
    try:
        db.execute(row)
    except IntegrityError:
        raise _id_reused() from None


def exchange(
    db: Connection, table: str, answers: list[wire.Answer], format_: int
) -> tuple[wire.Order, ...]:
    """Record a table's answers, and give it what still waits and is still allowed."""
    theirs = update(orders).filter_by(table_id=table)
    for answer in answers:
        state = "done" if answer.accepted else "refused"
        answered = theirs.filter_by(id=answer.id, state="sent")
        db.execute(answered.values(state=state, code=answer.code, message=answer.message))
    _lapse(db, table)
    waiting = select(orders).filter_by(table_id=table).where(orders.c.state.in_(OPEN))
    for row in db.execute(waiting).all():
        if obstacle := _obstacle(db, row, format_):
            _refuse(db, row, obstacle)
    sent = theirs.where(orders.c.state.in_(OPEN)).values(state="sent").returning(orders)
    return tuple(
        wire.Order(row.id, row.command, row.body, *_SIGNERS.decode(row.signers))
        for row in sorted(db.execute(sent), key=lambda row: row.placed)
    )


def _obstacle(db: Connection, row: Row[Any], format_: int) -> Refusal | None:
    """Why an order may not go to its table, for the first time or again."""
    if row.message:
        return Refusal(row.message, "forbidden")
    if row.lapses < time.time():
        return Refusal("It lapsed before the table answered", "stale")
    for signer in _signers(row):
        if db.scalar(select(staff.c.role).filter_by(id=signer.id, enabled=True)) != signer.role:
            return Refusal(f"{signer.name} may no longer sign it", "forbidden")
        if not is_known(signer.role, format_):
            return Refusal(f"The table's release does not know the {signer.role} role", "forbidden")
    return None


def _refuse(db: Connection, row: Row[Any], why: Refusal) -> None:
    ended = update(orders).filter_by(id=row.id, state=row.state)
    message = f"{why.message}: {_EFFECT[row.state]}"
    db.execute(ended.values(state="refused", code=why.code, message=message))


def _signers(row: Row[Any]) -> list[Person]:
    return [one for one in _SIGNERS.decode(row.signers) if one]


def note_accepted(db: Connection, table: str, new: list[Entry[Data]]) -> None:
    """The journal has the last word on an order whose answer was lost."""
    for entry in new:
        if isinstance(done := entry.data, lifecycle.Accepted) and done.command in wire.ORDERABLE:
            ran = update(orders).filter_by(id=done.id, table_id=table, digest=done.digest)
            values = {"state": "done", "code": "done", "message": done.message, "seen": False}
            db.execute(ran.where(orders.c.state != "done").values(values))


def abandon(db: Connection, table: str, why: str, *, unsure: bool = False) -> None:
    """`unsure` if one that is queued may have been sent after all."""
    for state in OPEN:
        effect = _EFFECT["sent" if unsure else state]
        left = update(orders).filter_by(table_id=table, state=state)
        db.execute(left.values(state="refused", code="stale", message=f"{why}: {effect}"))


def withdraw(db: Connection, staff_id: str) -> None:
    """What someone sent or approved must not run once their rights or credentials have changed."""
    for row in db.execute(select(orders).where(orders.c.state.in_(OPEN))).all():
        if signer := next((one for one in _signers(row) if one.id == staff_id), None):
            why = f"The role, PIN, badge or access of {signer.name} has changed"
            if row.state == "queued":
                _refuse(db, row, Refusal(why, "forbidden"))
            # One that was sent may have run, and its answer may yet come. It is not sent again.
            db.execute(update(orders).filter_by(id=row.id, state="sent").values(message=why))


def mark_seen(db: Connection, sender: str, order: str | None = None) -> None:
    """One answer, or all that have come."""
    ended = orders.c.state.not_in(OPEN) | (
        (orders.c.state == "queued") & (orders.c.lapses < time.time())
    )
    which = orders.c.id == order if order else orders.c.placed > time.time() - 2 * LAPSES_S
    db.execute(update(orders).filter_by(staff=sender).where(ended, which).values(seen=True))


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
