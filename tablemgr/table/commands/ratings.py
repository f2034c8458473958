"""Opening, updating and closing a rating by hand."""

from typing import Literal

from msgspec.structs import replace

from tablemgr.journal.entries import pit, play
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.refusal import Refusal
from tablemgr.table import bets, ratings, seats
from tablemgr.table.commands.base import (
    Amount,
    AmountOrZero,
    Command,
    Name,
    SeatNumber,
    Seq,
    Text,
    Word,
    check_not_closed,
)
from tablemgr.table.commands.players import PlayerId
from tablemgr.table.draft import Draft
from tablemgr.table.state import State


def rating_line(rated: pit.Rated) -> str:
    who = rated.name or ("An unnamed player" if is_unnamed(rated.player) else rated.player)
    line = f"{who}: average bet {money(rated.average_bet)}"
    if not rated.average_bet:
        return f"{who}: struck"
    if rated.result is None:
        return line
    return f"{line}, {'won' if rated.result >= 0 else 'lost'} {money(abs(rated.result))}"


def _spot(state: State, name: str | None, otherwise: str) -> str:
    return bets.spot_named(state.game, name).name if name else otherwise


class OpenRating(Command, frozen=True, kw_only=True):
    """A supervisor starts to rate whoever is at a seat, or a player by card or by name."""

    name = "open-rating"
    by_dealer = False

    average_bet: Amount
    seat: SeatNumber | None = None
    player: PlayerId | None = None
    player_name: Name = ""
    spot: Word | None = None

    def run(self, draft: Draft) -> str:
        state, supervisor = draft.state, draft.acting_supervisor()
        if not ratings.by_hand(state):
            raise Refusal("This table knows every bet, and rates its players by itself")
        check_not_closed(state)
        player, name = self._who(draft)
        if ratings.open_for(draft.state, player):
            raise Refusal("This player already has an open rating: update it")
        usual = state.game.spots[0].name if state.game.spots else ""
        spot = _spot(state, self.spot, usual)
        rated = pit.Rated(draft.state.seq + 1, player, self.average_bet, supervisor, name, spot)
        draft.add(rated)
        return f"Rating {rated.rating} is open. {rating_line(rated)}."

    def _who(self, draft: Draft) -> tuple[str, str]:
        name = draft.listed_name or self.player_name.strip()
        if self.seat and self.player:
            raise Refusal("Give a seat or a player's card, not both", "invalid")
        if self.seat:
            seats.check_seat(draft.state, self.seat)
            player = seats.player_at(draft, self.seat)
            return player, name or draft.state.seats[self.seat].name
        if not (self.player or name):
            raise Refusal("Give a seat, a player's card or a name", "invalid")
        return self.player.upper() if self.player else seats.unnamed(draft.state), name


class UpdateRating(Command, frozen=True, kw_only=True):
    """Change a rating's figures. Once it is closed, that takes a reason and a second signer."""

    name = "update-rating"
    by_dealer = False

    rating: Seq
    average_bet: AmountOrZero | None = None
    spot: Word | None = None
    outcome: Literal["won", "lost"] | None = None
    amount: AmountOrZero | None = None
    reason: Text = ""

    def run(self, draft: Draft) -> str:
        old = self.find(draft.state)
        new = self.changed(draft, old)
        # A rating that closed when its player left may still get its result.
        only_result = old.result is None and replace(new, result=None) == old
        if old.closed and not only_result:
            self._rule(draft, old, new)
        else:
            new = replace(new, supervisor=draft.acting_supervisor())
        draft.add(new)
        return f"{rating_line(new)}."

    def find(self, state: State) -> pit.Rated:
        if self.rating not in state.ratings:
            raise Refusal(f"Rating {self.rating} is not open, nor lately closed", "not-found")
        return state.ratings[self.rating]

    def changed(self, draft: Draft, old: pit.Rated) -> pit.Rated:
        if (self.outcome is None) != (self.amount is None):
            raise Refusal("A result is an `outcome` and an `amount`", "invalid")
        result = old.result
        if self.amount is not None:
            result = self.amount if self.outcome == "won" else -self.amount
        average = old.average_bet if self.average_bet is None else self.average_bet
        spot = _spot(draft.state, self.spot, old.spot)
        return replace(
            old, average_bet=average, spot=spot, result=result, closed=old.closed or not average
        )

    def _rule(self, draft: Draft, old: pit.Rated, new: pit.Rated) -> None:
        if not self.reason.strip():
            raise Refusal("A closed rating is changed with a reason", "invalid")
        text = f"Rating {old.rating} was: {rating_line(old)}. It is now: {rating_line(new)}"
        approver, reason = draft.supervisor(), self.reason.strip()
        draft.add(play.Ruling(self.name, text, None, 0, approver, reason, "correction"))


class CloseRating(UpdateRating, frozen=True, kw_only=True):
    """End a rating, with its last figures."""

    name = "close-rating"

    def run(self, draft: Draft) -> str:
        old = self.find(draft.state)
        if old.closed:
            raise Refusal(f"Rating {self.rating} is already closed", "stale")
        new = replace(self.changed(draft, old), closed=True, supervisor=draft.acting_supervisor())
        draft.add(new)
        return f"The rating is closed. {rating_line(new)}."
