"""The versions by which tables know that their copies of staff and players are old."""

import time

from sqlalchemy import Connection, select, update

from tablemgr.floor.schema import floor


def advance(db: Connection, column: str, by: int = 1) -> int:
    """The first of `by` new versions. It locks the floor's row, so they commit in order.

    They follow the clock, so that a database restored from a backup uses none twice.
    """
    old: int = db.execute(select(floor.c[column]).with_for_update()).scalar_one()
    first = max(old + 1, time.time_ns() // 1000)
    db.execute(update(floor).values({column: first + by - 1}))
    return first
