"""The edge of a part-dealt shoe from the effects of removal, as a perfect card counter has it.

It takes a microsecond where enumeration takes milliseconds, so the detectors use it.
"""

from functools import cache
from math import sqrt

from tablemgr.odds.quick_seven.basic import effects_of_removal, outcomes
from tablemgr.odds.quick_seven.shoe import Shoe, fresh_shoe


class Count:
    """Edges here are the player's, so they are negative off the top of a shoe."""

    def __init__(self, shoe: Shoe) -> None:
        self.size = sum(shoe)
        self.off_the_top = -float(outcomes(shoe).house_edge())
        # Over a whole shoe the tags add up to exactly zero, as the edge is a martingale.
        self.tags = {v: -float(e) * (self.size - 1) for v, e in effects_of_removal(shoe).items()}
        self._square = sum(shoe[v - 1] * tag**2 for v, tag in self.tags.items()) / self.size

    def edge(self, running: float, seen: int) -> float:
        """After `seen` cards whose tags add up to `running`."""
        return self.off_the_top + running / max(1, self.size - seen)

    def drift(self, seen: int, then_seen: int) -> float:
        """The standard deviation of the change in the edge from one depth to a later one."""
        left, then_left = max(1, self.size - seen), max(1, self.size - then_seen)
        return sqrt(self._square * max(0.0, 1 / then_left - 1 / left))


@cache
def count_for(decks: int) -> Count:
    return Count(fresh_shoe(decks))
