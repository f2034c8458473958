"""The limits that are planned for a table's shifts."""

from collections.abc import Iterable, Iterator

from tablemgr.table import forms
from tablemgr.table.limits import Limits
from tablemgr.table.screen import Action, Field, Panel, Pick
from tablemgr.table.state import State


def end_plan(shifts: Iterable[str], *first: Field) -> Action:
    which = forms.pick("Which shift?", [Pick(one.capitalize(), {"shift": one}) for one in shifts])
    return Action("End a shift's limits", "set-limits", {"end_plan": True}, (*first, which))


def plan_panels(state: State, *, supervises: bool) -> Iterator[Panel]:
    if state.planned_limits:
        actions = (end_plan(state.planned_limits),) if supervises else ()
        yield Panel("Limits by shift", Limits.of(state).plan_lines(), actions)
