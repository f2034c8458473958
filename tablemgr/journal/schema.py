"""The tables of journal.db. Only `entries` is the record: the rest is rebuilt from it."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, lifecycle

MARKS, OLD_MARKS = "marked", "marks"


class Mark(NamedTuple):
    seq: int
    kind: str
    time: str
    round: int | None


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
            db.execute("INSERT INTO marked VALUES (?, ?, ?, ?)", mark(entry))


def mark(entry: Entry[Data]) -> Mark:
    return Mark(entry.seq, entry.data.kind, entry.time, getattr(entry.data, "round", None))
