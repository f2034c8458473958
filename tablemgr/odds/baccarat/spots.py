"""What each spot pays from a given shoe, before rounding to a chip."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import perm

from tablemgr.cards import Card
from tablemgr.games.baccarat import Baccarat
from tablemgr.games.baccarat.coup import Coup, Total
from tablemgr.games.baccarat.rules import Rules
from tablemgr.odds.baccarat.coups import Shoe, sequences, shoe_of
from tablemgr.odds.payouts import Payouts
from tablemgr.odds.remaining import by_rank, unseen

PAIRS = ("player-pair", "banker-pair")
_PAIRED, _UNPAIRED = Total(0, 2, pair=True), Total(0, 2)

cached_sequences = lru_cache(maxsize=32)(sequences)


def payouts(game: Baccarat, copies: Mapping[Card, int]) -> dict[str, Payouts]:
    """For every spot that the table offers."""
    rules, shoe = game.rules, shoe_of(copies)
    return {
        spot.name: _pair(rules, spot.name, copies)
        if spot.name in PAIRS
        else on_points(rules, spot.name, shoe)
        for spot in game.spots
    }


@lru_cache(maxsize=16)
def fresh_payouts(game: Baccarat) -> dict[str, Payouts]:
    return payouts(game, unseen(game.decks, {}))


def on_points(rules: Rules, spot: str, shoe: Shoe) -> Payouts:
    return _paid(rules, spot, cached_sequences(shoe))


def paired_ways(copies: Mapping[Card, int]) -> int:
    """Of all the orders of two cards."""
    return sum(perm(count, 2) for count in by_rank(copies).values())


def _pair(rules: Rules, spot: str, copies: Mapping[Card, int]) -> Payouts:
    paired = paired_ways(copies)
    unpaired = perm(sum(copies.values()), 2) - paired
    return _paid(
        rules, spot, {Coup(_PAIRED, _PAIRED): paired, Coup(_UNPAIRED, _UNPAIRED): unpaired}
    )


def _paid(rules: Rules, spot: str, coups: Mapping[Coup, int]) -> Payouts:
    ways: Counter[Fraction] = Counter()
    for coup, count in coups.items():
        ways[rules.pays(spot, coup)] += count
    return Payouts(ways)
