"""Seven-Card Stud under one set of rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import msgspec

from tablemgr.files import Section
from tablemgr.games.protocol import Lineup, Play, Procedure, Spot
from tablemgr.games.stud.choices import PHRASES
from tablemgr.games.stud.interruptions import BY_ACTION
from tablemgr.games.stud.play import StudPlay
from tablemgr.games.stud.rules import STREET_NAMES, Rules
from tablemgr.games.stud.settings import TEMPLATE, read_rules, write_rules
from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import money
from tablemgr.refusal import BadInput, Refusal


@dataclass(frozen=True)
class Stud:
    name: ClassVar[str] = "stud"
    title: ClassVar[str] = "Seven-Card Stud"
    banked: ClassVar[bool] = False
    fewest_seats: ClassVar[int] = 2
    actions: ClassVar[tuple[str, ...]] = (
        "open",
        "check",
        "call",
        "fold",
        "bet",
        "raise",
        "show",
        "muck",
        "reshuffle",
    )
    interrupting: ClassVar[frozenset[str]] = frozenset(BY_ACTION)
    phrases: ClassVar[Mapping[str, str]] = PHRASES
    examples: ClassVar[Sequence[Mapping[str, Any]]] = [
        {"preset": "cardroom", "ante": 1, "rake_percent": 5, "rake_cap": 4}
        | {"bring_in": small // 4, "small_bet": small, "big_bet": 2 * small}
        for small in (20, 10)
    ]
    template: ClassVar[str] = TEMPLATE

    rules: Rules

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        return cls(read_rules(section))

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self:
        try:
            return cls(msgspec.convert(rules, Rules))
        except msgspec.ValidationError as error:
            raise BadInput(f"The journal's stud rules cannot be read: {error}") from None

    def to_journal(self) -> dict[str, Any]:
        spread = [list(pair) for pair in self.rules.spread]
        return msgspec.structs.asdict(self.rules) | {"spread": spread}

    def to_settings(self) -> dict[str, Any]:
        return write_rules(self.rules)

    @property
    def seats(self) -> Sequence[int]:
        return range(1, self.rules.seats + 1)

    @property
    def decks(self) -> int:
        return 1

    @property
    def spots(self) -> Sequence[Spot]:
        return ()

    @property
    def chip(self) -> int:
        return self.rules.chip

    def procedure(self, house: House) -> Procedure:
        third_street = 3 * self.rules.seats
        return Procedure(
            self.decks,
            fresh_each_round=True,
            burns_each_street=self.rules.burns,
            most_held=max(third_street, 8),
        )

    def limits(self) -> str:
        rules = self.rules
        if rules.spread:
            least, most = min(min(rules.spread)), max(map(max, rules.spread))
            return f"Spread limit {money(least)} to {money(most)}"
        return f"Limit {money(rules.small_bet)}/{money(rules.big_bet)}"

    def notices(self) -> Sequence[str]:
        rules = self.rules
        opens = "Low card brings in" if rules.opening == "bring-in" else "High card opens"
        raises = "1 raise" if rules.max_raises == 1 else f"{rules.max_raises} raises"
        lines = [
            f"Ante {money(rules.ante)}" if rules.ante else "No ante",
            f"{opens} for {money(rules.opening_amount)}",
            f"A bet and {raises}{', no cap heads-up' if rules.heads_up_uncapped else ''}",
        ]
        if len(set(rules.spread)) > 1:
            for street, (least, most) in zip(STREET_NAMES.values(), rules.spread, strict=True):
                lines.append(f"{street}: {money(least)} to {money(most)}")
        if rules.open_pair and not rules.spread:
            lines.append("A pair on fourth street allows the big bet")
        if rules.rake_basis_points:
            cap = "" if rules.rake_cap is None else f", at most {money(rules.rake_cap)}"
            lines.append(f"Rake {money(rules.rake_basis_points)}%{cap}")
        return lines

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        if not self.rules.rotating_button or not seats:
            return None
        if last is None:
            return max(seats)
        return min((seat for seat in seats if seat > last), default=min(seats))

    def start(self, lineup: Lineup) -> Play:
        stacks = {wager.seat: stack for wager, stack in lineup.amounts if stack > 0}
        if not self.fewest_seats <= len(stacks) <= self.rules.seats:
            raise Refusal(f"A hand needs from 2 to {self.rules.seats} seats with chips")
        button = lineup.button
        first_seat = button + 1 if self.rules.rotating_button and button is not None else 1
        return StudPlay(self.rules, stacks, first_seat, lineup.openings)
