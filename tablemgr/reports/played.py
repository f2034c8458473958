"""A period's finished rounds as they now stand, and who played them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.reports.intervals import Interval, intervals, within
from tablemgr.reports.source import Period, Source, narrowed

_KINDS: tuple[type[Data], ...] = (play.RoundStarted, play.RoundFinished)
_CHANGES: tuple[type[Data], ...] = (play.RoundAmended, play.BetCorrected, play.Mispaid, play.Ruling)


@dataclass
class Played:
    source: Source
    interval: Interval
    started: Entry[play.RoundStarted]
    finished: Entry[Data]
    outcome: play.Outcome
    players: dict[int, str]
    mispaid: Counter[int] = field(default_factory=Counter)  # By seat, net of recoveries.
    rulings: int = 0

    @property
    def dealers(self) -> list[str]:
        """Two, if a relief came in mid-round."""
        return list(dict.fromkeys((self.started.data.dealer, self.finished.actor)))


def played(source: Source, period: Period, shift: str = "") -> Iterator[Played]:
    if not (spans := intervals(source, period)):
        return
    changes: dict[int | None, list[Data]] = {}
    for change in source.record.among(*_CHANGES, first=spans[0].start.seq):
        changes.setdefault(getattr(change.data, "round", None), []).append(change.data)
    started = None
    for span, entry in within(source, spans, *_KINDS):
        data = entry.data
        if isinstance(data, play.RoundStarted):
            started = narrowed(entry, data)
        elif isinstance(data, play.RoundFinished) and started and shift in ("", span.shift):
            round_ = Played(source, span, started, entry, data, dict(started.data.players))
            for later in changes.get(data.round, ()):
                _change(round_, later)
            yield round_


def _change(round_: Played, data: Data) -> None:
    match data:
        case play.RoundAmended():
            round_.outcome = data
        case play.BetCorrected() if data.player:
            round_.players[data.seat] = data.player
        case play.Mispaid():
            round_.mispaid[data.seat] += data.amount
        case play.Ruling():
            round_.rulings += 1


class Players:
    """Who is who, across tables. What was recorded of someone unnamed follows their merge."""

    def __init__(self, sources: Iterable[Source], period: Period) -> None:
        self._merged: dict[str, str] = {}
        self._names: dict[str, str] = {}
        for source in sources:
            since, until = period.window()
            for seated in source.record.marked(pit.SeatChanged, since=since, until=until):
                if seated.data.player and seated.data.name:
                    self._names[seated.data.player] = seated.data.name
            first = source.first_seq(period, pit.SeatChanged, pit.Exchanged)
            for merge in source.record.among(pit.PlayersMerged, first=first):
                self._merged[merge.data.player] = merge.data.into
                if merge.data.name:
                    self._names[merge.data.into] = merge.data.name

    def id(self, player: str) -> str:
        # Only an unnamed player is merged, and only into a card, so one step is all there is.
        return self._merged.get(player, player)

    def name(self, player: str) -> str:
        return self._names.get(self.id(player), "Unnamed" if self.id(player)[:1] == "~" else "")

    def matches(self, player: str, wanted: str) -> bool:
        """By the whole id, or by a part of the name."""
        known, wanted = self.id(player), wanted.casefold()
        return wanted in (player.casefold(), known.casefold()) or (
            wanted in self._names.get(known, "").casefold()
        )
