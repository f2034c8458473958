"""One table's entries, wherever they are kept: in its own file, or on the floor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tablemgr.journal.checkpoints import Checkpoints
from tablemgr.journal.entries import FORMAT, Data, Entry, decode, lifecycle, play
from tablemgr.journal.summaries import Summaries
from tablemgr.refusal import BadInput

LAST = 2**62
D = TypeVar("D", bound=Data)
REACHES = (2_000, 16_000, 128_000)  # In entries, of a search that widens.
Row = tuple[int, bytes, str]  # An entry's seq, stored bytes and hash.


class LaterFormat(BadInput):
    """The journal may well be sound, but this release cannot read it."""


class Record(ABC):
    """The audit and the reports read through this. Marks index the entries that are not routine."""

    name: str  # For messages.
    # Given a card and a timestamp, the name on the players' list. Whoever has the list sets it.
    card_list: Callable[[str, str], str] | None = None

    # While it is a set, it gathers the seq of each entry that is decoded.
    read: set[int] | None = None
    # Of a branch that a restore left behind, the first seq that is in no later one.
    own_from: int | None = None
    keys_are_vouched_for = False  # As by a floor's enrolment.

    @property
    def checkpoints(self) -> Checkpoints | None:
        return None

    @property
    def summaries(self) -> Summaries | None:
        return None

    def originals(self) -> Sequence["Record"]:
        """The journals behind it, as their table wrote them. The present one is last."""
        return [self]

    def rows_at(self, seqs: Sequence[int]) -> Iterator[Row]:
        """The seqs are in order."""
        return (row for seq in seqs for row in self.rows(seq, seq))

    @abstractmethod
    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]: ...

    @abstractmethod
    def newest_rows(self) -> Iterator[Row]:
        """From the head backwards."""

    @abstractmethod
    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]: ...

    @abstractmethod
    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]: ...

    @abstractmethod
    def round_rows(self, number: int) -> Iterator[Row]:
        """The marked entries that name a round."""

    def entries(self, first: int = 1, last: int = LAST) -> Iterator[Entry[Data]]:
        return self.decoded(self.rows(first, last))

    def entry(self, seq: int) -> Entry[Data] | None:
        return next(self.entries(seq, seq), None)

    def head(self) -> tuple[int, str] | None:
        return next(((seq, digest) for seq, _, digest in self.newest_rows()), None)

    def last_seal(self) -> tuple[int, str] | None:
        """The seq and hash up to which the journal may leave the table."""
        for row in self.newest_rows():
            if isinstance(next(self.decoded([row])).data, lifecycle.Seal):
                seq, _, digest = row
                return seq, digest
        return None

    def created(self) -> lifecycle.TableCreated:
        first = self.entry(1)
        if first is None or not isinstance(first.data, lifecycle.TableCreated):
            raise BadInput(f"{self.name}: does not start with the entry that names its table")
        self.check_format(first.data.format)
        return first.data

    def check_format(self, number: int) -> None:
        if number > FORMAT:
            raise LaterFormat(
                f"{self.name}: has format {number}, and this release reads up to {FORMAT}: "
                "upgrade tablemgr"
            )

    def check_formats(self) -> None:
        """For a reader that goes by the index, and so might pass over what it does not know."""
        for raised in self.marked(lifecycle.FormatRaised):
            self.check_format(raised.data.format)

    def marked(self, *kinds: type[D], since: str = "", until: str = "9") -> Iterator[Entry[D]]:
        """The entries of kinds that are not routine, from one timestamp up to another."""
        return self.decoded(self.marked_rows([kind.kind for kind in kinds], since, until))

    def among(self, *kinds: type[D], first: int, last: int = LAST) -> Iterator[Entry[D]]:
        """Like `marked`, but by seq, which holds even where the clock was wrong."""
        return self.decoded(self.among_rows([kind.kind for kind in kinds], first, last))

    def onwards(self, *kinds: type[D], first: int) -> Iterator[Entry[D]]:
        """Like `among`, for a caller that may stop early: what lies far ahead costs nothing."""
        for reach in REACHES:
            yield from self.among(*kinds, first=first, last=first + reach - 1)
            first += reach
        yield from self.among(*kinds, first=first)

    def backwards(self, *kinds: type[D], last: int) -> Iterator[Entry[D]]:
        """The newest first. What lies far back costs nothing until it is reached."""
        for reach in (*REACHES, last):
            if last > 0:
                rows = self.among_rows([kind.kind for kind in kinds], last - reach + 1, last)
                yield from self.decoded(reversed(list(rows)))
            last -= reach

    def round_entries(self, number: int) -> list[Entry[Data]]:
        """A finished round: its rules, all from its first card to its end, and later rulings."""
        entries: list[Entry[Data]] = []
        rules = first = 0
        for mark in list(self.decoded(self.round_rows(number))):
            match mark.data:
                case play.RoundStarted():
                    rules, first = mark.data.rules, mark.data.first_card
                case play.RoundFinished():
                    entries += self.entries(rules, rules) if rules < first else ()
                    entries += self.entries(first, mark.seq)
                case play.Ruling() if entries:
                    first = mark.seq
                case play.RoundAmended() | play.Mispaid():
                    entries += self.entries(first, mark.seq)
        return entries

    def decoded(self, rows: Iterable[Row]) -> Iterator[Entry[Any]]:
        for seq, body, _ in rows:
            try:
                entry = decode(seq, body)
            except (ValueError, TypeError, RecursionError):
                # The reason is left out: it could quote a secret card.
                raise BadInput(f"{self.name}: entry {seq} is damaged: run tablemgr audit") from None
            if type(entry.data) is lifecycle.FormatRaised:
                self.check_format(entry.data.format)
            if self.read is not None:
                self.read.add(seq)
            yield entry
