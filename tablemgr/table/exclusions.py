"""An excluded player calls a supervisor. Only the pit's alert says why."""

from tablemgr.journal.entries import Data, lifecycle, pit, pit_corrections
from tablemgr.pit.people import player_label
from tablemgr.table.draft import Draft

DETECTOR = "exclusion"


def call_if_excluded(draft: Draft) -> str:
    """After a command. Returns what its sender is told: the same as for any call."""
    excluded = {card for card, standing in draft.known.standings.items() if standing.excluded}
    met = {_player(entry.data) for entry in draft.entries} & excluded if excluded else set()
    for card in sorted(met):
        _raise(draft, card)
    if not met:
        return ""
    if not draft.state.floor_called:
        draft.add(lifecycle.FloorCalled(True))
    return "Call a supervisor by voice." if draft.known.cut_off_since else "A supervisor is called."


def _player(data: Data) -> str:
    match data:
        case pit.SeatChanged() | pit.Exchanged() | pit.Rated(closed=False):
            return data.player or ""
        case pit.PlayersMerged():
            return data.into
        case pit_corrections.PlayerCorrected():
            return data.new
    return ""


def _raise(draft: Draft, card: str) -> None:
    state = draft.state
    seat = state.seat_of(card)
    # The alert outlasts the visit, so its words must stay true.
    where = f"took seat {seat}" if seat else "has played here"
    text = f"{player_label(card, state.books.people.name(card))} is excluded, and {where}"
    if any(not one.closed and one.raised.text == text for one in state.alerts.listed.values()):
        return
    evidence = ("The table has been told only that a supervisor is called.",)
    draft.add(lifecycle.AlertRaised(DETECTOR, text, "0", evidence=evidence, at=state.seq))
