"""One-time codes, and the tables that they let in."""

import secrets
import time
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from tablemgr.floor import logbook, restores
from tablemgr.floor.copies.branches import copies
from tablemgr.floor.database import Database
from tablemgr.floor.link import orders
from tablemgr.floor.link.intake import new_branch
from tablemgr.floor.logbook import Alarm
from tablemgr.floor.schema import codes, floor, settings, tables
from tablemgr.journal import chain
from tablemgr.journal.entries import FORMAT, decode, lifecycle
from tablemgr.link import wire
from tablemgr.link.shipper import batch
from tablemgr.refusal import Refusal
from tablemgr.service.settings import TABLE_ID, TABLE_ID_RULE
from tablemgr.staff.sign_in import token_digest

CODE_S = 60 * 60
_SIGNS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # None that looks like another. 16 are 79 bits.


def issue_code(db: Connection, table: str, by: str) -> str:
    """It is for that table alone, and replaces any earlier code for it."""
    if not TABLE_ID.fullmatch(table):
        raise Refusal(f"A table's id is {TABLE_ID_RULE}", "invalid")
    alike = select(tables.c.id).where(func.lower(tables.c.id) == table.lower())
    if (known := db.scalar(alike)) not in (None, table):
        raise Refusal(f"Table {known} is enrolled, and ids must differ by more than their case")
    code = "-".join("".join(secrets.choice(_SIGNS) for _ in range(4)) for _ in range(4))
    db.execute(delete(codes).where((codes.c.table_id == table) | (codes.c.expires < time.time())))
    values = {"digest": _digest(code), "table_id": table, "manager": by}
    db.execute(insert(codes).values(**values, expires=time.time() + CODE_S))
    logbook.note(db, by, f"Issued a code for table {table}")
    return code


def enrol(database: Database, request: wire.Enrol) -> wire.Enrolled:
    created = _created(request)
    first_hash = chain.link(chain.GENESIS, request.first.encode())
    restores.hold_if_restored(database)
    with database.writing() as db:
        training = db.execute(select(floor.c.training).with_for_update()).scalar_one()
        code = _code(db, request.code, request.public_key)
        if code.table_id != request.table:
            raise Refusal(f"This code is for table {code.table_id}, not {request.table}")
        if training and not created.training:
            raise Refusal("This is a training floor, and takes no live table")
        table = db.execute(select(tables).filter_by(id=request.table).with_for_update()).first()
        alarm = _objection(table, request, created, first_hash)
        if alarm is None:
            _admit(db, table, request, created, first_hash)
            db.execute(
                update(codes).filter_by(digest=code.digest).values(used_by=request.public_key)
            )
            key = chain.fingerprint(request.public_key)
            logbook.note(db, code.manager, f"Enrolled table {request.table} with key {key}")
            return wire.Enrolled(table.seq if table else 0)
        if table:
            logbook.raise_alarm(db, request.table, alarm)
    raise alarm


def revoke(db: Connection, table: str, by: str, reason: str) -> None:
    """Its copy stays. A new code lets it in again."""
    if not db.execute(update(tables).filter_by(id=table).values(revoked=True)).rowcount:
        raise Refusal(f"No table {table} is enrolled", "not-found")
    db.execute(delete(codes).filter_by(table_id=table))
    orders.abandon(db, table, "The table was revoked")
    logbook.end_alarm(db, table, "restored", "it is revoked")
    logbook.note(db, by, f"Revoked table {table}: {reason}")


def page(database: Database, fetch: wire.Fetch) -> wire.Page:
    """Part of the floor's copy, for the box that is to replace a dead one."""
    restores.hold_if_restored(database)
    with database.writing() as db:
        code = _code(db, fetch.code)
        text = db.scalar(select(settings.c.text).filter_by(table_id=code.table_id)) or ""
        if not fetch.after:
            logbook.note(db, code.manager, f"A new box fetched the copy of table {code.table_id}")
    *_, copy = every = copies(database, code.table_id)
    if (head := copy.head()) is None:
        raise Refusal(f"Table {code.table_id} has shipped nothing yet", "not-found")
    entries = batch(copy, fetch.after, head[0]).entries
    used = (one.data.epoch for each in every for one in each.marked(lifecycle.EpochStarted))
    epoch = 0 if entries else max(used, default=1) + 1
    return wire.Page(code.table_id, code.manager, entries, wire.Point(*head), text, epoch)


def _code(db: Connection, code: str, public_key: str | None = None) -> Row[Any]:
    """The key that used a code may send it again, as the answer may have been lost."""
    row = db.execute(select(codes).filter_by(digest=_digest(code))).first()
    if row is None or row.expires < time.time() or row.used_by not in (None, public_key):
        raise Refusal("The code is wrong, used or expired: ask a manager for another", "forbidden")
    return row


def _created(request: wire.Enrol) -> lifecycle.TableCreated:
    try:
        created = decode(1, request.first).data
    except (ValueError, TypeError, RecursionError):
        created = None
    if not isinstance(created, lifecycle.TableCreated) or created.table != request.table:
        raise Refusal("The journal's first entry does not name this table", "invalid")
    if created.format > FORMAT:
        raise Refusal("The table's release is later than the floor's: upgrade the floor first")
    return created


def _objection(
    table: Row[Any] | None, request: wire.Enrol, created: lifecycle.TableCreated, first_hash: str
) -> Alarm | None:
    if table and table.first_hash != first_hash:
        return Alarm(
            "fork",
            f"Another journal is enrolled as {table.id}. Give this table another id, or start "
            "it from the floor's copy with tablemgr floor replace",
        )
    if request.epoch_seq <= 1 and request.public_key != created.public_key:
        return Alarm("key", "The table's key is not the one that its journal declares")
    return None


def _admit(
    db: Connection,
    table: Row[Any] | None,
    request: wire.Enrol,
    created: lifecycle.TableCreated,
    first_hash: str,
) -> None:
    values = {"public_key": request.public_key, "epoch_seq": request.epoch_seq, "revoked": False}
    values |= {"nonce": secrets.token_hex(16), "may_branch": True}
    if table:
        db.execute(update(tables).filter_by(id=table.id).values(values))
        logbook.end_alarm(db, table.id, "restored", "it is enrolled again")
        if (table.public_key, table.epoch_seq) != (request.public_key, request.epoch_seq):
            orders.abandon(db, table.id, "The table was restored")
        return
    db.execute(
        insert(tables).values(
            **values,
            id=request.table,
            training=created.training,
            first_hash=first_hash,
            seen=0,
            sealed=0,
            waiting=False,
            branch=new_branch(db, request.table, 1),
            seq=0,
            hash=chain.GENESIS,
            chain_key=created.public_key,
            recent_rounds="[]",
        )
    )
    db.execute(update(floor).values(tables=select(func.count(tables.c.id)).scalar_subquery()))


def _digest(code: str) -> str:
    return token_digest("".join(code.upper().replace("-", " ").split()))
