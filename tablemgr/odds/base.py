"""What the reports, the detectors and the strategy page may ask of a game's odds."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from tablemgr.cards import Card
from tablemgr.journal.entries import play
from tablemgr.odds.count import Count
from tablemgr.odds.strategy_page import StrategyCard


class Edge(NamedTuple):
    """Under basic strategy, for the cards that have not been shown."""

    house_edge: float
    unseen: int
    exact: bool = True
    by_spot: Mapping[str, float] | None = None  # By label, in a game with no one main bet.


class Variance(NamedTuple):
    """Of one bet's result, in bets squared."""

    own: float
    shared: float  # The part that all bets on the spot have in common, such as the dealer's hand.


class Departure(NamedTuple):
    """A move that is not basic strategy. Both figures are bounds, in bets."""

    cost: float
    swing: float  # What it adds to the standard deviation.


class Watched(NamedTuple):
    """A count that a player might keep, and the spot whose bets it would guide."""

    spot: str
    by: Count


class SeenRound(NamedTuple):
    """A finished round as everyone saw it. Both are by seat, or DEALER, and in order."""

    cards: Mapping[int, Sequence[Card]]
    moves: Mapping[int, Sequence[play.Decided]]


class Price(NamedTuple):
    """What one decision gave away, in first bets."""

    cost: float
    habit: str = ""  # "Stands on 16 against 10, where a hit is best". The best play has none.


class Tell(NamedTuple):
    """What one player's decisions in a round say about knowing the hole card."""

    log_ratios: Sequence[float]  # Knowing it against not, for each of several ways of using it.
    chances: int  # The decisions that the hole card would have changed...
    taken: Sequence[str]  # ...and those of them that were made as it called for, in words.


class ShoeOdds(Protocol):
    """How the edges move as a shoe is dealt. `shown` counts the copies of each card."""

    def watched(self) -> Sequence[Watched]: ...

    def edge(self, shown: Mapping[Card, int]) -> Edge | None:
        """None if too few cards are left."""


class HandOdds:
    """What honest results look like. `cards` are one seat's shown cards, in the order dealt."""

    def variance(self, spot: str) -> Variance | None:
        """Only for a spot that pays about even money."""
        return None

    def players_edge(self, spot: str, shown: Mapping[Card, int]) -> float:
        """In the next round, near enough, on a spot that has a variance. It must be quick."""
        raise NotImplementedError

    def win_chance(self, spot: str) -> float | None:
        """Only for a spot that pays long odds."""
        return None

    def departure(self, move: play.Decided, cards: Sequence[Card]) -> Departure | None:
        """None if the move is basic strategy, or if `Odds.decisions` judges it."""
        return None

    def is_weak(self, cards: Sequence[Card]) -> bool | None:
        """Whether its player would rather have the bet back. None if that cannot be said."""
        return None


class DecisionOdds(Protocol):
    """For a game whose players decide much. The decisions are about the spot MAIN."""

    def prices(self, seen: SeenRound, seat: int, bet: int) -> list[Price]:
        """Each of a seat's decisions against the best play. The first call may take seconds."""

    def departures(self, seen: SeenRound, seat: int) -> list[Departure]: ...

    def tells(
        self, seen: SeenRound, players: Mapping[str, Sequence[int]], shown: Mapping[Card, int]
    ) -> dict[str, Tell]:
        """`players` has each one's seats. `shown` is the whole shoe's, this round's included."""


class Odds:
    """A game's odds under one set of rules. This class knows nothing: a game adds what it can.

    The table's own process makes one, so slow arithmetic belongs in the methods.
    """

    shoe: ShoeOdds | None = None  # For the counting detector, and the edge on the pit's page.
    hands: HandOdds | None = None  # For the results detector, and for weighing a void.
    decisions: DecisionOdds | None = None  # For a player's own rating, and the hole-card detector.
    strategy_card: StrategyCard | None = None
    # The actions after which a seat's cards are picked up before the round ends.
    cleared_at_once: frozenset[str] = frozenset()
    # True if a face-down card's value has no bearing on whether it is turned up.
    turns_up_fairly = False
    pace: int | None = None  # Decisions an hour, at a table that records no rounds.

    def house_edge(self, spot: str) -> Fraction | None:
        """For each unit first bet on the spot, off the top of a shoe, under basic strategy."""
        return None

    def is_cleared_at_once(self, cards: Iterable[Card]) -> bool:
        """Whether a seat's hand of these cards is picked up before the round ends."""
        return False
