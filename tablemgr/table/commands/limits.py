"""Changing a table's rules, or some of its limits, now or for a shift."""

from typing import Annotated, Any

from msgspec import Meta

from tablemgr.files import Section
from tablemgr.games.protocol import Game
from tablemgr.journal.entries import lifecycle
from tablemgr.refusal import BadInput, Refusal
from tablemgr.table import limits
from tablemgr.table.commands.base import Amount, AmountOrZero, Command, Name
from tablemgr.table.draft import Draft
from tablemgr.table.rules import set_rules
from tablemgr.table.script import game_under


class LimitChange(Command, frozen=True, kw_only=True):
    shift: Annotated[Name, Meta(description="Empty for now, or a shift's name")] = ""
    end_plan: Annotated[bool, Meta(description="Forget the limits of `shift`")] = False
    min_bet: Amount | None = None
    max_bet: Amount | None = None
    side_min: Amount | None = None
    side_max: Amount | None = None
    ante: AmountOrZero | None = None
    bring_in: Amount | None = None
    small_bet: Amount | None = None
    big_bet: Amount | None = None

    @property
    def changes(self) -> dict[str, int]:
        return {key: amount for key in limits.LABELS if (amount := getattr(self, key)) is not None}

    def check_form(self) -> None:
        if self.end_plan and (self.changes or not self.shift):
            raise Refusal("To end a plan, give its shift and no limit", "invalid")
        if not (self.end_plan or self.changes):
            raise Refusal("Give at least one limit", "invalid")

    def check_for(self, now: limits.Limits, house: lifecycle.House) -> None:
        if not self.end_plan:
            if self.shift:
                limits.check_shift(house, self.shift)
            now.game_with(self.changes, self.shift)


class SetLimits(LimitChange, frozen=True, kw_only=True):
    """A supervisor sets the limits that are given, from the next round or for each such shift."""

    name = "set-limits"
    by_dealer = False

    def run(self, draft: Draft) -> str:
        state, now = draft.state, limits.Limits.of(draft.state)
        self.check_form()
        self.check_for(now, state.house)
        supervisor = draft.acting_supervisor()
        if self.end_plan:
            if self.shift in now.planned:
                draft.add(lifecycle.LimitsPlanned(self.shift, {}, supervisor))
            return f"The {self.shift} shift has no limits of its own. Those in force stay."
        game, told = now.game_with(self.changes, self.shift), []
        if self.shift:
            planned = now.planned.get(self.shift, {}) | self.changes
            draft.add(lifecycle.LimitsPlanned(self.shift, planned, supervisor))
            told.append(f"Each {self.shift} shift: {limits.in_words(planned)}.")
        count = state.books.last_count
        if not self.shift or (count and count.shift == self.shift and count.count != "closer"):
            told.append(_set_and_tell(draft, game, supervisor))
        return " ".join(told)


class ChangeRules(Command, frozen=True, kw_only=True):
    """A supervisor changes limits or rules, from the next round on."""

    name = "change-rules"
    by_dealer = False
    rules: Annotated[
        dict[str, Any],
        Meta(max_length=40, description="All of table.toml's [rules], amounts in major units"),
    ]

    def run(self, draft: Draft) -> str:
        try:
            game = game_under(draft.state.rules).from_settings(Section(self.rules, "Rules"))
        except BadInput as error:
            raise Refusal(str(error), "invalid") from None
        return _set_and_tell(draft, game, draft.acting_supervisor())


def _set_and_tell(draft: Draft, game: Game, supervisor: str) -> str:
    """A bet that is cleared may still lie on the felt, so the receipt names its seat."""
    before = draft.state.bets
    set_rules(draft, game, supervisor)
    told = f"From the next round: {game.limits()}."
    cleared = sorted({wager.seat for wager in before if wager not in draft.state.bets})
    if not cleared or not game.procedure(draft.state.house).tracks_bets:
        return told
    where = f"seat{'s' if len(cleared) > 1 else ''} {', '.join(map(str, cleared))}"
    return f"{told} Bets that no longer fit will not repeat: {where}."
