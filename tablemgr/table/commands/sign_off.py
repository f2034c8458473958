"""The end of a gaming day."""

from typing import Annotated

from msgspec import Meta

from tablemgr.journal.entries import pit
from tablemgr.pit.roles import AUDITORS
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command, Text
from tablemgr.table.draft import Draft
from tablemgr.table.state import State


def signable_days(state: State) -> list[str]:
    last = state.books.last_count
    running = last.day if last and state.books.status != "closed" else None
    return [day for day in state.books.unsigned_days if day != running]


class SignDay(Command, frozen=True, kw_only=True):
    """An auditor signs a gaming day off. Later changes are adjustments of their own date."""

    name = "sign-day"
    roles = AUDITORS
    by_dealer = False
    day: Annotated[str, Meta(max_length=10, description="YYYY-MM-DD")]
    note: Text = ""

    def run(self, draft: Draft) -> str:
        if self.day not in signable_days(draft.state):
            raise Refusal("That is not a finished gaming day that waits to be signed off")
        draft.add(pit.DaySigned(self.day, self.note.strip()))
        return f"{self.day} is signed off."
