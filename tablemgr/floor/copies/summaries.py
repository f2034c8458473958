"""The summaries of a table's years, in the floor's database."""

from contextlib import suppress

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import DBAPIError

from tablemgr.floor.database import Database, Unavailable
from tablemgr.floor.schema import summaries


class FloorSummaries:
    how_to_delete = "run DELETE FROM summaries in the floor's database"

    def __init__(self, database: Database, table: str) -> None:
        self._database = database
        self._table = table

    def years(self) -> list[int]:
        with self._database.reading() as db:
            return sorted(db.scalars(select(summaries.c.year).filter_by(table_id=self._table)))

    def read(self, year: int) -> bytes | None:
        found = select(summaries.c.content).filter_by(table_id=self._table, year=year)
        with self._database.reading() as db:
            content: bytes | None = db.scalar(found)
        return content

    def write(self, year: int, content: bytes) -> None:
        key = {"table_id": self._table, "year": year}
        # Two reports may write at once, and a reader may have no right to write.
        with suppress(Unavailable, DBAPIError), self._database.writing() as db:
            db.execute(delete(summaries).filter_by(**key))
            db.execute(insert(summaries).values(**key, content=content))
