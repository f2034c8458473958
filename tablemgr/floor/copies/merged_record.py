"""All that happened at a table, once and in order, for the reports.

A restore from an old backup leaves rounds behind that were really played and paid. Here they lie
before the new epoch, so the next count finds them in the books. Both branches use the same seqs
and round numbers, and perhaps the same slip serials and unnamed players' ids, so these are told
apart as they are read.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from tablemgr.floor.copies.branches import Copy
from tablemgr.floor.copies.parts import Part
from tablemgr.floor.database import Database
from tablemgr.journal.record import LAST, Record, Row

SEQ_STEP = 10**10  # Added for each restore that branched.
ROUND_STEP = 10**8  # Round 42, left behind by the first such restore, is round 100000042.
# The fields that hold a seq.
_SEQS = (
    "card_id",
    "before",
    "rules",
    "first_card",
    "decision_id",
    "pulled",
    "alert",
    "at",
    "stop",
    "entry",
    "seated",
    "rating",
    "first",
    "last",
)


class Start(NamedTuple):
    """The first of each that is a part's own, and the place of the part that it continues."""

    seq: int
    round: int
    epoch: int
    parent: int = 0


def merged_record(
    database: Database, table: str, found: list[Part], ends_s: float | None = None
) -> "MergedRecord":
    copies = [Copy(database, table, [one.stretch], ends_s=ends_s) for one in found]
    starts = [Start(one.stretch.first, one.round, one.epoch, one.parent) for one in found]
    return MergedRecord(table, copies, starts)


class MergedRecord(Record):
    """Its hashes are those of the stored entries, so it is not for the audit."""

    def __init__(self, table: str, parts: list[Copy], starts: list[Start]) -> None:
        self.name = table
        self._parts = list(enumerate(parts))
        self._starts = starts
        self._times_given: dict[str, int] = {}
        self._unnamed = re.compile(rf"~{re.escape(table)}-([0-9]+)")

    def knows(self, at: int, seq: int) -> bool:
        """Whether the journal that part `at` belongs to holds an earlier entry."""
        return self._owner(at, "seq", seq % SEQ_STEP) == seq // SEQ_STEP

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        for at, part in self._parts:
            yield from self._renumbered(at, part.rows(first - at * SEQ_STEP, last - at * SEQ_STEP))

    def newest_rows(self) -> Iterator[Row]:
        for at, part in reversed(self._parts):
            yield from self._renumbered(at, part.newest_rows())

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        for at, part in self._parts:
            yield from self._renumbered(at, part.marked_rows(kinds, since, until))

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        for at, part in self._parts:
            own = first - at * SEQ_STEP, last - at * SEQ_STEP
            yield from self._renumbered(at, part.among_rows(kinds, *own))

    def round_rows(self, number: int) -> Iterator[Row]:
        stored = number % ROUND_STEP
        for at, part in self._parts:
            if self._round(at, stored) == number:
                yield from self._renumbered(at, part.round_rows(stored))

    def _renumbered(self, at: int, rows: Iterator[Row]) -> Iterator[Row]:
        for seq, stored, digest in rows:
            body = msgspec.json.decode(stored)
            body["data"] = {
                name: self._renumbered_field(at, name, was) for name, was in body["data"].items()
            }
            yield seq + at * SEQ_STEP, msgspec.json.encode(body), digest

    def _renumbered_field(self, at: int, name: str, value: Any) -> Any:
        if name in _SEQS and isinstance(value, int):
            return value + self._owner(at, "seq", value) * SEQ_STEP
        if name in ("card_ids", "discarded"):
            return [self._renumbered_field(at, "card_id", one) for one in value]
        if name == "round" and value:
            return self._round(at, value)
        if name == "rounds" and isinstance(value, list):  # In `shuffle-due` it is a count.
            return [self._round(at, one) for one in value]
        if name == "serial" and (lost := self._lost(at, "epoch", int(value.rsplit("-", 2)[1]))):
            return f"{value}b{lost}"
        if name in ("was", "now") and isinstance(value, dict):
            return {key: self._renumbered_field(at, key, inner) for key, inner in value.items()}
        if name == "players" and isinstance(value, dict):
            return {seat: self._player(at, player) for seat, player in value.items()}
        return self._player(at, value) if isinstance(value, str) else value

    def _player(self, at: int, player: str) -> str:
        unnamed = self._unnamed.fullmatch(player)
        lost = unnamed and self._lost(at, "seq", int(unnamed[1]))
        return f"{player}b{lost}" if unnamed and lost and self._reused(unnamed) else player

    def _reused(self, unnamed: re.Match[str]) -> bool:
        """Only the first release gave an id twice. Others stay as they are, as joins name them."""
        if (player := unnamed[0]) not in self._times_given:
            seq = int(unnamed[1])
            found = (one.data for _, part in self._parts for one in part.entries(seq, seq))
            self._times_given[player] = sum(getattr(one, "player", None) == player for one in found)
        return self._times_given[player] > 1

    def _round(self, at: int, number: int) -> int:
        return number + self._lost(at, "round", number) * ROUND_STEP

    def _owner(self, at: int, what: str, number: int) -> int:
        """The part in which a number that part `at` names was first used."""
        while at and number < getattr(self._starts[at], what):
            at = self._starts[at].parent
        return at

    def _lost(self, at: int, what: str, number: int) -> int:
        """0 if the table's present journal means the same by this number."""
        owner = self._owner(at, what, number)
        return 0 if owner == self._owner(len(self._parts) - 1, what, number) else owner + 1
