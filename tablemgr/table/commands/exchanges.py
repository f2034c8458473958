"""Buy-ins, markers, coupons, changes of cash, and tips."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.accounts import PLAYERS, TIPS, TRAY
from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.wording import exchange_line
from tablemgr.refusal import Refusal
from tablemgr.table import register, seats, typos
from tablemgr.table.cash_flags import flag_cash, floor_total, today
from tablemgr.table.commands.base import Amount, Ask, Name
from tablemgr.table.commands.players import AtSeat, label_at, leave
from tablemgr.table.draft import Draft
from tablemgr.table.state import State


class Tip(AtSeat, frozen=True, kw_only=True):
    """A tip, which never touches the tray. In poker it comes from the seat's stack."""

    name = "tip"
    later_fields = ("ask",)
    amount: Amount
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        if self.ask:
            typos.ask(typos.about_chips(draft, "tip", self.seat, self.amount))
        draft.add(pit.Tipped(self.amount, draft.actor, self.seat))
        if draft.state.game.banked:
            draft.transfer(PLAYERS, TIPS, self.amount, "tip", self.seat)
        else:
            seats.move_stack(draft, self.seat, TIPS, -self.amount, "tip")
        return f"Tip of {money(self.amount)} from seat {self.seat}."


class Exchange(AtSeat, frozen=True, kw_only=True):
    """A buy-in for cash, a marker or a coupon; a marker repaid; in poker, chips cashed out.

    `money-play` is cash that was bet and lost, and `money-play-kept` cash that won or pushed.
    With `ask`, a marker's or a coupon's number that was ever used is refused.
    """

    name = "exchange"
    later_fields = ("new_player", "ask")
    tender: pit.Tender = "cash"
    amount: Amount
    reference: Name = ""
    new_player: Annotated[bool, Meta(description="Whoever held the seat has gone")] = False
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, banked = draft.state, draft.state.game.banked
        unusual = self.ask and typos.about_exchange(draft, self.tender, self.seat, self.amount)
        if self.new_player:
            leave(draft, self.seat)
        player, reference = seats.player_at(draft, self.seat), self.reference.strip()
        exchange = pit.Exchanged(
            self.tender, self.amount, self.seat, player, today(draft), reference
        )
        check_exchange(before, exchange)
        if obstacle := register.obstacle(before, draft.known, exchange, strict=self.ask):
            raise Refusal(" ".join([f"{obstacle}.", *register.cut_off_lines(draft)]))
        if self.ask:
            trial = draft.on_state(draft.state)
            trial.known = draft.known
            trial.add(exchange)
            found = list(register.doubts(before, trial, exchange).values())
            if found:
                found += [*register.cut_off_lines(draft), "Take it all the same?"]
            typos.ask(" ".join(filter(None, [unusual or "", *found])))
        if self.tender.startswith("marker"):
            exchange = replace(exchange, approver=draft.supervisor())
        buys = self.tender in cash.BUYS_CHIPS
        if buys and banked and before.knows_tray and self.amount > before.books.balance(TRAY):
            raise Refusal("The tray does not hold that much: call for a fill")
        entry = draft.add(exchange)
        for source, destination, reason in cash.routes(self.tender, banked=banked):
            draft.transfer(source, destination, self.amount, reason, self.seat)
        if not banked and (change := cash.stack_change(self.tender, self.amount)):
            seats.move_stack(draft, self.seat, PLAYERS, change, "buy-in" if buys else "cash-out")
        told = f"{exchange_line(exchange)}: {label_at(draft, self.seat)}."
        return " ".join([told, *_consequences(draft, before, entry, exchange)])


def _consequences(draft: Draft, before: State, entry: int, exchange: pit.Exchanged) -> list[str]:
    told = list(register.balance_lines(draft, exchange))
    found = register.doubts(before, draft, exchange)
    told += register.note_doubts(draft, entry, found, exchange.approver)
    if direction := cash.CASH.get(exchange.tender):
        told += floor_total(draft, exchange.player, direction)
    told += flag_cash(draft, before, exchange.player)
    # No other table can know more of a stranger's cash.
    if exchange.reference or not is_unnamed(draft.state.books.identities().of(exchange.player)):
        told += register.cut_off_lines(draft)
    return told


class ChangeCash(AtSeat, frozen=True, kw_only=True):
    """Cash is changed for other cash. It counts as cash in and as cash out, and is not drop.

    Both amounts are in the table's currency. `reference` says what foreign cash it was.
    """

    name = "change-cash"

    amount: Amount
    given: Annotated[Amount | None, Meta(description="If it is not the same amount")] = None
    reference: Name = ""
    ask: Ask = False

    def at_seat(self, draft: Draft) -> str:
        before, given = draft.state, self.given or self.amount
        if self.ask:
            typos.ask(typos.about_exchange(draft, "change-taken", self.seat, self.amount))
        player, reference = seats.player_at(draft, self.seat), self.reference.strip()
        taken = pit.Exchanged(
            "change-taken", self.amount, self.seat, player, today(draft), reference
        )
        entry = draft.add(taken)
        draft.add(replace(taken, tender="change-given", amount=given))
        changed = f"Cash of {money(self.amount)} is changed for {money(given)}"
        told = f"{changed} at seat {self.seat}: {label_at(draft, self.seat)}."
        return " ".join([told, *_consequences(draft, before, entry, taken)])


def check_exchange(state: State, exchange: pit.Exchanged) -> None:
    if exchange.tender == "cash-out" and state.game.banked:
        raise Refusal("Chips are cashed at the cage")
    if exchange.tender.startswith("money-play") and not state.game.banked:
        raise Refusal("Cash does not play in poker: the player buys chips")
    if exchange.tender.startswith("marker"):
        if not exchange.reference:
            raise Refusal("A marker needs its number", "invalid")
        if is_unnamed(state.books.identities().of(exchange.player)):
            raise Refusal("A marker is a named player's: name the player first")
