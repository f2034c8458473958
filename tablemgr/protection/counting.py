"""A player whose bets rise with the edge of the remaining shoe.

The edge wanders, so bets that merely come in streaks often seem to follow it. What no honest player
can follow is its latest step. So each round asks: does this bet fit the edge now better than it
fits the edges to which the last round might have led? That holds for any honest way of betting,
and needs no model of one.
"""

from collections import Counter
from math import erf, hypot, log
from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.money import money
from tablemgr.odds.base import Odds
from tablemgr.protection.bounded import Recent
from tablemgr.protection.detector import Alert, CaseDetector, Follower
from tablemgr.protection.evidence import MOST_CASES, People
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


class RoundStart(NamedTuple):
    shoe: ShownShoe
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


class Counting(CaseDetector):
    name = "counting"
    looks = "rounds of one player"
    # It is divided among the table's players. Honest play alarms about a tenth as often as this.
    limit = 4e-4

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._usual: Recent[str, float] = Recent(MOST_CASES)
        self._last = RoundStart(context.shoe)
        self._weighed: list[People] = []

    @classmethod
    def works_with(cls, odds: Odds) -> bool:
        return odds.shoe is not None

    def followers(self) -> dict[type[Data], Follower]:
        return {
            play.RoundStarted: self._started,
            play.RoundFinished: self._finished,
            **self.identities(),
        }

    def _started(self, entry: Entry[play.RoundStarted]) -> None:
        context, self._weighed = self.context, []
        if (odds := context.odds.shoe) is None:
            return
        shoe, count = context.shoe, odds.count()
        edge, unit = count.edge_after(shoe.copies), count.drift(0, count.size // 2)
        rise = (edge - count.off_the_top) / unit
        last = self._last if self._last.shoe is shoe else RoundStart(shoe)
        self._last = RoundStart(shoe, shoe.shown, rise)
        step = count.drift(last.shown, shoe.shown) / unit
        chances = [(style.big_bet(rise), style.big_bet(last.rise, step)) for style in STYLES]
        if_big = [log(now / before) for now, before in chances]
        if_small = [log((1 - now) / (1 - before)) for now, before in chances]
        bets = self._bets(entry.data, odds.spot)
        self.cases.limit = self.limit / max(1, len(bets))
        now = context.moment(entry)
        for player, bet in bets.items():
            usual = self._usual.get(player, bet)
            self._usual.put(player, usual + (bet - usual) * MEMORY)
            if bet > usual * BIG:
                exhibit = f"bet {money(bet)} with the players' edge at {edge:+.2%}"
                totals = Totals(big_rounds=1, big_bets=bet, big_edges=edge)
                self.cases.weigh((player,), now, if_big, totals, exhibit)
                self._weighed.append((player,))
            else:
                totals = Totals(other_rounds=1, other_bets=bet, other_edges=edge)
                self.cases.weigh((player,), now, if_small, totals)

    def _bets(self, started: play.RoundStarted, spot: str) -> Counter[str]:
        """By player. Sitting out is a bet of nothing, and a second seat is a bigger bet."""
        bets = Counter(dict.fromkeys(self.context.seated.values(), 0))
        for wager, amount in started.amounts().items():
            if wager.spot == spot and not wager.for_dealer:
                bets[started.players.get(wager.seat, f"seat {wager.seat}")] += amount
        return bets

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        if (finding := self.cases.strongest(self._weighed, self.context.moment(entry))) is None:
            return None
        totals = Totals(*finding.totals)
        evidence = [
            *_averages("big", totals.big_rounds, totals.big_bets, totals.big_edges),
            *_averages("other", totals.other_rounds, totals.other_bets, totals.other_edges),
        ]
        text = f"{self.context.name(finding.people[0])} bets more when the shoe is good"
        return self.found(entry, finding, text, *evidence)


def _averages(size: str, rounds: float, bets: float, edges: float) -> list[str]:
    if not rounds:
        return []
    return [
        f"{rounds:,} {size} bets averaged {money(round(bets / rounds))}, "
        f"with the players' edge at {edges / rounds:+.2%} on average"
    ]
