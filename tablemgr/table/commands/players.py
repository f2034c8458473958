"""People at the seats: names, stacks, buy-ins and tips."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.accounts import DRIFT, PLAYERS, TIPS, TRAY, seat_account
from tablemgr.journal.entries import pit, play
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.gaming_day import gaming_day
from tablemgr.refusal import Refusal
from tablemgr.table import commission, ratings, seats
from tablemgr.table.commands.base import Amount, AmountOrZero, Command, Name, SeatNumber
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
        if draft.state.books.status == "closed":
            raise Refusal("The table is closed: count the tray to open it")
        return self.at_seat(draft)

    def at_seat(self, draft: Draft) -> str | None:
        raise NotImplementedError


def _occupant(state: State, seat: int) -> pit.SeatChanged:
    if seat not in state.seats:
        raise Refusal(f"Nobody is at seat {seat}")
    return state.seats[seat]


def _check_free_to_go(state: State, seat: int) -> None:
    if seats.in_round(state, seat):
        raise Refusal(f"Seat {seat} is in the round: finish it first")


def _check_stacks(state: State) -> None:
    if state.game.banked:
        raise Refusal(f"{state.game.title} has no stacks: set the seat's bet")


class Sit(AtSeat, frozen=True, kw_only=True):
    """Someone sits down, named or not; in poker with a stack."""

    name = "sit"
    stack: AmountOrZero = 0
    player: PlayerId | None = None
    player_name: Name = ""

    def at_seat(self, draft: Draft) -> None:
        state = draft.state
        if self.seat in state.seats:
            raise Refusal(f"Seat {self.seat} is taken")
        seats.check_can_be_taken(state, self.seat)
        player = self.player.upper() if self.player else seats.unnamed(state)
        name = self.player_name.strip() or draft.listed_name
        draft.add(pit.SeatChanged(self.seat, player, name))
        if self.stack:
            _check_stacks(state)
            seats.move_stack(draft, self.seat, PLAYERS, self.stack, "sit")


class Identify(AtSeat, frozen=True, kw_only=True):
    """Name the player at a seat. What was recorded of them unnamed becomes theirs."""

    name = "identify"
    player: PlayerId | None = None
    player_name: Name = ""

    def at_seat(self, draft: Draft) -> str | None:
        who = _occupant(draft.state, self.seat)
        old, name = who.player or "", self.player_name.strip() or draft.listed_name
        new = self.player.upper() if self.player else old
        if new == old:
            draft.add(replace(who, name=name))
            return None
        if not old.startswith("~"):
            raise Refusal(f"Seat {self.seat} is player {old}'s: they must leave it first")
        before, day = draft.state, _today(draft)
        draft.add(pit.PlayersMerged(old, new, name))
        flags = [_flag_cash(draft, before, new, day, direction) for direction in ("in", "out")]
        return " ".join(filter(None, flags))


class Leave(AtSeat, frozen=True, kw_only=True):
    """The player leaves, with their stack."""

    name = "leave"

    def at_seat(self, draft: Draft) -> None:
        who = _occupant(draft.state, self.seat)
        if seats.is_playing(draft.state, self.seat):
            _check_free_to_go(draft.state, self.seat)
        commission.check_none_owed(draft.state, self.seat)
        ratings.close(draft, who.player)
        vacate(draft, self.seat)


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
        who = _occupant(state, self.seat)
        _check_free_to_go(state, self.seat)
        seats.check_can_be_taken(state, self.to)
        if not seats.is_free(state, self.to):
            raise Refusal(f"Seat {self.to} is taken")
        draft.add(replace(who, seat=self.to))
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
            _check_stacks(draft.state)
        draft.add(replace(_occupant(draft.state, self.seat), sitting_out=self.out))


class MoveButton(AtSeat, frozen=True, kw_only=True):
    """Give a seat the button for the next hand."""

    name = "move-button"

    def at_seat(self, draft: Draft) -> None:
        if seats.next_button(draft.state) is None:
            raise Refusal("This game has no button")
        if self.seat not in draft.state.seats:
            seats.check_can_be_taken(draft.state, self.seat)
        draft.add(play.ButtonMoved(self.seat))


class AddChips(AtSeat, frozen=True, kw_only=True):
    """The player puts more of their own chips on the table."""

    name = "add-chips"
    amount: Amount

    def at_seat(self, draft: Draft) -> None:
        _check_stacks(draft.state)
        _occupant(draft.state, self.seat)
        seats.move_stack(draft, self.seat, PLAYERS, self.amount, "add-chips")


class CorrectStack(AtSeat, frozen=True, kw_only=True):
    """Make a stack what it is on the felt. The difference is logged."""

    name = "correct-stack"
    stack: AmountOrZero

    def at_seat(self, draft: Draft) -> None:
        _check_stacks(draft.state)
        _occupant(draft.state, self.seat)
        old = seats.stack(draft.state, self.seat)
        if old == self.stack:
            raise Refusal(f"The stack is already {money(old)}")
        draft.add(pit.StackCorrected(self.seat, old, self.stack))
        seats.move_stack(draft, self.seat, DRIFT, self.stack - old, "drift")


class Tip(AtSeat, frozen=True, kw_only=True):
    """A tip, which never touches the tray. In poker it comes from the seat's stack."""

    name = "tip"
    amount: Amount

    def at_seat(self, draft: Draft) -> None:
        draft.add(pit.Tipped(self.amount, draft.actor, self.seat))
        if draft.state.game.banked:
            draft.transfer(PLAYERS, TIPS, self.amount, "tip", self.seat)
        else:
            seats.move_stack(draft, self.seat, TIPS, -self.amount, "tip")


class Exchange(AtSeat, frozen=True, kw_only=True):
    """A buy-in for cash, a marker or a coupon; a marker repaid; in poker, chips cashed out."""

    name = "exchange"
    tender: pit.Tender = "cash"
    amount: Amount
    reference: Name = ""

    def at_seat(self, draft: Draft) -> str | None:
        before, banked = draft.state, draft.state.game.banked
        if self.tender == "cash-out" and banked:
            raise Refusal("Chips are cashed at the cage")
        approver = None
        if self.tender.startswith("marker"):
            if not self.reference.strip():
                raise Refusal("A marker needs its number", "invalid")
            if (_occupant(before, self.seat).player or "").startswith("~"):
                raise Refusal("A marker is a named player's: name the player first")
            approver = draft.supervisor()
        buys = self.tender in ("cash", "marker", "coupon")
        if buys and banked and before.knows_tray and self.amount > before.books.balance(TRAY):
            raise Refusal("The tray does not hold that much: call for a fill")
        player, day = seats.player_at(draft, self.seat), _today(draft)
        paper = (self.reference.strip(), approver)
        draft.add(pit.Exchanged(self.tender, self.amount, self.seat, player, day, *paper))
        for source, destination, reason in cash.routes(self.tender, banked=banked):
            draft.transfer(source, destination, self.amount, reason, self.seat)
        if not banked and self.tender != "marker-repaid-cash":
            change = self.amount if buys else -self.amount
            seats.move_stack(draft, self.seat, PLAYERS, change, "buy-in" if buys else "cash-out")
        direction = cash.CASH.get(self.tender)
        return direction and _flag_cash(draft, before, player, day, direction)


def _today(draft: Draft) -> str:
    return gaming_day(draft.state.house, draft.time).isoformat()


def _flag_cash(
    draft: Draft, before: State, player: str, day: str, direction: cash.Direction
) -> str | None:
    house, total = before.house, draft.state.books.cash_total(day, player, direction)
    level = cash.level(house, total)
    if level is None or level == cash.level(house, before.books.cash_total(day, player, direction)):
        return None
    draft.add(pit.CashFlagged(player, day, direction, total, level))
    due = "a report is due" if level == "report" else "it goes in the cash log"
    return f"Call the floor: this player's cash {direction} is {money(total)} today, so {due}."
