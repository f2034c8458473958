"""Points, the drawing rules, and how a coup ended."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tablemgr.cards import Card

Side = Literal["player", "banker"]
Winner = Literal["player", "banker", "tie"]
SIDES: tuple[Side, Side] = ("player", "banker")

VALUES = {"A": 1} | {rank: int(rank) for rank in "23456789"} | dict.fromkeys("TJQK", 0)
LOWEST_NATURAL = 8

# By Banker's points: the values of Player's third card on which Banker draws.
BANKER_DRAWS_ON = {
    0: frozenset(range(10)),
    1: frozenset(range(10)),
    2: frozenset(range(10)),
    3: frozenset(range(10)) - {8},
    4: frozenset(range(2, 8)),
    5: frozenset(range(4, 8)),
    6: frozenset({6, 7}),
    7: frozenset[int](),
}


def points(cards: Sequence[Card]) -> int:
    return sum(VALUES[card[0]] for card in cards) % 10


def player_draws(player: int) -> bool:
    """If neither hand is a natural."""
    return player <= 5


def banker_draws(banker: int, players_third: int | None) -> bool:
    """If neither hand is a natural. `players_third` is its value, or None if Player stood."""
    return banker <= 5 if players_third is None else players_third in BANKER_DRAWS_ON[banker]


class Total(Struct, frozen=True):
    """All that any bet asks of a finished hand."""

    points: int
    cards: int
    pair: bool = False

    @classmethod
    def of(cls, cards: Sequence[Card]) -> "Total":
        return cls(points(cards), len(cards), cards[0][0] == cards[1][0])

    @property
    def natural(self) -> bool:
        return self.cards == 2 and self.points >= LOWEST_NATURAL


class Coup(Struct, frozen=True):
    player: Total
    banker: Total

    @property
    def winner(self) -> Winner:
        if self.player.points == self.banker.points:
            return "tie"
        return "player" if self.player.points > self.banker.points else "banker"

    @property
    def marks(self) -> tuple[str, ...]:
        """What the roads and the counts note besides the winner."""
        noted = {
            "player-pair": self.player.pair,
            "banker-pair": self.banker.pair,
            "natural": self.player.natural or self.banker.natural,
        }
        return tuple(mark for mark, happened in noted.items() if happened)

    def call(self) -> str:
        """As the dealer says it. "7 to 5" would sound like odds."""
        low, high = sorted((self.player.points, self.banker.points))
        if self.winner == "tie":
            return f"Tie at {high}"
        return f"{self.winner.capitalize()} wins, {high} over {low}"
