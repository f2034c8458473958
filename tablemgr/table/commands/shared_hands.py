"""Where every seat bets on the same hands: bets that change sides, and rounds with no bets."""

from tablemgr.journal.entries import play
from tablemgr.journal.wagers import Wager
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import bets, flow
from tablemgr.table.commands.base import (
    PlayCommand,
    SeatNumber,
    Word,
    check_between_rounds,
    check_open,
    check_running,
)
from tablemgr.table.commands.corrections import Correction, VoidRound, in_play
from tablemgr.table.commands.rulings import TableRuling
from tablemgr.table.draft import Draft
from tablemgr.table.rules import clear_bets_not_allowed
from tablemgr.table.state import State
from tablemgr.table.wording import wager_name


def _across(state: State, wager: Wager) -> Wager:
    spot = bets.spot_named(state.game, wager.spot)
    if not spot.opposite:
        raise Refusal(f"{spot.label} has no other side", "invalid")
    return wager._replace(spot=spot.opposite)


def _check_can_move(state: State, amounts: dict[Wager, int], wager: Wager) -> None:
    if wager not in amounts:
        raise Refusal(f"{wager_name(state.game, wager)} is not there")
    if (across := _across(state, wager)) in amounts:
        raise Refusal(f"{wager_name(state.game, across)} is in the way")


class MoveBet(PlayCommand, frozen=True, kw_only=True):
    """Move a seat's bet from this spot to the one opposite, for the next round."""

    name = "move-bet"

    seat: SeatNumber
    spot: Word

    def answer(self, draft: Draft) -> None:
        state, wager = draft.state, Wager(self.seat, self.spot)
        check_between_rounds(state)
        _check_can_move(state, state.bets, wager)
        draft.set_bet(wager, 0)
        draft.set_bet(_across(state, wager), state.bets[wager])


class CorrectSide(Correction, frozen=True, kw_only=True):
    """A bet that was keyed on this spot lies on the one opposite."""

    name = "correct-side"

    seat: SeatNumber
    spot: Word

    def correct(self, draft: Draft) -> None:
        round_, state, wager = in_play(draft), draft.state, Wager(self.seat, self.spot)
        amounts = dict(round_.script.lineup.amounts)
        _check_can_move(state, amounts, wager)
        amount, across = amounts[wager], _across(state, wager)
        side = bets.spot_named(state.game, across.spot).label
        self.rule(
            draft, f"{wager_name(state.game, wager)} of {money(amount)} is on {side}", self.seat
        )
        # The new one comes first, so that the seat never leaves the round.
        for spot, old, new in ((across.spot, 0, amount), (self.spot, amount, 0)):
            draft.add(play.BetCorrected(round_.number, self.seat, old, new, ruled=True, spot=spot))
            if self.round is None:
                draft.set_bet(Wager(self.seat, spot), new)
        if self.round is None:
            clear_bets_not_allowed(draft)


def can_be_free(state: State) -> bool:
    """Whether there is a seen card that could start, or has started, a round with bets."""
    if (
        state.game.fewest_seats
        or not state.game.banked
        or state.stops
        or state.books.status != "open"
    ):
        return False
    if (round_ := state.round) and not round_.is_over:
        return bool(round_.seats)
    return bool(state.held and state.bets) and not (state.shoe.must_shuffle or state.shoe.burns_due)


class FreeRound(TableRuling, frozen=True, kw_only=True):
    """A card was seen too soon, so its round has no bets. A round that is over counts as paid."""

    name = "free-round"

    def correct(self, draft: Draft) -> None:
        state, round_ = draft.state, draft.state.round
        check_open(state)
        check_running(state)
        if not can_be_free(state):
            raise Refusal("No card is out that could start a round with no bets")
        self.rule(draft, "A card was seen too soon, and its round has no bets")
        if round_ and not round_.is_over:
            for wager, old in sorted(
                round_.script.lineup.amounts, key=lambda bet: not bet[0].for_dealer
            ):
                seat, spot, for_dealer = wager
                draft.add(
                    play.BetCorrected(
                        round_.number, seat, old, 0, for_dealer, ruled=True, spot=spot
                    )
                )
            return
        if round_:
            draft.add(play.CardsCarried())
            flow.finish_round(draft)
        for wager in state.bets:
            draft.set_bet(wager, 0)
        flow.start_round(draft)
        for wager, amount in state.bets.items():  # They stand again in the round after.
            draft.set_bet(wager, amount)


class ShoeRanOut(VoidRound, frozen=True, kw_only=True):
    """The shoe has no card for a round that needs one: it is void, and a shuffle is due."""

    name = "shoe-ran-out"
    amends = False

    def correct(self, draft: Draft) -> None:
        if not draft.state.procedure.void_if_empty:
            raise Refusal("In this game the round is finished from the discards")
        super().correct(draft)
        draft.add(play.ShuffleDue("The shoe ran out"))
