"""Reliefs, calls for the floor, and changes of limits."""

from typing import Annotated, Any

from msgspec import Meta

from tablemgr.files import Section
from tablemgr.journal.entries import lifecycle, pit
from tablemgr.refusal import BadInput, Refusal
from tablemgr.table.commands.base import Command
from tablemgr.table.draft import Draft
from tablemgr.table.rules import set_rules
from tablemgr.table.script import game_under


class Relieve(Command, frozen=True, kw_only=True):
    """The sender takes over as the table's dealer."""

    name = "relieve"
    by_dealer = False

    def run(self, draft: Draft) -> None:
        state = draft.state
        if state.books.status == "closed":
            raise Refusal("The table is closed: count the tray to open it")
        if state.dealer == draft.actor:
            raise Refusal("You already have the table")
        burns = state.procedure.burns_new_dealer
        draft.add(pit.DealerChanged(draft.actor, draft.person.name, burns))


class CallFloor(Command, frozen=True, kw_only=True):
    """Call the floor, or end the call."""

    name = "call-floor"
    by_dealer = False
    calling: bool = True

    def run(self, draft: Draft) -> None:
        if self.calling != draft.state.floor_called:
            draft.add(lifecycle.FloorCalled(self.calling))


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
        set_rules(draft, game, draft.acting_supervisor())
        return f"From the next round: {game.limits()}."
