"""Commission that seats owe, at a table where it is marked and collected later."""

from tablemgr.journal.accounts import PLAYERS, TRAY, commission_account
from tablemgr.journal.entries import pit, play
from tablemgr.journal.wagers import Wager
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import late_calls
from tablemgr.table.draft import Draft
from tablemgr.table.state import Round, State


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


def move(draft: Draft, seat: int, to: int, amount: int) -> None:
    """It follows the player to another seat."""
    draft.transfer(commission_account(seat), commission_account(to), amount, "move", to)


def follow_players(draft: Draft, paid: Round, amended: Round) -> list[play.LateCall]:
    """An amendment changes what its players owe. One who has left settles that at once."""
    calls = []
    for seat, player in amended.players.items():
        more = late_calls.change(paid, amended, commission_account(seat))
        if now_at := draft.state.seat_of(player):
            move(draft, seat, now_at, more)
        elif more:
            settle(draft, seat, more, player)
            ends = (PLAYERS, TRAY) if more > 0 else (TRAY, PLAYERS)
            calls.append(play.LateCall(*ends, abs(more), seat, player, "commission"))
    return calls


def new_marks(state: State, paid: Round, amended: Round) -> list[str]:
    """No chips move for these, but the dealer must change the markers to match."""
    marks = []
    for seat, player in amended.players.items():
        now_at = state.seat_of(player)
        if now_at and late_calls.change(paid, amended, commission_account(seat)):
            marks.append(_mark(state, now_at))
    return marks


def mark_beside(state: State, call: play.LateCall) -> str:
    """What its player's marker should show, if a late call is for a spot that changes it."""
    seat, wager = state.seat_of(call.player), Wager(call.seat, call.spot, call.for_dealer)
    return _mark(state, seat) if seat and is_marked(state, wager) else ""


def is_marked(state: State, wager: Wager) -> bool:
    """Whether the commission on its win goes on the seat's marker."""
    marked = (spot.name for spot in state.game.spots if spot.marks_commission)
    return not wager.for_dealer and wager.spot in marked


def _mark(state: State, seat: int) -> str:
    amount = owed(state).get(seat, 0)
    verb = "is now owed" if amount < 0 else "now owes"
    return f"Seat {seat} {verb} {money(abs(amount)) if amount else 'no'} commission"


def settle(draft: Draft, seat: int, amount: int, player: str, *, waived: bool = False) -> None:
    draft.add(pit.CommissionSettled(seat, amount, player, waived))
    destination = PLAYERS if waived else TRAY
    draft.transfer(commission_account(seat), destination, amount, "commission", seat)
