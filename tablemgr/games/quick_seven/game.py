"""Quick Seven under one table's rules."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import msgspec

from tablemgr.files import Section
from tablemgr.games.protocol import VOID, Lineup, Procedure, Spot
from tablemgr.games.quick_seven.play import QuickSevenPlay
from tablemgr.games.wording import bet_limits
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import MAIN
from tablemgr.money import typed_amount

RESERVE = 40  # Enough cards for a full table's round.


class QuickSeven(msgspec.Struct, frozen=True):
    decks: int
    min_bet: int
    max_bet: int

    name: ClassVar[str] = "quick-seven"
    title: ClassVar[str] = "Quick Seven"
    banked: ClassVar[bool] = True
    fewest_seats: ClassVar[int] = 1
    actions: ClassVar[tuple[str, ...]] = (
        "hit",
        "stand",
        "discard",
        "collect",
        "challenge",
        "hazard",
        "decline",
        "turn-up",
    )
    interrupting: ClassVar[frozenset[str]] = frozenset({VOID})
    phrases: ClassVar[Mapping[str, str]] = {
        "hit": "{who} hits",
        "stand": "{who} stands",
        "discard": "{who} discards the {card}",
        "collect": "{who} collects",
        "challenge": "{who} challenges",
        "hazard": "{who} hazards",
        "decline": "{who} declines",
        "turn-up": "{who} turns up the hole card",
    }
    examples: ClassVar[Sequence[Mapping[str, Any]]] = [
        {"min_bet": least, "max_bet": most}
        for least, most in ((5, 500), (10, 1000), (5, 250), (25, 2500), (15, 1000))
    ]
    template: ClassVar[str] = """\
# Decks in the shoe: 1 to 8.
decks = 6
# The limits for one seat's bet.
min_bet = 5
max_bet = 500
"""

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        section.only("decks", "min_bet", "max_bet")
        least = section.amount("min_bet", least=1)
        return cls(section.integer("decks", 1, 8, 6), least, section.amount("max_bet", least))

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self:
        return msgspec.convert(rules, cls)

    def to_journal(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def to_settings(self) -> dict[str, Any]:
        limits = {"min_bet": self.min_bet, "max_bet": self.max_bet}
        return {"decks": self.decks} | {k: typed_amount(v) for k, v in limits.items()}

    @property
    def seats(self) -> Sequence[int]:
        return range(1, 8)

    @property
    def spots(self) -> Sequence[Spot]:
        return (Spot(MAIN, "Bet", self.min_bet, self.max_bet),)

    @property
    def chip(self) -> int:
        return 1

    def procedure(self, house: House) -> Procedure:
        return Procedure.of_the_house(house, self.decks, RESERVE)

    def limits(self) -> str:
        return bet_limits(self.min_bet, self.max_bet)

    def notices(self) -> Sequence[str]:
        return (
            "A win pays 1 to 1. Equal totals push.",
            "Quick Seven: collect 1 to 1, or Challenge for 2 to 1, losing to any dealer's seven.",
            "Hazard: after a dealt bust, a second bet. Both win if the dealer busts.",
            "The dealer draws to seven, and after a discard hits 4 and stands on 5.",
            "The dealer's Quick Seven beats a seven.",
            "Basic strategy: keep the highest total, then stand. Never Challenge or Hazard.",
        )

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        return None

    def start(self, lineup: Lineup) -> QuickSevenPlay:
        return QuickSevenPlay(lineup)
