"""Every way in which a hand can end, and the exact chance of each from a given shoe.

The order of a hand's cards does not change their chance, so each set of cards is listed once with
the number of orders that lead to it. Nor does it matter that the hole card is dealt early: an
unseen card may as well be drawn when it is turned up.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from math import perm
from typing import NamedTuple

from tablemgr.odds.quick_seven.shoe import HIGH, VALUES, Shoe, Values, adding
from tablemgr.refusal import BadInput

# A hand ends on a total from 1 to 7, or on one of these.
QUICK_SEVEN, BUST, DEALT_BUST = 8, 9, 10
ENDINGS = {
    QUICK_SEVEN: "quick-seven",
    **{total: str(total) for total in range(7, 0, -1)},
    BUST: "bust",
    DEALT_BUST: "dealt-bust",
}
DEALER_ENDINGS = (QUICK_SEVEN, 7, 6, 5, BUST, DEALT_BUST)
DEALER_STANDS = 5
LONGEST = 7  # Six ones and another card.

Chances = dict[int, Fraction]


class ShortShoe(BadInput):
    def __init__(self) -> None:
        super().__init__(
            "this shoe could run out within a round, and the discards would be shuffled in: "
            "give a shoe with more cards (15 are always enough)"
        )


class Way(NamedTuple):
    cards: Values
    ending: int
    orders: int
    copies: tuple[tuple[int, int], ...]  # An index into the shoe, and how many are taken from it.


def discards(cards: Values) -> list[int]:
    """The values that leave seven or less. The first leaves the highest total."""
    return sorted({card for card in cards if sum(cards) - card <= 7})


@cache
def ways(stands_on: int) -> tuple[Way, ...]:
    """For a hand that keeps the highest total, and then hits anything below `stands_on`."""

    def before_discard(cards: Values) -> Iterator[tuple[Values, int]]:
        total = sum(cards)
        if total < 7:
            for card in VALUES:
                yield from before_discard(adding(cards, card))
        elif total == 7:
            yield cards, QUICK_SEVEN if len(cards) == 1 else 7
        else:
            yield from after_discard(cards, total - discards(cards)[0])

    def after_discard(cards: Values, total: int) -> Iterator[tuple[Values, int]]:
        if total > 7:
            yield cards, DEALT_BUST if cards == (HIGH, HIGH) else BUST
        elif total >= stands_on:
            yield cards, total
        else:
            for card in VALUES:
                yield from after_discard(adding(cards, card), total + card)

    return tuple(
        Way(cards, ending, orders, tuple((v - 1, n) for v, n in Counter(cards).items()))
        for (cards, ending), orders in Counter(before_discard(())).items()
    )


def weights(shoe: Shoe, stands_on: int) -> tuple[list[int], int]:
    """The chance of each of `ways(stands_on)`, as whole numbers over one denominator."""
    size = sum(shoe)
    drawn = min(size, LONGEST)
    picks = [[perm(count, n) for n in range(LONGEST + 1)] for count in shoe]
    # A short hand is padded with any cards at all, which gives every hand the same denominator.
    padding = [perm(size - n, drawn - n) if n <= drawn else 0 for n in range(LONGEST + 1)]
    found = []
    for cards, _, orders, copies in ways(stands_on):
        weight = orders * padding[len(cards)]
        for index, n in copies:
            weight *= picks[index][n]
        found.append(weight)
    whole = perm(size, drawn)
    if sum(found) != whole:
        raise ShortShoe
    return found, whole


@lru_cache(maxsize=1024)  # The effects of removal meet the same shoes again and again.
def dealer_chances(shoe: Shoe) -> Chances:
    """Cached and shared: callers must not change the result."""
    found, whole = weights(shoe, DEALER_STANDS)
    sums = dict.fromkeys(DEALER_ENDINGS, 0)
    for way, weight in zip(ways(DEALER_STANDS), found, strict=True):
        sums[way.ending] += weight
    return {ending: Fraction(weight, whole) for ending, weight in sums.items()}


def net(player: int, dealer: int) -> int:
    """What a hand wins, in bets, with no Challenge or Hazard."""
    if player == QUICK_SEVEN:
        return 1
    if player in (BUST, DEALT_BUST):
        return -1
    if dealer in (BUST, DEALT_BUST):
        return 1
    if player == dealer:
        return 0
    return 1 if player > dealer else -1


def challenge_net(dealer: int) -> int:
    return -1 if dealer in (7, QUICK_SEVEN) else 2


def hazard_net(dealer: int) -> int:
    return 2 if dealer in (BUST, DEALT_BUST) else -2
