"""Every way in which a coup can end, and how many orders of six cards lead to each.

The order of a coup's cards does not change their chance, so each set of values is listed once. A
coup of fewer than six cards is padded with any cards at all, as in the published tables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm
from operator import mul
from typing import NamedTuple

from tablemgr.cards import Card
from tablemgr.games.baccarat.coup import (
    LOWEST_NATURAL,
    VALUES,
    Coup,
    Total,
    banker_draws,
    player_draws,
)

LONGEST = 6
DIGITS = range(10)

Shoe = tuple[int, ...]  # How many cards count 0, 1 ... 9.
Values = tuple[int, ...]


class Ways(NamedTuple):
    """The two lists run side by side."""

    sets: list[int]  # Places in `Listing.sets`.
    orders: list[int]


class Listing(NamedTuple):
    sets: list[Values]  # Each is sorted.
    coups: dict[Coup, Ways]


def shoe_of(copies: Mapping[Card, int]) -> Shoe:
    shoe = [0] * len(DIGITS)
    for card, count in copies.items():
        shoe[VALUES[card[0]]] += count
    return tuple(shoe)


def sequences(shoe: Shoe) -> dict[Coup, int]:
    """They add up to every order of six cards. No coup here is marked as a pair."""
    listing, size = _listing(), sum(shoe)
    padding = [perm(size - cards, LONGEST - cards) for cards in range(LONGEST + 1)]
    weights = []
    for values in listing.sets:
        weight, left = padding[len(values)], list(shoe)
        for value in values:
            weight *= left[value]
            left[value] -= 1
        weights.append(weight)
    return {
        coup: sum(map(mul, ways.orders, map(weights.__getitem__, ways.sets)))
        for coup, ways in listing.coups.items()
    }


@cache
def _listing() -> Listing:
    places: dict[Values, int] = defaultdict(lambda: len(places))
    orders: dict[Coup, Counter[int]] = defaultdict(Counter)
    for (player, banker), deals in _deals().items():
        for thirds, coup in _endings(player, banker):
            found = orders[coup]
            for dealt, count in deals.items():
                found[places[tuple(sorted(dealt + thirds))]] += count
    coups = {coup: Ways(list(found), list(found.values())) for coup, found in orders.items()}
    return Listing(list(places), coups)


class Points(NamedTuple):
    player: int
    banker: int


def _deals() -> dict[Points, Counter[Values]]:
    """The sets of four cards that give each pair of points, with the orders of each."""
    deals: dict[Points, Counter[Values]] = defaultdict(Counter)
    for player, banker in product(combinations_with_replacement(DIGITS, 2), repeat=2):
        orders = len(set(player)) * len(set(banker))
        deals[Points(sum(player) % 10, sum(banker) % 10)][tuple(sorted(player + banker))] += orders
    return deals


def _endings(player: int, banker: int) -> Iterator[tuple[Values, Coup]]:
    """The third cards that may follow these points, and the coup that they make."""
    natural = max(player, banker) >= LOWEST_NATURAL
    for players in _thirds(due=not natural and player_draws(player)):
        due = not natural and banker_draws(banker, players[0] if players else None)
        for bankers in _thirds(due=due):
            yield players + bankers, Coup(_total(player, players), _total(banker, bankers))


def _thirds(*, due: bool) -> list[Values]:
    return [(value,) for value in DIGITS] if due else [()]


def _total(points: int, third: Values) -> Total:
    return Total((points + sum(third)) % 10, 2 + len(third))
