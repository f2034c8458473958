"""Ratings that supervisors enter, at a table that does not know the bets."""

from msgspec.structs import replace

from tablemgr.table.draft import Draft
from tablemgr.table.state import State


def by_hand(state: State) -> bool:
    return state.game.banked and not state.procedure.tracks_bets


def open_for(state: State, player: str) -> int | None:
    ids = (
        rating
        for rating, rated in state.ratings.items()
        if not rated.closed and player in (rated.player, state.named_later.get(rated.player))
    )
    return next(ids, None)


def close(draft: Draft, player: str | None = None) -> None:
    """When a player leaves, or the table closes. A supervisor may add the result later."""
    state = draft.state
    for rating, rated in state.ratings.items():
        if not rated.closed and (player is None or rating == open_for(state, player)):
            draft.add(replace(rated, closed=True))
