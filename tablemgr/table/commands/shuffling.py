"""The cut card and the shuffle."""

from typing import Annotated

from msgspec import Meta

from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow
from tablemgr.table.commands.base import Command, PlayCommand, check_between_rounds, check_open
from tablemgr.table.draft import Draft


class Shuffle(PlayCommand, frozen=True, kw_only=True):
    """The shoe has been shuffled and loaded."""

    name = "shuffle"

    def answer(self, draft: Draft) -> None:
        state = draft.state
        check_between_rounds(state)
        draft.add(flow.shuffled(state))


class CutCard(Command, frozen=True, kw_only=True):
    """The cut card is out: the round is finished, then the shoe is shuffled."""

    name = "cut-card"
    later_fields = ("out",)
    out: Annotated[bool, Meta(description="False takes the dealer's own tap back")] = True

    def run(self, draft: Draft) -> None:
        check_open(draft.state)
        if draft.state.procedure.fresh_each_round:
            raise Refusal("This game is shuffled for every round")
        state = draft.state
        if self.out:
            flow.cut_card(draft, tapped=True)
        elif state.shoe.cut_tapped and not flow.too_deep(state):
            number = state.round.number if state.round else None
            draft.add(play.Ruling(self.name, "Undone: the cut card", number, category="correction"))
            draft.add(play.ShuffleNotDue())
        else:
            raise Refusal("The shuffle is due for another reason than a tap, or is not due")
