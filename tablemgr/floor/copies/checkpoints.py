"""The checkpoints of a table's daily audits, in the floor's database."""

import time
from contextlib import suppress

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import DBAPIError

from tablemgr.floor.database import Database, Unavailable
from tablemgr.floor.schema import checkpoints
from tablemgr.journal.checkpoints import MOST_KEPT


class FloorCheckpoints:
    def __init__(self, database: Database, table: str) -> None:
        self._database = database
        self._table = table
        self._own = checkpoints.c.table_id == table

    def seqs(self) -> list[int]:
        with self._database.reading() as db:
            return list(db.scalars(select(checkpoints.c.seq).where(self._own)))

    def read(self, seq: int) -> bytes | None:
        found = select(checkpoints.c.content).where(self._own, checkpoints.c.seq == seq)
        with self._database.reading() as db:
            content: bytes | None = db.scalar(found.order_by(checkpoints.c.written.desc()).limit(1))
        return content

    def write(self, day: str, seq: int, content: bytes) -> None:
        row = {"table_id": self._table, "day": day, "seq": seq, "content": content}
        newest = select(checkpoints.c.day).where(self._own).order_by(checkpoints.c.written.desc())
        # Two packets may write the same day at once, and a reader may have no right to write.
        with suppress(Unavailable, DBAPIError), self._database.writing() as db:
            db.execute(delete(checkpoints).where(self._own, checkpoints.c.day == day))
            db.execute(insert(checkpoints).values(**row, written=time.time()))
            kept = db.scalars(newest.limit(MOST_KEPT)).all()
            db.execute(delete(checkpoints).where(self._own, checkpoints.c.day.not_in(kept)))
