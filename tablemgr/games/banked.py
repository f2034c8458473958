"""What every banked game shares: from its stakes and their results to the movements of chips."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tablemgr.games.protocol import (
    VOID,
    Interruption,
    Move,
    Option,
    Payment,
    Payout,
    Play,
    Result,
    Stake,
)
from tablemgr.journal.accounts import (
    PLAYERS,
    TIPS,
    TRAY,
    bet_account,
    commission_account,
    seat_account,
)

LONGEST_ODDS = 1000  # To 1, for any spot.
VOIDED = Result(0, "Void", at_once=True, void=True)


def seat_voids(seats: Iterable[int]) -> tuple[Interruption, ...]:
    """The ruling that voids one of these seats, if there are any."""
    options = tuple(Option(f"Seat {seat}", Move(seat, VOID)) for seat in seats)
    return (Interruption("Void a seat", options, needs_supervisor=True),) if options else ()


class BankedPlay(Play):
    """A play that lists its stakes, from which its payments follow."""

    def stakes(self) -> tuple[Stake, ...]:
        raise NotImplementedError

    @property
    def payments(self) -> Sequence[Payment]:
        return _all_payments(self.stakes())

    @property
    def returned(self) -> Sequence[int]:
        return ()

    def peeked(self, found: bool) -> None:
        raise NotImplementedError("this game never asks for a peek")


@lru_cache(maxsize=4)  # Most cards change no stake, and a full table has some seventy.
def _all_payments(stakes: tuple[Stake, ...]) -> tuple[Payment, ...]:
    return tuple(payment for stake in stakes for payment in _payments(stake))


def _payments(stake: Stake) -> Iterator[Payment]:
    wager, result = stake.wager, stake.result
    felt = bet_account(wager.seat)
    # A bet for the dealer comes from the player, and what is left of it ends in the tip box.
    payer = PLAYERS if wager.for_dealer else seat_account(wager.seat)
    owner = TIPS if wager.for_dealer else payer
    moves = [(payer, felt, amount, reason) for reason, amount in stake.placed]
    if result and result.void:
        moves.append((felt, payer, stake.amount, VOID))
    elif result:
        lost = max(-result.net, 0)
        moves.append((felt, TRAY, lost, "loss"))
        moves.append((felt, owner, stake.amount - lost, "stake"))
        moves.append((TRAY, owner, max(_handed_over(result), 0), "win"))
        if result.deferred:
            moves.append((owner, commission_account(wager.seat), result.commission, "commission"))
    for source, destination, amount, reason in moves:
        if amount:
            yield Payment(source, destination, amount, reason, *wager, stake.hand)


def payouts(stakes: Sequence[Stake]) -> tuple[Payout, ...]:
    return tuple(_payout(stake, stake.result) for stake in stakes if stake.result)


def _payout(stake: Stake, result: Result) -> Payout:
    seat, spot, for_dealer = stake.wager
    why = "Bet for the dealer" if for_dealer else result.why
    rest = (stake.amount, why, result.at_once, spot, for_dealer, stake.hand)
    if result.void:
        return Payout(seat, "return", stake.amount, *rest)
    if (change := _handed_over(result)) == 0:
        return Payout(seat, "push", 0, *rest)
    return Payout(seat, "pay" if change > 0 else "take", abs(change), *rest)


def _handed_over(result: Result) -> int:
    return result.net + result.commission if result.deferred else result.net
