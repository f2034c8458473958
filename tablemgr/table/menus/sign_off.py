"""Differences to answer and days to sign off, at a table's pit desk and on the floor."""

from collections.abc import Iterable, Iterator

from tablemgr.pit.roles import OVERSIGHT, Person
from tablemgr.table.screen import Action, Field, Panel
from tablemgr.table.state import State

FOUND = Field(
    "note",
    "text",
    "What was found?",
    suggestions=("Passed to surveillance", "A mispay is declared", "Checked: no cause found"),
)


def open_differences(state: State, person: Person) -> Iterator[Panel]:
    """The newest first."""
    for seq, one in reversed(state.differences.items()):
        answer = Action("Answer", "answer-difference", {"count": seq}, (FOUND,))
        actions = (answer,) if person.role in OVERSIGHT and person.id != one.dealer else ()
        yield Panel(str(one), (f"Counted at {one.time}",), actions)


def sign_off_actions(days: Iterable[str]) -> tuple[Action, ...]:
    note = (Field("note", "text", "Note", optional=True),)
    first = "You see its figures, and what is open, before you sign"
    return tuple(
        Action(f"Sign off {day}", "sign-day", {"day": day}, note, first, preview=True)
        for day in days
    )
