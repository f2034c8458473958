"""What the reports, the detectors and the strategy page may ask of a game's odds."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from tablemgr.cards import Card
from tablemgr.journal.entries import play
from tablemgr.odds.count import Count
from tablemgr.odds.strategy_page import StrategyCard


class Edge(NamedTuple):
    """Exact, under basic strategy, for the cards that have not been shown."""

    house_edge: float
    unseen: int


class Variance(NamedTuple):
    """Of one bet's result, in bets squared."""

    own: float
    shared: float  # The part that all bets on the spot have in common, such as the dealer's hand.


class Departure(NamedTuple):
    """A move that is not basic strategy. Both figures are bounds, in bets."""

    cost: float
    swing: float  # What it adds to the standard deviation.


class ShoeOdds(Protocol):
    """How one spot's edge moves as a shoe is dealt. `shown` counts the copies of each card."""

    spot: str

    def count(self) -> Count: ...

    def exact_edge(self, shown: Mapping[Card, int]) -> Edge | None:
        """None if too few cards are left."""


class HandOdds(Protocol):
    """What honest hands look like. `cards` are one seat's shown cards, in the order dealt."""

    def variance(self, spot: str) -> Variance | None: ...

    def departure(self, move: play.Decided, cards: Sequence[Card]) -> Departure | None:
        """None if the move is basic strategy."""

    def is_weak(self, cards: Sequence[Card]) -> bool | None:
        """Whether its player would rather have the bet back. None if it is too early to say."""


class Odds:
    """A game's odds under one set of rules. This class knows nothing: a game adds what it can.

    The table's own process makes one, so slow arithmetic belongs in the methods.
    """

    shoe: ShoeOdds | None = None  # For the counting detector, and the edge on the pit's page.
    hands: HandOdds | None = None  # For the results detector, and for weighing a void.
    strategy_card: StrategyCard | None = None
    # The actions after which a seat's cards are picked up before the round ends.
    cleared_at_once: frozenset[str] = frozenset()
    # True if a face-down card's value has no bearing on whether it is turned up.
    turns_up_fairly = False

    def house_edge(self, spot: str) -> Fraction | None:
        """For each unit first bet on the spot, off the top of a shoe, under basic strategy."""
        return None
