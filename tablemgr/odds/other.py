"""A table with no rules has the edge and the pace that its settings give."""

from fractions import Fraction
from typing import cast

from tablemgr.games.other import OtherGame
from tablemgr.games.protocol import Game
from tablemgr.money import HUNDRED_PERCENT
from tablemgr.odds.base import Odds


class StatedOdds(Odds):
    def __init__(self, game: Game) -> None:
        rules = cast(OtherGame, game)
        self.pace = rules.pace
        self._edge = Fraction(rules.edge_basis_points, HUNDRED_PERCENT)

    def house_edge(self, spot: str) -> Fraction:
        return self._edge
