"""One call from a table: its shipment, status and answers in; orders, staff and players out."""

import secrets
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    Connection,
    Label,
    Row,
    bindparam,
    delete,
    exists,
    insert,
    select,
    true,
    update,
)

from tablemgr.floor import logbook, restores
from tablemgr.floor.copies.repeats import without_repeats
from tablemgr.floor.database import Database
from tablemgr.floor.link import contact, intake, orders, pieces
from tablemgr.floor.logbook import Alarm
from tablemgr.floor.people import players, staff
from tablemgr.floor.pit import cash_log, clashes, running_totals
from tablemgr.floor.register import keeping, lines
from tablemgr.floor.schema import alarms, floor, register_head, settings, tables
from tablemgr.journal import chain
from tablemgr.link.wire import Order, Reply, Signed, Sync, Trouble
from tablemgr.pit import roles
from tablemgr.pit.register import Line
from tablemgr.refusal import Refusal
from tablemgr.staff.records import Credential


class _Position(NamedTuple):
    seq: int
    held: int


def _has_alarm(kind: logbook.AlarmKind) -> Label[bool]:
    return exists().where(alarms.c.table_id == tables.c.id, alarms.c.kind == kind).label(kind)


# Built once: these two are all that most calls need.
_LOCK = (
    select(tables, floor.c.staff_version, floor.c.players_version, floor.c.tables.label("floor"))
    .add_columns(_has_alarm("restored"), _has_alarm("stalled"))
    .add_columns(floor.c.training.label("floor_training"))
    .add_columns(select(register_head.c.version).scalar_subquery().label("register_version"))
    .join_from(tables, floor, true())
    .where(tables.c.id == bindparam("table"))
    .with_for_update(of=tables)
)
_UPDATE = update(tables).where(tables.c.id == bindparam("table"))


def answer_sync(database: Database, sync: Sync) -> Reply:
    """The signature is already checked against the key that the request names."""
    return _answer(database, sync, partial(_sync, sync))


def answer_trouble(database: Database, trouble: Trouble) -> Reply:
    return _answer(database, trouble, partial(_trouble, trouble))


def _answer(
    database: Database, call: Sync | Trouble, work: Callable[[Connection, Row[Any]], Reply]
) -> Reply:
    def answer(db: Connection) -> Reply:
        table = _caller(db, call)
        return work(db, table) if call.nonce == table.nonce else Reply(table.nonce)

    try:
        with database.writing() as db:
            if restores.is_in_place(database, db):
                return answer(db)
        restores.hold_if_restored(database)
        with database.writing() as db:
            return answer(db)
    except Alarm as alarm:
        with database.writing() as db:
            db.execute(_LOCK, {"table": call.table})
            logbook.raise_alarm(db, call.table, alarm)
        raise


def _caller(db: Connection, call: Signed) -> Row[Any]:
    table = db.execute(_LOCK, {"table": call.table}).first()
    if table is None:
        raise Refusal(f"No table {call.table} is enrolled: run tablemgr floor enrol", "forbidden")
    if call.public_key != table.public_key:
        key = chain.fingerprint(call.public_key)
        raise Alarm("key", f"A box calls with a key that is not enrolled, {key}")
    if table.revoked:
        raise Alarm("revoked", "The table is revoked, and still calls")
    if table.restored:
        raise Refusal(restores.HELD, "forbidden")
    return table


def _trouble(trouble: Trouble, db: Connection, table: Row[Any]) -> Reply:
    """If the floor has raised an alarm of its own, that says why already."""
    if db.execute(select(alarms.c.kind).filter_by(table_id=table.id, text=trouble.problem)).first():
        return Reply(table.nonce, heard=True)
    words = "".join(filter(str.isprintable, trouble.problem)).rstrip(".")
    logbook.raise_alarm(
        db, table.id, Alarm("stalled", f"The table cannot ship its journal: {words}")
    )
    db.execute(_UPDATE, {"table": table.id, "nonce": (nonce := secrets.token_hex(16))})
    return Reply(nonce, heard=True)


def _sync(sync: Sync, db: Connection, table: Row[Any]) -> Reply:
    changes: dict[str, Any] = {"nonce": secrets.token_hex(16), "seen": time.time()}
    changes["sealed"] = sync.sealed.seq
    seq, held = _ship(db, table, sync, changes)
    if table.stalled and (changes.get("seq") or sync.sealed.hash == table.hash):
        logbook.end_alarm(db, table.id, "stalled", "it ships again")
    if sync.settings:
        db.execute(delete(settings).filter_by(table_id=table.id))
        db.execute(insert(settings).values(table_id=table.id, text=sync.settings))
    due: tuple[Order, ...] = ()
    # Until a newly enrolled journal has met the copy, an order may mean another box or slip.
    met = not changes.get("may_branch", table.may_branch) or sync.sealed.hash == table.hash
    if met and (table.waiting or sync.answers):
        due = orders.exchange(db, table.id, sync.answers, sync.format)
        changes["waiting"] = bool(due)
    db.execute(_UPDATE, {"table": table.id, **changes})
    if sync.status:
        clashes.log_new(db, table, sync.status)
    new_players, players_version = (
        players.since(db, sync.players_version)
        if sync.players_version < table.players_version
        else ((), 0)
    )
    news, register_version = _register_for(db, table, sync)
    return Reply(
        changes["nonce"],
        heard=True,
        seq=seq,
        held=held,
        next_s=contact.interval_s(table.floor),
        orders=due,
        staff=_staff_for(db, table, sync),
        staff_version=table.staff_version,
        players=new_players,
        players_version=players_version,
        register=tuple(news),
        register_version=register_version,
    )


def _register_for(db: Connection, table: Row[Any], sync: Sync) -> tuple[list[Line], int]:
    if sync.register is None or sync.register.version >= table.register_version:
        return [], 0
    apart = table.training != table.floor_training
    return lines.since(db, sync.register, table.register_version, apart=apart)


def _ship(db: Connection, table: Row[Any], sync: Sync, changes: dict[str, Any]) -> _Position:
    if not (sync.held or sync.unfinished):
        return _Position(_take(db, table, sync, changes), 0)
    if not (sync.entries and pieces.follows(db, sync)):
        return _Position(sync.after.seq, 0)
    if not sync.unfinished:
        return _Position(_take(db, table, pieces.whole(db, sync), changes), 0)
    _note_status(table, sync, changes)
    return _Position(sync.after.seq, pieces.hold(db, sync))


def _note_status(table: Row[Any], sync: Sync, changes: dict[str, Any]) -> None:
    if status := sync.status:
        running_totals.today(status.house)  # One table's time zone must not break the page for all.
        changes["status"] = msgspec.json.encode(status).decode()
        changes["called"] = (table.called or time.time()) if status.calling else None


def _staff_for(db: Connection, table: Row[Any], sync: Sync) -> list[Credential] | None:
    """A table that has just started may have been upgraded, and now know more roles."""
    if sync.staff_version == table.staff_version and not (sync.settings and sync.format > 1):
        return None
    return [one for one in staff.credentials(db) if roles.is_known(one.role, sync.format)]


def _take(db: Connection, table: Row[Any], sync: Sync, changes: dict[str, Any]) -> int:
    head, seq, new = intake.take(db, table, sync)
    if (status := sync.status) is None:
        if new:
            raise Refusal("A shipment comes with the table's status", "invalid")
        return seq
    _note_status(table, sync, changes)
    rewritten = False
    if new:
        running_totals.add(db, table.id, status.house, without_repeats(db, table.id, new))
        rewritten = cash_log.follow(db, table.id, new)
        orders.note_accepted(db, table.id, new)
        changes.update(asdict(head), may_branch=False)
        changes["recent_rounds"] = running_totals.timed(table.recent_rounds, new)
    if new or table.seq:
        keeping.follow(db, table, status, new, rewritten=rewritten)
    return seq
