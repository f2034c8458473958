"""Questions about what looks mistyped. None gives away a figure that is to be counted blind."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import median_low

from tablemgr.journal.entries import pit, pit_corrections
from tablemgr.money import money
from tablemgr.pit import entered
from tablemgr.pit.gaming_day import local_time
from tablemgr.pit.people import player_label
from tablemgr.refusal import Refusal
from tablemgr.table.draft import Draft
from tablemgr.table.state import State

JUST_NOW = timedelta(minutes=5)
PRECEDENTS = 20  # The usual amount is the median of this many earlier ones.
FEWEST_PRECEDENTS = 3
TIMES_MORE, TIMES_LESS = 5, 10
# With too few precedents, the usual amount is this many of the table's smallest bets.
USUAL_BUY_IN_BETS, USUAL_TIP_BETS = 40, 2


def ask(question: str | None) -> None:
    if question:
        raise Refusal(question, "needs-confirmation")


def about_exchange(draft: Draft, tender: pit.Tender, seat: int, amount: int) -> str | None:
    items = draft.state.books.entered.all(entered.Exchange)
    alike = [one for one in items if one.data.tender == tender and one.data.amount]
    same = [one for one in alike if (one.data.seat, one.data.amount) == (seat, amount)]
    usual = [one.data.amount for one in alike]
    return _entered_just_now(draft, same, seat, amount) or _unusual(
        draft.state, amount, usual, USUAL_BUY_IN_BETS
    )


def about_chips(draft: Draft, what: pit_corrections.OwnChips, seat: int, amount: int) -> str | None:
    items = draft.state.books.entered.all(entered.Chips)
    alike = [one for one in items if (one.what == "tip") == (what == "tip") and one.amount]
    same = [one for one in alike if (one.what, one.seat, one.amount) == (what, seat, amount)]
    usual, bets = (
        [one.amount for one in alike],
        USUAL_TIP_BETS if what == "tip" else USUAL_BUY_IN_BETS,
    )
    return _entered_just_now(draft, same, seat, amount) or _unusual(
        draft.state, amount, usual, bets
    )


def about_stack(old: int, new: int) -> str | None:
    if old and new and _is_far_from(new, old):
        return f"The stack goes from {money(old)} to {money(new)}. Is that right?"
    return None


def about_count(state: State, total: int) -> str | None:
    """It goes by the last count, which was shown, and never by the expected figure."""
    last = state.books.last_count
    if last and abs(total - last.total) * 3 > last.total:
        return f"This is {money(total)}, and the last count was {money(last.total)}. Is it right?"
    return None


def about_box(state: State, amount: int) -> str | None:
    earlier = [box.counted for box in state.books.entered.all(entered.Box) if box.counted]
    usual = median_low(earlier[-PRECEDENTS:]) if earlier else None
    if usual and _is_far_from(amount, usual):
        return f"{money(amount)} is far from this table's usual box, {money(usual)}. Is it right?"
    return None


def about_slip(state: State, kind: pit.SlipKind, total: int) -> str | None:
    for serial, slip in state.books.open_slips.items():
        if (slip.request.slip, slip.request.total) == (kind, total):
            return f"{kind.capitalize()} {serial} of {money(total)} is still open. Request another?"
    earlier = [one.data.total for one in state.books.entered.all(entered.Slip) if one.data.total]
    if len(earlier) >= FEWEST_PRECEDENTS and _is_far_from(
        total, usual := median_low(earlier[-PRECEDENTS:])
    ):
        return f"{money(total)} is far from the usual slip here, {money(usual)}. Is it right?"
    return None


def about_card(draft: Draft, card: str) -> str:
    """Always a question: only a person can say whether the name fits the face."""
    state, people = draft.state, draft.state.books.people
    name = draft.listed_name or people.name(card)
    if not (name or people.knows(card)):
        return f"Card {card} is not on the players' list, and is new here. Is the number right?"
    seats = [
        f" They already have seat {n}." for n, who in state.seats.items() if who.player == card
    ]
    return f"Card {card} is {player_label(card, name)}.{''.join(seats)} Is this that player?"


def _entered_just_now(
    draft: Draft, same: Sequence[entered.Item], seat: int, amount: int
) -> str | None:
    if not same:
        return None
    if datetime.fromisoformat(draft.time) - datetime.fromisoformat(same[-1].time) > JUST_NOW:
        return None
    at = local_time(draft.state.house, same[-1].time)
    return f"{money(amount)} was already entered for seat {seat} at {at:%H:%M:%S}. Is this another?"


def _unusual(state: State, amount: int, earlier: Sequence[int], bets: int) -> str | None:
    if len(earlier) >= FEWEST_PRECEDENTS:
        if _is_far_from(amount, usual := median_low(earlier[-PRECEDENTS:])):
            return f"{money(amount)} is far from the usual here, {money(usual)}. Is it right?"
    elif amount >= TIMES_MORE * bets * _smallest_bet(state):
        return f"{money(amount)} is a lot for this table. Is it right?"
    return None


def _smallest_bet(state: State) -> int:
    """Poker has no spots. Its bets start at about ten of its smallest chips."""
    return state.game.spots[0].least if state.game.spots else 10 * state.game.chip


def _is_far_from(amount: int, usual: int) -> bool:
    return amount >= usual * TIMES_MORE or amount * TIMES_LESS <= usual
