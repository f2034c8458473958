"""What people did on the floor itself, and the alarms that it raised. Tables journal their own."""

import time
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, delete, func, insert, select

from tablemgr.floor.schema import alarms, log, staff
from tablemgr.refusal import Refusal

ACTOR = "@floor"
MOST_SHOWN = 200
AlarmKind = Literal["fork", "shrunk", "key", "damaged", "revoked", "restored", "stalled"]


class Alarm(Refusal):
    """A refusal that the pit must hear of. Whoever catches it calls `raise_alarm`."""

    def __init__(self, kind: AlarmKind, message: str) -> None:
        shut_out = kind in ("key", "revoked", "restored")
        super().__init__(message, "forbidden" if shut_out else "not-allowed")
        self.kind = kind


def note(db: Connection, actor: str, text: str) -> None:
    db.execute(insert(log).values(time=time.time(), actor=actor, text=text))


def latest(db: Connection, time_zone: str, words: str = "") -> list[str]:
    who = func.coalesce(staff.c.name + ", ", "") + log.c.actor
    line = who + ": " + log.c.text
    rows = db.execute(
        select(log.c.time, line.label("line"))
        .outerjoin_from(log, staff, staff.c.id == log.c.actor)
        .where(line.icontains(words, autoescape=True))
        .order_by(log.c.id.desc())
        .limit(MOST_SHOWN)
    )
    return [f"{time_text(row.time, time_zone)}  {row.line}" for row in rows]


def raise_alarm(db: Connection, table: str, alarm: Alarm) -> None:
    """Once for each table and kind, until it is cleared. The table's row must be locked."""
    same = (alarms.c.table_id == table) & (alarms.c.kind == alarm.kind)
    if db.execute(select(alarms.c.kind).where(same)).first() is None:
        values = {"table_id": table, "kind": alarm.kind, "text": alarm.message}
        db.execute(insert(alarms).values(**values, raised=time.time()))
        note(db, ACTOR, f"Alarm at table {table}. {alarm.message}")


def clear_alarm(db: Connection, table: str, kind: str, by: str, finding: str) -> None:
    same = (alarms.c.table_id == table) & (alarms.c.kind == kind)
    if not db.execute(delete(alarms).where(same)).rowcount:
        raise Refusal(f"Table {table} has no such alarm", "not-found")
    note(db, by, f"Cleared the {kind} alarm of table {table}: {finding}")


def end_alarm(db: Connection, table: str, kind: AlarmKind, why: str) -> None:
    """Take an alarm away, if it is there, because its cause has gone."""
    if db.execute(delete(alarms).filter_by(table_id=table, kind=kind)).rowcount:
        note(db, ACTOR, f"The {kind} alarm of table {table} has ended: {why}")


def time_text(seconds: float, time_zone: str) -> str:
    return f"{datetime.fromtimestamp(seconds, ZoneInfo(time_zone)):%Y-%m-%d %H:%M:%S %Z}"


def utc_text(seconds: float) -> str:
    return time_text(seconds, "UTC")
