"""The perfect count for each side bet. Player and Banker move too little to be worth one."""

from collections.abc import Mapping
from functools import lru_cache
from math import perm, sqrt

from msgspec.structs import replace

from tablemgr.cards import DECK, RANKS, Card
from tablemgr.games.baccarat import Baccarat
from tablemgr.games.baccarat.coup import SIDES, VALUES
from tablemgr.odds.baccarat.coups import shoe_of
from tablemgr.odds.baccarat.spots import PAIRS, fresh_payouts, on_points, paired_ways
from tablemgr.odds.base import Watched
from tablemgr.odds.count import Count, RunningCount
from tablemgr.odds.remaining import unseen


class PairCount:
    """No one rank is good for a pair: what helps is that the ranks are uneven. So it is exact."""

    def __init__(self, decks: int, odds: float) -> None:
        self._decks, self._odds = decks, odds
        self.size = len(DECK) * decks
        self.off_the_top = self.edge_after({})

    def edge_after(self, shown: Mapping[Card, int]) -> float:
        left = unseen(self._decks, shown)
        return (self._odds + 1) * paired_ways(left) / max(perm(left.total(), 2), 1) - 1

    def drift(self, seen: int, then_seen: int) -> float:
        return sqrt(max(0.0, self._spread(then_seen) ** 2 - self._spread(seen) ** 2))

    def _spread(self, seen: int) -> float:
        """The ranks' unevenness is a chi-square of 12 degrees of freedom: its variance is 24."""
        scale = (1 / max(1, self.size - seen) - 1 / self.size) / len(RANKS)
        return (self._odds + 1) * scale * sqrt(24)


def watched(game: Baccarat) -> list[Watched]:
    """The same counts for all tables that differ only in their limits."""
    limits = dict.fromkeys(("min_bet", "max_bet", "side_min", "side_max"), 0)
    return _watched(Baccarat(replace(game.rules, **limits)))


@lru_cache(maxsize=16)
def _watched(game: Baccarat) -> list[Watched]:
    return [Watched(spot, _count(game, spot)) for spot in fresh_payouts(game) if spot not in SIDES]


def _count(game: Baccarat, spot: str) -> Count:
    fresh = fresh_payouts(game)[spot]
    if spot in PAIRS:
        return PairCount(game.decks, float(max(fresh.ways)))
    one_of_each = {VALUES[card[0]]: card for card in DECK}
    effects = {}
    for value, card in one_of_each.items():
        less = on_points(game.rules, spot, shoe_of(unseen(game.decks, {card: 1})))
        effects[value] = float(less.house_edge() - fresh.house_edge())
    by_card = {card: effects[VALUES[card[0]]] for card in DECK}
    return RunningCount(game.decks, float(fresh.house_edge()), by_card)
