"""The games that a table can run."""

import tomllib
from decimal import Decimal

from tablemgr.files import Section
from tablemgr.games.baccarat import Baccarat
from tablemgr.games.blackjack import Blackjack
from tablemgr.games.other import OtherGame
from tablemgr.games.protocol import Game
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.games.stud import Stud
from tablemgr.journal.entries.lifecycle import House

GAMES: dict[str, type[Game]] = {
    QuickSeven.name: QuickSeven,
    Stud.name: Stud,
    Baccarat.name: Baccarat,
    Blackjack.name: Blackjack,
    OtherGame.name: OtherGame,
}

FIRST_GAME = QuickSeven.name  # Where none is asked for.

# The games of the demo's pit, over and over, after a table of each game.
DEMO_PIT = tuple(
    game.name
    for game in (
        *(Blackjack, Baccarat, Blackjack, Blackjack, Baccarat, OtherGame, Blackjack),
        *(Baccarat, Blackjack, Stud, Baccarat, Blackjack, QuickSeven),
    )
)


def usual_game(name: str) -> Game:
    """Under the rules that a new table gets."""
    rules = tomllib.loads(GAMES[name].template, parse_float=Decimal)
    return GAMES[name].from_settings(Section(rules, name))


def games_with_rounds() -> list[str]:
    return [name for name in GAMES if usual_game(name).procedure(House()).has_rounds]
