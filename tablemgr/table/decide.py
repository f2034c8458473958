"""From a state and an input to entries, or to a refusal. Pure."""

from msgspec import Struct

from tablemgr.journal.entries import lifecycle, play
from tablemgr.pit.day_figures import DayFigures
from tablemgr.pit.register import Known
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.table import exclusions, flow, stops
from tablemgr.table.commands import OF_ROUNDS
from tablemgr.table.commands.base import Command
from tablemgr.table.draft import Draft
from tablemgr.table.inputs import Input, ShoeReports
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import HeadStart


class Request(Struct, frozen=True):
    """A command, with the people behind it already checked."""

    command: Command
    person: Person
    approver: Person | None = None
    past: Round | None = None  # The finished round that it names.
    actor: str | None = None  # A seat's button, acting under the dealer.
    listed_name: str = ""  # The floor's name for the player's card that it gives.
    day_figures: DayFigures = DayFigures()  # Of the day that it signs off.
    known: Known = Known()


class Happening(Struct, frozen=True):
    actor: str
    input: Input


def decide(
    state: State, cause: Request | Happening, time: str, head_start: HeadStart | None = None
) -> Draft:
    """The draft has the entries, and the state that they lead to."""
    if isinstance(cause, Happening):
        draft = Draft(state, time, cause.actor)
        draft.head_start = head_start
        cause.input.happen(draft)
        flow.conclude(draft)
        return draft
    command, person = cause.command, cause.person
    draft = Draft(state, time, cause.actor or person.id, person, cause.approver, cause.past)
    draft.listed_name = cause.listed_name
    draft.known = cause.known
    draft.day_figures = cause.day_figures
    if person.role not in command.roles:
        raise Refusal(f"A {person.role} cannot do this", "forbidden")
    if command.name in OF_ROUNDS and not state.procedure.has_rounds:
        raise Refusal(f"{state.game.title} has no cards, bets or rounds here: it goes by counts")
    if command.by_dealer:
        draft.check_dealer()
    told = (command.run(draft), exclusions.call_if_excluded(draft))
    message = " ".join(filter(None, told))
    flow.conclude(draft)
    draft.add(lifecycle.Accepted(command.id, command.name, command.digest(person.id), message))
    return draft


def record_only(state: State, happening: Happening, time: str) -> Draft:
    """The last resort, when the rules themselves fail: keep the cards, and stop."""
    draft = Draft(state, time, happening.actor)
    for report in happening.input.reports if isinstance(happening.input, ShoeReports) else ():
        if report.kind in ("card", "unread") and not report.late:
            draft.add(play.CardRead(report.card))
    cause: play.StopCause = "must-void" if state.round else "check"
    stops.stop_once(draft, cause, "The software failed to work the round out")
    return draft
