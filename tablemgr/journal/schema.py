"""The tables of journal.db. Only `entries` is the record: the rest is rebuilt from it."""

import sqlite3
from collections.abc import Iterable

from sqlite_utils import Database, Migrations

from tablemgr.journal.entries import Data, Entry, lifecycle

migrations = Migrations("journal")


@migrations(name="001-entries")
def _entries(db: Database) -> None:
    db.execute(
        "CREATE TABLE IF NOT EXISTS entries"
        " (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, hash TEXT NOT NULL) STRICT"
    )


# No triggers guard `entries`: whoever can write the file can drop them. The chain guards it.
DERIVED = {
    "commands": [
        "CREATE TABLE commands (id TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID"
    ],
    # Every entry that is not routine, so that a report need not read the cards.
    "marks": [
        "CREATE TABLE marks"
        " (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, time TEXT NOT NULL, round INTEGER) STRICT",
        "CREATE INDEX marks_by_kind ON marks (kind, time)",
        "CREATE INDEX marks_in_order ON marks (kind, seq)",
        "CREATE INDEX marks_by_round ON marks (round) WHERE round IS NOT NULL",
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
            db.execute("INSERT INTO marks VALUES (?, ?, ?, ?)", mark)
