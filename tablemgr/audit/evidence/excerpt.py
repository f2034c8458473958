"""An evidence file's entries, read as any other record is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from tablemgr.audit.evidence.file import Evidence
from tablemgr.journal.entries import Entry, lifecycle, pit, play
from tablemgr.journal.record import LAST, Record, Row


class Excerpt(Record):
    """It has gaps. Its marks come from its own entries, so no index needs trusting."""

    def __init__(self, evidence: Evidence, name: str) -> None:
        self.name = name
        self.evidence = evidence
        self._rows = [row for stretch in evidence.stretches for row in stretch.rows()]

    @cached_property
    def all(self) -> list[Entry[Any]]:
        return list(self.decoded(self._rows))

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        return (self._rows[at] for at in range(self._place(first), self._place(last + 1)))

    def newest_rows(self) -> Iterator[Row]:
        return reversed(self._rows)

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        return self._rows_of(
            one for one in self._marks if one.data.kind in kinds and since <= one.time < until
        )

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        found = (one for kind in kinds for one in self._by_kind[kind] if first <= one.seq <= last)
        return self._rows_of(sorted(found, key=lambda one: one.seq))

    def round_rows(self, number: int) -> Iterator[Row]:
        return self._rows_of(
            one for one in self._marks if getattr(one.data, "round", None) == number
        )

    def unbroken(self, first: int, last: int) -> bool:
        """Whether one stretch holds both entries."""
        return any(one.first <= first <= last <= one.last for one in self.evidence.stretches)

    def asked_rounds(self) -> list[Entry[play.RoundStarted]]:
        """The starts of the rounds that the file is about. Others may share their seals."""
        evidence = self.evidence
        starts = [one for one in self._marks if isinstance(one.data, play.RoundStarted)]
        if evidence.round:
            return [one for one in starts if one.data.round == evidence.round]
        counts = list(self.marked(pit.Counted))
        return [
            start
            for start in starts
            if (count := count_before(counts, start.seq))
            and count.data.day == evidence.day
            and self.unbroken(count.seq, start.seq)
        ]

    def rules_since(self, started: Entry[play.RoundStarted]) -> bool:
        """Whether the file has newer rules, before the round, than those that it names."""
        return any(self.among(lifecycle.RulesSet, first=started.data.rules + 1, last=started.seq))

    def unshown_cards(self) -> dict[int, int | None]:
        """Each card that the file names and never shows, with its round if it has one."""
        secret: set[int] = set()
        rounds: dict[int, int | None] = {}
        for entry in self.all:
            data = entry.data
            card_id = getattr(data, "card_id", entry.seq)
            match data:
                case play.CardRead(card=str()) | play.Stopped(card=str()) | play.CardReplaced():
                    secret.add(card_id)
                case play.CardPlaced(card=str()) | play.CardShown():
                    secret.discard(card_id)
            if number := getattr(data, "round", None):
                rounds[card_id] = number
        return {card_id: rounds.get(card_id) for card_id in sorted(secret)}

    def rounds_looked_at(self) -> list[int]:
        """A card of no round, such as a new shoe's burn, counts for the nearest round."""
        starts = list(self.marked(play.RoundStarted))
        numbers = set()
        for card_id, number in self.unshown_cards().items():
            if number is None and starts:
                number = min(starts, key=lambda start: abs(start.seq - card_id)).data.round
            numbers.add(number or 0)
        return sorted(numbers)

    @cached_property
    def _marks(self) -> list[Entry[Any]]:
        return [entry for entry in self.all if not entry.data.routine]

    @cached_property
    def _by_kind(self) -> dict[str, list[Entry[Any]]]:
        marks: dict[str, list[Entry[Any]]] = defaultdict(list)
        for entry in self._marks:
            marks[entry.data.kind].append(entry)
        return marks

    def _place(self, seq: int) -> int:
        return bisect_left(self._rows, seq, key=lambda row: row[0])

    def _rows_of(self, entries: Iterable[Entry[Any]]) -> Iterator[Row]:
        return (self._rows[self._place(entry.seq)] for entry in entries)


def count_before(counts: Sequence[Entry[pit.Counted]], seq: int) -> Entry[pit.Counted] | None:
    """A round belongs to the gaming day of the last count before it."""
    at = bisect_left(counts, seq, key=lambda count: count.seq)
    return counts[at - 1] if at else None
