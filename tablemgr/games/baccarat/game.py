"""Baccarat under one table's rules."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import msgspec

from tablemgr.cards import DECK
from tablemgr.files import Section
from tablemgr.games.baccarat import roads, settings
from tablemgr.games.baccarat.coup import VALUES
from tablemgr.games.baccarat.play import BaccaratPlay
from tablemgr.games.baccarat.rules import LABELS, Rules, SideBet
from tablemgr.games.protocol import VOID, Lineup, Procedure, Spot
from tablemgr.games.wording import bet_limits
from tablemgr.journal.entries.lifecycle import House

# The cut card ends a shoe. If it is missed, this leaves enough for the coup in play and one more.
RESERVE = 12
BURNS = {rank: value or 10 for rank, value in VALUES.items()}
PAIRS = {"player-pair": 11, "banker-pair": 11}


class Baccarat(msgspec.Struct, frozen=True, dict=True):
    rules: Rules

    name: ClassVar[str] = "baccarat"
    title: ClassVar[str] = "Baccarat"
    banked: ClassVar[bool] = True
    fewest_seats: ClassVar[int] = 0
    actions: ClassVar[tuple[str, ...]] = ("show-player", "show-banker", "draw-banker")
    interrupting: ClassVar[frozenset[str]] = frozenset({VOID})
    phrases: ClassVar[Mapping[str, str]] = {
        "show-player": "{who} shows Player's cards",
        "show-banker": "{who} shows Banker's cards",
        "draw-banker": "{who} draws for Banker before Player's third card is shown",
    }
    examples: ClassVar[Sequence[Mapping[str, Any]]] = [
        {"min_bet": least, "max_bet": most, "side_min": 5, "side_max": most // 20, "chip": 1} | more
        for least, most, more in (
            (20, 2000, {"side_bets": PAIRS}),
            (10, 1000, {"banker_pays": "six-pays-half", "side_bets": {"banker-six": [12, 20]}}),
            (100, 10000, {"dealt": "face-down", "commission_due": "shoe-end"}),
            (20, 2000, {"track_bets": False, "side_bets": PAIRS}),
        )
    ]
    template: ClassVar[str] = settings.TEMPLATE

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        return cls(settings.read_rules(section))

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self:
        return cls(msgspec.convert(rules, Rules))

    def to_journal(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self.rules), type=dict[str, Any])

    def to_settings(self) -> dict[str, Any]:
        return settings.write_rules(self.rules)

    @property
    def seats(self) -> Sequence[int]:
        return self.rules.seats

    @property
    def decks(self) -> int:
        return self.rules.decks

    @property
    def chip(self) -> int:
        return self.rules.chip

    @cached_property
    def spots(self) -> Sequence[Spot]:
        rules = self.rules
        main = (
            Spot(
                name,
                LABELS[name],
                rules.min_bet,
                rules.max_bet,
                rules.chip,
                excludes="" if rules.both_sides else other,
                opposite=other,
                colour=roads.COLOURS[name],
                marks_commission=name == "banker" and rules.commission_due == "shoe-end",
            )
            for name, other in (("player", "banker"), ("banker", "player"))
        )
        limits = (rules.side_min, rules.side_max, rules.chip)
        side = (
            Spot(name, LABELS[name], *limits, colour=roads.COLOURS[name.partition("-")[0]])
            for name in ("tie", *(side_bet.spot for side_bet in rules.side_bets))
        )
        return (*main, *side)

    def procedure(self, house: House) -> Procedure:
        return Procedure(
            self.decks,
            shuffle_at=len(DECK) * self.decks - RESERVE,
            burns_by_rank=BURNS,
            rounds_after_cut=1,
            void_if_empty=True,
            follows_shoe=True,
            tracks_bets=self.rules.track_bets,
            scoreboard=roads.scoreboard,
        )

    def limits(self) -> str:
        return bet_limits(self.rules.min_bet, self.rules.max_bet)

    def notices(self) -> Sequence[str]:
        rules = self.rules
        return (
            self._banker_notice(),
            f"Tie pays {rules.tie_pays} to 1.",
            *map(_side_bet_notice, rules.side_bets),
        )

    def _banker_notice(self) -> str:
        match self.rules.banker_pays:
            case "six-pays-half":
                return "Banker pays half on a win with 6."
            case "seven-pushes":
                return "Banker pushes on a win with a three-card 7."
        percent = self.rules.commission_basis_points / 100
        due = ", due at the shoe's end" if self.rules.commission_due == "shoe-end" else ""
        return f"{percent:g}% commission on Banker{due}."

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        return None

    def start(self, lineup: Lineup) -> BaccaratPlay:
        return BaccaratPlay(self.rules, lineup)


def _side_bet_notice(side_bet: SideBet) -> str:
    first, *more = side_bet.odds
    three_cards = f", or {more[0]} to 1 with three cards" if more else ""
    return f"{LABELS[side_bet.spot]} pays {first} to 1{three_cards}."
