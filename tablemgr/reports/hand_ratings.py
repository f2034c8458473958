"""The ratings that supervisors entered, at tables that do not know the bets."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.journal.wagers import MAIN
from tablemgr.odds.base import Odds
from tablemgr.odds.registry import odds_for
from tablemgr.reports.bookkeeping.intervals import holding, intervals
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import Row, Section, added, columns, rounded

COLUMNS = (
    *columns("text", player="Player", name="Name", game="Game", table="Table", spot="Mostly on"),
    *columns("time", opened="Opened"),
    *columns("count", minutes="Minutes", rounds="Rounds"),
    *columns("money", wagers="Wagers", average="Average bet", result="Result"),
    *columns("money", theoretical="Theoretical loss"),
    *columns("text", by="Rated by", status="Status"),
)
NOTE = (
    "The average bet and the result are a supervisor's estimates. Wagers = the average bet × the "
    "rounds dealt while the rating was open. Where none are recorded, rounds = its time × the "
    "table's set pace."
)


class _Stretch(NamedTuple):
    """Play under one set of rules."""

    rounds: int
    odds: Odds


def hand_ratings(asked: Asked, people: Players) -> Section:
    rows = [
        _row(source, history, people)
        for source in asked.sources
        for history in _histories(source, asked)
        if history[-1].data.average_bet and _is_wanted(history[-1], asked, people)
    ]
    total = added(rows, "minutes", "rounds", "wagers", "result", "theoretical")
    return Section("by-hand", "Rated by supervisors", COLUMNS, rows, total, NOTE)


def _is_wanted(entry: Entry[pit.Rated], asked: Asked, people: Players) -> bool:
    rated, wanted = entry.data, asked.query.player
    return people.matches(rated.player, wanted, entry) or wanted.casefold() in rated.name.casefold()


def _histories(source: Source, asked: Asked) -> Iterator[list[Entry[pit.Rated]]]:
    """Each rating's entries. It belongs to the shift in which it was opened."""
    spans = intervals(source, asked.period)
    histories: dict[int, list[Entry[pit.Rated]]] = {}
    for entry in source.record.among(pit.Rated, first=spans[0].start.seq) if spans else ():
        histories.setdefault(entry.data.rating, []).append(entry)
    for rating, history in histories.items():
        if (span := holding(spans, rating)) and asked.query.shift in ("", span.shift):
            yield history


def _row(source: Source, history: list[Entry[pit.Rated]], people: Players) -> Row:
    opened, rated = history[0], history[-1].data
    closings = [one for one in history if one.data.closed]
    end: Entry[Data] = closings[0] if closings else source.newest()
    time = max(datetime.fromisoformat(end.time) - datetime.fromisoformat(opened.time), timedelta())
    odds = odds_for(source.game_at(opened))
    if odds.pace:
        stretches = [_Stretch(_decisions(time, odds.pace), odds)]
    else:
        stretches = _dealt(source, _rounds(source, opened.seq, end.seq))
    rounds = sum(one.rounds for one in stretches)
    losses = [
        rated.average_bet * one.rounds * edge
        for one in stretches
        if (edge := one.odds.house_edge(rated.spot)) is not None
    ]
    return Row(
        {
            "player": people.id(rated.player),
            "name": people.name(rated.player, opened, rated.name),
            "game": source.title,
            "table": source.table,
            "spot": "" if rated.spot == MAIN else rated.spot,
            "opened": source.local(opened),
            "minutes": round(time / timedelta(minutes=1)),
            "rounds": rounds,
            "wagers": rated.average_bet * rounds,
            "average": rated.average_bet,
            "result": rated.result,
            "theoretical": rounded(sum(losses, Fraction())) if losses else None,
            "by": source.staff(rated.supervisor, history[-1]),
            "status": "Closed" if rated.closed else "Open",
        }
    )


def _decisions(time: timedelta, pace: int) -> int:
    return rounded(Fraction(time // timedelta(seconds=1) * pace, 3600))


def _dealt(source: Source, rounds: list[play.RoundStarted]) -> list[_Stretch]:
    # One round stands for all that were dealt under the same rules.
    games = {started.rules: started for started in rounds}
    dealt = Counter(started.rules for started in rounds)
    return [_Stretch(dealt[seq], odds_for(source.game_of(one))) for seq, one in games.items()]


def _rounds(source: Source, first: int, last: int) -> list[play.RoundStarted]:
    voids = source.record.among(play.RoundVoided, first=first)
    void = {entry.data.round for entry in voids}
    started = source.record.among(play.RoundStarted, first=first, last=last)
    return [entry.data for entry in started if entry.data.round not in void]
