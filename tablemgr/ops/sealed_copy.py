"""Copying a record up to a seal into a new journal's file."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tablemgr.journal import chain, schema
from tablemgr.journal.migrations import migrate
from tablemgr.journal.record import LAST, Record
from tablemgr.refusal import BadInput

BATCH = 5_000


class Copied(NamedTuple):
    head: str  # As SEQ:HASH.
    intact: bool  # The chain leads to the head.


def copy_sealed(
    record: Record, path: Path, files: Mapping[str, bytes], seal: tuple[int, str] | None = None
) -> Copied:
    if not (seal := seal or record.last_seal()):
        raise BadInput(f"{record.name}: has no seal, so it is not a table's journal")
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        migrate(db)
        db.execute("BEGIN")
        for statement in (one for table in schema.DERIVED.values() for one in table):
            db.execute(statement)
        head, intact, rows = chain.GENESIS, True, record.rows(-LAST, seal[0])
        while batch := list(islice(rows, BATCH)):
            db.executemany("INSERT INTO entries VALUES (?, CAST(? AS TEXT), ?)", batch)
            for _, body, digest in batch:
                intact, head = intact and chain.link(head, body or b"") == digest, digest
            if intact:
                schema.index(db, record.decoded(batch))
        if not intact:
            db.execute(f"DELETE FROM {schema.MARKS}")
        if files:
            db.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT")
            db.executemany("INSERT INTO files VALUES (?, ?)", files.items())
        db.execute("COMMIT")
    return Copied(f"{seal[0]}:{seal[1]}", intact)
