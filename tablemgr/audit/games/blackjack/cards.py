"""What cards are worth: in a hand, and to the side bets."""

from collections.abc import Sequence

from tablemgr.cards import Card

WORTH = dict(zip("A23456789TJQK", (11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10), strict=True))
HEIGHT = {rank: height for height, rank in enumerate("23456789TJQKA", 2)}
COLOUR = {"c": "black", "s": "black", "d": "red", "h": "red"}


def total(cards: Sequence[Card]) -> int:
    """Every ace starts as 11, and drops to 1 while the hand is over 21."""
    points = [WORTH[card[0]] for card in cards]
    while sum(points) > 21 and 11 in points:
        points[points.index(11)] = 1
    return sum(points)


def is_soft(cards: Sequence[Card]) -> bool:
    return total(cards) > sum(1 if card[0] == "A" else WORTH[card[0]] for card in cards)


def lines_made(spot: str, first: Card, second: Card, upcard: Card) -> list[bool]:
    """For each of the side bet's lines, lowest first, whether the cards make it."""
    if spot == "pair":
        pair = first[0] == second[0]
        one_colour = COLOUR[first[1]] == COLOUR[second[1]]
        return [pair, pair and one_colour, pair and first[1] == second[1]]
    if spot != "three-card":
        raise LookupError(spot)
    low, middle, high = sorted(HEIGHT[card[0]] for card in (first, second, upcard))
    flush = len({card[1] for card in (first, second, upcard)}) == 1
    straight = middle == low + 1 and (high == middle + 1 or (low, high) == (2, HEIGHT["A"]))
    trips = low == high
    return [flush, straight, trips, straight and flush, trips and flush]
