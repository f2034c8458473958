"""The chips to move when a round that was paid is amended, from its transfers before and after."""

from collections import Counter
from collections.abc import Iterator

from tablemgr.journal.accounts import DROP, PLAYERS, POT, TIPS, TRAY, seat_account
from tablemgr.journal.entries.play import LateCall
from tablemgr.journal.wagers import WagerOnHand
from tablemgr.table.state import Round


def banked_calls(paid: Round, amended: Round) -> Iterator[LateCall]:
    from_tray, returned = _from_tray(amended), _returned(amended, paid)
    from_tray.subtract(_from_tray(paid))
    returned.subtract(_returned(paid, paid))
    for staked in sorted({*from_tray, *returned}):
        owed, back = from_tray[staked], returned[staked]
        if staked.wager.for_dealer:
            # Once it is settled, all that is left of such a bet lies in the tip box.
            lost_stake = max(min(owed, back), 0)
            moves = [(TRAY, PLAYERS, lost_stake), (TRAY, TIPS, owed - lost_stake)]
            moves.append((TIPS, PLAYERS, back - lost_stake))
        else:
            moves = [(TRAY, PLAYERS, owed)]
        seat, spot, for_dealer = staked.wager
        player = amended.players.get(seat, "")
        for source, destination, amount in moves:
            if amount:
                giver, taker = (source, destination) if amount > 0 else (destination, source)
                yield LateCall(
                    giver, taker, abs(amount), seat, player, spot, for_dealer, staked.hand
                )


def poker_calls(paid: Round, amended: Round) -> list[LateCall]:
    """Chips go back to the middle first, and out from there."""
    calls = []
    for seat, player in sorted(amended.players.items()):
        if gain := change(paid, amended, seat_account(seat), but="drift"):
            ends = (POT, PLAYERS) if gain > 0 else (PLAYERS, POT)
            calls.append(LateCall(*ends, abs(gain), seat, player))
    if tips := change(paid, amended, TIPS):
        calls.append(LateCall(*((POT, TIPS) if tips > 0 else (TIPS, POT)), abs(tips)))
    if rake := change(paid, amended, DROP):
        calls.append(LateCall(*((POT, DROP) if rake > 0 else (TRAY, POT)), abs(rake)))
    return sorted(calls, key=lambda call: call.source == POT)


def change(paid: Round, amended: Round, account: str, but: str = "") -> int:
    """What an account gains by the amendment, leaving one reason out."""

    def gain(round_: Round) -> int:
        return sum(n * way.into(account) for way, n in round_.moved.items() if way.reason != but)

    return gain(amended) - gain(paid)


def _from_tray(round_: Round) -> Counter[WagerOnHand]:
    paid: Counter[WagerOnHand] = Counter()
    for route, amount in round_.moved.items():
        paid[route.staked] -= amount * route.into(TRAY)
    return paid


def _returned(round_: Round, as_staked: Round) -> Counter[WagerOnHand]:
    """The stakes that went back to players, of their bets for the dealer."""
    back: Counter[WagerOnHand] = Counter()
    for route, amount in round_.moved.items():
        if route.destination == PLAYERS:
            back[route.staked] += amount
    if round_.voided:
        for route, amount in as_staked.moved.items():
            if route.source == PLAYERS and not round_.voided.stands(route.staked):
                back[route.staked] += amount
    return back
