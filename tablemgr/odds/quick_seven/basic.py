"""One seat under basic strategy: keep the highest total, stand, never Challenge or Hazard."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tablemgr.odds.quick_seven.hands import (
    ENDINGS,
    Chances,
    ShortShoe,
    dealer_chances,
    net,
    ways,
    weights,
)
from tablemgr.odds.quick_seven.shoe import VALUES, Shoe, without

PLAYER_STANDS = 1


class Endings(NamedTuple):
    player: int
    dealer: int


@dataclass(frozen=True)
class Outcomes:
    """The chance of each pair of endings, if the dealer always played the hand out."""

    joint: dict[Endings, Fraction]

    def player(self) -> Chances:
        return self._side(lambda pair: pair.player)

    def dealer(self) -> Chances:
        return self._side(lambda pair: pair.dealer)

    def results(self) -> Chances:
        """The chance of winning 1, 0 and -1 bets."""
        chances = dict.fromkeys((1, 0, -1), Fraction(0))
        for pair, chance in self.joint.items():
            chances[net(*pair)] += chance
        return chances

    def house_edge(self) -> Fraction:
        results = self.results()
        return results[-1] - results[1]

    def variance(self) -> Fraction:
        return 1 - self.results()[0] - self.house_edge() ** 2

    def covariance(self) -> Fraction:
        """The part of the variance that comes from the dealer's hand, and that all seats share."""
        won: Chances = defaultdict(Fraction)
        for (player, dealer), chance in self.joint.items():
            won[dealer] += chance * net(player, dealer)
        squares = (won[ending] ** 2 / chance for ending, chance in self.dealer().items() if chance)
        return sum(squares, -(self.house_edge() ** 2))

    def _side(self, ending_of: Callable[[Endings], int]) -> Chances:
        chances: Chances = defaultdict(Fraction)
        for pair, chance in self.joint.items():
            chances[ending_of(pair)] += chance
        return {ending: chances[ending] for ending in ENDINGS if ending in chances}


def outcomes(shoe: Shoe) -> Outcomes:
    joint: dict[Endings, Fraction] = defaultdict(Fraction)
    found, whole = weights(shoe, PLAYER_STANDS)
    for way, weight in zip(ways(PLAYER_STANDS), found, strict=True):
        if weight:
            for ending, chance in dealer_chances(without(shoe, way.cards)).items():
                joint[Endings(way.ending, ending)] += chance * Fraction(weight, whole)
    return Outcomes(dict(joint))


def effects_of_removal(shoe: Shoe) -> dict[int, Fraction]:
    """How the house edge changes when one card of a value goes, where a round is still possible."""
    edge, effects = outcomes(shoe).house_edge(), {}
    for card in VALUES:
        if shoe[card - 1]:
            try:
                effects[card] = outcomes(without(shoe, (card,))).house_edge() - edge
            except ShortShoe:
                continue
    return effects
