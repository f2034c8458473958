"""Collecting the commission that was marked."""

from tablemgr.journal.entries import play
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import commission
from tablemgr.table.commands.base import Command, SeatNumber, Text, check_open
from tablemgr.table.draft import Draft


def _owed(draft: Draft, seat: int | None) -> dict[int, int]:
    check_open(draft.state)
    owed = {one: n for one, n in commission.owed(draft.state).items() if seat in (None, one)}
    if not owed:
        raise Refusal(f"Seat {seat} owes no commission" if seat else "No commission is owed")
    return owed


class CollectCommission(Command, frozen=True, kw_only=True):
    """The dealer has taken all the commission that a seat owes, or that every seat owes."""

    name = "collect-commission"

    seat: SeatNumber | None = None

    def run(self, draft: Draft) -> str:
        owed = _owed(draft, self.seat)
        for seat, amount in owed.items():
            commission.settle(draft, seat, amount, draft.state.seats[seat].player or "")
        ways = {
            "collected": [f"{money(n)} from seat {seat}" for seat, n in owed.items() if n > 0],
            "returned": [f"{money(-n)} to seat {seat}" for seat, n in owed.items() if n < 0],
        }
        return " ".join(
            f"Commission {way}: {', '.join(each)}." for way, each in ways.items() if each
        )


class WaiveCommission(Command, frozen=True, kw_only=True):
    """A supervisor writes off what a seat owes, as when its player has gone without paying."""

    name = "waive-commission"

    seat: SeatNumber
    reason: Text

    def run(self, draft: Draft) -> str:
        amount, reason = _owed(draft, self.seat)[self.seat], self.reason.strip()
        if not reason:
            raise Refusal("A ruling needs a reason", "invalid")
        text = f"Seat {self.seat}'s commission of {money(amount)} is written off"
        approver = draft.supervisor()
        draft.add(play.Ruling(self.name, text, None, self.seat, approver, reason, "override"))
        player = draft.state.seats[self.seat].player or ""
        commission.settle(draft, self.seat, amount, player, waived=True)
        return f"{text}."
