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
REKEYED = {
    (*ends, "rekey") for stack in ("seat", DRIFT) for ends in ((PLAYERS, stack), (stack, PLAYERS))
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
        self._rekeyed: set[int] = set()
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
        elif route in REKEYED and amount in self._rekeyed:
            return
        elif not ((self.poker and route in OWN_CHIPS) or route == COMMISSION_FOLLOWS):
            why = f"Nothing calls for this transfer from {source} to {destination}"
            self.log.find("ledger", why, seat=seat or None, owed=0, recorded=amount)

    def _command_ended(self, _: Entry[Any]) -> None:
        self._rekeyed.clear()
        if not (self._due or self._allowed or self._overdrawn):
            return
        for source, destination, amount, reason in self._due:
            why = f"The transfer from {source} to {destination} ({reason}) is missing"
            self.log.find("ledger", why, owed=amount, recorded=0)
        for account in sorted(self._overdrawn):
            if (balance := self.balances[account]) < 0:
                self.log.find("ledger", f"The stack of {account} is below zero", recorded=balance)
        self._due, self._allowed, self._overdrawn = [], [], set()

    def allow_rekeying(self, *amounts: int) -> None:
        """In poker a correction may change a stack, wherever its player now sits, by these."""
        self._rekeyed = {abs(amount) for amount in amounts} if self.poker else set()

    def _exchanged(self, entry: Entry[pit.Exchanged]) -> None:
        movements = exchange_movements(entry.data, poker=self.poker)
        for movement in movements:
            self.expect(*movement)
        if self.poker and movements and (chips := movements[-1]).reason == "chips":
            reason = "buy-in" if entry.data.tender in ("cash", "marker", "coupon") else "cash-out"
            self.expect(PLAYERS, seat_account(entry.data.seat), chips.amount, reason)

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
        amount = entry.data.amount
        if self.poker:  # A stack changes only if that player still has one, at whichever seat.
            stacks = [account for account in self.balances if account.startswith("seat:")]
            self._allowed = [_movement(DRIFT, stack, amount, "mispay") for stack in stacks]


def exchange_movements(exchange: pit.Exchanged, *, poker: bool) -> list[Movement]:
    """Between the player and the table. An amount below zero goes the other way."""
    tender, amount, till = exchange.tender, exchange.amount, TRAY if poker else DROP
    if tender in ("money-play-kept", "change-taken", "change-given"):
        return []
    if tender == "money-play":
        tender = "cash"
    if tender == "marker-repaid-cash":
        return [Movement(PLAYERS, till, amount, "cash"), Movement(till, PLAYERS, amount, "marker")]
    paper = {"marker-repaid-chips": "marker", "cash-out": "cash"}.get(tender, tender)
    bought = amount if paper == tender else -amount
    return [Movement(PLAYERS, till, bought, paper), Movement(TRAY, PLAYERS, bought, "chips")]


def _movement(source: str, destination: str, amount: int, reason: str) -> Movement:
    ends = (source, destination) if amount > 0 else (destination, source)
    return Movement(*ends, abs(amount), reason)
