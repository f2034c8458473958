"""Baccarat's odds, as the reports and the detectors ask for them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import cast

from tablemgr.cards import Card
from tablemgr.games.baccarat import Baccarat
from tablemgr.games.baccarat.coup import SIDES
from tablemgr.games.protocol import Game
from tablemgr.odds.baccarat import counts
from tablemgr.odds.baccarat.coups import LONGEST
from tablemgr.odds.baccarat.spots import fresh_payouts, payouts
from tablemgr.odds.base import Edge, HandOdds, Odds, Variance, Watched
from tablemgr.odds.remaining import unseen


class BaccaratOdds(Odds):
    turns_up_fairly = True

    def __init__(self, game: Game) -> None:
        self._game = cast(Baccarat, game)
        self.shoe = BaccaratShoe(self._game)
        self.hands = BaccaratHands(self._game)

    def house_edge(self, spot: str) -> Fraction | None:
        paid = fresh_payouts(self._game).get(spot)
        return paid.house_edge() if paid else None


class BaccaratShoe:
    def __init__(self, game: Baccarat) -> None:
        self._game = game

    def watched(self) -> Sequence[Watched]:
        return counts.watched(self._game)

    def edge(self, shown: Mapping[Card, int]) -> Edge | None:
        left = unseen(self._game.decks, shown)
        if left.total() < LONGEST:
            return None
        edges = {spot: float(paid.house_edge()) for spot, paid in payouts(self._game, left).items()}
        by_label = {spot.label: edges[spot.name] for spot in self._game.spots}
        return Edge(edges["banker"], left.total(), by_spot=by_label)


class BaccaratHands(HandOdds):
    def __init__(self, game: Baccarat) -> None:
        self._game = game

    @cached_property
    def _variances(self) -> dict[str, Variance]:
        """Every bet on a spot has the same result."""
        fresh = fresh_payouts(self._game)
        return {side: Variance(own=0.0, shared=fresh[side].variance()) for side in SIDES}

    @cached_property
    def _edges(self) -> dict[str, float]:
        return {side: -float(fresh_payouts(self._game)[side].house_edge()) for side in SIDES}

    @cached_property
    def _win_chances(self) -> dict[str, float]:
        fresh = fresh_payouts(self._game)
        return {spot: paid.win_chance() for spot, paid in fresh.items() if spot not in SIDES}

    def variance(self, spot: str) -> Variance | None:
        return self._variances.get(spot)

    def players_edge(self, spot: str, shown: Mapping[Card, int]) -> float:
        return self._edges[spot]

    def win_chance(self, spot: str) -> float | None:
        return self._win_chances.get(spot)
