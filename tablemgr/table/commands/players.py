"""People at the seats: they sit down, are named, move, sit out and leave."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.accounts import PLAYERS, seat_account
from tablemgr.journal.entries import pit, play
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.refusal import Refusal
from tablemgr.table import commission, ratings, seats, typos
from tablemgr.table.cash_flags import flag_cash, floor_total
from tablemgr.table.commands.base import (
    AmountOrZero,
    Ask,
    Command,
    Name,
    SeatNumber,
    check_not_closed,
)
from tablemgr.table.draft import Draft
from tablemgr.table.state import State

PlayerId = Annotated[
    str,
    Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*(?!\n)$", max_length=40, description="Card number"),
]


class AtSeat(Command, frozen=True, kw_only=True):
    seat: SeatNumber

    def run(self, draft: Draft) -> str | None:
        seats.check_seat(draft.state, self.seat)
        check_not_closed(draft.state)
        return self.at_seat(draft)

    def at_seat(self, draft: Draft) -> str | None:
        raise NotImplementedError


def occupant(state: State, seat: int) -> pit.SeatChanged:
    if seat not in state.seats:
        raise Refusal(f"Nobody is at seat {seat}")
    return state.seats[seat]


def check_free_to_go(state: State, seat: int) -> None:
    if seats.in_round(state, seat):
        raise Refusal(f"Seat {seat} is in the round: finish it first")


def check_stacks(state: State) -> None:
    if state.game.banked:
        raise Refusal(f"{state.game.title} has no stacks: set the seat's bet")


def name_for(draft: Draft, player: str, typed: str) -> str:
    """The floor's list decides. A typed name counts only for a card that is not on it."""
    return draft.listed_name or typed.strip() or draft.state.books.people.name(player)


def label_at(draft: Draft, seat: int) -> str:
    return seats.occupant_label(draft.state.seats[seat])


class Sit(AtSeat, frozen=True, kw_only=True):
    """Someone sits down, named or not; in poker with a stack."""

    name = "sit"
    later_fields = ("ask",)
    stack: AmountOrZero = 0
    player: PlayerId | None = None
    player_name: Name = ""
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        state = draft.state
        if self.seat in state.seats:
            raise Refusal(f"Seat {self.seat} is taken")
        seats.check_can_be_taken(state, self.seat)
        player = self.player.upper() if self.player else seats.unnamed(state)
        if self.ask:
            about_card = self.player and typos.about_card(draft, player)
            about_stack = self.stack and typos.about_chips(draft, "sit", self.seat, self.stack)
            typos.ask(" ".join(question for question in (about_card, about_stack) if question))
        draft.add(pit.SeatChanged(self.seat, player, name_for(draft, player, self.player_name)))
        if not self.stack:
            return f"Seat {self.seat}: {label_at(draft, self.seat)}."
        check_stacks(state)
        seats.move_stack(draft, self.seat, PLAYERS, self.stack, "sit")
        return f"Seat {self.seat}: {label_at(draft, self.seat)}, with {money(self.stack)}."


class Identify(AtSeat, frozen=True, kw_only=True):
    """Name the player at a seat. What was recorded of them unnamed becomes theirs."""

    name = "identify"
    later_fields = ("ask",)
    player: PlayerId | None = None
    player_name: Name = ""
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, who = draft.state, occupant(draft.state, self.seat)
        old = who.player or ""
        new = self.player.upper() if self.player else old
        name = name_for(draft, new, self.player_name)
        if new == old:
            draft.add(replace(who, name=name))
            return f"Seat {self.seat}: {label_at(draft, self.seat)}."
        known = before.books.identities().of(old)
        if not is_unnamed(old) or (known != new and not is_unnamed(known)):
            raise Refusal(
                f"Seat {self.seat} is player {known}'s. If they have gone, they must leave it "
                "first. If the card is wrong, a supervisor corrects it"
            )
        if self.ask:
            typos.ask(typos.about_card(draft, new))
        draft.add(pit.PlayersMerged(old, new, name))
        told = f"Seat {self.seat}: {label_at(draft, self.seat)}."
        return " ".join([told, *floor_total(draft, new, "in"), *flag_cash(draft, before, new)])


class Leave(AtSeat, frozen=True, kw_only=True):
    """The player leaves, with their stack."""

    name = "leave"

    def at_seat(self, draft: Draft) -> None:
        occupant(draft.state, self.seat)
        leave(draft, self.seat)


def leave(draft: Draft, seat: int) -> None:
    """Nothing of theirs may pass to whoever sits there next."""
    if seats.is_playing(draft.state, seat):
        check_free_to_go(draft.state, seat)
    commission.check_none_owed(draft.state, seat)
    if who := draft.state.seats.get(seat):
        ratings.close(draft, who.player)
    vacate(draft, seat)


def vacate(draft: Draft, seat: int) -> None:
    state = draft.state
    if not state.game.banked:
        draft.transfer(seat_account(seat), PLAYERS, seats.stack(state, seat), "leave", seat)
    for wager in state.bets_of(seat):
        draft.set_bet(wager, 0)
    if seat in state.seats:
        draft.add(pit.SeatChanged(seat, None))


class MoveSeat(AtSeat, frozen=True, kw_only=True):
    """The player moves to an empty seat, with their stack or bet."""

    name = "move-seat"
    to: SeatNumber

    def at_seat(self, draft: Draft) -> None:
        state = draft.state
        who = occupant(state, self.seat)
        check_free_to_go(state, self.seat)
        seats.check_can_be_taken(state, self.to)
        if not seats.is_free(state, self.to):
            raise Refusal(f"Seat {self.to} is taken")
        draft.add(replace(who, seat=self.to, moved_from=self.seat))
        if not state.game.banked:
            stack = seats.stack(state, self.seat)
            draft.transfer(seat_account(self.seat), seat_account(self.to), stack, "move", self.to)
        commission.move(draft, self.seat, self.to, commission.owed(state).get(self.seat, 0))
        for wager, amount in state.bets_of(self.seat).items():
            draft.set_bet(wager._replace(seat=self.to), amount)
        vacate(draft, self.seat)


class SitOut(AtSeat, frozen=True, kw_only=True):
    """The seat is not dealt in from the next hand on, or is again."""

    name = "sit-out"
    out: bool = True

    def at_seat(self, draft: Draft) -> None:
        if not seats.deals_to_the_seated(draft.state):
            check_stacks(draft.state)
        draft.add(replace(occupant(draft.state, self.seat), sitting_out=self.out))


class MoveButton(AtSeat, frozen=True, kw_only=True):
    """Give a seat the button for the next hand."""

    name = "move-button"

    def at_seat(self, draft: Draft) -> None:
        if seats.next_button(draft.state) is None:
            raise Refusal("This game has no button")
        if self.seat not in draft.state.seats:
            seats.check_can_be_taken(draft.state, self.seat)
        draft.add(play.ButtonMoved(self.seat))
