"""The one connection that writes a journal."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlite_utils import Database

from tablemgr.journal import chain, schema
from tablemgr.journal.entries import Data, Entry, encode, lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput


class StorageError(Exception):
    """A write failed, and none of it is stored."""


class JournalWriter(Journal):
    def __init__(self, path: Path, key: Ed25519PrivateKey) -> None:
        self.key = key
        super().__init__(path)
        self.seq, self.hash = self.head() or (0, chain.GENESIS)
        if self.seq:
            self.created()
        self._rebuild_indexes()

    @classmethod
    def create(cls, path: Path, key: Ed25519PrivateKey) -> "JournalWriter":
        path.touch(mode=0o600, exist_ok=False)
        return cls(path, key)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        schema.migrations.apply(Database(db, execute_plugins=False))
        return db

    def _rebuild_indexes(self) -> None:
        present = {name for (name,) in self.db.execute("SELECT name FROM sqlite_schema")}
        if present.issuperset(schema.DERIVED):
            return
        with self._transaction():
            for table, statements in schema.DERIVED.items():
                self.db.execute(f"DROP TABLE IF EXISTS {table}")
                for statement in statements:
                    self.db.execute(statement)
            schema.index(self.db, self.entries())

    def append(
        self,
        entries: Sequence[Entry[Data]],
        *,
        seal: bool,
        sealed_first: Sequence[Entry[Data]] = (),
    ) -> list[Entry[Data]]:
        """Commit the entries together, durably. Returns all that was stored, seals included.

        `sealed_first` go before them, with a seal of their own. Leave a seq for it.
        """
        stored: list[Entry[Data]] = []
        rows, head = [], self.hash

        def add_row(entry: Entry[Data]) -> None:
            nonlocal head
            if entry.seq != self.seq + len(stored) + 1:
                raise ValueError(
                    f"entry {entry.seq} does not follow entry {self.seq + len(stored)}"
                )
            body = encode(entry)
            head = chain.link(head, body)
            rows.append((entry.seq, body.decode(), head))
            stored.append(entry)

        for part, sealed in ((sealed_first, bool(sealed_first)), (entries, seal)):
            for entry in part:
                add_row(entry)
            if sealed:
                signature = lifecycle.Seal(chain.sign(self.key, head))
                add_row(Entry(stored[-1].seq + 1, stored[-1].time, "@table", signature))
        with self._transaction():
            self.db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
            schema.index(self.db, stored)
        self.seq, self.hash = stored[-1].seq, head
        return stored

    def accepted(self, command_id: str) -> Entry[lifecycle.Accepted] | None:
        row = self.db.execute("SELECT seq FROM commands WHERE id = ?", (command_id,)).fetchone()
        return self.entry(row[0]) if row else None  # type: ignore[return-value]

    def verified(self, after: int) -> Iterator[Entry[Data]]:
        """The entries after a seq, refusing any that is not chained to the one before."""
        seq, head = after, self._hash_at(after)
        for stored_seq, body, digest in self.rows(after + 1):
            seq, head = seq + 1, chain.link(head, body)
            if (stored_seq, digest) != (seq, head):
                raise BadInput(
                    f"{self.path}: the chain breaks at entry {seq}. Run tablemgr audit, "
                    "then restore a backup"
                )
            yield from self.decoded([(seq, body, digest)])

    def save_snapshot(self, state: bytes, layout: str) -> None:
        """Keep the state at the head, so that a start need not replay the whole journal."""
        signature = chain.sign(self.key, _digest(self.hash, state, layout))
        with self._transaction():
            self.db.execute(
                "REPLACE INTO snapshot VALUES (1, ?, ?, ?)", (self.seq, state, signature)
            )

    def snapshot(self, layout: str) -> bytes | None:
        """The saved state, unless it has another layout or is not this table's own."""
        for seq, state, signature in self.db.execute("SELECT seq, state, signature FROM snapshot"):
            digest = _digest(self._hash_at(seq), state, layout)
            if chain.is_signed(chain.public_hex(self.key), digest, signature):
                return bytes(state)
        return None

    def _hash_at(self, seq: int) -> str:
        return next((digest for _, _, digest in self.rows(seq, seq)), chain.GENESIS)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            self.db.execute("COMMIT")
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error
        finally:
            if self.db.in_transaction:
                self.db.execute("ROLLBACK")


def _digest(head: str, state: bytes, layout: str) -> str:
    # The prefix keeps this signature from passing for a seal.
    return "snapshot " + hashlib.sha256(f"{head} {layout} ".encode() + state).hexdigest()
