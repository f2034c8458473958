"""Correcting what was keyed: a buy-in, a tip, a count, a box or a slip. And adjustments."""

from datetime import date
from typing import Annotated, Literal, TypedDict, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.accounts import CAGE, COUNT_ROOM, PLAYERS, TIPS, TRAY, UNEXPLAINED
from tablemgr.journal.entries import pit, pit_corrections
from tablemgr.money import money
from tablemgr.pit import cash, entered
from tablemgr.pit.books import Books
from tablemgr.pit.ledger import Movement
from tablemgr.pit.roles import (
    AUDITORS,
    COUNT_TEAM,
    DEALERS,
    EVERYONE,
    MANAGERS,
    SUPERVISORS,
    SURVEILLANCE,
)
from tablemgr.pit.wording import COUNT_NAMES, correction_line, over_or_short
from tablemgr.refusal import Refusal
from tablemgr.table import register, seats
from tablemgr.table.cash_flags import flag_cash, today
from tablemgr.table.commands.base import (
    Amount,
    AmountOrZero,
    Chips,
    Command,
    Name,
    SeatNumber,
    Seq,
    Text,
    Word,
)
from tablemgr.table.commands.exchanges import check_exchange
from tablemgr.table.commands.slips import cashier_and_witness
from tablemgr.table.commands.tray import check_other, chips_total, in_order, second_counter
from tablemgr.table.draft import Draft
from tablemgr.table.late_changes import (
    change_stack,
    difference_account,
    post_as_of,
    signed_day_lines,
)

Kind = TypeVar("Kind", bound=entered.Item)


class Signed(TypedDict):
    reason: str
    approver: str


class Countersigned(Command, frozen=True, kw_only=True):
    """It needs a reason and a second signer, and may be made while the table is closed."""

    roles = DEALERS | AUDITORS
    by_dealer = False
    reason: Text

    def run(self, draft: Draft) -> str:
        if not self.reason.strip():
            raise Refusal("A correction needs a reason", "invalid")
        return " ".join(self.correct(draft))

    def correct(self, draft: Draft) -> list[str]:
        """Returns the sentences of its receipt."""
        raise NotImplementedError

    def approver(self, draft: Draft) -> str:
        """One of the two is a supervisor who is not dealing."""
        if draft.person.role not in SUPERVISORS or draft.actor == draft.state.dealer:
            return draft.supervisor()
        second = draft.second_signer("The dealer, or another supervisor,")
        if second.role not in DEALERS | AUDITORS:
            raise Refusal(f"A {second.role} cannot sign this correction", "forbidden")
        return second.id

    def signed(self, draft: Draft) -> Signed:
        return {"reason": self.reason.strip(), "approver": self.approver(draft)}


def recorded(draft: Draft, correction: pit_corrections.Countersigned) -> list[str]:
    draft.add(correction)
    return [f"{correction_line(correction)}."]


def _item(draft: Draft, kind: type[Kind], seq: int, what: str) -> Kind:
    log = draft.state.books.entered
    if isinstance(item := log.items.get(seq), kind):
        return item
    if 0 < seq <= log.forgotten:
        raise Refusal("That is too long ago to correct here: an auditor makes an adjustment")
    raise Refusal(f"Entry {seq} is not {what}", "not-found")


def _check_differs(old: object, new: object) -> None:
    if old == new:
        raise Refusal("That is what is recorded already: nothing is changed")


def _check_tray(draft: Draft, before: Books) -> None:
    state = draft.state
    if state.knows_tray and state.books.balance(TRAY) < min(before.balance(TRAY), 0):
        raise Refusal("The tray did not hold that much")


class CorrectExchange(Countersigned, frozen=True, kw_only=True):
    """Key a buy-in, marker, coupon or cash-out again. An amount of 0 voids it.

    What is left out stays as it is. `seat` gives it to the player who had that seat.
    """

    name = "correct-exchange"
    entry: Seq
    amount: AmountOrZero | None = None
    tender: pit.Tender | None = None
    reference: Name | None = None
    seat: SeatNumber | None = None

    def correct(self, draft: Draft) -> list[str]:
        before, signed = draft.state, self.signed(draft)
        item = _item(draft, entered.Exchange, self.entry, "an exchange")
        was, (now, seated) = item.data, self._as_keyed(draft, item)
        _check_differs(was, now)
        if now.amount:
            check_exchange(draft.state, now)
        correction = pit_corrections.ExchangeCorrected(item.seq, was, now, seated, **signed)
        told = recorded(draft, correction)
        movements = [
            Movement(source, destination, sign * exchange.amount, reason, exchange.seat)
            for exchange, sign in ((was, -1), (now, 1))
            for source, destination, reason in cash.routes(
                exchange.tender, banked=before.game.banked
            )
        ]
        told += post_as_of(draft, item.seq, movements)
        _check_tray(draft, before.books)
        people, changes = draft.state.books.people, dict[int | None, int]()
        for exchange, at, sign in ((was, item.seated, -1), (now, seated, 1)):
            visit = people.visit_at(exchange.seat, at)
            change = cash.stack_change(exchange.tender, sign * exchange.amount)
            changes[visit] = changes.get(visit, 0) + change
        for visit, change in changes.items():
            told += change_stack(draft, visit, item.seq, change)
        # The paper on the felt governs, so the register only warns.
        found = register.doubts(before, draft, replace(was, amount=0))
        found |= register.doubts(before, draft, now)
        told += register.note_doubts(draft, item.seq, found, correction.approver)
        return told + flag_cash(draft, before, now.player, now.day)

    def _as_keyed(self, draft: Draft, item: entered.Exchange) -> tuple[pit.Exchanged, int]:
        was = item.data
        now = replace(
            was,
            amount=was.amount if self.amount is None else self.amount,
            tender=self.tender or was.tender,
            reference=was.reference if self.reference is None else self.reference.strip(),
        )
        if self.seat in (None, was.seat):
            return now, item.seated
        seat = self.seat or was.seat
        seats.check_seat(draft.state, seat)
        people = draft.state.books.people
        if (visit := people.visit_at(seat, item.seq)) is not None:
            return replace(now, seat=seat, player=people.visits[visit].player), item.seq
        # The buy-in would have been the first that was known of them.
        for visit, one in people.visits.items():
            if visit > item.seq and one.stints[0].seat == seat:
                return replace(now, seat=seat, player=one.player), visit
        if seat in draft.state.seats or draft.state.books.status == "closed":
            raise Refusal(f"Nobody is known to have had seat {seat} at that time")
        return replace(now, seat=seat, player=seats.player_at(draft, seat)), draft.state.seq


class CorrectChips(Countersigned, frozen=True, kw_only=True):
    """Key a tip again, or in poker the chips that a player brought. An amount of 0 voids it."""

    name = "correct-chips"
    entry: Seq
    amount: AmountOrZero

    def correct(self, draft: Draft) -> list[str]:
        signed = self.signed(draft)
        item = _item(draft, entered.Chips, self.entry, "a tip, or chips brought to a stack")
        _check_differs(item.amount, self.amount)
        figures = (item.what, item.seat, item.amount, self.amount)
        told = recorded(draft, pit_corrections.ChipsCorrected(item.seq, *figures, **signed))
        more = self.amount - item.amount
        if item.what == "tip":
            draft.transfer(PLAYERS, TIPS, more, "tip", item.seat)
        visit = draft.state.books.people.visit_at(item.seat, item.seq)
        return told + change_stack(draft, visit, item.seq, -more if item.what == "tip" else more)


class CorrectCount(Countersigned, frozen=True, kw_only=True):
    """Give the chips that the tray really held at an earlier count."""

    name = "correct-count"
    entry: Seq
    chips: Chips
    other: AmountOrZero = 0

    def correct(self, draft: Draft) -> list[str]:
        signed = self.signed(draft)
        item = _item(draft, entered.Count, self.entry, "a count of the tray")
        count, chips = item.data, in_order(self.chips)
        check_other(draft.state, count.count, self.other)
        total = chips_total(draft.state, chips) + self.other
        _check_differs((count.chips, count.other), (chips, self.other))
        figures = (chips, self.other, count.total, total)
        draft.add(pit_corrections.CountCorrected(item.seq, *figures, **signed))
        told = f"{COUNT_NAMES[count.count]}: {money(total)}, not {money(count.total)}."
        if count.is_compared:
            told += f" It is {over_or_short(total - (count.expected or 0))}."
        more = Movement(difference_account(count), TRAY, total - count.total, "count")
        # A count at the change of day also ends the day before.
        ended = signed_day_lines(draft, item.seq - 1) if count.count != "opener" else []
        return list(dict.fromkeys([told, *post_as_of(draft, item.seq, [more]), *ended]))


class RecountBox(Countersigned, frozen=True, kw_only=True):
    """Two of the count team count a drop box again."""

    name = "recount-box"
    roles = COUNT_TEAM
    pulled: Seq
    amount: AmountOrZero

    def approver(self, draft: Draft) -> str:
        return second_counter(draft)

    def correct(self, draft: Draft) -> list[str]:
        signed = self.signed(draft)
        item = _item(draft, entered.Box, self.pulled, "a drop box")
        if item.counted is None:
            raise Refusal(f"Box {item.data.box} is not counted yet")
        _check_differs(item.counted, self.amount)
        figures = (item.data.box, item.counted, self.amount, item.data.cash)
        told = recorded(draft, pit_corrections.BoxRecounted(item.seq, *figures, **signed))
        draft.transfer(UNEXPLAINED, COUNT_ROOM, self.amount - item.counted, "box-count")
        told.append(f"It is {over_or_short(self.amount - item.data.cash)}.")
        return told + signed_day_lines(draft, item.seq)


class RenumberBox(Countersigned, frozen=True, kw_only=True):
    """Correct the number of the drop box on the table, or of the one `pulled` at that seq."""

    name = "renumber-box"
    box: Name
    pulled: Seq | None = None

    def correct(self, draft: Draft) -> list[str]:
        signed, old, new = self.signed(draft), draft.state.books.box, self.box.strip()
        if self.pulled is not None:
            old = _item(draft, entered.Box, self.pulled, "a drop box").data.box
        if old is None:
            raise Refusal("No drop box is on the table")
        if not new:
            raise Refusal("A drop box needs its number", "invalid")
        _check_differs(old, new)
        return recorded(draft, pit_corrections.BoxRenumbered(old, new, self.pulled, **signed))


class CorrectSlip(Countersigned, frozen=True, kw_only=True):
    """The cashier and a second signer give the chips that a complete slip really moved."""

    name = "correct-slip"
    roles = EVERYONE - AUDITORS - SURVEILLANCE
    serial: Word
    chips: Chips

    def approver(self, draft: Draft) -> str:
        cashier_and_witness(draft)
        return draft.second_signer("A second person").id

    def correct(self, draft: Draft) -> list[str]:
        signed, books = self.signed(draft), draft.state.books
        if self.serial in books.open_slips:
            raise Refusal(f"Slip {self.serial} is still open: void it, and request another")
        if (item := books.entered.slip(self.serial)) is None:
            raise Refusal(f"Slip {self.serial} is not a recent, complete slip", "not-found")
        slip, chips = item.data, in_order(self.chips)
        total = chips_total(draft.state, chips)
        _check_differs(slip.chips, chips)
        figures = (chips, slip.total, total)
        told = recorded(draft, pit_corrections.SlipCorrected(slip.serial, *figures, **signed))
        ends = (CAGE, TRAY) if slip.slip == "fill" else (TRAY, CAGE)
        told += post_as_of(draft, item.seq, [Movement(*ends, total - slip.total, slip.slip)])
        _check_tray(draft, books)
        return told


class Adjust(Countersigned, frozen=True, kw_only=True):
    """An auditor raises or lowers a figure of a gaming day. It counts today, and moves no chips."""

    name = "adjust"
    roles = AUDITORS
    day: Annotated[str, Meta(max_length=10, description="YYYY-MM-DD")]
    figure: pit_corrections.AdjustedFigure
    way: Literal["raise", "lower"]
    amount: Amount

    def approver(self, draft: Draft) -> str:
        second = draft.second_signer("A manager, or another auditor,")
        if second.role not in MANAGERS | AUDITORS:
            raise Refusal("A manager or another auditor signs an adjustment", "forbidden")
        return second.id

    def correct(self, draft: Draft) -> list[str]:
        try:
            day = date.fromisoformat(self.day).isoformat()
        except ValueError:
            raise Refusal(
                f"{self.day!r} is not a day: write it like 2026-03-31", "invalid"
            ) from None
        if day > today(draft):
            raise Refusal(f"{day} has not begun: it is now gaming day {today(draft)}", "invalid")
        amount = self.amount if self.way == "raise" else -self.amount
        figures = (today(draft), day, self.figure, amount)
        told = recorded(draft, pit_corrections.Adjusted(*figures, **self.signed(draft)))
        return [*told, f"The adjustment is dated {today(draft)}."]
