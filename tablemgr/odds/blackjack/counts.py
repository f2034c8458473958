"""The counts that a player might keep on the main bet."""

from functools import lru_cache
from operator import mul

from tablemgr.cards import DECK
from tablemgr.odds.blackjack.analysis import Estimate
from tablemgr.odds.blackjack.hands import VALUE_OF, VALUES, PlayRules, fresh_shoe
from tablemgr.odds.count import RunningCount

HI_LO = (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)  # Aces first.
SLOPE_DECKS = 8  # The effects of removal are taken at this size, and scaled to any other.


@lru_cache(maxsize=16)
def perfect_count(rules: PlayRules, decks: int) -> RunningCount:
    return _count(rules, decks, _tags(rules))


@lru_cache(maxsize=16)
def hi_lo(rules: PlayRules, decks: int) -> RunningCount:
    """Most counters keep this one. Its tags are scaled to fit the true ones."""
    deck = fresh_shoe(1)
    weighted = list(map(mul, HI_LO, deck))
    scale = sum(map(mul, weighted, _tags(rules))) / sum(map(mul, weighted, HI_LO))
    return _count(rules, decks, [scale * tag for tag in HI_LO])


@lru_cache(maxsize=16)
def _tags(rules: PlayRules) -> list[float]:
    """By value: the rise in the players' edge when one goes, times the cards that are left."""
    shoe = fresh_shoe(SLOPE_DECKS)
    edges = [
        Estimate(rules, (*shoe[: v - 1], shoe[v - 1] - 1, *shoe[v:])).house_edge for v in VALUES
    ]
    # Measured from their own mean, so that a whole shoe counts to zero.
    mean = sum(map(mul, edges, shoe)) / sum(shoe)
    return [(mean - edge) * (sum(shoe) - 1) for edge in edges]


def _count(rules: PlayRules, decks: int, tags: list[float]) -> RunningCount:
    shoe = fresh_shoe(decks)
    effects = {card: -tags[VALUE_OF[card] - 1] / (sum(shoe) - 1) for card in DECK}
    return RunningCount(decks, off_the_top(rules, decks), effects)


@lru_cache(maxsize=16)
def off_the_top(rules: PlayRules, decks: int) -> float:
    """The house edge, estimated."""
    return Estimate(rules, fresh_shoe(decks)).adjusted_house_edge()
