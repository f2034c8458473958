"""Looks a journal's file over for damage, and tells the entries from what is rebuilt from them."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tablemgr.journal import chain, schema
from tablemgr.journal.entries import Data, Entry, lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import LaterFormat
from tablemgr.refusal import BadInput

# Up to this length each entry is checked too. Beyond it, that is the audit's work.
SHORT = 50_000
LOST_ENTRIES = (
    "Keep the folder, and make a new one: with tablemgr floor replace if there is a floor, or else "
    "with tablemgr restore. tablemgr backup --sound-part saves all that comes before the damage"
)


class Damage(NamedTuple):
    to_entries: str = ""  # What is wrong with them.
    to_indexes: bool = False


def is_short(journal: Journal) -> bool:
    try:
        return (journal.head() or (0,))[0] <= SHORT
    except BadInput:
        return True


def examine(journal: Journal) -> Damage:
    """It is safe beside a running table."""
    journal.db.execute("BEGIN")
    try:
        short = is_short(journal)
        whole = passes(journal.db, "integrity_check" if short else "quick_check")
        if not (whole or passes(journal.db, "integrity_check(entries)")):
            return Damage("a page of its entries is damaged")
        return _compared(journal, whole) if short else Damage(to_indexes=not whole)
    finally:
        with suppress(sqlite3.Error):  # Damage may have ended the transaction.
            journal.db.execute("ROLLBACK")


def passes(db: sqlite3.Connection, check: str) -> bool:
    try:
        return db.execute(f"PRAGMA {check}").fetchall() == [("ok",)]
    except (sqlite3.Error, UnicodeDecodeError):
        return False


def _sound_entries(journal: Journal) -> Iterator[tuple[Entry[Data], str]]:
    """From the first, each with its hash. Raises BadInput at one that is damaged."""
    seq, head = 0, chain.GENESIS
    for row in journal.rows():
        stored_seq, body, stored_hash = row
        seq, head = seq + 1, chain.link(head, body or b"")
        if (stored_seq, stored_hash) != (seq, head):
            raise BadInput(f"{journal.name}: the chain breaks at entry {seq}")
        yield next(journal.decoded([row])), head


class SoundPart(NamedTuple):
    seal: tuple[int, str] | None  # The last before the damage, as its seq and hash.
    cut_short: bool


def sound_part(journal: Journal) -> SoundPart:
    seal = None
    try:
        for entry, digest in _sound_entries(journal):
            if isinstance(entry.data, lifecycle.Seal):
                seal = entry.seq, digest
    except LaterFormat:
        raise
    except BadInput:
        return SoundPart(seal, cut_short=True)
    return SoundPart(seal, cut_short=False)


def _compared(journal: Journal, whole: bool) -> Damage:
    commands, marks, last = set(), set(), 0
    try:
        for entry, _ in _sound_entries(journal):
            last = entry.seq
            if isinstance(entry.data, lifecycle.Accepted):
                commands.add((entry.data.id, entry.seq))
            elif not entry.data.routine:
                marks.add(schema.mark(entry))
    except LaterFormat:
        raise
    except BadInput:
        return Damage(f"entry {last + 1} is damaged or missing")
    if not last:
        return Damage("there are no entries")
    try:
        stored = set(
            journal.db.execute(f"SELECT seq, kind, time, round FROM {journal.marks_table}")
        )
        accepted = set(journal.db.execute("SELECT id, seq FROM commands"))
        journal.db.execute("SELECT seq, state, signature FROM snapshot").fetchall()
    except (sqlite3.Error, UnicodeDecodeError):
        return Damage(to_indexes=True)
    # A rebuild would wipe out the only sign that entries are missing from the end.
    if (
        whole
        and stored >= marks
        and accepted >= commands
        and (stored, accepted) != (marks, commands)
    ):
        return Damage(f"its index lists entries after {last}, where it ends")
    return Damage(to_indexes=not whole or (stored, accepted) != (marks, commands))
