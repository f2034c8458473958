"""A seat, a wager and a hand are three things. This is how the last two are named."""

from typing import NamedTuple

MAIN = "main"  # The spot of a game that has only one.
ONLY_HAND = ""  # A seat's first hand. A split adds "2", and hands that are no seat's have names.


class Wager(NamedTuple):
    """A seat's bet on one spot of the layout, for the player or for the dealer."""

    seat: int
    spot: str = MAIN
    for_dealer: bool = False


class WagerOnHand(NamedTuple):
    """What is settled as one: a wager, on one of its seat's hands."""

    wager: Wager
    hand: str = ONLY_HAND
