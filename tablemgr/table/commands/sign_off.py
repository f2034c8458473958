"""The end of a gaming day: answering for its differences, and signing it off."""

from typing import Annotated

from msgspec import Meta

from tablemgr.journal.entries import pit
from tablemgr.pit.roles import AUDITORS, OVERSIGHT
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command, Name, Seq, Text
from tablemgr.table.draft import Draft
from tablemgr.table.sign_off import left_open, signature
from tablemgr.table.state import State


def signable_days(state: State) -> list[str]:
    last = state.books.last_count
    running = last.day if last and state.books.status != "closed" else None
    return [day for day in state.books.unsigned_days if day != running]


def check_signable(day: str, days: list[str] | tuple[str, ...]) -> None:
    if day not in days:
        why = "it is already signed, is still running, or had no count"
        raise Refusal(f"That is not a finished gaming day that waits to be signed off: {why}")


class SignDay(Command, frozen=True, kw_only=True):
    """An auditor signs a gaming day off. Its figures are recorded, with what is still open.

    Later changes are adjustments of their own date.
    """

    name = "sign-day"
    roles = AUDITORS
    by_dealer = False
    later_fields = ("seen",)
    day: Annotated[str, Meta(max_length=10, description="YYYY-MM-DD")]
    note: Text = ""
    seen: Annotated[
        Name, Meta(description="From the preview. The command is refused if its figures changed")
    ] = ""

    def run(self, draft: Draft) -> str:
        check_signable(self.day, signable_days(draft.state))
        if self.seen and self.seen != draft.day_figures.digest():
            raise Refusal(f"The figures of {self.day} have changed since you saw them: look again")
        signed = signature(draft.state, self.day, draft.day_figures, self.note.strip())
        draft.add(signed)
        if still := left_open(signed):
            return f"{self.day} is signed off, with this still open: {still}."
        return f"{self.day} is signed off."


class AnswerDifference(Command, frozen=True, kw_only=True):
    """Say what was found about a count that was raised with the pit. No figure changes."""

    name = "answer-difference"
    roles = OVERSIGHT
    by_dealer = False
    count: Annotated[Seq, Meta(description="The seq of the count, from the pit's menu")]
    note: Text

    def run(self, draft: Draft) -> str:
        difference = draft.state.differences.get(self.count)
        if difference is None:
            raise Refusal("That count has no difference that waits for an answer", "not-found")
        if difference.dealer == draft.actor:
            raise Refusal("You dealt up to this count: someone else must answer", "forbidden")
        if not self.note.strip():
            raise Refusal("A difference is answered with a note of what was found", "invalid")
        draft.add(pit.DifferenceAnswered(self.count, self.note.strip()))
        return f"{difference}. Your answer is recorded."
