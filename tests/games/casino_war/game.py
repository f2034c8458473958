"""Step 1: the game under one table's rules."""

import msgspec

from tablemgr.games.protocol import VOID, Procedure, Spot
from tablemgr.journal.wagers import MAIN
from tablemgr.money import money, typed_amount
from tests.games.casino_war.play import TIE, CasinoWarPlay

CHIP = 100  # Bets are whole units, so that half of one can be surrendered.
RESERVE = 20  # Enough cards for a full table to go to war.


class CasinoWar(msgspec.Struct, frozen=True):
    min_bet: int
    max_bet: int
    max_tie: int

    name = "casino-war"
    title = "Casino War"
    banked = True
    fewest_seats = 1
    seats = range(1, 7)
    decks = 6
    chip = CHIP
    actions = ("war", "surrender")
    interrupting = frozenset({VOID})
    phrases = {"war": "{who} goes to war", "surrender": "{who} surrenders"}
    examples = ({"min_bet": 5, "max_bet": 500, "max_tie": 50},)
    template = """\
# The limits for a seat's main bet.
min_bet = 5
max_bet = 500
# The most that it may bet on a tie.
max_tie = 50
"""

    @classmethod
    def from_settings(cls, section):
        section.only("min_bet", "max_bet", "max_tie")
        least = section.amount("min_bet", least=CHIP)
        return cls(least, section.amount("max_bet", least), section.amount("max_tie", CHIP))

    def to_settings(self):
        return {key: typed_amount(amount) for key, amount in self.to_journal().items()}

    @classmethod
    def from_journal(cls, rules):
        return msgspec.convert(rules, cls)

    def to_journal(self):
        return msgspec.structs.asdict(self)

    @property
    def spots(self):
        return (
            Spot(MAIN, "Bet", self.min_bet, self.max_bet, CHIP),
            Spot(TIE, "Tie", CHIP, self.max_tie, CHIP, needs=MAIN),
        )

    def procedure(self, house):
        return Procedure.of_the_house(house, self.decks, RESERVE)

    def limits(self):
        return f"Bets {money(self.min_bet)} to {money(self.max_bet)}"

    def notices(self):
        return ("The higher card wins 1 to 1. Aces are high.", "The tie bet pays 10 to 1.")

    def next_button(self, seats, last):
        return None

    def start(self, lineup):
        return CasinoWarPlay(lineup)
