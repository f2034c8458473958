"""Where a change to something past belongs in the ledger, so that no chip moves twice.

A count makes the ledger's tray what was found, mistakes and all. A later correction must then
leave the tray alone, and take its amount out of the difference that the count recorded. The same
holds for a box that was pulled or counted, and for a stack that was made to match the felt.
"""

from collections.abc import Iterable

from tablemgr.journal.accounts import (
    CAGE,
    COUNT_ROOM,
    DRIFT,
    DROP,
    PLAYERS,
    TRAY,
    UNEXPLAINED,
    UNTRACKED,
)
from tablemgr.journal.entries import pit, pit_corrections
from tablemgr.money import money
from tablemgr.pit import entered
from tablemgr.pit.ledger import Movement
from tablemgr.pit.wording import over_or_short
from tablemgr.table import seats
from tablemgr.table.draft import Draft


def difference_account(count: pit.Counted) -> str:
    """Where a count finds the chips that the ledger did not have in the tray."""
    if count.expected is None:
        return CAGE
    return UNEXPLAINED if count.is_compared else UNTRACKED


def post_as_of(draft: Draft, seq: int, movements: Iterable[Movement]) -> list[str]:
    """Post what really moved at that seq. Returns what the sender is told of its effects."""
    log = draft.state.books.entered
    count, box = log.next_after(entered.Count, seq), log.next_after(entered.Box, seq)
    tray = difference_account(count.data) if count else TRAY
    if count and seq < log.forgotten:  # The count that came next is no longer kept.
        tray, count = UNEXPLAINED, None
    to_tray = to_box = 0
    for one in movements:
        is_cash = one.reason == "cash"
        drop = DROP if box is None else COUNT_ROOM
        if box and box.counted is not None and is_cash:
            drop = UNEXPLAINED
        accounts = {TRAY: tray, DROP: drop}
        ends = (accounts.get(end, end) for end in (one.source, one.destination))
        draft.transfer(next(ends), next(ends), one.amount, one.reason, one.seat)
        to_tray += one.into(TRAY)
        to_box += one.into(DROP) if is_cash else 0
    told = [_restate_count(draft, count, to_tray)] if count and to_tray else []
    if box and to_box:
        cash = box.data.cash + to_box
        draft.add(pit_corrections.Restated(box.seq, cash))
        if box.counted is not None:
            told.append(f"Box {box.data.box} is now {over_or_short(box.counted - cash)}.")
    return told + signed_day_lines(draft, seq)


def signed_day_lines(draft: Draft, seq: int) -> list[str]:
    """For a change to what happened at that seq, if an auditor has signed its day off."""
    books = draft.state.books
    days = [one.data.day for one in books.entered.all(entered.Count) if one.seq <= seq]
    if not days or days[-1] in books.unsigned_days:
        return []
    return [f"{days[-1]} is signed off: its figures stay, and any change is an adjustment."]


def _restate_count(draft: Draft, count: entered.Count, change: int) -> str:
    expected = (count.data.expected or 0) + change
    draft.add(pit_corrections.Restated(count.seq, expected))
    if not count.data.is_compared:
        result = count.data.total - expected
        won = f"{'lost' if result < 0 else 'won'} {money(abs(result))}"
        return f"By the count after it, the house {won} in the play that was not tracked."
    return f"The count after it is now {over_or_short(count.data.total - expected)}."


def change_stack(draft: Draft, visit_number: int | None, seq: int, change: int) -> list[str]:
    """In poker: a player's stack should have changed by this much more at that seq."""
    visit = draft.state.books.people.visits.get(visit_number or 0)
    if not change or draft.state.game.banked:
        return []
    if visit is None or visit.seat is None:
        return ["The player has left, so no stack changes."]
    if visit.stack_corrected > seq:
        draft.transfer(PLAYERS, DRIFT, change, "rekey", visit.seat)
        return [f"Seat {visit.seat}'s stack was corrected since, so it stays."]
    seats.move_stack(draft, visit.seat, PLAYERS, change, "rekey")
    return [f"Seat {visit.seat}'s stack is now {money(seats.stack(draft.state, visit.seat))}."]
