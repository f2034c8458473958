"""Raising an alert, acknowledging it and closing it."""

from tablemgr.journal.entries import lifecycle, play
from tablemgr.pit.roles import WATCHERS
from tablemgr.refusal import Refusal
from tablemgr.table import stops
from tablemgr.table.alerts import Alert
from tablemgr.table.commands.base import Command, Seq, Text
from tablemgr.table.draft import Draft
from tablemgr.table.inputs import Input

STOPS_PLAY = "unshuffled"


class Detected(Input, frozen=True):
    alert: lifecycle.AlertRaised

    def happen(self, draft: Draft) -> None:
        if not draft.state.alerts.is_new(self.alert):
            return
        draft.add(self.alert)
        if self.alert.detector == STOPS_PLAY and not stops.of(draft.state, "suspect"):
            # Everyone sees a stop, so it tells nothing of the order that the cards are in.
            draft.add(play.Stopped("suspect", "The cards must be checked"))


def _open_alert(draft: Draft, seq: int) -> Alert:
    alert = draft.state.alerts.listed.get(seq)
    # One answer for all, so that nobody learns of an alert about themselves by asking.
    if alert is None or alert.closed or not alert.is_for(draft.person, draft.state.dealer):
        raise Refusal(f"Alert {seq} is not open, or is not for you to handle", "not-found")
    return alert


class AcknowledgeAlert(Command, frozen=True, kw_only=True):
    """Record that an alert has been seen. It stays open."""

    name = "acknowledge-alert"
    roles = WATCHERS
    by_dealer = False
    alert: Seq

    def run(self, draft: Draft) -> None:
        if _open_alert(draft, self.alert).acknowledged:
            raise Refusal("This alert is already acknowledged: close it with a note")
        draft.add(lifecycle.AlertHandled(self.alert, closed=False))


class CloseAlert(Command, frozen=True, kw_only=True):
    """Close an alert with a note of what was found. This lifts no stop."""

    name = "close-alert"
    roles = WATCHERS
    by_dealer = False
    alert: Seq
    note: Text

    def run(self, draft: Draft) -> None:
        _open_alert(draft, self.alert)
        if not self.note.strip():
            raise Refusal("An alert is closed with a note of what was found", "invalid")
        draft.add(lifecycle.AlertHandled(self.alert, closed=True, note=self.note.strip()))
