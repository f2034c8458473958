"""Compares what a history says that each player got with what they were owed.

PHH has no field for the rake, and gives stacks and winnings after it. So unless the rake is known,
the hand is played without one, and what the winners are short of is looked at.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tablemgr.audit.findings import Finding, Verdict
from tablemgr.audit.games.stud import pots
from tablemgr.audit.games.stud.hand import Hand
from tablemgr.audit.games.stud.phh.read import UNKNOWN_STACK, History
from tablemgr.audit.games.stud.seats import Seat
from tablemgr.money import money

WHOLE = 10_000  # In basis points.

Shortfalls = dict[Seat, int]


class Rake(NamedTuple):
    basis_points: int
    cap: int | None = None

    def allowed(self, pot: int, chip: int) -> list[int]:
        """Houses round down to a chip, or to the nearest one."""
        exact, unit = pot * self.basis_points, WHOLE * chip
        rakes = (exact // unit * chip, (exact + unit // 2) // unit * chip)
        return [rake if self.cap is None else min(rake, self.cap) for rake in rakes]


def compare(hand: Hand, history: History, rake: Rake | None, verdict: Verdict) -> None:
    """`rake` is the house's, if the auditor gave it."""
    if not hand.over:
        verdict.notes.append(f"Hand {history.number} stops before its end")
    totals = [] if history.rake_known or not hand.over else _possible_rakes(hand, history)
    pot = sum(seat.won for seat in hand.seats)
    if rake is not None and totals:
        _check_rake(hand, history, rake.allowed(pot, hand.rules.chip), totals, verdict)
    elif totals and 0 < 2 * min(totals) < pot:
        short = f"{money(min(totals))} of the pot of {money(pot)}"
        note = f"Hand {history.number}: {short} went to nobody, and may be rake. --rake checks it"
        verdict.notes.append(note)
    else:
        aside = "" if rake is None else ", even allowing for rake"
        aside = aside if hand.over else ", where the history stops in mid-hand"
        for seat, why, owed, recorded in _differences(hand, history, {}):
            verdict.add(_finding(why + aside, history, verdict, seat.number, owed, recorded))


def _check_rake(
    hand: Hand, history: History, allowed: list[int], totals: list[int], verdict: Verdict
) -> None:
    if set(allowed) & set(totals):
        return
    if 0 in totals and hand.street == 0:
        verdict.notes.append(f"Hand {history.number} ended on third street, and was not raked")
    else:
        verdict.add(_finding("The rake is wrong", history, verdict, None, allowed[0], min(totals)))


def _possible_rakes(hand: Hand, history: History) -> list[int]:
    """Each amount whose taking from the winners would explain all that the history records."""
    stacks = _stacks(hand, history)
    by_stack = {seat: seat.stack - stack for seat, stack in stacks.items()}
    winnings = dict(zip(hand.seats, history.winnings, strict=False))
    if any(seat.won and seat not in stacks and seat not in winnings for seat in hand.seats):
        return []
    without_uncalled = {seat: seat.won - won for seat, won in winnings.items()}
    with_uncalled = {seat: short + seat.uncalled for seat, short in without_uncalled.items()}
    return [
        sum(shortfalls.values())
        for shortfalls in (without_uncalled | by_stack, with_uncalled | by_stack)
        if _could_be_rake(hand, shortfalls) and not any(_differences(hand, history, shortfalls))
    ]


def _could_be_rake(hand: Hand, shortfalls: Shortfalls) -> bool:
    """It comes out of pots alone, leaves each winner something, and falls evenly on a split pot."""
    if any(short and not 0 < short < seat.won for seat, short in shortfalls.items()):
        return False
    most = pots.most_at_stake(hand.seats)
    shares_by_stake: dict[int, list[int]] = {}
    for seat in hand.seats:
        if seat.won:  # Winners with equal stakes have shared the very same pots.
            share = seat.won - shortfalls[seat]
            shares_by_stake.setdefault(min(seat.total, most), []).append(share)
    odd_chips = hand.rules.chip * len({min(seat.total, most) for seat in hand.live})
    return all(max(shares) - min(shares) <= odd_chips for shares in shares_by_stake.values())


class Difference(NamedTuple):
    seat: Seat
    why: str
    owed: int
    recorded: int


def _differences(hand: Hand, history: History, raked: Shortfalls) -> Iterator[Difference]:
    for seat, stack in _stacks(hand, history).items():
        if stack != seat.stack - raked.get(seat, 0):
            yield Difference(seat, "The finishing stack is wrong", seat.stack, stack)
    for seat, recorded in zip(hand.seats, history.winnings, strict=False):
        won = seat.won - raked.get(seat, 0)
        # Files differ on whether a bet that nobody called is part of the winnings.
        if recorded not in (won, won + seat.uncalled):
            yield Difference(seat, "The winnings are wrong", seat.won, recorded)


def _stacks(hand: Hand, history: History) -> dict[Seat, int]:
    """The finishing stacks that can be checked."""
    recorded = zip(hand.seats, history.stacks, history.finishing_stacks, strict=False)
    return {seat: end for seat, start, end in recorded if UNKNOWN_STACK not in (start, end)}


def _finding(
    why: str, history: History, verdict: Verdict, seat: int | None, owed: int, recorded: int
) -> Finding:
    return Finding(
        "payout", why, verdict.table, round=history.number, seat=seat, owed=owed, recorded=recorded
    )
