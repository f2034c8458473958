"""The games whose odds are known."""

from collections.abc import Callable

from tablemgr.games.baccarat import Baccarat
from tablemgr.games.blackjack import Blackjack
from tablemgr.games.other import OtherGame
from tablemgr.games.protocol import Game
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.odds.baccarat.calculator import BaccaratCalculator
from tablemgr.odds.baccarat.odds import BaccaratOdds
from tablemgr.odds.base import Odds
from tablemgr.odds.blackjack.calculator import BlackjackCalculator
from tablemgr.odds.blackjack.odds import BlackjackOdds
from tablemgr.odds.calculator import Calculator
from tablemgr.odds.other import StatedOdds
from tablemgr.odds.quick_seven.calculator import QuickSevenCalculator
from tablemgr.odds.quick_seven.odds import QuickSevenOdds

ODDS: dict[str, Callable[[Game], Odds]] = {
    QuickSeven.name: QuickSevenOdds,
    OtherGame.name: StatedOdds,
    Baccarat.name: BaccaratOdds,
    Blackjack.name: BlackjackOdds,
}

# What `tablemgr odds --game` works out.
CALCULATORS: dict[str, Calculator] = {
    QuickSeven.name: QuickSevenCalculator(),
    Baccarat.name: BaccaratCalculator(),
    Blackjack.name: BlackjackCalculator(),
}
DEFAULT_GAME = QuickSeven.name


def odds_for(game: Game) -> Odds:
    """A game that is not listed gets odds that know nothing."""
    return ODDS[game.name](game) if game.name in ODDS else Odds()
