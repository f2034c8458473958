"""A shoe as Quick Seven sees it: how many cards of each value are left."""

from tablemgr.cards import DECK, Card
from tablemgr.games.quick_seven.hand import value

# Eights, nines and tens play alike: each is discarded, or busts the hand. So all count as 8 here.
HIGH = 8
VALUES = range(1, HIGH + 1)
NAMES = dict(zip(VALUES, ("A J Q K", "2", "3", "4", "5", "6", "7", "8 9 10"), strict=True))

Shoe = tuple[int, ...]  # How many ones, twos ... sevens, and high cards.
Values = tuple[int, ...]  # The cards of a hand, lowest first.

VALUE_OF: dict[Card, int] = {card: min(value(card), HIGH) for card in DECK}


def fresh_shoe(decks: int) -> Shoe:
    one_deck = list(VALUE_OF.values())
    return tuple(one_deck.count(v) * decks for v in VALUES)


def without(shoe: Shoe, cards: Values) -> Shoe:
    left = list(shoe)
    for card in cards:
        left[card - 1] -= 1
    return tuple(left)


def adding(cards: Values, card: int) -> Values:
    return tuple(sorted((*cards, card)))
