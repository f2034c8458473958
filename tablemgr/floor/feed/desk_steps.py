"""Events for steps at the cage and the cash desk, which are in no table's journal.

A step queues its event in its own transaction, so it never waits for the feed's lock.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, delete, insert, select

from tablemgr.floor.feed.events import EventKind, FeedCageStep, FeedCashStep, FeedEvent
from tablemgr.floor.feed.history import digest
from tablemgr.floor.schema import feed_queue
from tablemgr.journal.entries import timestamp
from tablemgr.pit.register import PASSED, Line

MOST_TAKEN = 1_000


def queue_cage_step(db: Connection, step: Line) -> None:
    """One that was undone has an amount of 0."""
    now = FeedCageStep(
        "passed" if step.tender == PASSED else "repaid",
        step.number,
        step.amount,
        step.person,
        step.day,
    )
    kind: EventKind = "cage-step" if step.amount else "cage-step-undone"
    _queue(db, kind, digest(step.table_id, step.time, step.place), step.currency, cage_step=now)


def queue_cash_step(db: Connection, step: Row[Any]) -> None:
    """`step` is a row of `cash_steps`. What document was seen stays on the floor."""
    now = FeedCashStep(
        step.what,
        step.person,
        step.day,
        step.cash_in,
        step.cash_out,
        step.detail if step.what == "filed" else "",
        step.struck,
    )
    kind: EventKind = "cash-step-undone" if step.struck else "cash-step"
    _queue(db, kind, digest("cash desk", step.id), step.currency, cash_step=now)


def queued(db: Connection) -> dict[int, FeedEvent]:
    """The oldest first, without their cursors."""
    rows = db.execute(select(feed_queue).order_by(feed_queue.c.id).limit(MOST_TAKEN))
    return {row.id: msgspec.json.decode(row.body, type=FeedEvent) for row in rows}


def unqueue(db: Connection, ids: list[int]) -> None:
    db.execute(delete(feed_queue).where(feed_queue.c.id.in_(ids)))


def _queue(db: Connection, kind: EventKind, subject: str, currency: str, **whole: Any) -> None:
    time = timestamp(datetime.now(UTC))
    event = FeedEvent(digest(kind, subject), "", kind, subject, "", time, currency, **whole)
    db.execute(insert(feed_queue).values(body=msgspec.json.encode(event).decode()))
