"""Fills and credits."""

from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit.roles import AUDITORS, EVERYONE, SURVEILLANCE, Person
from tablemgr.pit.slips import SIGNERS, Slip
from tablemgr.refusal import Refusal
from tablemgr.table import typos
from tablemgr.table.commands.base import Ask, Chips, Command, Text, Word
from tablemgr.table.commands.tray import chips_total, in_order
from tablemgr.table.draft import Draft


class RequestSlip(Command, frozen=True, kw_only=True):
    """A supervisor requests a fill from the cage, or a credit back to it."""

    name = "request-slip"
    by_dealer = False
    later_fields = ("ask",)
    slip: pit.SlipKind
    chips: Chips
    ask: Ask = False

    def run(self, draft: Draft) -> str:
        state, books = draft.state, draft.state.books
        if books.status == "closed" or books.last_count is None:
            raise Refusal("The table is closed: count the tray to open it")
        total = chips_total(state, self.chips)
        if not total:
            raise Refusal("A slip needs some chips", "invalid")
        if self.slip == "credit" and state.knows_tray and total > books.balance(TRAY):
            raise Refusal("The tray does not hold that much")
        if self.ask:
            typos.ask(typos.about_slip(state, self.slip, total))
        serial = f"{state.table}-{state.epoch}-{books.slips_issued + 1}"
        chips = in_order(self.chips)
        when = (books.last_count.day, books.last_count.shift)
        draft.add(
            pit.SlipRequested(serial, self.slip, chips, total, draft.acting_supervisor(), *when)
        )
        told = f"{self.slip.capitalize()} {serial} of {money(total)} is requested."
        waiting = [one for one in draft.state.books.open_slips.values() if one.account == TRAY]
        if self.slip == "credit" and sum(one.request.total for one in waiting) > books.balance(
            TRAY
        ):
            return f"{told} The tray does not hold enough for all the open credits: void one."
        return told


class OnSlip(Command, frozen=True, kw_only=True):
    roles = EVERYONE - AUDITORS - SURVEILLANCE
    by_dealer = False
    serial: Word

    def open_slip(self, draft: Draft) -> Slip:
        if self.serial not in draft.state.books.open_slips:
            why = "it is already complete or void, or was never requested here"
            raise Refusal(f"Slip {self.serial} is not open: {why}", "not-found")
        return draft.state.books.open_slips[self.serial]


class SignSlip(OnSlip, frozen=True, kw_only=True):
    """Sign a slip: as the one signed in, or as the one whose approval comes with it."""

    name = "sign-slip"
    capacity: pit.Capacity

    def run(self, draft: Draft) -> None:
        slip, signer = self.open_slip(draft), draft.approver or draft.person
        if self.capacity not in slip.due:
            raise Refusal(f"The {' or '.join(slip.due)} signs next")
        if signer.role not in SIGNERS[self.capacity]:
            raise Refusal(f"A {signer.role} cannot sign as the {self.capacity}", "forbidden")
        if signer.id in slip.signed.values():
            raise Refusal("A slip is signed by four different people", "forbidden")
        dealing = signer.id == draft.state.dealer
        if self.capacity in ("dealer", "supervisor"):
            if draft.state.books.status == "closed":
                raise Refusal("The table is closed: open it, or void the slip")
            if dealing != (self.capacity == "dealer"):
                raise Refusal("Whoever has the table signs as its dealer, and only so", "forbidden")
        too_much = slip.request.total > draft.state.books.balance(TRAY)
        if slip.account == TRAY and draft.state.knows_tray and too_much:
            raise Refusal("The tray no longer holds that much: void this credit")
        draft.add(pit.SlipSigned(self.serial, self.capacity, signer.id, signer.name))
        signed = Slip(slip.request, slip.signed | {self.capacity: signer.id})
        draft.transfer(slip.account, signed.account, slip.request.total, slip.request.slip)


def cashier_and_witness(draft: Draft) -> tuple[Person, Person]:
    cashier, witness = draft.person, draft.second_signer("A second person")
    if cashier.role != "cashier":
        cashier, witness = witness, cashier
    if cashier.role != "cashier":
        raise Refusal("A cashier must sign this", "forbidden")
    return cashier, witness


class VoidSlip(OnSlip, frozen=True, kw_only=True):
    """The cashier and a second signer void a slip. It keeps its serial; the chips go back."""

    name = "void-slip"
    reason: Text

    def run(self, draft: Draft) -> None:
        slip = self.open_slip(draft)
        if not self.reason.strip():
            raise Refusal("A void needs a reason", "invalid")
        cashier, witness = cashier_and_witness(draft)
        draft.add(pit.SlipVoided(self.serial, self.reason.strip(), cashier.id, witness.id))
        draft.transfer(slip.account, slip.origin, slip.request.total, slip.request.slip)
