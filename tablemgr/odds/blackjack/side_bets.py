"""What each side bet pays, over every seat's hand and upcard that a shoe can deal."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from tablemgr.cards import Card
from tablemgr.games.blackjack.rules import Offer
from tablemgr.games.blackjack.side_bets import SIDE_BETS
from tablemgr.odds.payouts import Payouts
from tablemgr.odds.remaining import unseen

Lines = Counter[str | None]  # How many orders of three cards make each line, or none.


def payouts(offer: Offer, copies: Mapping[Card, int]) -> Payouts:
    return _paid(offer, _lines(offer.spot, copies))


def fresh_payouts(offer: Offer, decks: int) -> Payouts:
    return _paid(offer, _fresh_lines(offer.spot, decks))


@cache
def _fresh_lines(spot: str, decks: int) -> Lines:
    return _lines(spot, unseen(decks, {}))


def _lines(spot: str, copies: Mapping[Card, int]) -> Lines:
    line_of, left = SIDE_BETS[spot].line, dict(copies)
    lines: Lines = Counter()
    for first, second in combinations_with_replacement(copies, 2):
        if first == second:
            hands = copies[first] * (copies[first] - 1)
        else:
            hands = 2 * copies[first] * copies[second]
        left[first] -= 1
        left[second] -= 1
        for upcard, count in left.items():
            lines[line_of(first, second, upcard)] += hands * count
        left[first], left[second] = copies[first], copies[second]
    return lines


def _paid(offer: Offer, lines: Lines) -> Payouts:
    ways = Counter({Fraction(-1): lines[None]})
    for line, odds in zip(SIDE_BETS[offer.spot].lines, offer.odds, strict=True):
        ways[Fraction(odds)] += lines[line]
    return Payouts(ways)
