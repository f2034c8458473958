"""A wrong amount paid in a finished round, and putting it right."""

from typing import Annotated, Literal

from msgspec import Meta

from tablemgr.journal.accounts import DRIFT, PLAYERS, POT, TRAY, seat_account
from tablemgr.journal.entries import play
from tablemgr.money import money
from tablemgr.pit.ledger import Movement
from tablemgr.refusal import Refusal
from tablemgr.table import seats
from tablemgr.table.amendments import call_late
from tablemgr.table.commands.base import Amount, SeatNumber
from tablemgr.table.commands.corrections import Correction
from tablemgr.table.draft import Draft
from tablemgr.table.late_changes import post_as_of
from tablemgr.table.state import Round


def outstanding(past: Round, seat: int) -> int:
    """How much more the seat has than the round owed it."""
    return sum(mispaid.amount for mispaid in past.mispaid if mispaid.seat == seat)


class Mispay(Correction, frozen=True, kw_only=True):
    """A seat got `amount` more or less than a finished round owed it, or that is put right."""

    name = "mispay"
    later_fields = ("again",)
    seat: SeatNumber
    what: Literal["overpaid", "underpaid", "recovered", "made-up"]
    amount: Amount
    again: Annotated[bool, Meta(description="A second mispay just like an earlier one")] = False

    def run(self, draft: Draft) -> str:
        past = draft.finished_round
        extra = self.amount if self.what in ("overpaid", "made-up") else -self.amount
        mispaid = play.Mispaid(past.number, self.seat, extra, self.what in ("recovered", "made-up"))
        self._check(past, mispaid)
        text = f"Seat {self.seat} in round {past.number}: {self.what} {money(self.amount)}"
        approver = draft.supervisor()
        draft.add(
            play.Ruling(self.name, text, past.number, self.seat, approver, self.reason, "mispay")
        )
        draft.add(mispaid)
        player, banked = draft.state.real_players(past)[self.seat], draft.state.game.banked
        told = []
        if banked:
            # A wrong payment moved with its round, and a count may have found it since.
            moved = Movement(TRAY, seat_account(self.seat), extra, "mispay", self.seat)
            told = post_as_of(draft, draft.state.seq if mispaid.recovery else past.started, [moved])
        elif seat := draft.state.seat_of(player):
            seats.move_stack(draft, seat, DRIFT, extra, "mispay")
        if mispaid.recovery:
            house = TRAY if banked else POT
            ends = (house, PLAYERS) if extra > 0 else (PLAYERS, house)
            call = play.LateCall(*ends, self.amount, self.seat, player)
            return call_late(draft, past.number, [call])
        step = "Recover" if extra > 0 else "Make up"
        advice = f'To put it right, tap "{step}" on this round.'
        return " ".join(["Recorded, and no chips move yet.", *told, advice])

    def _check(self, past: Round, mispaid: play.Mispaid) -> None:
        if self.seat not in past.players:
            raise Refusal(f"Seat {self.seat} was not in round {past.number}")
        if not self.reason.strip():
            raise Refusal("A ruling needs a reason", "invalid")
        if mispaid.recovery:
            wrong = "overpaid" if self.what == "recovered" else "underpaid"
            over = outstanding(past, self.seat)
            most = max(over if wrong == "overpaid" else -over, 0)
            if self.amount > most:
                raise Refusal(
                    f"Seat {self.seat} stands {wrong} by {money(most)} in round {past.number}, so "
                    f"{money(self.amount)} cannot be {self.what.replace('-', ' ')}: "
                    "record the wrong amount first"
                )
        elif mispaid in past.mispaid and not self.again:
            raise Refusal(f"It is already recorded that seat {self.seat} was {self.what} this much")
