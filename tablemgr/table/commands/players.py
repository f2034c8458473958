"""People at the seats: names, stacks, buy-ins and tips."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.accounts import DRIFT, PLAYERS, TIPS, TRAY, seat_account
from tablemgr.journal.entries import pit, play
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.wording import exchange_line
from tablemgr.refusal import Refusal
from tablemgr.table import commission, doubts, ratings, register, seats
from tablemgr.table.cash_flags import flag_cash, floor_total, today
from tablemgr.table.commands.base import Amount, AmountOrZero, Ask, Command, Name, SeatNumber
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


def name_for(draft: Draft, player: str, typed: str) -> str:
    """The floor's list decides. A typed name counts only for a card that is not on it."""
    return draft.listed_name or typed.strip() or draft.state.books.people.name(player)


def _who(draft: Draft, seat: int) -> str:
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
            about_card = self.player and doubts.about_card(draft, player)
            about_stack = self.stack and doubts.about_chips(draft, "sit", self.seat, self.stack)
            doubts.ask(" ".join(question for question in (about_card, about_stack) if question))
        draft.add(pit.SeatChanged(self.seat, player, name_for(draft, player, self.player_name)))
        if not self.stack:
            return f"Seat {self.seat}: {_who(draft, self.seat)}."
        _check_stacks(state)
        seats.move_stack(draft, self.seat, PLAYERS, self.stack, "sit")
        return f"Seat {self.seat}: {_who(draft, self.seat)}, with {money(self.stack)}."


class Identify(AtSeat, frozen=True, kw_only=True):
    """Name the player at a seat. What was recorded of them unnamed becomes theirs."""

    name = "identify"
    later_fields = ("ask",)
    player: PlayerId | None = None
    player_name: Name = ""
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, who = draft.state, _occupant(draft.state, self.seat)
        old = who.player or ""
        new = self.player.upper() if self.player else old
        name = name_for(draft, new, self.player_name)
        if new == old:
            draft.add(replace(who, name=name))
            return f"Seat {self.seat}: {_who(draft, self.seat)}."
        known = before.books.identities().of(old)
        if not is_unnamed(old) or (known != new and not is_unnamed(known)):
            raise Refusal(
                f"Seat {self.seat} is player {known}'s. If they have gone, they must leave it "
                "first. If the card is wrong, a supervisor corrects it"
            )
        if self.ask:
            doubts.ask(doubts.about_card(draft, new))
        draft.add(pit.PlayersMerged(old, new, name))
        told = f"Seat {self.seat}: {_who(draft, self.seat)}."
        return " ".join([told, *floor_total(draft, new, "in"), *flag_cash(draft, before, new)])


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
    later_fields = ("ask",)
    amount: Amount
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        _check_stacks(draft.state)
        _occupant(draft.state, self.seat)
        if self.ask:
            doubts.ask(doubts.about_chips(draft, "add-chips", self.seat, self.amount))
        seats.move_stack(draft, self.seat, PLAYERS, self.amount, "add-chips")
        stack = money(seats.stack(draft.state, self.seat))
        return f"Seat {self.seat} adds {money(self.amount)}, and has {stack}."


class CorrectStack(AtSeat, frozen=True, kw_only=True):
    """Make a stack what it is on the felt. The difference is logged."""

    name = "correct-stack"
    later_fields = ("ask",)
    stack: AmountOrZero
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        _check_stacks(draft.state)
        _occupant(draft.state, self.seat)
        old = seats.stack(draft.state, self.seat)
        if old == self.stack:
            raise Refusal(f"The stack is already {money(old)}")
        if self.ask:
            doubts.ask(doubts.about_stack(old, self.stack))
        draft.add(pit.StackCorrected(self.seat, old, self.stack))
        seats.move_stack(draft, self.seat, DRIFT, self.stack - old, "drift")
        return f"Seat {self.seat}'s stack is {money(self.stack)}, not {money(old)}."


class Tip(AtSeat, frozen=True, kw_only=True):
    """A tip, which never touches the tray. In poker it comes from the seat's stack."""

    name = "tip"
    later_fields = ("ask",)
    amount: Amount
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        if self.ask:
            doubts.ask(doubts.about_chips(draft, "tip", self.seat, self.amount))
        draft.add(pit.Tipped(self.amount, draft.actor, self.seat))
        if draft.state.game.banked:
            draft.transfer(PLAYERS, TIPS, self.amount, "tip", self.seat)
        else:
            seats.move_stack(draft, self.seat, TIPS, -self.amount, "tip")
        return f"Tip of {money(self.amount)} from seat {self.seat}."


class Exchange(AtSeat, frozen=True, kw_only=True):
    """A buy-in for cash, a marker or a coupon; a marker repaid; in poker, chips cashed out.

    `money-play` is cash that was bet and lost, and `money-play-kept` cash that won or pushed.
    With `ask`, a marker's or a coupon's number that was ever used is refused.
    """

    name = "exchange"
    later_fields = ("new_player", "ask")
    tender: pit.Tender = "cash"
    amount: Amount
    reference: Name = ""
    new_player: Annotated[bool, Meta(description="Whoever held the seat has gone")] = False
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, banked = draft.state, draft.state.game.banked
        unusual = self.ask and doubts.about_exchange(draft, self.tender, self.seat, self.amount)
        if self.new_player:
            _check_free_to_go(before, self.seat)
            vacate(draft, self.seat)
        player, reference = seats.player_at(draft, self.seat), self.reference.strip()
        exchange = pit.Exchanged(
            self.tender, self.amount, self.seat, player, today(draft), reference
        )
        check_exchange(before, exchange)
        if bar := register.bar(before, draft.known, exchange, strict=self.ask):
            raise Refusal(" ".join([f"{bar}.", *register.cut_off_lines(draft)]))
        if self.ask:
            trial = draft.aside(draft.state)
            trial.known = draft.known
            trial.add(exchange)
            found = list(register.doubts(before, trial, exchange).values())
            if found:
                found += [*register.cut_off_lines(draft), "Take it all the same?"]
            doubts.ask(" ".join(filter(None, [unusual or "", *found])))
        if self.tender.startswith("marker"):
            exchange = replace(exchange, approver=draft.supervisor())
        buys = self.tender in cash.BUYS_CHIPS
        if buys and banked and before.knows_tray and self.amount > before.books.balance(TRAY):
            raise Refusal("The tray does not hold that much: call for a fill")
        entry = draft.add(exchange)
        for source, destination, reason in cash.routes(self.tender, banked=banked):
            draft.transfer(source, destination, self.amount, reason, self.seat)
        if not banked and (change := cash.stack_change(self.tender, self.amount)):
            seats.move_stack(draft, self.seat, PLAYERS, change, "buy-in" if buys else "cash-out")
        told = f"{exchange_line(exchange)}: {_who(draft, self.seat)}."
        return " ".join([told, *_consequences(draft, before, entry, exchange)])


def _consequences(draft: Draft, before: State, entry: int, exchange: pit.Exchanged) -> list[str]:
    told = list(register.balance_lines(draft, exchange))
    found = register.doubts(before, draft, exchange)
    told += register.note_doubts(draft, entry, found, exchange.approver)
    if direction := cash.CASH.get(exchange.tender):
        told += floor_total(draft, exchange.player, direction)
    told += flag_cash(draft, before, exchange.player)
    # No other table can know more of a stranger's cash.
    if exchange.reference or not is_unnamed(draft.state.books.identities().of(exchange.player)):
        told += register.cut_off_lines(draft)
    return told


class ChangeCash(AtSeat, frozen=True, kw_only=True):
    """Cash is changed for other cash. It counts as cash in and as cash out, and is not drop.

    Both amounts are in the table's currency. `reference` says what foreign cash it was.
    """

    name = "change-cash"

    amount: Amount
    given: Annotated[Amount | None, Meta(description="If it is not the same amount")] = None
    reference: Name = ""
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, given = draft.state, self.given or self.amount
        if self.ask:
            doubts.ask(doubts.about_exchange(draft, "change-taken", self.seat, self.amount))
        player, reference = seats.player_at(draft, self.seat), self.reference.strip()
        taken = pit.Exchanged(
            "change-taken", self.amount, self.seat, player, today(draft), reference
        )
        entry = draft.add(taken)
        draft.add(replace(taken, tender="change-given", amount=given))
        changed = f"Cash of {money(self.amount)} is changed for {money(given)}"
        told = f"{changed} at seat {self.seat}: {_who(draft, self.seat)}."
        return " ".join([told, *_consequences(draft, before, entry, taken)])


def check_exchange(state: State, exchange: pit.Exchanged) -> None:
    if exchange.tender == "cash-out" and state.game.banked:
        raise Refusal("Chips are cashed at the cage")
    if exchange.tender.startswith("money-play") and not state.game.banked:
        raise Refusal("Cash does not play in poker: the player buys chips")
    if exchange.tender.startswith("marker"):
        if not exchange.reference:
            raise Refusal("A marker needs its number", "invalid")
        if is_unnamed(state.books.identities().of(exchange.player)):
            raise Refusal("A marker is a named player's: name the player first")
