"""The edge of a part-dealt shoe from the effects of removal, as a perfect card counter has it.

It takes microseconds where enumeration takes milliseconds, so the detectors use it.
"""

from collections.abc import Mapping
from math import sqrt

from tablemgr.cards import DECK, Card


class Count:
    """Edges here are the player's, so they are negative off the top of a shoe."""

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
        """`shown` counts the copies of each card."""
        running = sum(self.tags[card] * copies for card, copies in shown.items())
        return self.edge(running, sum(shown.values()))

    def drift(self, seen: int, then_seen: int) -> float:
        """The standard deviation of the change in the edge from one depth to a later one."""
        left, then_left = max(1, self.size - seen), max(1, self.size - then_seen)
        return sqrt(self._mean_square * max(0.0, 1 / then_left - 1 / left))
