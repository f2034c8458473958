"""Reading a journal, also beside a running table."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from tablemgr.journal.checkpoints import Checkpoints, FolderCheckpoints
from tablemgr.journal.entries import Data, Entry
from tablemgr.journal.record import LAST, Record, Row
from tablemgr.journal.schema import MARKS, OLD_MARKS
from tablemgr.journal.summaries import FolderSummaries, Summaries
from tablemgr.refusal import BadInput

FILE_NAME = "journal.db"


class Damaged(BadInput):
    """SQLite cannot read part of the file."""

    def __init__(self, name: str, error: Exception) -> None:
        # SQLite's own words can quote what is stored.
        cause = getattr(error, "sqlite_errorname", "bad text")
        super().__init__(f"{name}: is damaged or incomplete ({cause}): run tablemgr doctor")


def is_damage(error: BaseException | None) -> bool:
    """As against a full disk or a lock. An error with no code is text that cannot be decoded."""
    if not isinstance(error, sqlite3.DatabaseError) or isinstance(error, sqlite3.ProgrammingError):
        return isinstance(error, Damaged | UnicodeDecodeError)
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Journal(Record):
    """A journal opened read-only. `path` is the file, or the table folder that holds it."""

    def __init__(self, path: Path) -> None:
        self.path = path / FILE_NAME if path.is_dir() else path
        self.name = str(self.path)
        if not self.path.is_file():
            raise BadInput(f"{self.path}: there is no journal here")
        try:
            self.db = self._connect()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            advice = ". If it was one, restore a backup" if is_damage(error) else ""
            raise BadInput(f"{self.path}: cannot be opened as a journal: {error}{advice}") from None

    def _connect(self) -> sqlite3.Connection:
        uri = self.path.resolve().as_uri()
        # On a read-only medium SQLite cannot make its WAL index; with no WAL it needs none.
        frozen = not self.path.with_name(self.path.name + "-wal").exists()
        try:
            return _opened(f"{uri}?mode=ro")
        except sqlite3.OperationalError:
            if not frozen:
                raise
            return _opened(f"{uri}?immutable=1")

    @cached_property
    def marks_table(self) -> str:
        names = {name for (name,) in self.db.execute("SELECT name FROM sqlite_schema")}
        return OLD_MARKS if OLD_MARKS in names and MARKS not in names else MARKS

    @property
    def in_table_folder(self) -> bool:
        """Nothing is ever written beside a backup, or a journal that is away from its table."""
        return self.path.name == FILE_NAME and self.path.with_name("table.toml").is_file()

    @property
    def checkpoints(self) -> Checkpoints | None:
        return FolderCheckpoints(self.path.parent) if self.in_table_folder else None

    @property
    def summaries(self) -> Summaries | None:
        return FolderSummaries(self.path.parent) if self.in_table_folder else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        return self._rows("seq BETWEEN ? AND ? ORDER BY seq", first, last)

    def rows_at(self, seqs: Sequence[int]) -> Iterator[Row]:
        return self._rows("seq IN (SELECT value FROM json_each(?)) ORDER BY seq", json.dumps(seqs))

    def newest_rows(self) -> Iterator[Row]:
        return self._rows("true ORDER BY seq DESC")

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        where = f"kind IN ({','.join('?' * len(kinds))}) AND time >= ? AND time < ?"
        return self._marked(where, *kinds, since, until)

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        where = f"kind IN ({','.join('?' * len(kinds))}) AND seq BETWEEN ? AND ?"
        return self._marked(where, *kinds, first, last)

    def round_rows(self, number: int) -> Iterator[Row]:
        return self._marked("round = ?", number)

    def latest(self, kind: type[Data], most: int, before: int = LAST) -> list[Entry[Data]]:
        """The last entries of a kind that is not routine, oldest first."""
        where = "kind = ? AND seq < ? ORDER BY seq DESC LIMIT ?"
        return list(self.decoded(self._marked(where, kind.kind, before, most)))

    def _marked(self, where: str, *values: object) -> Iterator[Row]:
        return self._rows(
            f"seq IN (SELECT seq FROM {self.marks_table} WHERE {where}) ORDER BY seq", *values
        )

    def _rows(self, where: str, *values: object) -> Iterator[Row]:
        select = f"SELECT seq, CAST(body AS BLOB), hash FROM entries WHERE {where}"
        with self._naming_damage():
            # The query starts now, which fixes the moment that it reads.
            return self._fetched(self.db.execute(select, values))

    def _fetched(self, cursor: sqlite3.Cursor) -> Iterator[Row]:
        with self._naming_damage():
            # Not `yield from`, which would close the cursor, perhaps after its connection.
            for row in cursor:  # noqa: UP028
                yield row

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if is_damage(error):
                raise Damaged(self.name, error) from None
            raise


def _opened(uri: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    try:
        db.execute("SELECT seq, body, hash FROM entries LIMIT 1").fetchall()
    except sqlite3.Error:
        db.close()
        raise
    return db
