"""A table with no rules, under its title, limits, pace and edge."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import msgspec

from tablemgr.files import Section
from tablemgr.games.protocol import VOID, Lineup, Play, Procedure, Spot
from tablemgr.games.wording import bet_limits
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import MAIN
from tablemgr.money import typed_amount
from tablemgr.refusal import Refusal

MOST_SEATS, USUAL_SEATS = 14, 7
LONGEST_TITLE = 30
FASTEST_PACE = 1000
LARGEST_EDGE = 5000  # In basis points.


class OtherGame(msgspec.Struct, frozen=True):
    title: str
    places: int
    min_bet: int
    max_bet: int
    pace: int  # Decisions an hour.
    edge_basis_points: int

    name: ClassVar[str] = "other"
    banked: ClassVar[bool] = True
    fewest_seats: ClassVar[int] = 0
    actions: ClassVar[tuple[str, ...]] = ()
    interrupting: ClassVar[frozenset[str]] = frozenset({VOID})
    phrases: ClassVar[Mapping[str, str]] = {}
    examples: ClassVar[Sequence[Mapping[str, Any]]] = [
        {"title": "Roulette", "min_bet": least, "max_bet": most, "pace": 35, "edge_percent": edge}
        for least, most, edge in ((10, 1000, "5.26"), (25, 2500, "2.70"))
    ]
    template: ClassVar[str] = """\
title = "Roulette"  # On the screens and in the reports. It is fixed by the first count.
seats = 7           # The places at which players are recorded: up to 14.
min_bet = 5
max_bet = 500
# For ratings: theoretical loss = average bet x hours x pace x edge.
pace = 35           # Decisions an hour.
edge_percent = 5.26
"""

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        section.only("title", "seats", "min_bet", "max_bet", "pace", "edge_percent")
        title = " ".join(section.text("title").split())
        if not (0 < len(title) <= LONGEST_TITLE and title.isprintable()):
            raise section.wrong("title", f"must be 1 to {LONGEST_TITLE} printable characters")
        least = section.amount("min_bet", least=1)
        return cls(
            title=title,
            places=section.integer("seats", 1, MOST_SEATS, USUAL_SEATS),
            min_bet=least,
            max_bet=section.amount("max_bet", least),
            pace=section.integer("pace", 1, FASTEST_PACE),
            edge_basis_points=section.basis_points("edge_percent", LARGEST_EDGE),
        )

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self:
        return msgspec.convert(rules, cls)

    def to_journal(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def to_settings(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "seats": self.places,
            "min_bet": typed_amount(self.min_bet),
            "max_bet": typed_amount(self.max_bet),
            "pace": self.pace,
            "edge_percent": typed_amount(self.edge_basis_points),
        }

    @property
    def seats(self) -> Sequence[int]:
        return range(1, self.places + 1)

    @property
    def decks(self) -> int:
        return 0

    @property
    def spots(self) -> Sequence[Spot]:
        return (Spot(MAIN, "Bet", self.min_bet, self.max_bet),)

    @property
    def chip(self) -> int:
        return 1

    def procedure(self, house: House) -> Procedure:
        return Procedure(self.decks, tracks_bets=False, has_rounds=False)

    def limits(self) -> str:
        return bet_limits(self.min_bet, self.max_bet)

    def notices(self) -> Sequence[str]:
        return ()

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        return None

    def start(self, lineup: Lineup) -> Play:
        raise Refusal(f"{self.title} has no rounds here")
