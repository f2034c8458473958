"""The side bets. Each is settled on a seat's first two cards and the dealer's upcard."""

from collections.abc import Callable
from typing import NamedTuple

from tablemgr.cards import Card

RED = "dh"
_RUN = "A23456789TJQKA"  # An ace is low or high, but no straight goes round the corner.
STRAIGHTS = {frozenset(_RUN[low : low + 3]) for low in range(len(_RUN) - 2)}


class SideBet(NamedTuple):
    label: str
    lines: tuple[str, ...]  # In the order of the house's odds.
    # The highest line that the seat's two cards and the upcard make, if they make any.
    line: Callable[[Card, Card, Card], str | None]


def pair_line(first: Card, second: Card, upcard: Card) -> str | None:
    if first[0] != second[0]:
        return None
    if first == second:
        return "Suited pair"
    return "Coloured pair" if (first[1] in RED) == (second[1] in RED) else "Mixed pair"


def three_card_line(first: Card, second: Card, upcard: Card) -> str | None:
    ranks = frozenset((first[0], second[0], upcard[0]))
    suited = first[1] == second[1] == upcard[1]
    if len(ranks) == 1:
        return "Suited three of a kind" if suited else "Three of a kind"
    if ranks in STRAIGHTS:
        return "Straight flush" if suited else "Straight"
    return "Flush" if suited else None


SIDE_BETS = {
    "pair": SideBet("Pair", ("Mixed pair", "Coloured pair", "Suited pair"), pair_line),
    "three-card": SideBet(
        "Three-card",
        ("Flush", "Straight", "Three of a kind", "Straight flush", "Suited three of a kind"),
        three_card_line,
    ),
}
USUAL_ODDS = {"pair": [6, 12, 25], "three-card": [5, 10, 30, 40, 100]}
