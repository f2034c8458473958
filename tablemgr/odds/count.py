"""The edge of a part-dealt shoe as a card counter has it.

It takes microseconds where enumeration takes milliseconds or seconds, so the detectors use it.
"""

from collections.abc import Mapping
from math import sqrt
from operator import mul
from typing import Protocol

from tablemgr.cards import DECK, Card


class Count(Protocol):
    """Edges here are the player's, so they are negative off the top of a shoe."""

    size: int  # Of the whole shoe.
    off_the_top: float

    def edge_after(self, shown: Mapping[Card, int]) -> float:
        """`shown` counts the copies of each card."""

    def drift(self, seen: int, then_seen: int) -> float:
        """The standard deviation of the change in the edge from one depth to a later one."""


class RunningCount:
    """A count that adds up a tag for each card. With the true effects of removal it is perfect."""

    def __init__(self, decks: int, house_edge: float, effects: Mapping[Card, float]) -> None:
        """`effects` holds the change in the house edge when one copy of a card is removed."""
        self.size = len(DECK) * decks
        self.off_the_top = -house_edge
        # Over a whole shoe the tags add up to exactly zero, as the edge is a martingale.
        self.tags = {card: -effects[card] * (self.size - 1) for card in DECK}
        self._mean_square = sum(tag**2 for tag in self.tags.values()) / len(DECK)

    def edge(self, running: float, seen: int) -> float:
        """After `seen` cards whose tags add up to `running`."""
        return self.off_the_top + running / max(1, self.size - seen)

    def edge_after(self, shown: Mapping[Card, int]) -> float:
        running = sum(map(mul, map(self.tags.__getitem__, shown), shown.values()))
        return self.edge(running, sum(shown.values()))

    def drift(self, seen: int, then_seen: int) -> float:
        left, then_left = max(1, self.size - seen), max(1, self.size - then_seen)
        return sqrt(self._mean_square * max(0.0, 1 / then_left - 1 / left))
