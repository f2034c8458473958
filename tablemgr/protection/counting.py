"""A player whose bets rise with the edge of the remaining shoe.

The edge wanders, so bets that merely come in streaks often seem to follow it. What no honest player
can follow is its latest step. So each round asks: does this bet fit the edge now better than it
fits the edges to which the last round might have led? That holds for any honest way of betting,
and needs no model of one.
"""

from collections import Counter
from functools import cache
from math import erf, hypot, log
from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.money import money
from tablemgr.odds.quick_seven.count import count_for
from tablemgr.protection.bounded import Recent
from tablemgr.protection.detector import Alert, CaseDetector, Follower
from tablemgr.protection.evidence import MOST_CASES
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


@cache
def half_shoe_deviation(decks: int) -> float:
    return count_for(decks).drift(0, 26 * decks)


class Counting(CaseDetector):
    name = "counting"
    looks = "rounds of one player"
    # For the table: its players share it. It is a bound, and honest players reach a tenth of it.
    limit = 4e-4

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._usual: Recent[str, float] = Recent(MOST_CASES)
        self._before = (
            context.shoe,
            0,
            0.0,
        )  # At the last round's start: cards shown, and the rise.
        self._weighed: list[tuple[str]] = []

    def followers(self) -> dict[type[Data], Follower]:
        return {
            play.RoundStarted: self._started,
            play.RoundFinished: self._finished,
            pit.PlayersMerged: self.merged,
        }

    def _started(self, entry: Entry[play.RoundStarted]) -> None:
        context, self._weighed = self.context, []
        if not context.banked:
            return
        count, unit, edge = (
            count_for(context.decks),
            half_shoe_deviation(context.decks),
            context.edge(),
        )
        rise = (edge - count.off_the_top) / unit
        shoe, shown, last_rise = self._before
        self._before = (context.shoe, context.shoe.shown, rise)
        if shoe is not context.shoe:
            shown, last_rise = 0, 0.0
        step = count.drift(shown, context.shoe.shown) / unit
        chances = [(style.big_bet(rise), style.big_bet(last_rise, step)) for style in STYLES]
        if_big = [log(now / before) for now, before in chances]
        if_small = [log((1 - now) / (1 - before)) for now, before in chances]
        # Sitting out is a bet of nothing, and a second seat is a bigger bet.
        bets = Counter(dict.fromkeys(context.seated.values(), 0))
        for seat, bet in entry.data.stakes.items():
            bets[entry.data.players.get(seat, f"seat {seat}")] += bet
        self.cases.limit = self.limit / max(1, len(bets))
        now = context.moment(entry)
        for player, bet in bets.items():
            usual = self._usual.get(player, bet)
            self._usual.put(player, usual + (bet - usual) * MEMORY)
            if bet > usual * BIG:
                exhibit = f"bet {money(bet)} with the players' edge at {edge:+.2%}"
                self.cases.weigh((player,), now, if_big, (1, bet, edge, 0, 0, 0), exhibit)
                self._weighed.append((player,))
            else:
                self.cases.weigh((player,), now, if_small, (0, 0, 0, 1, bet, edge))

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        if (finding := self.cases.strongest(self._weighed, self.context.moment(entry))) is None:
            return None
        sizes = {"big": finding.totals[:3], "other": finding.totals[3:]}
        evidence = [
            f"{rounds:,} {size} bets averaged {money(round(bets / rounds))}, "
            f"with the players' edge at {edges / rounds:+.2%} on average"
            for size, (rounds, bets, edges) in sizes.items()
            if rounds
        ]
        text = f"{self.context.name(finding.people[0])} bets more when the shoe is good"
        return self.found(entry, finding, text, *evidence)
