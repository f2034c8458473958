"""After a finished round is corrected: its new totals, and its chips, which follow the players."""

from collections.abc import Iterable

from msgspec.structs import replace

from tablemgr.journal.accounts import DROP, PLAYERS, TRAY, seat_account
from tablemgr.journal.entries import play
from tablemgr.money import money
from tablemgr.table import commission, late_calls, seats, settle
from tablemgr.table.call_wording import late_lines
from tablemgr.table.draft import Draft
from tablemgr.table.state import Round


def conclude_amendment(draft: Draft, paid: Round, amended: Round) -> str:
    """Returns the receipt."""
    draft.amended = amended
    refund = max(-late_calls.change(paid, amended, DROP), 0)
    draft.add(replace(settle.closing_entry(amended, play.RoundAmended), rake_refund=refund))
    paid, amended = (replace(one, players=draft.state.real_players(one)) for one in (paid, amended))
    if draft.state.game.banked:
        calls = (
            *late_calls.banked_calls(paid, amended),
            *commission.follow_players(draft, paid, amended),
        )
        told = call_late(draft, paid.number, calls)
        return ". ".join([told, *commission.new_marks(draft.state, paid, amended)])
    draft.transfer(TRAY, DROP, refund, "rake-refund")
    for seat, player in paid.players.items():
        now_at = draft.state.seat_of(player)
        gain = late_calls.change(paid, amended, seat_account(seat))
        follows = PLAYERS if now_at is None else seat_account(now_at)
        draft.transfer(seat_account(seat), follows, gain, "amendment", now_at or seat)
    short = [
        f"Seat {seat}'s stack is {money(-stack)} short: the player owes that from off the table"
        for seat in sorted(draft.state.seats)
        if (stack := seats.stack(draft.state, seat)) < 0
    ]
    seats.square_stacks(draft)
    return ". ".join([call_late(draft, paid.number, late_calls.poker_calls(paid, amended)), *short])


def call_late(draft: Draft, number: int, calls: Iterable[play.LateCall]) -> str:
    late = play.LateCalled(number, tuple(calls))
    if not late.calls:
        return "No chips move"
    draft.add(late)
    return ". ".join(late_lines(draft.state, late.calls))
