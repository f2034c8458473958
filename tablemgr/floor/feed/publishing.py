"""Adds events to the feed when a consumer asks for more, so that shipping never waits for it.

Positions come from no sequence: in PostgreSQL a later number can commit first, and a reader would
then pass the earlier one. They are counted on under one lock, which is held until the commit.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, delete, func, insert, select

from tablemgr.floor.copies.branches import lineages_of
from tablemgr.floor.database import Database, insert_many
from tablemgr.floor.feed import desk_steps
from tablemgr.floor.feed.history import History, Published, digest
from tablemgr.floor.feed.translator import Translator
from tablemgr.floor.schema import branches, feed, feed_progress, floor, tables

# What one request works through.
MOST_ENTRIES = 10_000
MOST_BRANCHES = 50
START = "0"


class Due(NamedTuple):
    """A branch's entries after `done`, up to `last`, are not yet in the feed."""

    table: str
    branch: int
    done: int
    last: int


class Batch(NamedTuple):
    after: str  # The feed's last cursor when this was worked out.
    covered: list[Due]
    events: list[Published]
    is_all: bool
    queued: list[int]  # The ids in the queue of those that came from the desks.


_DONE = func.coalesce(feed_progress.c.seq, branches.c.first - 1)
_LAST = func.coalesce(branches.c.last, tables.c.seq)
# One statement, so that a restore cannot come between a branch and its head.
_DUE = (
    select(branches.c.table_id, branches.c.id, _DONE, _LAST)
    .join_from(branches, tables, tables.c.id == branches.c.table_id)
    .join(floor, floor.c.training == tables.c.training)
    .outerjoin(feed_progress, feed_progress.c.branch == branches.c.id)
    .where(_DONE < _LAST)
    .order_by(branches.c.id)  # A branch comes after the one that it left.
    .limit(MOST_BRANCHES + 1)
)


def position_of(cursor: str) -> int:
    return int(cursor.partition("-")[0])


def catch_up(database: Database) -> bool:
    """One step. True if the feed then has all that the tables had shipped."""
    batch = work_out(database)
    return not (batch.covered or batch.queued) or (store(database, batch) and batch.is_all)


def work_out(database: Database) -> Batch:
    """It holds no lock."""
    with database.reading() as db:
        after, waiting = _last_cursor(db), [Due(*row) for row in db.execute(_DUE)]
        queued = desk_steps.queued(db)
    history, room, covered = History(database), MOST_ENTRIES, []
    by_table: dict[str, list[Published]] = defaultdict(list)
    for due in waiting[:MOST_BRANCHES]:
        if not room:
            break
        last = min(due.last, due.done + room)
        room -= last - due.done
        with database.reading() as db:
            *shared, own = next(
                one for one in lineages_of(db, due.table) if one[-1].branch == due.branch
            )
        lineage = [*shared, own._replace(last=last)]
        by_table[due.table] += Translator(database, history, due.table, lineage, due.done).events()
        covered.append(due._replace(last=last))
    of_desks = [Published(event, "") for event in queued.values()]
    events = list(heapq.merge(*by_table.values(), of_desks, key=lambda one: one.event.time))
    is_all = covered == waiting and len(queued) < desk_steps.MOST_TAKEN
    return Batch(after, covered, events, is_all, list(queued))


def store(database: Database, batch: Batch) -> bool:
    """False, and nothing is stored, if another request has added to the feed meanwhile."""
    cursor, rows = batch.after, []
    for event, gist in batch.events:
        position = position_of(cursor) + 1
        # It depends on every earlier event, so a restored floor cannot mistake it for another.
        cursor = f"{position}-{digest(cursor, event.id)[:16]}"
        body = msgspec.json.encode(replace(event, cursor=cursor)).decode()
        rows.append((position, cursor, event.subject, gist, body))
    progress = {due.branch: due.last for due in batch.covered}
    with database.writing() as db:
        db.execute(select(floor.c.id).with_for_update())
        if _last_cursor(db) != batch.after:
            return False
        ours = feed_progress.c.branch.in_(progress)
        # Another request may have gone further, through entries that made no event.
        for branch, seq in db.execute(select(feed_progress).where(ours)).all():
            progress[branch] = max(progress[branch], seq)
        db.execute(delete(feed_progress).where(ours))
        if progress:
            reached = [{"branch": branch, "seq": seq} for branch, seq in progress.items()]
            db.execute(insert(feed_progress), reached)
        desk_steps.unqueue(db, batch.queued)
        if rows:
            insert_many(db, feed, rows)
    return True


def _last_cursor(db: Connection) -> str:
    return db.scalar(select(feed.c.cursor).order_by(feed.c.position.desc()).limit(1)) or START
