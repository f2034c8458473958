"""Fills and credits: an unbroken series, four different signers, and chips that follow them."""

from typing import NamedTuple

from tablemgr.audit.findings import Log
from tablemgr.audit.ledger import Ledger
from tablemgr.audit.signers import DEALERS, SUPERVISORS, Handlers, Signers
from tablemgr.journal.accounts import CAGE, TRANSIT, TRAY
from tablemgr.journal.entries import Entry, lifecycle, pit

AT_TABLE = ("dealer", "supervisor")
# Who may give the first signature, the second, and so on.
SIGNS = {
    "fill": (("cashier",), ("runner",), AT_TABLE, AT_TABLE),
    "credit": (AT_TABLE, AT_TABLE, ("runner",), ("cashier",)),
}
# Where the chips are with no signature, with one, and so on.
CHIPS = {
    "fill": (CAGE, TRANSIT, TRANSIT, TRANSIT, TRAY),
    "credit": (TRAY, TRAY, TRANSIT, TRANSIT, CAGE),
}
ROLES = {
    "cashier": ("cashier",),
    "runner": ("runner",),
    "dealer": DEALERS,
    "supervisor": SUPERVISORS,
}


class CompletedSlip(NamedTuple):
    kind: pit.SlipKind
    total: int
    at_tray: int  # The seq at which its chips reached or left the tray.


class Slips:
    def __init__(self, log: Log, ledger: Ledger, signers: Signers) -> None:
        self.log, self.ledger, self.signers = log, ledger, signers
        self.epoch, self.issued = 1, 0
        self.open: dict[str, tuple[pit.SlipRequested, list[pit.SlipSigned]]] = {}
        self.complete: dict[str, CompletedSlip] = {}
        self._at_tray: dict[str, int] = {}
        self.handlers: Handlers = {
            pit.SlipRequested: self._requested,
            pit.SlipSigned: self._signed,
            pit.SlipVoided: self._voided,
            lifecycle.EpochStarted: self._epoch,
        }

    def _requested(self, entry: Entry[pit.SlipRequested]) -> None:
        slip = entry.data
        self.issued += 1
        series = f"{self.log.verdict.table}-{self.epoch}-"
        if slip.serial != f"{series}{self.issued}":
            self.log.find("slip", f"Slip {slip.serial} comes where {series}{self.issued} is due")
            # One gap is one finding.
            if (number := slip.serial.removeprefix(series)).isdecimal():
                self.issued = int(number)
        total = sum(chip * number for chip, number in slip.chips.items())
        self.log.compare("slip", f"Slip {slip.serial} does not add up", total, slip.total)
        self.signers.need(slip.supervisor, SUPERVISORS, "request a slip")
        self.open[slip.serial] = (slip, [])

    def _signed(self, entry: Entry[pit.SlipSigned]) -> None:
        new = entry.data
        if not self._is_open(new.serial):
            return
        slip, signed = self.open[new.serial]
        step = len(signed)
        if new.capacity not in SIGNS[slip.slip][step] or any(
            old.capacity == new.capacity for old in signed
        ):
            self.log.find("slip", f"The {new.capacity} signed slip {slip.serial} out of turn")
        if any(old.staff == new.staff for old in signed):
            self.log.find("signer", f"{new.staff} signed slip {slip.serial} twice")
        self.signers.need(new.staff, ROLES[new.capacity], f"sign a slip as the {new.capacity}")
        chips = CHIPS[slip.slip]
        self.ledger.expect(chips[step], chips[step + 1], slip.total, slip.slip)
        if (chips[step] == TRAY) != (chips[step + 1] == TRAY):
            self._at_tray[slip.serial] = entry.seq
        signed.append(new)
        if len(signed) == len(ROLES):
            del self.open[slip.serial]
            at_tray = self._at_tray.pop(slip.serial)
            self.complete[slip.serial] = CompletedSlip(slip.slip, slip.total, at_tray)

    def _voided(self, entry: Entry[pit.SlipVoided]) -> None:
        void = entry.data
        if not self._is_open(void.serial):
            return
        slip, signed = self.open.pop(void.serial)
        self.signers.need(void.cashier, ROLES["cashier"], "void a slip")
        self.signers.need_two(void.cashier, void.witness or void.cashier, "void a slip")
        if not void.reason.strip():
            self.log.find("slip", f"Slip {slip.serial} was voided with no reason")
        chips = CHIPS[slip.slip]
        self.ledger.expect(chips[len(signed)], chips[0], slip.total, slip.slip)

    def _is_open(self, serial: str) -> bool:
        if serial not in self.open:
            self.log.find("slip", f"Slip {serial} is not open")
        return serial in self.open

    def _epoch(self, entry: Entry[lifecycle.EpochStarted]) -> None:
        self.epoch, self.issued = entry.data.epoch, 0
