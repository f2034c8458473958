"""What `tablemgr odds` asks of a game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from tablemgr.odds.strategy_page import StrategyCard

T = TypeVar("T")


class ShowProgress(Protocol):
    def __call__(self, work: Iterable[T], total: int, what: str) -> Iterable[T]: ...


@dataclass(frozen=True)
class ShoeQuestion:
    decks: int
    counts: str | None  # As typed for --shoe. It takes the place of `decks`.
    seen: str  # As typed for --seen.
    simulate: int | None  # How many rounds to play as a check.
    seed: int


@dataclass(frozen=True)
class Answer:
    text: str
    json: bytes
    chart: str = ""  # SVG.
    agrees: bool = True  # False if a simulation missed the exact figure.


class Calculator(Protocol):
    def shoe(self, question: ShoeQuestion, progress: ShowProgress) -> Answer:
        """All the figures for one shoe."""

    def counting(self, decks: int, samples: int, seed: int, progress: ShowProgress) -> Answer:
        """A counter's win at each depth of the cut card, with a chart."""

    def strategy_card(self, decks: int) -> StrategyCard: ...
