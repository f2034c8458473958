"""What most players do: the printed basic strategy for a shoe game. The odds do not rely on it."""

from collections.abc import Collection

from tablemgr.cards import Card
from tablemgr.games.blackjack.hand import ACE, POINTS, Hand

# Each maps what the hand holds to the upcards against which the move is made. An ace is 11.
SPLITS = {
    1: range(2, 12),
    2: range(2, 8),
    3: range(2, 8),
    4: range(5, 7),
    6: range(2, 7),
    7: range(2, 8),
    8: range(2, 12),
    9: (2, 3, 4, 5, 6, 8, 9),
}
SURRENDERS = {15: (10,), 16: (9, 10, 11)}
HARD_DOUBLES = {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)}
SOFT_DOUBLES = {
    13: range(5, 7),
    14: range(5, 7),
    15: range(4, 7),
    16: range(4, 7),
    17: range(3, 7),
    18: range(3, 7),
}


def usual_action(hand: Hand, upcard: Card, legal: Collection[str]) -> str:
    up = 11 if upcard[0] == ACE else POINTS[upcard[0]]
    if "split" in legal and up in SPLITS.get(POINTS[hand.cards[0][0]], ()):
        return "split"
    if "surrender" in legal and not hand.soft and up in SURRENDERS.get(hand.total, ()):
        return "surrender"
    doubles = SOFT_DOUBLES if hand.soft else HARD_DOUBLES
    if "double" in legal and up in doubles.get(hand.total, ()):
        return "double"
    if hand.soft:
        stands_on = 19 if up >= 9 else 18
    elif up >= 7:
        stands_on = 17
    else:
        stands_on = 12 if up >= 4 else 13
    return "hit" if hand.total < stands_on and "hit" in legal else "stand"
