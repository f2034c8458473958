"""The seats of a hand, and how their cards compare."""

from collections import Counter
from dataclasses import dataclass, field

from tablemgr.audit.script import Illegal
from tablemgr.cards import RANKS, SUITS, Card

HAND_CARDS = 5
# Below every hand: in a history, a player may keep too many cards hidden to make one.
NO_HAND = -10_000


@dataclass(eq=False)
class Seat:
    number: int
    stack: int
    total: int = 0  # All that it has put in.
    bet: int = 0  # On this street.
    dead_ante: int = 0  # In a history: an ante that goes to the main pot, outside `total`.
    cards: list[int] = field(default_factory=list)  # Positions in the deal.
    up: list[int] = field(default_factory=list)
    live: bool = True
    mucked: bool = False
    voided: bool = False
    shown: bool = False
    tips: int = 0
    drift: int = 0
    uncalled: int = 0
    won: int = 0

    def put_in(self, amount: int) -> None:
        """Or all that it has."""
        amount = min(amount, self.stack)
        self.stack -= amount
        self.total += amount
        self.bet += amount


def clockwise(seats: list[Seat], first: Seat) -> list[Seat]:
    at = seats.index(first)
    return seats[at:] + seats[:at]


def height(card: Card) -> tuple[int, int]:
    """By rank, then by suit."""
    return RANKS.index(card[0]), SUITS.index(card[1])


def board_strength(cards: list[Card]) -> tuple[list[int], list[int]]:
    """Matched cards, then kickers."""
    counts = Counter(RANKS.index(card[0]) for card in cards)
    groups = sorted(((count, rank) for rank, count in counts.items()), reverse=True)
    return [count for count, _ in groups], [rank for _, rank in groups]


def hand_strength(seat: Seat, cards: list[Card]) -> int:
    """Ranked by a library, so that the table's own ranking is not taken on trust."""
    from phevaluator.evaluator import evaluate_cards

    if len(cards) < HAND_CARDS:
        return NO_HAND
    if len(set(cards)) < len(cards):
        raise Illegal(f"Seat {seat.number} holds one card twice, so its hand has no rank")
    return -int(evaluate_cards(*cards))
