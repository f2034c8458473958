"""The exact chance of each of the dealer's totals, whatever cards have left the shoe.

The order of a hand's cards does not change their chance, so each set of cards that the dealer may
draw is listed once, with the number of orders that lead to it. When one more card leaves the shoe,
the weight of each set is multiplied by a factor. So a shoe costs one pass over the list.
"""

from array import array
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from math import perm, prod
from operator import mul
from typing import NamedTuple

from tablemgr.odds.blackjack.hands import VALUES, Shoe, Values, is_blackjack, is_soft, total

TOTALS = range(17, 22)
LONGEST = 16  # No dealer's hand draws more cards.


class Way(NamedTuple):
    total: int
    drawn: Values
    orders: int


def stands(cards: Values, *, hits_soft_17: bool) -> bool:
    points = total(cards)
    return points > 17 or (points == 17 and not (hits_soft_17 and is_soft(cards)))


@cache
def ways(dealt: Values, *, hits_soft_17: bool) -> list[Way]:
    """Each way from these cards to a total, the lowest first. No bust is listed, nor blackjack."""
    found = []
    hands: Counter[Values] = Counter({(): 1})
    while hands:
        longer: Counter[Values] = Counter()
        for drawn, orders in hands.items():
            cards = dealt + drawn
            if not stands(cards, hits_soft_17=hits_soft_17):
                for value in VALUES:
                    longer[tuple(sorted((*drawn, value)))] += orders
            elif total(cards) <= 21 and not is_blackjack(cards):
                found.append(Way(total(cards), drawn, orders))
        hands = longer
    return sorted(found)


class Dealer:
    """One upcard's hands. `shoe` is without the upcard."""

    def __init__(self, shoe: Shoe, upcard: int, *, hits_soft_17: bool) -> None:
        self._shoe = shoe
        self._ways = ways((upcard,), hits_soft_17=hits_soft_17)
        by_total = Counter(way.total for way in self._ways)
        self._ways_to = [by_total[points] for points in TOTALS]
        self._copies = {value: [way.drawn.count(value) for way in self._ways] for value in VALUES}
        self._sizes = [len(way.drawn) for way in self._ways]
        self.chances = cache(self._chances)
        self._weights = lru_cache(maxsize=300)(self._weights_without)
        self._factors = cache(self._factors_for)
        self._last_factors = cache(self._last_factors_for)

    def _chances(self, gone: Values) -> tuple[float, ...]:
        """Of each of TOTALS, once the cards `gone` have left the shoe. They are sorted."""
        last = self._last_factors(gone[-1], gone.count(gone[-1]), len(gone))
        chances = map(mul, self._weights(gone[:-1]), last)
        return tuple([sum(islice(chances, count)) for count in self._ways_to])

    def _weights_without(self, gone: Values) -> Sequence[float]:
        """In how many ways each set can be drawn."""
        if gone:
            factors = self._factors(gone[-1], gone.count(gone[-1]))
            return array("d", list(map(mul, self._weights(gone[:-1]), factors)))
        return [
            way.orders * prod(perm(self._shoe[v - 1], way.drawn.count(v)) for v in set(way.drawn))
            for way in self._ways
        ]

    def _factors_for(self, value: int, copy: int) -> list[float]:
        """For when the first, second ... copy of a value leaves."""
        before = self._shoe[value - 1] - copy + 1
        factors = [max(before - drawn, 0) / before for drawn in range(LONGEST + 1)]
        return [factors[drawn] for drawn in self._copies[value]]

    def _last_factors_for(self, value: int, copy: int, gone: int) -> Sequence[float]:
        """These also turn the weights into chances."""
        size = sum(self._shoe) - gone
        shares = [1 / perm(size, drawn) if drawn <= size else 0.0 for drawn in range(LONGEST + 1)]
        factors = self._factors(value, copy)
        return array("d", list(map(mul, factors, map(shares.__getitem__, self._sizes))))
