"""A round's money: what it owes, and what its transfers add up to."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from tablemgr.games.protocol import Payment
from tablemgr.journal.accounts import TRAY, seat_account
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import Wager, WagerOnHand
from tablemgr.table.route import ASIDE, Route
from tablemgr.table.script import game_under
from tablemgr.table.state import Round
from tablemgr.table.work_out import work_out

Totals = TypeVar("Totals", bound=play.Outcome)


def owed(round_: Round) -> Mapping[Route, int]:
    """All that should have moved by now."""
    if voided := round_.voided:
        return {
            route: amount
            for route, amount in round_.moved.items()
            if route.reason in ASIDE or voided.stands(route.staked)
        }
    return _by_route(tuple(work_out(round_.script).play.payments))


@lru_cache(maxsize=4)  # Most cards move no chips.
def _by_route(payments: tuple[Payment, ...]) -> Mapping[Route, int]:
    totals: dict[Route, int] = {}
    for paid in payments:
        wager = Wager(paid.seat, paid.spot, paid.for_dealer)
        route = Route(paid.source, paid.destination, paid.reason, wager, paid.hand)
        totals[route] = totals.get(route, 0) + paid.amount
    return totals


def differences(round_: Round) -> Iterator[play.Transfer]:
    """The transfers that bring what has moved to what is owed: reversals first."""
    due = owed(round_)
    if due == round_.moved:
        return
    for route, moved in reversed(round_.moved.items()):
        if (excess := moved - due.get(route, 0)) > 0:
            yield _transfer(round_, route, excess, reverses=True)
    for route, amount in due.items():
        if (missing := amount - round_.moved.get(route, 0)) > 0:
            yield _transfer(round_, route, missing, reverses=False)


def _transfer(round_: Round, route: Route, amount: int, *, reverses: bool) -> play.Transfer:
    ends = (route.destination, route.source) if reverses else (route.source, route.destination)
    seat, spot, for_dealer = route.wager
    return play.Transfer(
        *ends, amount, route.reason, round_.number, seat, reverses, spot, for_dealer, route.hand
    )


def seats_that_differ(round_: Round) -> set[int]:
    """The seats for which this release's rules do not give what was recorded.

    Bets for the dealer are left out: format 1 recorded the same result by other routes.
    """
    due, moved = owed(round_), round_.moved
    routes = (route for route in {*due, *moved} if not route.wager.for_dealer)
    return {route.seat for route in routes if due.get(route) != moved.get(route)}


def void(
    round_: Round, uncalled: Collection[WagerOnHand], *, settled_hands_stand: bool, paid: bool
) -> play.RoundVoided:
    """What goes back. Until a round is paid, only hands called at once have moved chips."""
    unsure = seats_that_differ(round_)
    at_once = (
        WagerOnHand(Wager(payout.seat, payout.spot, payout.for_dealer), payout.hand)
        for payout in work_out(round_.script).play.felt().payouts
        if payout.at_once and payout.seat not in unsure
    )
    settled = [staked for staked in at_once if staked not in uncalled]
    standing = settled if settled_hands_stand else []
    put_in: Counter[WagerOnHand] = Counter()
    results: Counter[WagerOnHand] = Counter()
    for route, amount in round_.moved.items():
        if route.reason not in ASIDE and route.staked not in standing:
            change = amount * route.into(seat_account(route.seat))
            results[route.staked] += change
            if change < 0 or route.reason == "void":
                put_in[route.staked] -= change
    movements = []
    for staked, result in sorted(results.items()):
        seat = staked.wager.seat
        if paid or staked in settled:
            movements.append(play.Movement(seat, "take" if result > 0 else "pay", abs(result)))
        else:
            movements.append(play.Movement(seat, "return", put_in[staked]))
    return play.RoundVoided(
        round_.number,
        standing=tuple(sorted({staked.wager.seat for staked in standing})),
        movements=tuple(movement for movement in movements if movement.amount),
        wagers=tuple(play.Standing(*staked.wager, staked.hand) for staked in standing),
    )


def outcome(round_: Round, kind: type[Totals]) -> Totals:
    house = rake = 0
    bets = Counter({wager: 0 for wager, _ in round_.script.lineup.amounts})
    won: Counter[Wager] = Counter()
    for route, amount in round_.moved.items():
        house += amount * route.into(TRAY)
        if route.reason == "rake":
            rake += amount
        elif route.seat in round_.seats and route.reason not in ASIDE:
            won[route.wager] += amount * _gain(route)
            if route.reason in ("ante", "bet"):
                bets[route.wager] += amount
            elif route.reason in ("uncalled", "void"):
                bets[route.wager] -= amount
    by_wager = tuple(
        play.WagerResult(one.seat, max(bets[one], 0), won[one], one.spot, one.for_dealer)
        for one in sorted({*bets, *won})
    )
    results, wagers = dict.fromkeys(round_.seats, 0), dict.fromkeys(round_.seats, 0)
    for one in by_wager:
        if not one.for_dealer:
            results[one.seat] += one.result
            wagers[one.seat] += one.bet
    totals = kind(round_.number, results, wagers, house, rake, round_.voided is not None)
    return replace(totals, by_wager=by_wager) if game_under(round_.script.rules).banked else totals


def _gain(route: Route) -> int:
    """1 if the route adds to what its wager has won, and -1 if it takes from that."""
    return -route.into(TRAY) if route.wager.for_dealer else route.into(seat_account(route.seat))


def closing_entry(round_: Round, kind: type[Totals]) -> Totals:
    """The outcome as it is journaled. A void round may be one on which the rules fail."""
    if round_.voided:
        return outcome(round_, kind)
    felt, totals = work_out(round_.script).play.felt(), outcome(round_, kind)
    discarded = (card.id for hand in felt.hands for card in hand.cards if card.mark == "discarded")
    commission: Counter[Wager] = Counter()
    for stake in felt.stakes:
        commission[stake.wager] += stake.result.commission if stake.result else 0
    by_wager = tuple(replace(one, commission=commission[one.wager]) for one in totals.by_wager)
    totals = replace(totals, discarded=tuple(sorted(discarded)), by_wager=by_wager)
    if felt.ending is None:
        return totals
    return replace(totals, winner=felt.ending.winner, marks=felt.ending.marks)
