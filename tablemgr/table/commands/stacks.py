"""Changes to a poker player's stack between hands."""

from tablemgr.journal.accounts import DRIFT, PLAYERS
from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import seats, typos
from tablemgr.table.commands.base import Amount, AmountOrZero, Ask
from tablemgr.table.commands.players import AtSeat, check_stacks, occupant
from tablemgr.table.draft import Draft


class AddChips(AtSeat, frozen=True, kw_only=True):
    """The player puts more of their own chips on the table."""

    name = "add-chips"
    later_fields = ("ask",)
    amount: Amount
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        check_stacks(draft.state)
        occupant(draft.state, self.seat)
        if self.ask:
            typos.ask(typos.about_chips(draft, "add-chips", self.seat, self.amount))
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
        check_stacks(draft.state)
        occupant(draft.state, self.seat)
        old = seats.stack(draft.state, self.seat)
        if old == self.stack:
            raise Refusal(f"The stack is already {money(old)}")
        if self.ask:
            typos.ask(typos.about_stack(old, self.stack))
        draft.add(pit.StackCorrected(self.seat, old, self.stack))
        seats.move_stack(draft, self.seat, DRIFT, self.stack - old, "drift")
        return f"Seat {self.seat}'s stack is {money(self.stack)}, not {money(old)}."
