"""Counts of the tray and of drop boxes."""

from tablemgr.journal.accounts import COUNT_ROOM, DROP, TRAY, UNEXPLAINED
from tablemgr.journal.entries import pit, play
from tablemgr.money import MAX_AMOUNT, money
from tablemgr.pit.books import Status
from tablemgr.pit.gaming_day import gaming_day, shift_at
from tablemgr.pit.roles import COUNT_TEAM
from tablemgr.pit.wording import slip_waits
from tablemgr.refusal import Refusal
from tablemgr.table import commission, limits, ratings, typos
from tablemgr.table.commands.base import (
    AmountOrZero,
    Ask,
    Chips,
    Command,
    Name,
    Seq,
    check_between_rounds,
)
from tablemgr.table.commands.players import vacate
from tablemgr.table.draft import Draft
from tablemgr.table.late_changes import difference_account
from tablemgr.table.state import State

COUNTS: dict[Status, tuple[pit.CountKind, ...]] = {
    "closed": ("opener",),
    "open": ("spot", "shift", "closer", "pause"),
    "paused": ("return",),
}


def chips_total(state: State, chips: dict[int, int]) -> int:
    for chip in chips:
        if chip not in state.house.chips:
            known = ", ".join(map(money, state.house.chips))
            raise Refusal(f"There is no chip of {money(chip)}: the chips are {known}", "invalid")
    total = sum(chip * count for chip, count in chips.items())
    if total > MAX_AMOUNT:
        raise Refusal(f"The total is above {money(MAX_AMOUNT)}", "invalid")
    return total


def in_order(chips: dict[int, int]) -> dict[int, int]:
    return {chip: count for chip, count in sorted(chips.items()) if count}


def check_other(state: State, count: pit.CountKind, other: int) -> None:
    if other and state.game.banked and count != "spot":
        raise Refusal("Count every chip: only a spot count judges some by eye", "invalid")


def second_counter(draft: Draft) -> str:
    second = draft.second_signer("A second member of the count team")
    if second.role not in COUNT_TEAM:
        raise Refusal(f"A {second.role} is not in the count team", "forbidden")
    return second.id


class Count(Command, frozen=True, kw_only=True):
    """Count the tray, blind, with a supervisor. An opener or a shift count mounts a drop box."""

    name = "count"
    by_dealer = False  # An opener makes its sender the dealer.
    later_fields = ("ask",)
    count: pit.CountKind
    chips: Chips
    other: AmountOrZero = 0
    box: Name = ""
    ask: Ask = False

    def run(self, draft: Draft) -> str:
        state, books = draft.state, draft.state.books
        self._check(draft)
        total = chips_total(state, self.chips) + self.other
        if self.ask:
            # One yes answers them all, so they are asked together.
            questions = (typos.about_count(state, total), self._about_unsigned_slips(state))
            typos.ask(" ".join(filter(None, questions)))
        last = books.last_count
        if last and self.count not in ("opener", "shift"):
            day, shift = last.day, last.shift
        else:
            day = gaming_day(state.house, draft.time).isoformat()
            shift = shift_at(state.house, draft.time)[0].name
        expected = books.balance(TRAY) if last else None
        chips = in_order(self.chips)
        signers = (draft.actor, draft.supervisor())
        # The box is pulled first, so that its drop belongs to the interval that the count ends.
        if books.box and (self.box.strip() or self.count == "closer"):
            drop = books.balance(DROP)
            draft.add(pit.BoxPulled(books.box, drop, books.box_cash))
            draft.transfer(DROP, COUNT_ROOM, drop, "box")
        counted = pit.Counted(
            self.count,
            chips,
            self.other,
            total,
            expected,
            *signers,
            day,
            shift,
            untracked=not state.knows_tray,
        )
        draft.add(counted)
        draft.transfer(difference_account(counted), TRAY, total - (expected or 0), "count")
        if self.box.strip():
            draft.add(pit.BoxMounted(self.box.strip()))
        self._open_or_close(draft)
        told = [self._verdict(state, total, expected)]
        if self.count in ("opener", "shift"):
            told.append(limits.start_shift(draft, shift, draft.supervisor()))
        if self.count == "closer":
            left = state.books.open_slips.values()
            told += (f"{slip_waits(slip)}: have it finished or voided." for slip in left)
        return " ".join(filter(None, told))

    def _about_unsigned_slips(self, state: State) -> str | None:
        """Chips that moved before the table signed would make this count and a later one differ."""
        unsigned = [
            f"{slip_waits(slip)}."
            for slip in state.books.open_slips.values()
            if not {"dealer", "supervisor"} <= slip.signed.keys()
        ]
        if self.count != "closer" or not unsigned:
            return None
        return (
            f"{' '.join(unsigned)} A closed table cannot sign a slip, so if its chips have "
            "come or gone, have it signed first. Close all the same?"
        )

    def _check(self, draft: Draft) -> None:
        state, status = draft.state, draft.state.books.status
        if self.count not in COUNTS[status]:
            raise Refusal(f"The table is {status}: its count is {' or '.join(COUNTS[status])}")
        if self.count != "opener":
            draft.check_dealer()
        check_between_rounds(state)
        if self.count == "closer":
            commission.check_none_owed(state)
        if self.count == "opener" and not self.box.strip():
            raise Refusal("An opener needs the number of the drop box", "invalid")
        if self.box.strip() and self.count not in ("opener", "shift"):
            raise Refusal("The drop box is changed at an opener or a shift count", "invalid")
        check_other(state, self.count, self.other)
        for serial, slip in state.books.open_slips.items():
            if slip.half_signed_at_table and status != "closed":
                raise Refusal(f"Slip {serial} is half signed: finish or void it first")

    def _open_or_close(self, draft: Draft) -> None:
        state = draft.state
        if self.count == "opener":
            draft.add(pit.DealerChanged(draft.actor, draft.person.name))
        if self.count in ("opener", "return") and state.procedure.has_rounds:
            fresh = state.procedure.fresh_each_round
            draft.add(play.Shuffled() if fresh else play.ShuffleDue("The table opens"))
        if self.count in ("closer", "pause"):
            for stop_id in state.stops:
                draft.add(play.Resumed(stop_id))
        if self.count == "closer":
            ratings.close(draft)
            for seat in sorted({*state.seats, *(wager.seat for wager in state.bets)}):
                vacate(draft, seat)

    def _verdict(self, state: State, total: int, expected: int | None) -> str:
        counted = f"Counted {money(total)}"
        if expected is None:
            return f"{counted}."
        difference = total - expected
        if self.count == "return":
            return f"{counted}. Play without the system changed the tray by {money(difference)}."
        if not state.knows_tray:
            return f"{counted}. Play changed the tray by {money(difference)}: no bets were tracked."
        if not difference:
            return f"{counted}, as expected."
        verdict = f"{counted}: {money(abs(difference))} {'over' if difference > 0 else 'short'}."
        raised = state.house.raises(difference)
        return f"{verdict} It is recorded, and raised with the pit." if raised else verdict


class CountBox(Command, frozen=True, kw_only=True):
    """The count room enters a drop box's cash, blind, by two people."""

    name = "count-box"
    roles = COUNT_TEAM
    by_dealer = False
    later_fields = ("ask",)
    pulled: Seq
    amount: AmountOrZero
    ask: Ask = False

    def run(self, draft: Draft) -> str:
        box = draft.state.books.pulled_boxes.get(self.pulled)
        if box is None:
            raise Refusal("That box is not waiting to be counted", "not-found")
        counters = (draft.actor, second_counter(draft))
        if self.ask:
            typos.ask(typos.about_box(draft.state, self.amount))
        draft.add(pit.BoxCounted(self.pulled, box.box, self.amount, box.cash, counters))
        difference = self.amount - box.cash
        draft.transfer(UNEXPLAINED, COUNT_ROOM, difference, "box-count")
        if not difference:
            return f"Box {box.box}: {money(self.amount)}, as recorded."
        side = "over" if difference > 0 else "short of"
        verdict = f"{money(abs(difference))} {side} the recorded {money(box.cash)}"
        return f"Box {box.box}: {money(self.amount)}, which is {verdict}."
