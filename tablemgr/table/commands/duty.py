"""Reliefs, and calls for the floor."""

from tablemgr.journal.entries import lifecycle, pit
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command, check_not_closed
from tablemgr.table.draft import Draft


class Relieve(Command, frozen=True, kw_only=True):
    """The sender takes over as the table's dealer."""

    name = "relieve"
    by_dealer = False

    def run(self, draft: Draft) -> None:
        state = draft.state
        check_not_closed(state)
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
