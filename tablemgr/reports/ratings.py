"""Ratings: each player's time, rounds, average bet, result, and worth to the house."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import lifecycle, play
from tablemgr.money import MINOR, all_whole
from tablemgr.odds.registry import odds_for
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.hand_ratings import hand_ratings
from tablemgr.reports.own_play import OWN_COLUMNS, OwnPlay, Pricer, habits_sections
from tablemgr.reports.reading.played import PlayedRound, played
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import (
    Headline,
    Report,
    Row,
    Section,
    added,
    columns,
    ratio,
    report_link,
    rounded,
)

COLUMNS = (
    *columns("text", player="Player", name="Name", game="Game", tables="Tables"),
    *columns("count", minutes="Minutes", rounds="Rounds"),
    *columns("money", wagers="Wagers", average="Average bet", result="Result"),
    *columns("money", theoretical="Theoretical loss", rake="Rake share"),
    *OWN_COLUMNS,
)
# A longer wait between two of a player's rounds is a break, and is not rated.
LONGEST_WAIT = timedelta(minutes=10)


class RatedSpot(NamedTuple):
    """A spot under one table's rules. All bets on it have the same house edge."""

    source: Source
    rules: int  # Their seq.
    spot: str


Edges = Mapping[RatedSpot, Fraction | None]


@dataclass
class Rating:
    source: Source
    tables: dict[str, None] = field(default_factory=dict)
    time: timedelta = timedelta()
    last: PlayedRound | None = None
    rounds: int = 0
    bets: int = 0
    result: int = 0
    rake: int = 0
    wagers: Counter[RatedSpot] = field(default_factory=Counter)
    own: OwnPlay = field(default_factory=OwnPlay)

    def attend(self, round_: PlayedRound) -> None:
        if self.last is round_:  # At a second seat.
            return
        start, end = (datetime.fromisoformat(e.time) for e in (round_.started, round_.finished))
        if self.last and self.last.source is round_.source:
            earlier = datetime.fromisoformat(self.last.finished.time)
            start = earlier if start - earlier <= LONGEST_WAIT else start
        self.time += max(end - start, timedelta())
        self.tables[round_.source.table] = None
        self.last = round_
        self.rounds += 1


def ratings_report(asked: Asked) -> Report:
    people, query = Players(asked.sources, asked.period), asked.query
    ratings: dict[tuple[str, str], Rating] = {}
    blind = Blind(replace(asked, sources=[one for one in asked.sources if not one.banked]))
    for source in asked.sources:
        pricer = Pricer(source)
        for round_ in played(source, asked.period, query.shift):
            outcome = round_.outcome
            rake = 0 if blind.hides_span(source, round_.interval) else outcome.rake
            whole = all_whole((rake, *source.house_at(round_.started).chips))
            shares = rake_shares(rake, outcome.wagers, MINOR if whole else 1)
            for seat, bets in _by_seat(outcome).items():
                player, wager = round_.players.get(seat, ""), sum(one.bet for one in bets)
                # A seat whose wager went back has not played. In poker one can play for nothing.
                void = (source.banked or outcome.voided) and not (wager or round_.mispaid[seat])
                if void or (
                    query.player and not people.matches(player, query.player, round_.started)
                ):
                    continue
                key = (people.id(player), source.game)
                if key not in ratings:
                    ratings[key] = Rating(source)
                rating = ratings[key]
                rating.attend(round_)
                rating.bets += 1
                for one in bets:
                    rating.wagers[RatedSpot(source, round_.started.data.rules, one.spot)] += one.bet
                    rating.result += one.result
                rating.result += round_.mispaid[seat]
                rating.rake += shares[seat]
                pricer.price(round_, bets, rating.own)
    spots = {spot for rating in ratings.values() for spot in rating.wagers}
    edges = {spot: _edge(spot) for spot in spots}
    rows = [_row(asked, people, player, rating, edges) for (player, _), rating in ratings.items()]
    habits = [one.own.habits(row) for row, one in zip(rows, ratings.values(), strict=True)]
    rows.sort(key=lambda row: -int(row.cells["theoretical"] or row.cells["rake"] or 0))
    total = added(rows, "minutes", "rounds", "wagers", "result", "theoretical", "rake")
    total |= added(rows, *(column.key for column in OWN_COLUMNS))
    note = (
        "Theoretical loss = wagers × the exact house edge of each spot, under the rules then in "
        "force. At poker, each hand's rake is shared by what the seats put in the pot."
    )
    by_hand = hand_ratings(asked, people)
    both = added([*rows, *by_hand.rows], "wagers", "result", "theoretical", "rake")
    players = {row.cells["player"] for row in (*rows, *by_hand.rows)}
    figures = [
        Headline(column.label, "money", value)
        for column in COLUMNS
        if column.kind == "money" and isinstance(value := both.get(column.key), int)
    ]
    return Report(
        headlines=[Headline("Players", "count", len(players)), *figures],
        sections=[
            Section("players", "Players", COLUMNS, rows, total, note),
            by_hand,
            *habits_sections(habits),
        ],
        notes=[*blind.notes(), *_unrated(edges)],
    )


def _by_seat(outcome: play.Outcome) -> dict[int, list[play.WagerResult]]:
    seats: dict[int, list[play.WagerResult]] = {seat: [] for seat in outcome.results}
    for one in outcome.players_wagers():
        seats.setdefault(one.seat, []).append(one)
    return seats


def rake_shares(rake: int, wagers: Mapping[int, int], unit: int = 1) -> dict[int, int]:
    """They add up to the rake: the odd units go to the largest remainders."""
    shares: dict[int, int] = defaultdict(int)
    rake //= unit
    if rake and (pot := sum(wagers.values())):
        shares.update({seat: rake * wager // pot for seat, wager in wagers.items()})
        by_remainder = sorted(wagers, key=lambda seat: -(rake * wagers[seat] % pot))
        for seat in by_remainder[: rake - sum(shares.values())]:
            shares[seat] += 1
    return defaultdict(int, {seat: share * unit for seat, share in shares.items()})


def _edge(rated: RatedSpot) -> Fraction | None:
    entry = rated.source.record.entry(rated.rules)
    if not (rated.source.banked and entry and isinstance(entry.data, lifecycle.RulesSet)):
        return None
    game = GAMES[rated.source.game].from_journal(entry.data.rules)
    return odds_for(game).house_edge(rated.spot)


def _unrated(edges: Edges) -> list[str]:
    """A note for each banked game, or spot of one, whose edge is not known."""
    rated_games = {rated.source.game for rated, edge in edges.items() if edge is not None}
    unknown = set()
    for rated, edge in edges.items():
        source = rated.source
        if source.banked and edge is None:
            partly = source.game in rated_games
            unknown.add(f"the {rated.spot} bet of {source.title}" if partly else source.title)
    return [
        f"No odds are known for {what}, so its wagers have no theoretical loss."
        for what in sorted(unknown)
    ]


def _row(asked: Asked, people: Players, player: str, rating: Rating, edges: Edges) -> Row:
    source, wagers = rating.source, rating.wagers.total()
    losses = [
        wagered * edge
        for spot, wagered in rating.wagers.items()
        if (edge := edges[spot]) is not None
    ]
    terms = asked.period.terms() | {"player": player, "game": source.game}
    terms |= {"table": asked.query.table, "shift": asked.query.shift}
    return Row(
        {
            "player": player,
            "name": people.name(player, rating.last.started) if rating.last else "",
            "game": source.title,
            "tables": ", ".join(rating.tables),
            "minutes": (rating.time + timedelta(seconds=30)) // timedelta(minutes=1),
            "rounds": rating.rounds,
            "wagers": wagers,
            "average": ratio(wagers, rating.bets),
            "result": rating.result,
            "theoretical": rounded(sum(losses, Fraction())) if losses else None,
            "rake": None if source.banked else rating.rake,
            **rating.own.cells(sum(losses, Fraction())),
        },
        dict.fromkeys(("rounds", "result"), report_link("rounds", terms)),
    )
