"""Who may sign what, and the ruling that covers the entries of the present command."""

from collections.abc import Callable, Collection
from typing import Any

from tablemgr.audit.findings import Log
from tablemgr.journal.entries import Entry, lifecycle, pit, play

SUPERVISORS = ("supervisor", "manager")
DEALERS = ("dealer", *SUPERVISORS)
COUNT_TEAM = ("cashier", "auditor", "manager")
CONSOLE = "@console"
Handlers = dict[type, Callable[[Entry[Any]], None]]


class Signers:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.roles: dict[str, str] = {}
        self.ruling: play.Ruling | None = None
        self._restorer: Entry[lifecycle.EpochStarted] | None = None
        self.handlers: Handlers = {
            lifecycle.StaffEvent: self._staff,
            lifecycle.RulesSet: self._rules,
            lifecycle.LimitsPlanned: lambda entry: self.need(
                entry.data.approver, SUPERVISORS, "plan a shift's limits"
            ),
            lifecycle.EpochStarted: self._epoch,
            lifecycle.Seal: self._sealed,
            lifecycle.Accepted: self._command_ended,
            play.Ruling: self._ruling,
            play.Mispaid: lambda _: self.need_ruling("A mispay"),
            pit.Exchanged: self._exchanged,
            pit.Rated: lambda entry: self.need(entry.data.supervisor, SUPERVISORS, "rate a player"),
            pit.CommissionSettled: self._commission_settled,
            pit.DaySigned: lambda entry: self.need(entry.actor, ("auditor",), "sign a day off"),
            pit.DifferenceAnswered: lambda entry: self.need(
                entry.actor, ("auditor", *SUPERVISORS), "answer for a difference"
            ),
        }

    @property
    def approved(self) -> bool:
        return self.ruling is not None and bool(self.ruling.approver)

    def need_ruling(self, what: str) -> None:
        if not self.approved:
            self.log.find("signer", f"{what} needs a supervisor's ruling")

    def need(self, staff: str | None, roles: Collection[str], act: str) -> None:
        """A role is checked if the journal has recorded one for that person."""
        if not staff or staff.startswith("@"):
            self.log.find("signer", f"A member of staff must {act}")
        elif (role := self.roles.get(staff)) and role not in roles:
            self.log.find("signer", f"{staff} ({role}) may not {act}")

    def need_two(self, first: str, second: str | None, act: str) -> None:
        if first == second:
            self.log.find("signer", f"Two different people must {act}, not {first} alone")

    def _staff(self, entry: Entry[lifecycle.StaffEvent]) -> None:
        event = entry.data
        if event.event == "disabled":
            self.roles[event.staff] = "disabled"
        elif event.role and event.event in ("added", "role-set", "enabled", "signed-in"):
            self.roles[event.staff] = event.role

    def _rules(self, entry: Entry[lifecycle.RulesSet]) -> None:
        if entry.data.approver or entry.actor != "@table":
            self.need(entry.data.approver, SUPERVISORS, "approve a change of rules")

    def _epoch(self, entry: Entry[lifecycle.EpochStarted]) -> None:
        # Whoever has the floor's console can issue a code for a new box, as a manager can.
        self._restorer = None if entry.actor == CONSOLE else entry
        if not entry.data.reason.strip():
            self.log.find("signer", "A new epoch needs a reason")

    def _sealed(self, seal: Entry[lifecycle.Seal]) -> None:
        """An epoch brings its manager's role with it, if that is news to the journal."""
        if started := self._restorer:
            self._restorer, self.log.entry = None, started
            self.need(started.actor, ("manager",), "start an epoch")
            self.log.entry = seal

    def _ruling(self, entry: Entry[play.Ruling]) -> None:
        ruling = self.ruling = entry.data
        if ruling.approver:
            self.need(ruling.approver, SUPERVISORS, "approve a ruling")
            self.need_two(entry.actor, ruling.approver, "ask for and approve a ruling")
            if not ruling.reason.strip():
                self.log.find("signer", "A ruling needs a reason")

    def _exchanged(self, entry: Entry[pit.Exchanged]) -> None:
        if entry.data.tender.startswith("marker"):
            self.need(entry.data.approver, SUPERVISORS, "approve a marker")
            self.need_two(entry.actor, entry.data.approver, "enter and approve a marker")

    def _commission_settled(self, entry: Entry[pit.CommissionSettled]) -> None:
        if entry.data.waived:
            self.need_ruling("Writing off commission")

    def _command_ended(self, _: Entry[lifecycle.Accepted]) -> None:
        self.ruling = None
