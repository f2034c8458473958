"""One call from a table: its shipment, status and answers in; orders, staff and players out."""

import secrets
import time
from dataclasses import asdict
from typing import Any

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

from tablemgr.floor import contact, figures, intake, logbook, orders, players, restores, staff
from tablemgr.floor.database import Database
from tablemgr.floor.logbook import Alarm
from tablemgr.floor.schema import alarms, floor, settings, tables
from tablemgr.journal import chain
from tablemgr.link.wire import Order, Reply, Sync
from tablemgr.refusal import Refusal


def _has_alarm(kind: logbook.AlarmKind) -> Label[bool]:
    return exists().where(alarms.c.table_id == tables.c.id, alarms.c.kind == kind).label(kind)


# Built once: these two are all that most calls need.
_LOCK = (
    select(tables, floor.c.staff_version, floor.c.players_version, floor.c.tables.label("floor"))
    .add_columns(_has_alarm("restored"), _has_alarm("stalled"))
    .join_from(tables, floor, true())
    .where(tables.c.id == bindparam("table"))
    .with_for_update(of=tables)
)
_UPDATE = update(tables).where(tables.c.id == bindparam("table"))


def hear(database: Database, sync: Sync) -> Reply:
    """The signature is already checked against the key that the request names."""
    try:
        with database.writing() as db:
            if restores.is_settled(database, db):
                return _hear(db, sync)
        restores.notice(database)
        with database.writing() as db:
            return _hear(db, sync)
    except Alarm as alarm:
        with database.writing() as db:
            db.execute(_LOCK, {"table": sync.table})
            logbook.sound(db, sync.table, alarm)
        raise


def _hear(db: Connection, sync: Sync) -> Reply:
    table = db.execute(_LOCK, {"table": sync.table}).first()
    if table is None:
        raise Refusal(f"No table {sync.table} is enrolled: run tablemgr floor enrol", "forbidden")
    if sync.public_key != table.public_key:
        key = chain.fingerprint(sync.public_key)
        raise Alarm("key", f"A box calls with a key that is not enrolled, {key}")
    if table.revoked:
        raise Alarm("revoked", "The table is revoked, and still calls")
    if table.restored:
        raise Refusal(restores.HELD, "forbidden")
    if sync.nonce != table.nonce:
        return Reply(table.nonce)
    changes: dict[str, Any] = {"nonce": secrets.token_hex(16), "seen": time.time()}
    changes["sealed"] = sync.sealed.seq
    seq = _take(db, table, sync, changes)
    if sync.settings:
        db.execute(delete(settings).filter_by(table_id=table.id))
        db.execute(insert(settings).values(table_id=table.id, text=sync.settings))
    due: tuple[Order, ...] = ()
    # Until a newly enrolled journal has met the copy, an order may mean another box or slip.
    met = not changes.get("may_branch", table.may_branch) or sync.sealed.hash == table.hash
    if met and (table.waiting or sync.answers):
        due = orders.exchange(db, table.id, sync.answers)
        changes["waiting"] = bool(due)
    db.execute(_UPDATE, {"table": table.id, **changes})
    new_players, players_version = (
        players.since(db, sync.players_version)
        if sync.players_version < table.players_version
        else ((), 0)
    )
    return Reply(
        changes["nonce"],
        heard=True,
        seq=seq,
        next_s=contact.interval_s(table.floor),
        orders=due,
        staff=None if sync.staff_version == table.staff_version else staff.credentials(db),
        staff_version=table.staff_version,
        players=new_players,
        players_version=players_version,
    )


def _take(db: Connection, table: Row[Any], sync: Sync, changes: dict[str, Any]) -> int:
    head, seq, new = intake.take(db, table, sync)
    if (status := sync.status) is None:
        if new:
            raise Refusal("A shipment comes with the table's status", "invalid")
        return seq
    figures.today(status.house)  # One table's time zone must not break the page for all.
    changes["status"] = msgspec.json.encode(status).decode()
    changes["called"] = (table.called or time.time()) if status.calling else None
    if new:
        figures.add(db, table.id, status.house, new)
        orders.note_accepted(db, table.id, new)
        changes.update(asdict(head), may_branch=False)
        changes["recent_rounds"] = figures.timed(table.recent_rounds, new)
    return seq
