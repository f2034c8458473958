"""A table's record for the reports: what happened there, however often it was restored."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from msgspec.structs import replace
from sqlalchemy import Connection, select

from tablemgr.floor.copies.branches import Copy, copies, lineages_of
from tablemgr.floor.copies.merged_record import SEQ_STEP, MergedRecord, merged_record
from tablemgr.floor.copies.parts import parts
from tablemgr.floor.copies.reconciling import Box, Reconciliation
from tablemgr.floor.database import Database, InTransaction
from tablemgr.floor.schema import loose_ends
from tablemgr.journal import chain
from tablemgr.journal.accounts import DROP, TRAY
from tablemgr.journal.entries import (
    Data,
    Entry,
    decode,
    encode,
    lifecycle,
    pit,
    pit_corrections,
    play,
)
from tablemgr.journal.record import LAST, Record, Row
from tablemgr.pit.books import Books, books_after


def true_record(database: Database, table: str, ends_s: float | None = None) -> Record:
    with database.reading() as db:
        found = lineages_of(db, table)
        if len(found) == 1:
            return Copy(database, table, found[0], ends_s=ends_s)
        in_order, made = parts(db, found), defaultdict(list)
        for row in db.execute(select(loose_ends).filter_by(table_id=table).order_by("id")):
            about, _, seq = row.about.partition(":")
            made[about].append(decode(int(seq or 0), row.body))
    merged = merged_record(database, table, in_order, ends_s)
    return Reconciled(merged, Reconciliation(merged, in_order, made), copies(database, table))


def record_in_transaction(db: Connection, table: str) -> Record:
    """It includes what the transaction has written."""
    return true_record(cast(Database, InTransaction(db)), table)


class Reconciled(Record):
    """It is not for the audit, which reads each branch as its table wrote it."""

    def __init__(
        self, merged: MergedRecord, found: Reconciliation, branches: Sequence[Copy]
    ) -> None:
        self.name = merged.name
        self.found = found
        self._merged = merged
        self._branches = branches
        self._pulls: dict[int, pit.BoxPulled] = {}

    def originals(self) -> Sequence[Record]:
        return self._branches

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        added = (one for one in self.found.added if first <= one.seq <= last)
        return self._with_added(self._merged.rows(first, last), added)

    def newest_rows(self) -> Iterator[Row]:
        added = map(_row, reversed(self.found.added))
        return self._amended(heapq.merge(self._merged.newest_rows(), added, reverse=True))

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        added = (one for one in self._added(kinds) if since <= one.time < until)
        return self._with_added(self._merged.marked_rows(kinds, since, until), added)

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        added = (one for one in self._added(kinds) if first <= one.seq <= last)
        return self._with_added(self._merged.among_rows(kinds, first, last), added)

    def round_rows(self, number: int) -> Iterator[Row]:
        return self._with_added(self._merged.round_rows(number), ())

    def repeats(self) -> set[tuple[int, str]]:
        """The seq in its own journal, and the time, of each entry that is left out."""
        dropped = map(self._merged.entry, self.found.dropped)
        return {(one.seq % SEQ_STEP, one.time) for one in dropped if one}

    def pull_of(self, box: Box) -> pit.BoxPulled:
        """With all that went into the box, on any branch."""
        if box.pulled not in self._pulls:
            books = Books()
            for entry in self._transfers(box.mounted, box.pulled):
                books = books_after(books, lifecycle.House(), entry)
            self._pulls[box.pulled] = pit.BoxPulled(box.name, books.balance(DROP), books.box_cash)
        return self._pulls[box.pulled]

    def _added(self, kinds: Sequence[str]) -> Iterator[Entry[Data]]:
        return (one for one in self.found.added if one.data.kind in kinds)

    def _with_added(self, rows: Iterator[Row], added: Iterable[Entry[Data]]) -> Iterator[Row]:
        return self._amended(heapq.merge(rows, map(_row, added)))

    def _amended(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if row[0] not in self.found.dropped:
                entry = next(self.decoded([row]))
                data = self._as_it_happened(entry)
                yield row if data is entry.data else _row(replace(entry, data=data))

    def _as_it_happened(self, entry: Entry[Data]) -> Data:
        match data := entry.data:
            case pit.BoxPulled() if (box := self.found.boxes.get(entry.seq)) and box.misrecorded:
                return self.pull_of(box)
            case pit.BoxCounted() if box := self.found.boxes.get(data.pulled):
                if box.misrecorded or box.pulled != data.pulled:
                    return replace(data, pulled=box.pulled, recorded=self.pull_of(box).cash)
            case pit_corrections.BoxRecounted() | pit_corrections.BoxRenumbered():
                if (box := self.found.boxes.get(data.pulled or 0)) and box.pulled != data.pulled:
                    return replace(data, pulled=box.pulled)
            case pit.Counted() if before := self.found.counts_after.get(entry.seq):
                return replace(data, expected=self._tray(before, entry.seq))
        return data

    def _tray(self, count: Entry[Data], seq: int) -> int:
        """What it should hold at a seq. The transfer after a count makes up for its difference."""
        moves = self.found.tray_moves
        total = getattr(count.data, "expected", None) or 0
        total += sum(amount for at, amount in moves.items() if count.seq < at < seq)
        for entry in self._transfers(count.seq, seq):
            if (moved := entry.data).reason in ("fill", "credit"):
                continue
            if moved.destination == TRAY:
                total += moved.amount
            elif moved.source == TRAY:
                total -= moved.amount
        return total

    def _transfers(self, first: int, last: int) -> Iterator[Entry[play.Transfer]]:
        for entry in self._merged.entries(first, last):
            if isinstance(entry.data, play.Transfer) and entry.seq not in self.found.dropped:
                yield Entry(entry.seq, entry.time, entry.actor, entry.data)


def _row(entry: Entry[Data]) -> Row:
    """No table stored these bytes, so they have no hash."""
    return entry.seq, encode(entry), chain.GENESIS
