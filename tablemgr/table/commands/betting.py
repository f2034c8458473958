"""Setting and clearing the bets for the next round."""

from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.refusal import Refusal
from tablemgr.table import bets, seats
from tablemgr.table.commands.base import (
    AmountOrZero,
    PlayCommand,
    SeatNumber,
    Word,
    check_bets_tracked,
    check_between_rounds,
)
from tablemgr.table.draft import Draft
from tablemgr.table.rules import clear_bets_not_allowed


class Bet(PlayCommand, frozen=True, kw_only=True):
    """Set a seat's bet, which then repeats each round, or its bet for the dealer. 0 clears it."""

    name = "bet"
    later_fields = ("spot",)
    seat: SeatNumber
    amount: AmountOrZero
    for_dealer: bool = False
    spot: Word = MAIN

    def answer(self, draft: Draft) -> None:
        state, wager = draft.state, Wager(self.seat, self.spot, self.for_dealer)
        if not state.game.banked:
            raise Refusal(f"{state.game.title} is played from stacks: sit the player down")
        check_bets_tracked(state)
        if state.round:
            raise Refusal("Bets are closed: correct the bet instead")
        seats.check_seat(state, self.seat)
        bets.spot_named(state.game, self.spot)
        if self.amount:
            bets.check_bet(state.game, wager, self.amount, state.bets)
            bets.check_chips(state.house, self.amount)
        draft.set_bet(wager, self.amount)
        clear_bets_not_allowed(draft)  # Those that rode on this one.


class ClearBets(PlayCommand, frozen=True, kw_only=True):
    """Clear every bet."""

    name = "clear-bets"

    def answer(self, draft: Draft) -> None:
        check_between_rounds(draft.state)
        for wager in draft.state.bets:
            draft.set_bet(wager, 0)
