"""The games whose odds are known."""

from collections.abc import Callable

from tablemgr.games.protocol import Game
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.odds.base import Odds
from tablemgr.odds.calculator import Calculator
from tablemgr.odds.quick_seven.calculator import QuickSevenCalculator
from tablemgr.odds.quick_seven.odds import QuickSevenOdds

ODDS: dict[str, Callable[[Game], Odds]] = {
    QuickSeven.name: QuickSevenOdds,
}

# What `tablemgr odds --game` works out.
CALCULATORS: dict[str, Calculator] = {
    QuickSeven.name: QuickSevenCalculator(),
}
DEFAULT_GAME = QuickSeven.name


def odds_for(game: Game) -> Odds:
    """A game that is not listed gets odds that know nothing."""
    return ODDS[game.name](game) if game.name in ODDS else Odds()
