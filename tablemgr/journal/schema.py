"""The tables of journal.db. Only `entries` is the record: the rest is rebuilt from it."""

import sqlite3
from collections.abc import Iterable

from sqlite_utils import Database, Migrations

from tablemgr.journal.entries import Data, Entry, lifecycle

MARKS, OLD_MARKS = "marked", "marks"

migrations = Migrations("journal")


@migrations(name="001-entries")
def _entries(db: Database) -> None:
    db.execute(
        "CREATE TABLE IF NOT EXISTS entries"
        " (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, hash TEXT NOT NULL) STRICT"
    )


@migrations(name="002-marks-renamed")
def _marks_renamed(db: Database) -> None:
    """The first release's reports read only the kinds that they ask the index for. They would
    never meet `format-raised`, so the index gets a name under which they do not find it.
    """
    if OLD_MARKS in db.table_names():
        db.execute(f"ALTER TABLE {OLD_MARKS} RENAME TO {MARKS}")


# No triggers guard `entries`: whoever can write the file can drop them. The chain guards it.
DERIVED = {
    "commands": [
        "CREATE TABLE commands (id TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID"
    ],
    # Every entry that is not routine, so that a report need not read the cards.
    MARKS: [
        "CREATE TABLE marked"
        " (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, time TEXT NOT NULL, round INTEGER) STRICT",
        "CREATE INDEX marks_by_kind ON marked (kind, time)",
        "CREATE INDEX marks_in_order ON marked (kind, seq)",
        "CREATE INDEX marks_by_round ON marked (round) WHERE round IS NOT NULL",
    ],
    "snapshot": [
        "CREATE TABLE snapshot (only INTEGER PRIMARY KEY CHECK (only = 1), seq INTEGER NOT NULL,"
        " state BLOB NOT NULL, signature TEXT NOT NULL) STRICT"
    ],
}


def index(db: sqlite3.Connection, entries: Iterable[Entry[Data]]) -> None:
    for entry in entries:
        data = entry.data
        if isinstance(data, lifecycle.Accepted):
            db.execute("INSERT INTO commands VALUES (?, ?)", (data.id, entry.seq))
        elif not data.routine:
            mark = (entry.seq, data.kind, entry.time, getattr(data, "round", None))
            db.execute("INSERT INTO marked VALUES (?, ?, ?, ?)", mark)
