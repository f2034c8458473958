"""Commission that seats owe, at a table where it is marked and collected later."""

from tablemgr.journal.accounts import PLAYERS, TRAY, commission_account
from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table.draft import Draft
from tablemgr.table.state import State


def owed(state: State) -> dict[int, int]:
    """By seat, from finished rounds. Below zero if a late ruling took back what was collected."""
    balances = state.books.balances
    due = {seat: balances.get(commission_account(seat), 0) for seat in sorted(state.seats)}
    if state.round and any(due.values()):
        for route, amount in state.round.moved.items():
            if route.reason == "commission" and route.seat in due:
                due[route.seat] -= amount
    return {seat: amount for seat, amount in due.items() if amount}


def call(seat: int, amount: int) -> str:
    if amount < 0:
        return f"Return commission to seat {seat}: {money(-amount)}"
    return f"Take commission from seat {seat}: {money(amount)}"


def check_none_owed(state: State, seat: int | None = None) -> None:
    for owing, amount in owed(state).items():
        if seat in (None, owing):
            raise Refusal(f"Settle the commission first. {call(owing, amount)}")


def settle(draft: Draft, seat: int, amount: int, *, waived: bool = False) -> None:
    who = draft.state.seats.get(seat)
    draft.add(pit.CommissionSettled(seat, amount, (who and who.player) or "", waived))
    destination = PLAYERS if waived else TRAY
    draft.transfer(commission_account(seat), destination, amount, "commission", seat)
