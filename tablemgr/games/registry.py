"""The games that a table can run."""

from tablemgr.games.baccarat import Baccarat
from tablemgr.games.blackjack import Blackjack
from tablemgr.games.protocol import Game
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.games.stud import Stud

GAMES: dict[str, type[Game]] = {
    QuickSeven.name: QuickSeven,
    Stud.name: Stud,
    Baccarat.name: Baccarat,
    Blackjack.name: Blackjack,
}

# The games of the demo's pit, table by table, over and over.
DEMO_PIT = (Stud.name, Blackjack.name, QuickSeven.name, Baccarat.name, Blackjack.name)
