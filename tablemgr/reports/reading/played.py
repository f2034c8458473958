"""A period's finished rounds as they now stand, and who played them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.reports.bookkeeping.intervals import Interval, intervals, within
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source, narrowed

_KINDS: tuple[type[Data], ...] = (play.RoundStarted, play.RoundFinished)
_CHANGES: tuple[type[Data], ...] = (play.RoundAmended, play.BetCorrected, play.Mispaid, play.Ruling)


@dataclass
class PlayedRound:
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


def played(source: Source, period: Period, shift: str = "") -> Iterator[PlayedRound]:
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
            round_ = PlayedRound(source, span, started, entry, data, dict(started.data.players))
            for later in changes.get(data.round, ()):
                _change(round_, later)
            for seat, player in round_.players.items():
                seqs = (started.seq, entry.seq)
                round_.players[seat] = source.corrections.player(player, seat, *seqs)
            yield round_


def _change(round_: PlayedRound, data: Data) -> None:
    match data:
        case play.RoundAmended():
            round_.outcome = data
        case play.BetCorrected() if data.player:
            round_.players[data.seat] = data.player
        case play.Mispaid():
            round_.mispaid[data.seat] += data.amount
        case play.Ruling():
            round_.rulings += 1
