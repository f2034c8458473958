"""The one connection that writes a journal."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablemgr.journal import chain, damage, schema
from tablemgr.journal.entries import Data, Entry, encode, lifecycle
from tablemgr.journal.migrations import forget_derived, migrate
from tablemgr.journal.reader import Damaged, Journal, is_damage
from tablemgr.journal.record import LaterFormat
from tablemgr.refusal import BadInput, Refusal

Result = TypeVar("Result")

log = logging.getLogger(__name__)


def rebuild_file(journal: Path) -> Path:
    """While it exists, the journal's next writer rebuilds the indexes first."""
    return journal.with_name("rebuild-indexes")


class StorageError(Exception):
    """A write failed, and none of it is stored."""


class JournalWriter(Journal):
    def __init__(self, path: Path, key: Ed25519PrivateKey) -> None:
        self.key = key
        self.problem = ""  # Damage that no rebuild can mend.
        super().__init__(path)
        try:
            self.seq, self.hash = self.head() or (0, chain.GENESIS)
            if self.seq:
                self.created()
            self._prepare()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, key: Ed25519PrivateKey) -> "JournalWriter":
        path.touch(mode=0o600, exist_ok=False)
        return cls(path, key)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA cache_size = -256")  # KiB. Old pages are seldom read again.
        try:
            migrate(db)
        except (sqlite3.Error, LookupError, ValueError, TypeError) as error:
            if isinstance(error, sqlite3.Error) and not is_damage(error):
                raise
            rebuild_file(self.path).touch(mode=0o600)
        return db

    def _prepare(self) -> None:
        present = {name for (name,) in self.db.execute("SELECT name FROM sqlite_schema")}
        try:
            if rebuild_file(self.path).exists():
                self.rebuild()
            elif not present.issuperset(schema.DERIVED):
                self._reindex(self._drop_derived)
        except StorageError as error:
            raise BadInput(f"{self.path}: its indexes cannot be rebuilt: {error}") from None

    def rebuild(self) -> None:
        """Make all but the entries anew, in the same file. Raises StorageError."""
        if self.problem or not damage.passes(self.db, "integrity_check(entries)"):
            self._give_up()
        log.warning("The journal's indexes are being rebuilt from its entries")
        # A long rebuild may be cut short by the watchdog. The next start then finishes it.
        with suppress(OSError):
            rebuild_file(self.path).touch(mode=0o600)
        try:
            try:
                self._reindex(partial(forget_derived, self.db))
            except StorageError as error:
                if not is_damage(error.__cause__):
                    raise
                # The list of free pages may be what is damaged.
                forget_derived(self.db)
                self.db.execute("VACUUM")
                self._reindex(self._drop_derived)
            migrate(self.db)
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error
        except LaterFormat:
            raise
        except BadInput:
            self._give_up()
        with suppress(sqlite3.Error):  # With no room for it, some pages merely stay unused.
            self.db.execute("VACUUM")
        self.__dict__.pop("marks_table", None)
        rebuild_file(self.path).unlink(missing_ok=True)

    def _give_up(self) -> NoReturn:
        self.problem = f"its entries are damaged. {damage.LOST_ENTRIES}"
        raise StorageError("its entries are damaged, and the table must be restored") from None

    def _reindex(self, clear: Callable[[], None]) -> None:
        """In one transaction, so that a reader always finds an index."""
        with self._transaction():
            clear()
            for statements in schema.DERIVED.values():
                for statement in statements:
                    self.db.execute(statement)
            schema.index(self.db, self.entries())

    def _drop_derived(self) -> None:
        for table in schema.DERIVED:
            self.db.execute(f"DROP TABLE IF EXISTS {table}")

    def _mending(self, work: Callable[[], Result]) -> Result:
        """If the work meets damage, rebuild the indexes and do it again."""
        try:
            return work()
        except (StorageError, sqlite3.Error, Damaged) as error:
            if not is_damage(error.__cause__ if isinstance(error, StorageError) else error):
                raise
        self.rebuild()
        return work()

    def _reading(self, work: Callable[[], Result]) -> Result:
        try:
            return self._mending(work)
        except StorageError as error:
            raise Refusal(f"The journal cannot be read: {error}", "storage") from None

    def append(
        self,
        entries: Sequence[Entry[Data]],
        *,
        seal: bool,
        sealed_first: Sequence[Entry[Data]] = (),
        before_wait: Callable[[], object] = lambda: None,
    ) -> list[Entry[Data]]:
        """Commit the entries together, durably. Returns all that was stored, seals included.

        `sealed_first` go before them, with a seal of their own. Leave a seq for it.
        `before_wait` is called when only the wait for the disk is left, which may still fail.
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

        def store() -> None:
            with self._transaction():
                self.db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
                schema.index(self.db, stored)
                before_wait()

        self._mending(store)
        self.seq, self.hash = stored[-1].seq, head
        return stored

    def accepted(self, command_id: str) -> Entry[lifecycle.Accepted] | None:
        def look_up() -> Entry[Data] | None:
            row = self.db.execute("SELECT seq FROM commands WHERE id = ?", (command_id,)).fetchone()
            return self.entry(row[0]) if row else None

        return self._reading(look_up)  # type: ignore[return-value]

    def round_entries(self, number: int) -> list[Entry[Data]]:
        return self._reading(partial(super().round_entries, number))

    def verified(self, after: int) -> Iterator[Entry[Data]]:
        """The entries after a seq, refusing any that is not chained to the one before."""
        seq, head = after, self._hash_at(after)
        for stored_seq, body, digest in self.rows(after + 1):
            seq, head = seq + 1, chain.link(head, body or b"")
            if (stored_seq, digest) != (seq, head):
                raise BadInput(
                    f"{self.path}: the chain breaks at entry {seq}. Run tablemgr audit, "
                    "then restore a backup"
                )
            yield from self.decoded([(seq, body, digest)])

    def save_snapshot(self, state: bytes, layout: str) -> None:
        """Keep the state at the head, so that a start need not replay the whole journal."""
        signature = chain.sign(self.key, _digest(self.hash, state, layout))

        def store() -> None:
            with self._transaction():
                values = (self.seq, state, signature)
                self.db.execute("REPLACE INTO snapshot VALUES (1, ?, ?, ?)", values)

        self._mending(store)

    def snapshot(self, layout: str) -> bytes | None:
        """The saved state, unless it has another layout or is not this table's own."""
        saved = "SELECT seq, CAST(state AS BLOB), CAST(signature AS TEXT) FROM snapshot"
        for seq, state, signature in self._reading(lambda: self.db.execute(saved).fetchall()):
            digest = _digest(self._hash_at(seq), state or b"", layout)
            if chain.is_signed(chain.public_hex(self.key), digest, signature or ""):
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
