"""A player whose bets rise with the edge of the remaining shoe.

The edge wanders, so bets that merely come in streaks often seem to follow it. What no honest player
can follow is its latest step. So each round asks: does this bet fit the edge now better than it
fits the edges to which the last round might have led? That holds for any honest way of betting,
and needs no model of one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from math import erf, hypot, log
from typing import NamedTuple

from msgspec import Struct

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.money import money
from tablemgr.odds.base import Odds, Watched
from tablemgr.protection.bounded import Recent
from tablemgr.protection.cases import MOST_CASES, Cases, People
from tablemgr.protection.detector import Alert, CaseDetector, Handler
from tablemgr.protection.shown import ShownShoe
from tablemgr.protection.table_context import TableContext

BIG = 1.25  # Times the player's usual bet.
MEMORY = 1 / 40  # The weight of one round in that usual bet.


class Style(NamedTuple):
    """How a counter bets. Edges are in standard deviations of the edge at half a shoe."""

    raises_at: float  # Above the edge off the top.
    blur: float  # The error of the counter's count.
    cover: float  # The share of bets made against it.

    def big_bet(self, rise: float, unknown: float = 0) -> float:
        """The chance of a big bet, where the edge is only known to within `unknown`."""
        spread = hypot(self.blur, unknown) * 2**0.5
        return 0.5 + (0.5 - self.cover) * erf((rise - self.raises_at) / spread)


STYLES = (
    Style(0.25, 0.07, 0.005),
    Style(0.45, 0.07, 0.005),  # The best fifth of the rounds, with a shallow cut card...
    Style(0.6, 0.07, 0.005),  # ...and with a deep one.
    Style(0.85, 0.1, 0.005),
    Style(1.3, 0.15, 0.01),
    Style(2.3, 0.2, 0.005),  # Only with the advantage, in six decks.
    Style(0.5, 0.3, 0.1),  # A rough count, or a lot of cover.
)


# A style that bets big only with the advantage is added, unless one of these is as near as this.
NEAR = 0.15


class RoundStart(Struct, frozen=True):
    shoe: ShownShoe | None = None
    shown: int = 0
    rise: float = 0.0  # Of the edge since the top of the shoe.


class Totals(NamedTuple):
    """Sums over one player's rounds with a big bet, and over the others."""

    big_rounds: float = 0
    big_bets: float = 0
    big_edges: float = 0
    other_rounds: float = 0
    other_bets: float = 0
    other_edges: float = 0


class Ratios(NamedTuple):
    """The log ratios of one round, for each style."""

    edge: float
    if_big: list[float]
    if_small: list[float]


class CountFollower:
    """One count that players might keep, followed from round to round."""

    def __init__(self, watched: Watched) -> None:
        self.spot, self._count = watched
        self._unit = self._count.drift(0, self._count.size // 2)
        self._last = RoundStart()
        self._styles: tuple[Style, ...] = STYLES
        even = -self._count.off_the_top / self._unit
        if all(abs(style.raises_at - even) > NEAR for style in STYLES):
            self._styles += (Style(even, 0.3, 0.005),)

    def next_round(self, shoe: ShownShoe) -> Ratios:
        count, edge = self._count, self._count.edge_after(shoe.copies)
        rise = (edge - count.off_the_top) / self._unit
        last = self._last if self._last.shoe is shoe else RoundStart()
        self._last = RoundStart(shoe, shoe.shown, rise)
        step = count.drift(last.shown, shoe.shown) / self._unit
        ratios = Ratios(edge, [], [])
        for style in self._styles:
            now, before = style.big_bet(rise), style.big_bet(last.rise, step)
            ratios.if_big.append(log(now / before))
            ratios.if_small.append(log((1 - now) / (1 - before)))
        return ratios


class Bets(NamedTuple):
    """By player, on one spot."""

    amounts: dict[str, int]
    big: set[str]


class Counting(CaseDetector):
    """A case is about a player and one of the counts, which is named by its place among them."""

    name = "counting"
    chance_per = "rounds of one player"
    # It is divided among the table's players and counts. Honest play alarms about a tenth as often.
    limit = 4e-4

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._usual: dict[str, Recent[str, float]] = defaultdict(partial(Recent, MOST_CASES))
        self._odds = context.odds
        self._watched: Sequence[Watched] = ()
        self._counts: dict[str, CountFollower] = {}
        self._weighed: list[People] = []

    @classmethod
    def works_with(cls, odds: Odds) -> bool:
        return odds.shoe is not None

    def handlers(self) -> dict[type[Data], Handler]:
        return {
            play.RoundStarted: self._started,
            play.RoundFinished: self._finished,
            **self.identity_handlers(),
        }

    def _take_up_counts(self) -> None:
        self._odds = self.context.odds
        watched = self._odds.shoe.watched() if self._odds.shoe else ()
        if watched != self._watched:  # A change of limits leaves the evidence standing.
            self._watched, self.cases = watched, Cases(self.limit)
            self._counts = {f"count {n}": CountFollower(one) for n, one in enumerate(watched)}

    def _started(self, entry: Entry[play.RoundStarted]) -> None:
        self._weighed = []
        if self.context.odds is not self._odds:
            self._take_up_counts()
        if not self._counts:
            return
        context, amounts = self.context, entry.data.amounts()
        by_spot = {spot: self._bets(spot, amounts) for spot in dict(self._watched)}
        now = context.moment(entry)
        for name, count in self._counts.items():
            bets, (edge, if_big, if_small) = by_spot[count.spot], count.next_round(context.shoe)
            self.cases.limit = self.limit / max(1, len(bets.amounts)) / len(self._counts)
            for player, bet in bets.amounts.items():
                if player in bets.big:
                    exhibit = f"bet {money(bet)} with the players' edge at {edge:+.2%}"
                    totals = Totals(big_rounds=1, big_bets=bet, big_edges=edge)
                    self.cases.weigh((player, name), now, if_big, totals, exhibit)
                    self._weighed.append((player, name))
                else:
                    totals = Totals(other_rounds=1, other_bets=bet, other_edges=edge)
                    self.cases.weigh((player, name), now, if_small, totals)

    def _bets(self, spot: str, amounts: Mapping[Wager, int]) -> Bets:
        """Sitting out is a bet of nothing, and a second seat is a bigger bet."""
        context, usuals = self.context, self._usual[spot]
        bets = Bets(dict.fromkeys(context.seated.values(), 0), set())
        for wager, amount in amounts.items():
            if not wager.for_dealer:
                player = context.player(wager.seat)
                bets.amounts.setdefault(player, 0)
                if wager.spot == spot:
                    bets.amounts[player] += amount
        for player, bet in bets.amounts.items():
            usual = usuals.get(player, bet)
            usuals.put(player, usual + (bet - usual) * MEMORY)
            if bet > usual * BIG:
                bets.big.add(player)
        return bets

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        context = self.context
        if (finding := self.cases.strongest(self._weighed, context.moment(entry))) is None:
            return None
        player, name = finding.people
        spot = self._counts[name].spot
        alike = [(player, other) for other, count in self._counts.items() if count.spot == spot]
        self.cases.quieten(alike, context.moment(entry))
        totals = Totals(*finding.totals)
        evidence = [
            *_averages("big", totals.big_rounds, totals.big_bets, totals.big_edges),
            *_averages("other", totals.other_rounds, totals.other_bets, totals.other_edges),
        ]
        where = "" if spot == MAIN else f" on {context.spots[spot]}"
        text = f"{context.name(player)} bets more{where} when the shoe is good"
        finding = finding._replace(people=(player,), chance=finding.chance * len(self._counts))
        return self.found(entry, finding, text, *evidence)


def _averages(size: str, rounds: float, bets: float, edges: float) -> list[str]:
    if not rounds:
        return []
    return [
        f"{rounds:,} {size} bets averaged {money(round(bets / rounds))}, "
        f"with the players' edge at {edges / rounds:+.2%} on average"
    ]
