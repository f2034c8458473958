"""The house edge and the best play, for one set of rules and one shoe."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from tablemgr.odds.base import Variance
from tablemgr.odds.blackjack.draws import Draws, EndlessDraws, EndlessShoe, ExactDraws
from tablemgr.odds.blackjack.hands import VALUES, PlayRules, Shoe, Situation, Values, fresh_shoe
from tablemgr.odds.blackjack.solver import Solver

# What one deck gives the players over an endless shoe. More cards give less, in proportion.
ONE_DECK_GAIN = 0.0066
# Of a seat's result under basic strategy. Both parts are rounded up, to hold for any rules.
VARIANCE = Variance(own=0.85, shared=0.52)


class FirstHand(NamedTuple):
    cards: Values
    chance: float  # Given the upcard.


class Analysis:
    """The best play is that for the cards in the hand. Nothing is worked out until it is asked."""

    def __init__(self, rules: PlayRules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self._draws = cache(self._draws_against)
        self._solver = cache(lambda upcard: Solver(rules, self._draws(upcard), upcard))
        self.plays = lru_cache(maxsize=20_000)(self._plays)

    def _draws_against(self, upcard: int) -> Draws:
        return ExactDraws(self.shoe, upcard, hits_soft_17=self.rules.hits_soft_17)

    def _plays(self, now: Situation, doubled: float = 2) -> dict[str, float]:
        """Cached and shared: callers must not change it."""
        return self._solver(now.upcard).plays(now, doubled)

    def best(self, now: Situation) -> str:
        plays = self.plays(now)
        return max(plays, key=plays.__getitem__)

    def can_deal(self, cards: Values) -> bool:
        return all(cards.count(value) <= self.shoe[value - 1] for value in cards)

    def dealer_blackjack(self, now: Situation) -> float:
        return self._draws(now.upcard).dealer_blackjack(now.cards)

    def first_hands(self, upcard: int) -> Iterator[FirstHand]:
        draws = self._draws(upcard)
        for low, high in combinations_with_replacement(VALUES, 2):
            if low == high:
                chance = draws.share(low, 0, 0) * draws.share(high, 1, 0)
            else:
                chance = 2 * draws.share(low, 0, 0) * draws.share(high, 0, 1)
            if chance:
                yield FirstHand((low, high), chance)

    @cached_property
    def house_edge(self) -> float:
        """For the next round, with no insurance."""
        won = sum(
            count * hand.chance * self._solver(upcard).first_hand(hand.cards)
            for upcard, count in zip(VALUES, self.shoe, strict=True)
            if count
            for hand in self.first_hands(upcard)
        )
        return -won / sum(self.shoe)


class Estimate(Analysis):
    """The same from an endless shoe of the same make-up. It is quick enough for the detectors."""

    def __init__(self, rules: PlayRules, shoe: Shoe) -> None:
        super().__init__(rules, shoe)
        self._endless = EndlessShoe(shoe, hits_soft_17=rules.hits_soft_17)
        self._knowing = cache(self._solver_knowing)

    def _draws_against(self, upcard: int) -> Draws:
        return EndlessDraws(self._endless, (upcard,))

    def _solver_knowing(self, upcard: int, hole: int) -> Solver:
        return Solver(self.rules, EndlessDraws(self._endless, (upcard, hole)), upcard)

    def best_knowing(self, now: Situation, hole: int) -> str:
        """For a player who has seen the hole card."""
        plays = self._knowing(now.upcard, hole).plays(now)
        return max(plays, key=plays.__getitem__)

    def adjusted_house_edge(self) -> float:
        return self.house_edge - ONE_DECK_GAIN * 52 / sum(self.shoe)


@lru_cache(maxsize=8)
def fresh_analysis(rules: PlayRules, decks: int) -> Analysis:
    return Analysis(rules, fresh_shoe(decks))


@lru_cache(maxsize=8)
def fresh_estimate(rules: PlayRules) -> Estimate:
    return Estimate(rules, fresh_shoe(1))
