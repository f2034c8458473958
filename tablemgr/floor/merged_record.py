"""All that happened at a table, once and in order, for the reports.

A restore from an old backup leaves rounds behind that were really played and paid. Here they lie
before the new epoch, so the next count finds them in the books. Both branches use the same seqs
and round numbers, and perhaps the same slip serials, so these are told apart as they are read.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import func, select

from tablemgr.floor.copies import Copy, Stretch, lines
from tablemgr.floor.database import Database
from tablemgr.floor.schema import entries
from tablemgr.journal.record import LAST, Record, Row

SEQ_STEP = 10**10  # Added for each restore that branched.
ROUND_STEP = 10**8  # Round 42, left behind by the first such restore, is round 100000042.
# The fields that hold a seq.
_SEQS = ("card_id", "before", "rules", "first_card", "decision_id", "pulled", "alert", "at", "stop")


class Start(NamedTuple):
    """The first of each that is a branch's own."""

    seq: int
    round: int
    epoch: int


def merged_record(database: Database, table: str, ends_s: float | None = None) -> Record:
    with database.reading() as db:
        found = lines(db, table)
    if len(found) == 1:
        return Copy(database, table, found[0], ends_s=ends_s)
    parts = [Copy(database, table, line[-1:], ends_s=ends_s) for line in found]
    starts = [_start(database, line, part) for line, part in zip(found, parts, strict=True)]
    return MergedRecord(table, parts, starts)


def _start(database: Database, line: list[Stretch], part: Copy) -> Start:
    rounds = 0
    with database.reading() as db:
        for branch, _, last in line[:-1]:
            shared = (entries.c.branch == branch, entries.c.seq <= last, entries.c.round > 0)
            rounds = max(rounds, db.scalar(select(func.max(entries.c.round)).where(*shared)) or 0)
    first = next(part.entries())
    return Start(first.seq, rounds + 1, getattr(first.data, "epoch", 1))


class MergedRecord(Record):
    """Its hashes are those of the stored entries, so it is not for the audit."""

    def __init__(self, table: str, parts: list[Copy], starts: list[Start]) -> None:
        self.name = table
        self._parts = list(enumerate(parts))
        self._starts = starts

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        for at, part in self._parts:
            yield from self._told(at, part.rows(first - at * SEQ_STEP, last - at * SEQ_STEP))

    def newest_rows(self) -> Iterator[Row]:
        for at, part in reversed(self._parts):
            yield from self._told(at, part.newest_rows())

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        for at, part in self._parts:
            yield from self._told(at, part.marked_rows(kinds, since, until))

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        for at, part in self._parts:
            own = first - at * SEQ_STEP, last - at * SEQ_STEP
            yield from self._told(at, part.among_rows(kinds, *own))

    def round_rows(self, number: int) -> Iterator[Row]:
        stored = number % ROUND_STEP
        for at, part in self._parts:
            if self._round(at, stored) == number:
                yield from self._told(at, part.round_rows(stored))

    def _told(self, at: int, rows: Iterator[Row]) -> Iterator[Row]:
        for seq, stored, digest in rows:
            body = msgspec.json.decode(stored)
            body["data"] = {name: self._field(at, name, was) for name, was in body["data"].items()}
            yield seq + at * SEQ_STEP, msgspec.json.encode(body), digest

    def _field(self, at: int, name: str, value: Any) -> Any:
        if name in _SEQS and isinstance(value, int):
            return value + self._owner(at, "seq", value) * SEQ_STEP
        if name in ("card_ids", "discarded"):
            return [self._field(at, "card_id", one) for one in value]
        if name == "round" and value:
            return self._round(at, value)
        if name == "rounds" and isinstance(value, list):  # In `shuffle-due` it is a count.
            return [self._round(at, one) for one in value]
        if name == "serial" and (lost := self._lost(at, "epoch", int(value.rsplit("-", 2)[1]))):
            return f"{value}b{lost}"
        return value

    def _round(self, at: int, number: int) -> int:
        return number + self._lost(at, "round", number) * ROUND_STEP

    def _owner(self, at: int, what: str, number: int) -> int:
        """The part in which a number that part `at` names was first used."""
        reached = (n for n in range(at, 0, -1) if number >= getattr(self._starts[n], what))
        return next(reached, 0)

    def _lost(self, at: int, what: str, number: int) -> int:
        """0 if the table's present journal means the same by this number."""
        owner = self._owner(at, what, number)
        return 0 if owner == self._owner(len(self._parts) - 1, what, number) else owner + 1
