"""A ruling's category. Format 1 stored none, so there it follows from what the ruling did."""

from collections.abc import Iterator

from tablemgr.games.protocol import VOID
from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.reports.reading.source import Source
from tablemgr.table.bets import within_limits

BY_COMMAND: dict[str, play.RulingCategory] = {
    "void-round": "void",
    "mispay": "mispay",
    "set-keying": "keyed-card",
    "play-on": "override",
    "deal-on": "override",
    "correct-bet": "correction",
    "correct-decision": "correction",
    "undo": "correction",
    "replace-card": "correction",
    "insert-card": "correction",
    "remove-card": "correction",
}
# A correction comes straight after its ruling, or after the seating of a player who joins.
REACH = 4


def category(source: Source, entry: Entry[play.Ruling]) -> play.RulingCategory:
    ruling = entry.data
    if ruling.category:
        return ruling.category
    if ruling.what in ("correct-bet", "correct-decision"):
        match next(_corrections(source, entry), None):
            case play.BetCorrected() as bet if _outside_limits(source, bet):
                return "override"
            case play.Decided(before=None) as decided if decided.action == VOID:
                return "void"
    return BY_COMMAND.get(ruling.what, "ruling")


def _corrections(source: Source, ruling: Entry[play.Ruling]) -> Iterator[Data]:
    for entry in source.record.entries(ruling.seq + 1, ruling.seq + REACH):
        if isinstance(entry.data, lifecycle.Accepted):
            return
        if isinstance(entry.data, play.BetCorrected | play.Decided | play.DecisionStruck):
            yield entry.data


def _outside_limits(source: Source, bet: play.BetCorrected) -> bool:
    if bet.new:
        for mark in source.record.decoded(source.record.round_rows(bet.round)):
            if isinstance(mark.data, play.RoundStarted):
                return not within_limits(source.game_of(mark.data), bet.wager, bet.new)
    return False
