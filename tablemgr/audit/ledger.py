"""Balances. Outside a round, each transfer must be the one that an entry before it calls for."""

from collections import defaultdict
from typing import Any, NamedTuple

from tablemgr.audit.findings import Log
from tablemgr.audit.games.registry import second_opinion
from tablemgr.audit.signers import Handlers
from tablemgr.journal.accounts import (
    DRIFT,
    DROP,
    PLAYERS,
    TIPS,
    TRAY,
    commission_account,
    seat_account,
)
from tablemgr.journal.entries import Entry, lifecycle, pit, play


class Movement(NamedTuple):
    source: str
    destination: str
    amount: int
    reason: str


# In poker, players bring their own chips to a seat and take them away with no other entry.
OWN_CHIPS = {
    (PLAYERS, "seat", "sit"),
    (PLAYERS, "seat", "add-chips"),
    ("seat", PLAYERS, "leave"),
    ("seat", "seat", "move"),
    ("seat", "seat", "amendment"),
    (PLAYERS, "seat", "amendment"),
    ("seat", PLAYERS, "amendment"),
}


COMMISSION_FOLLOWS = ("commission", "commission", "move")  # Its player, to another seat.


class Ledger:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.poker = second_opinion(log.verdict.game).poker
        self.balances: defaultdict[str, int] = defaultdict(int)
        self.box_cash = 0
        self._due: list[Movement] = []
        self._allowed: list[Movement] = []
        self._overdrawn: set[str] = set()
        self.handlers: Handlers = {
            play.Transfer: self._transfer,
            play.Mispaid: self._mispaid,
            pit.Exchanged: self._exchanged,
            pit.Tipped: self._tipped,
            pit.CommissionSettled: self._commission_settled,
            pit.StackCorrected: self._stack_corrected,
            lifecycle.Accepted: self._command_ended,
            lifecycle.Seal: self._command_ended,
        }

    def expect(self, source: str, destination: str, amount: int, reason: str) -> None:
        """This must follow within the command. A negative amount goes the other way."""
        if amount and source != destination:
            self._due.append(_movement(source, destination, amount, reason))

    def _transfer(self, entry: Entry[play.Transfer]) -> None:
        moved, balances = entry.data, self.balances
        source, destination, amount = moved.source, moved.destination, moved.amount
        if amount <= 0 or source == destination:
            self.log.find("ledger", "A transfer moves an amount above zero between two accounts")
        balances[source] -= amount
        balances[destination] += amount
        if moved.reason in ("cash", "rake", "rake-refund") and DROP in (source, destination):
            self.box_cash += amount if destination == DROP else -amount
        if self.poker and balances[source] < 0 and source.startswith("seat:"):
            self._overdrawn.add(source)
        if moved.round is None:
            self._explain(Movement(source, destination, amount, moved.reason), moved.seat)

    def _explain(self, movement: Movement, seat: int) -> None:
        source, destination, amount, reason = movement
        route = (source.partition(":")[0], destination.partition(":")[0], reason)
        if movement in self._due:
            self._due.remove(movement)
        elif movement in self._allowed:
            self._allowed = []
        elif not ((self.poker and route in OWN_CHIPS) or route == COMMISSION_FOLLOWS):
            why = f"Nothing calls for this transfer from {source} to {destination}"
            self.log.find("ledger", why, seat=seat or None, owed=0, recorded=amount)

    def _command_ended(self, _: Entry[Any]) -> None:
        if not (self._due or self._allowed or self._overdrawn):
            return
        for source, destination, amount, reason in self._due:
            why = f"The transfer from {source} to {destination} ({reason}) is missing"
            self.log.find("ledger", why, owed=amount, recorded=0)
        for account in sorted(self._overdrawn):
            if (balance := self.balances[account]) < 0:
                self.log.find("ledger", f"The stack of {account} is below zero", recorded=balance)
        self._due, self._allowed, self._overdrawn = [], [], set()

    def _exchanged(self, entry: Entry[pit.Exchanged]) -> None:
        tender, amount = entry.data.tender, entry.data.amount
        till = TRAY if self.poker else DROP
        if tender == "marker-repaid-cash":
            self.expect(PLAYERS, till, amount, "cash")
            self.expect(till, PLAYERS, amount, "marker")
            return
        paper = {"marker-repaid-chips": "marker", "cash-out": "cash"}.get(tender, tender)
        bought = amount if paper == tender else -amount
        self.expect(PLAYERS, till, bought, paper)
        self.expect(TRAY, PLAYERS, bought, "chips")
        if self.poker:
            reason = "buy-in" if paper == tender else "cash-out"
            self.expect(PLAYERS, seat_account(entry.data.seat), bought, reason)

    def _tipped(self, entry: Entry[pit.Tipped]) -> None:
        source = seat_account(entry.data.seat) if self.poker else PLAYERS
        self.expect(source, TIPS, entry.data.amount, "tip")

    def _commission_settled(self, entry: Entry[pit.CommissionSettled]) -> None:
        settled = entry.data
        destination = PLAYERS if settled.waived else TRAY
        self.expect(commission_account(settled.seat), destination, settled.amount, "commission")

    def _stack_corrected(self, entry: Entry[pit.StackCorrected]) -> None:
        change, stack = entry.data, seat_account(entry.data.seat)
        why = "The stack before the correction is not the ledger's"
        self.log.compare("ledger", why, self.balances[stack], change.old, seat=change.seat)
        self.expect(DRIFT, stack, change.new - change.old, "drift")

    def _mispaid(self, entry: Entry[play.Mispaid]) -> None:
        seat, amount = seat_account(entry.data.seat), entry.data.amount
        if self.poker:  # A stack changes only if that player still has one, at whichever seat.
            stacks = [account for account in self.balances if account.startswith("seat:")]
            self._allowed = [_movement(DRIFT, stack, amount, "mispay") for stack in stacks]
        else:
            self.expect(TRAY, seat, amount, "mispay")


def _movement(source: str, destination: str, amount: int, reason: str) -> Movement:
    ends = (source, destination) if amount > 0 else (destination, source)
    return Movement(*ends, abs(amount), reason)
