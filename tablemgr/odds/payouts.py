"""A bet that is settled with no decision, as the chance of each thing that it pays."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple


class Payouts(NamedTuple):
    ways: Mapping[Fraction, int]  # By what a bet of 1 wins. Every way is as likely as any other.

    def house_edge(self) -> Fraction:
        return -sum((won * ways for won, ways in self.ways.items()), Fraction()) / self._all()

    def variance(self) -> float:
        squares = sum(won**2 * ways for won, ways in self.ways.items())
        return float(squares / self._all() - self.house_edge() ** 2)

    def win_chance(self) -> float:
        return sum(ways for won, ways in self.ways.items() if won > 0) / self._all()

    def _all(self) -> int:
        return sum(self.ways.values())
