"""Correcting a bet, or taking a seat out of the round."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from tablemgr.journal.accounts import bet_account
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import bets, seats, settle
from tablemgr.table.commands.base import AmountOrZero, SeatNumber, Word, check_bets_tracked
from tablemgr.table.commands.corrections import Correction, in_play
from tablemgr.table.draft import Draft
from tablemgr.table.rules import clear_bets_not_allowed
from tablemgr.table.state import Round
from tablemgr.table.wording import wager_name


class CorrectBet(Correction, frozen=True, kw_only=True):
    """Make a bet what it is on the felt. 0 on the main spot takes a missed seat out."""

    name = "correct-bet"
    later_fields = ("spot", "no_bet")
    seat: SeatNumber
    amount: AmountOrZero
    for_dealer: bool = False
    spot: Word = MAIN
    no_bet: Annotated[bool, Meta(description="The seat had no bet, so none repeats")] = False

    def correct(self, draft: Draft) -> str | None:
        round_, wager = in_play(draft), Wager(self.seat, self.spot, self.for_dealer)
        seats.check_seat(draft.state, self.seat)
        if wager == Wager(self.seat) and not self.amount:
            self._take_out(draft, round_)
            return None
        self._change(draft, round_, wager)
        told = list(_stakes_that_follow(round_, draft.round))
        if self.round is None and not (self.for_dealer or draft.state.has_left(self.seat, round_)):
            told += self._repeat(draft, wager)
        return " ".join(told) or None

    def _repeat(self, draft: Draft, wager: Wager) -> list[str]:
        draft.set_bet(wager, self.amount)
        clear_bets_not_allowed(draft)
        if not self.amount or wager in draft.state.bets:
            return []
        return [f"Seat {self.seat} needs a new bet: this one is outside the next round's limits."]

    def _take_out(self, draft: Draft, round_: Round) -> None:
        if self.seat not in round_.seats:
            raise Refusal(f"Seat {self.seat} is not in the round")
        if len(round_.seats) <= draft.state.game.fewest_seats:
            raise Refusal("Too few seats would be left: void the round instead")
        self.rule(draft, f"Seat {self.seat} is out of the round", self.seat)
        # In reverse, so that each bet goes before the one on which it rides.
        for wager, old in sorted(round_.script.lineup.amounts, key=_dependence, reverse=True):
            if wager.seat == self.seat:
                _correct_bet(draft, wager, old, 0, ruled=True)
        if self.round is None and self.no_bet:
            for wager in draft.state.bets_of(self.seat):
                draft.set_bet(wager, 0)

    def _change(self, draft: Draft, round_: Round, wager: Wager) -> None:
        state, game, amounts = draft.state, draft.state.game, dict(round_.script.lineup.amounts)
        if not game.banked:
            raise Refusal("A stack is corrected between hands, or by an all-in for its amount")
        check_bets_tracked(state)
        old, joins = amounts.get(wager, 0), self.seat not in round_.seats
        if self.amount == old:
            raise Refusal(f"The bet is already {money(old)}")
        if joins and self.for_dealer:
            raise Refusal(f"Seat {self.seat} is not in the round")
        bets.check_fits(game, wager, self.amount, amounts)
        bets.check_chips(state.house, self.amount)
        within = not self.amount or bets.within_limits(game, wager, self.amount)
        text = f"{wager_name(game, wager)} is {money(self.amount)}, not {money(old)}"
        if not within:
            text += ". It is outside the limits, and is settled in full"
        # The rise is measured from what was last approved, so small steps do not add up to more.
        rise = self.amount - round_.approved_bets.get(wager, 0)
        changes_a_bet = self.for_dealer or bool(old and self.amount)
        routine = within and changes_a_bet and rise <= state.house.bet_rise
        self.rule(draft, text, self.seat, alone=routine, category=None if within else "override")
        player = seats.player_at(draft, self.seat) if joins else None
        _correct_bet(draft, wager, old, self.amount, ruled=not routine, player=player)


def _stakes_that_follow(before: Round, after: Round) -> Iterator[str]:
    """A split, or a full double or insurance, has no amount of its own: the bet sets it."""
    owed = settle.owed(after)
    for route, was in before.moved.items():
        added = route.destination == bet_account(route.seat) and route.reason != "bet"
        if added and (now := owed.get(route, 0)) not in (0, was):
            yield f"The stake to {route.reason} is now {money(now)}, not {money(was)}."


def _dependence(bet: tuple[Wager, int]) -> tuple[bool, bool]:
    """Sorts each bet after the one on which it rides."""
    wager, _ = bet
    return wager.for_dealer, wager.spot != MAIN


def _correct_bet(
    draft: Draft, wager: Wager, old: int, new: int, *, ruled: bool, player: str | None = None
) -> None:
    seat, spot, for_dealer = wager
    draft.add(
        play.BetCorrected(draft.round.number, seat, old, new, for_dealer, player, ruled, spot)
    )
