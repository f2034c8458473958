"""A table's limits, apart from the rest of its rules, and those that are planned for a shift."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from tablemgr.files import Section
from tablemgr.games.protocol import Game
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import money, typed_amount
from tablemgr.refusal import BadInput, Refusal
from tablemgr.table.draft import Draft
from tablemgr.table.rules import set_rules
from tablemgr.table.script import game_under
from tablemgr.table.state import State

# The keys of [rules] that are limits. A game has some of them.
LABELS = {
    "min_bet": "Minimum bet",
    "max_bet": "Maximum bet",
    "side_min": "Side bet minimum",
    "side_max": "Side bet maximum",
    "ante": "Ante",
    "bring_in": "Bring-in",
    "small_bet": "Small bet",
    "big_bet": "Big bet",
}


class Limits(Struct, frozen=True):
    """All that it takes to try a change, at the table or on the floor."""

    game: str
    settings: dict[str, Any]  # The next round's [rules].
    planned: dict[str, dict[str, int]]  # By shift.

    @classmethod
    def of(cls, state: State) -> "Limits":
        game = game_under(state.rules)
        return cls(game.name, game.to_settings(), state.planned_limits)

    @property
    def keys(self) -> list[str]:
        return [key for key in LABELS if key in self.settings]

    def game_with(self, changes: Mapping[str, int], shift: str = "") -> Game:
        """The rules after the changes, on top of that shift's plan. Raises Refusal."""
        wanted = {**self.planned.get(shift, {}), **changes}
        for key in wanted:
            if key not in self.keys:
                raise Refusal(f"This table has no {key}, only {', '.join(self.keys)}", "invalid")
        settings = self.settings | {key: typed_amount(amount) for key, amount in wanted.items()}
        try:
            return GAMES[self.game].from_settings(Section(settings, "Limits"))
        except BadInput as error:
            told = str(error)
            for key, label in LABELS.items():  # The form shows the labels, and never the keys.
                told = told.replace(key, f"the {label.lower()}")
            raise Refusal(told, "invalid") from None

    def plan_lines(self) -> tuple[str, ...]:
        return tuple(f"Each {shift} shift: {in_words(one)}" for shift, one in self.planned.items())


def in_words(limits: Mapping[str, int]) -> str:
    return ", ".join(
        f"{label.lower()} {money(limits[key])}" for key, label in LABELS.items() if key in limits
    )


def check_shift(house: House, shift: str) -> None:
    if shift not in (names := [one.name for one in house.shifts]):
        raise Refusal(f'There is no shift "{shift}": the shifts are {", ".join(names)}', "invalid")


def start_shift(draft: Draft, shift: str, supervisor: str) -> str:
    """Put the shift's plan in force. Returns what its count's signers must be told."""
    state = draft.state
    if shift not in state.planned_limits:
        return ""
    try:
        game = Limits.of(state).game_with({}, shift)
        if game.to_journal() == game_under(state.rules).to_journal():
            return ""
        set_rules(draft, game, supervisor)
    except Refusal as refusal:  # The rules have changed since. That must not hold up a count.
        return f"The {shift} shift's limits do not fit, so the old ones stay. {refusal.message}."
    return f"The {shift} shift's limits are now in force: {game.limits()}."
