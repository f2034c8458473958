"""One table's rules, and what each spot pays under them."""

import math
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from tablemgr.games.baccarat.coup import Coup
from tablemgr.money import HUNDRED_PERCENT

BankerPays = Literal["commission", "six-pays-half", "seven-pushes"]
LOSES, PUSHES, EVEN_MONEY = Fraction(-1), Fraction(0), Fraction(1)

LABELS = {
    "player": "Player",
    "banker": "Banker",
    "tie": "Tie",
    "player-pair": "Player pair",
    "banker-pair": "Banker pair",
    "banker-six": "Banker six",
    "banker-seven": "Banker seven",
    "player-eight": "Player eight",
}
SIDE_BETS = ("player-pair", "banker-pair", "banker-six", "banker-seven", "player-eight")


class SideBet(Struct, frozen=True):
    spot: str
    odds: tuple[int, ...]  # To 1. Banker six has two: with two cards, and with three.


class Rules(Struct, frozen=True):
    decks: int
    seats: tuple[int, ...]
    min_bet: int
    max_bet: int
    side_min: int
    side_max: int
    banker_pays: BankerPays
    commission_basis_points: int
    commission_due: Literal["at-once", "shoe-end"]
    tie_pays: int
    side_bets: tuple[SideBet, ...]
    chip: int
    round_wins: Literal["down", "up"]
    both_sides: bool
    dealt: Literal["face-up", "face-down"]
    track_bets: bool

    def pays(self, spot: str, coup: Coup) -> Fraction:
        """What a bet of 1 wins, after commission and before rounding. -1 if it loses."""
        if spot in ("player", "banker"):
            if coup.winner != spot:
                return PUSHES if coup.winner == "tie" else LOSES
            return EVEN_MONEY if spot == "player" else self._banker_pays(coup)
        if spot == "tie":
            return Fraction(self.tie_pays) if coup.winner == "tie" else LOSES
        if not _side_bet_wins(spot, coup):
            return LOSES
        odds = next(side_bet.odds for side_bet in self.side_bets if side_bet.spot == spot)
        return Fraction(odds[0] if coup.banker.cards == 2 else odds[-1])

    def in_chips(self, win: Fraction) -> int:
        rounded = math.ceil if self.round_wins == "up" else math.floor
        return rounded(win / self.chip) * self.chip

    def _banker_pays(self, coup: Coup) -> Fraction:
        match self.banker_pays:
            case "six-pays-half":
                return Fraction(1, 2) if coup.banker.points == 6 else EVEN_MONEY
            case "seven-pushes":
                return PUSHES if _side_bet_wins("banker-seven", coup) else EVEN_MONEY
        return 1 - Fraction(self.commission_basis_points, HUNDRED_PERCENT)


def _side_bet_wins(spot: str, coup: Coup) -> bool:
    player, banker = coup.player, coup.banker
    match spot:
        case "player-pair":
            return player.pair
        case "banker-pair":
            return banker.pair
        case "banker-six":
            return coup.winner == "banker" and banker.points == 6
        case "banker-seven":
            return coup.winner == "banker" and (banker.points, banker.cards) == (7, 3)
        case "player-eight":
            return coup.winner == "player" and (player.points, player.cards) == (8, 3)
    raise ValueError(f"there is no spot {spot!r}")
