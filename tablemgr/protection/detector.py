"""What all detectors share: how they follow a journal, and how they word an alert."""

from collections.abc import Callable, Mapping, Sequence
from decimal import ROUND_CEILING, Context
from typing import Any, ClassVar

from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections
from tablemgr.odds.base import Odds
from tablemgr.pit.people import is_unnamed
from tablemgr.protection.cases import Cases, Finding, People
from tablemgr.protection.table_context import Moment, TableContext

Alert = lifecycle.AlertRaised
Handler = Callable[[Entry[Any]], Alert | None]

# No alert states a smaller chance, as no model of honest play is that accurate.
LEAST_CHANCE = 1e-12
_ROUNDED_UP = Context(prec=2, rounding=ROUND_CEILING)


class Detector:
    name: ClassVar[str]
    chance_per: ClassVar[str]  # What an alert's chance is counted in: "shoes".

    def __init__(self, context: TableContext) -> None:
        self.context = context

    @classmethod
    def works_with(cls, odds: Odds) -> bool:
        """Whether the game's odds hold what this detector needs."""
        return True

    def handlers(self) -> Mapping[type[Data], Handler]:
        """What to call for each kind of entry that matters to it."""
        raise NotImplementedError

    def alert(
        self,
        entry: Entry[Data],
        text: str,
        chance: float,
        people: People,
        evidence: Sequence[str],
        rounds: Sequence[int],
    ) -> Alert:
        stated = _ROUNDED_UP.create_decimal(repr(max(chance, LEAST_CHANCE)))
        one_in = int(Context(prec=2).divide(1, stated))
        context = self.context
        dealing = f", {context.name(context.dealer)} dealing" if context.dealer else ""
        lines = (
            f"Table {context.table}, {clock(entry.time)}, round {context.round}{dealing}",
            *evidence,
            f"Honest play shows this about once in {one_in:,} {self.chance_per}, or less often",
        )
        people = tuple(filter(None, people))
        return Alert(
            self.name, text, f"{stated:f}", people, lines, tuple(sorted(set(rounds))), entry.seq
        )


class CaseDetector(Detector):
    """A detector that gathers evidence over many rounds."""

    limit: ClassVar[float]  # The chance below which it raises an alert.

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self.cases = Cases(self.limit)

    def identity_handlers(self) -> dict[type[Data], Handler]:
        """The handlers that keep each case with the right player."""
        kinds = (pit.PlayersMerged, pit_corrections.PlayersParted, pit_corrections.PlayerCorrected)
        return dict.fromkeys(kinds, self.identified)

    def identified(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case pit.PlayersMerged() if not is_unnamed(data.into):
                self.cases.merge(data.player, data.into)
            case pit_corrections.PlayersParted() if not is_unnamed(data.into):
                self.cases.reassign(data.into, None, entry.seq)
            case pit_corrections.PlayerCorrected() if data.new != data.old:
                self.cases.reassign(data.old, data.new, data.first)

    def found(self, entry: Entry[Data], finding: Finding, text: str, *evidence: str) -> Alert:
        exhibits = [f"{_when(moment)}: {what}" for moment, what in finding.exhibits]
        rounds = [finding.since.round, *(moment.round for moment, _ in finding.exhibits)]
        lines = [f"The evidence starts at {_when(finding.since)}", *evidence, *exhibits]
        rounds = [number for number in (*rounds, self.context.round) if number]
        return self.alert(entry, text, finding.chance, finding.people, lines, rounds)


def clock(time: str) -> str:
    return f"{time[:10]} {time[11:19]} UTC"


def _when(moment: Moment) -> str:
    return f"{clock(moment.time)}, round {moment.round}"
