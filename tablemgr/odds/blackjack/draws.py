"""Where a hand's cards and the dealer's come from: a real shoe, or one that never runs down.

The hole card is unseen, so it may as well be drawn after the seat has played. No chance here is
therefore conditional on the peek.
"""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from tablemgr.odds.blackjack.dealer import TOTALS, Dealer, stands
from tablemgr.odds.blackjack.hands import ACE, TEN, VALUES, Shoe, Values, is_blackjack, total

# The hole card that gives each upcard a blackjack.
MAKES_BLACKJACK = {ACE: TEN, TEN: ACE}


class Draws(Protocol):
    """Against one upcard. `gone` are the seat's cards."""

    def key(self, cards: Values) -> Values:
        """The same for all hands that are worth the same."""

    def left(self, gone: Values) -> Sequence[int]:
        """How many cards of each value can come next."""

    def share(self, value: int, gone: int, others_gone: int) -> float:
        """The chance of a value, when so many of it have gone, and so many others."""

    def dealer_totals(self, gone: Values) -> Sequence[float]:
        """The chance of each of TOTALS."""

    def dealer_blackjack(self, gone: Values) -> float: ...

    def aside(self, cards: Values) -> Values:
        """Those of the seat's other cards that make a difference."""


class ExactDraws:
    def __init__(self, shoe: Shoe, upcard: int, *, hits_soft_17: bool) -> None:
        self._shoe = tuple(n - 1 if v == upcard else n for v, n in zip(VALUES, shoe, strict=True))
        self._size = sum(self._shoe)
        self._makes_blackjack = MAKES_BLACKJACK.get(upcard)
        self._dealer = Dealer(self._shoe, upcard, hits_soft_17=hits_soft_17)

    def key(self, cards: Values) -> Values:
        return tuple(sorted(cards))

    def left(self, gone: Values) -> Sequence[int]:
        left = list(self._shoe)
        for value in gone:
            left[value - 1] -= 1
        return left

    def share(self, value: int, gone: int, others_gone: int) -> float:
        return max(self._shoe[value - 1] - gone, 0) / (self._size - gone - others_gone)

    def dealer_totals(self, gone: Values) -> Sequence[float]:
        return self._dealer.chances(tuple(sorted(gone)))

    def dealer_blackjack(self, gone: Values) -> float:
        if (value := self._makes_blackjack) is None:
            return 0.0
        return (self._shoe[value - 1] - gone.count(value)) / (self._size - len(gone))

    def aside(self, cards: Values) -> Values:
        return cards


class EndlessShoe:
    """Every card is put back as it is drawn. That is a little off, and a hundred times quicker."""

    def __init__(self, shoe: Shoe, *, hits_soft_17: bool) -> None:
        self.counts = shoe
        self.shares = {value: shoe[value - 1] / sum(shoe) for value in VALUES}
        self._hits_soft_17 = hits_soft_17
        self._totals = cache(self._totals_from)

    def dealer_totals(self, dealt: Values) -> list[float]:
        """From the upcard, or from both cards."""
        if len(dealt) == 2:
            return self._totals(_merged(dealt))
        holes = [value for value in VALUES if not is_blackjack((*dealt, value))]
        return self._after(dealt, holes)

    def _totals_from(self, cards: Values) -> list[float]:
        if stands(cards, hits_soft_17=self._hits_soft_17):
            return [1.0 if points == total(cards) else 0.0 for points in TOTALS]
        return self._after(cards, VALUES)

    def _after(self, cards: Values, values: Sequence[int]) -> list[float]:
        chances = [0.0] * len(TOTALS)
        for value in values:
            for index, chance in enumerate(self._totals(_merged((*cards, value)))):
                chances[index] += self.shares[value] * chance
        return chances


class EndlessDraws:
    """`dealt` is the upcard, and then the hole card for a player who knows it."""

    def __init__(self, shoe: EndlessShoe, dealt: Values) -> None:
        self._shoe = shoe
        self._totals = shoe.dealer_totals(dealt)
        may_have_it = len(dealt) == 1 and dealt[0] in MAKES_BLACKJACK
        self._blackjack = shoe.shares[MAKES_BLACKJACK[dealt[0]]] if may_have_it else 0.0

    def key(self, cards: Values) -> Values:
        return _merged(cards)

    def left(self, gone: Values) -> Sequence[int]:
        return self._shoe.counts

    def share(self, value: int, gone: int, others_gone: int) -> float:
        return self._shoe.shares[value]

    def dealer_totals(self, gone: Values) -> Sequence[float]:
        return self._totals

    def dealer_blackjack(self, gone: Values) -> float:
        return self._blackjack

    def aside(self, cards: Values) -> Values:
        return ()


def _merged(cards: Values) -> Values:
    """The same total as one big card, beside an ace if the total is soft."""
    hard = sum(cards)
    return (ACE, hard - 1) if hard <= 11 and ACE in cards else (hard,)
