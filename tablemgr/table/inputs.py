"""What reaches a table from its devices and its own process. None of it can be refused."""

from typing import Literal

import msgspec
from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.games.protocol import Game
from tablemgr.journal.entries import FORMAT, Data, lifecycle, play
from tablemgr.table import flow, stops
from tablemgr.table.currency import check_currency
from tablemgr.table.draft import Draft
from tablemgr.table.rules import set_rules
from tablemgr.table.script import Rules


class Input(Struct, frozen=True):
    def happen(self, draft: Draft) -> None:
        raise NotImplementedError


class ShoeReport(Input, frozen=True):
    """With `late`, `card` is the value of the last card that failed to read."""

    device: str
    kind: Literal["card", "unread", "doubt", "cut-card", "alarm", "notice"]
    card: Card | None = None
    detail: str = ""
    late: bool = False

    def __repr__(self) -> str:
        return f"ShoeReport({self.kind})"  # Keeps the card out of logs and tracebacks.

    def happen(self, draft: Draft) -> None:
        state = draft.state
        if self.late and self.card:
            self._learn(draft, self.card)
        elif self.kind in ("card", "unread") and not state.keying:
            flow.take_card(draft, play.CardRead(self.card))
            if stops.overdrawn(draft.state):
                text = f"More than {state.procedure.most_held} cards are drawn ahead"
                stops.stop_once(draft, "overdrawn", text)
        elif self.kind in ("card", "unread"):
            # The shoe is ruled broken, and the dealer keys this very card.
            draft.add(play.CardRemoved(draft.add(play.CardRead(self.card)), "struck"))
        elif self.kind == "cut-card" and not state.procedure.fresh_each_round:
            flow.cut_card(draft)
        elif self.kind == "doubt" and state.books.status == "open" and not state.keying:
            draft.add(play.Stopped("doubt", self.detail or "A read is in doubt", card=self.card))
        else:
            draft.add(lifecycle.DeviceNoted(self.device, self.detail or self.kind))
            if self.kind == "alarm" and state.books.status == "open" and not state.keying:
                stops.stop_once(draft, "check", f"Shoe alarm: {self.detail}")

    def _learn(self, draft: Draft, card: Card) -> None:
        state = draft.state
        on_felt = state.round.script.cards if state.round else ()
        dealt = next((one for one in on_felt + state.held if one.id == state.last_unread), None)
        if dealt and dealt.card is None:
            number = state.round.number if state.round and dealt in on_felt else None
            draft.add(play.CardReplaced(dealt.id, None, card, keyed=False, round=number))
            return
        draft.add(lifecycle.DeviceNoted(self.device, "A card's value came after it was needed"))
        if dealt and dealt.card != card:
            stops.check_felt(draft, "The shoe read a card differently from how it was keyed")


class ShoeReports(Input, frozen=True):
    reports: tuple[ShoeReport, ...]

    def happen(self, draft: Draft) -> None:
        for number, report in enumerate(self.reports):
            if number:
                flow.advance(draft)
            report.happen(draft)


class DeviceStatus(Input, frozen=True):
    """A device came or went. A card drawn while its reader is away is lost without trace."""

    device: str
    up: bool
    detail: str = ""
    reads_cards: bool = False

    def happen(self, draft: Draft) -> None:
        draft.add(lifecycle.DeviceChanged(self.device, self.up, self.detail))
        if not self.reads_cards or draft.state.keying:
            return
        if not self.up:
            stops.check_felt(draft, "The shoe went offline")
        # Between rounds too: the next round's first card may have been drawn meanwhile.
        elif not draft.state.at_rest or flow.card_is_due(draft.state):
            stops.stop_once(draft, "check", "The shoe was offline")


class Start(Input, frozen=True):
    """The process started, with these settings."""

    version: str
    game: Game
    house: lifecycle.House

    def happen(self, draft: Draft) -> None:
        if draft.state.format < FORMAT:
            draft.add(lifecycle.FormatRaised(FORMAT))
        draft.add(lifecycle.Started(self.version))
        state = draft.state
        check_currency(state, self.house, draft.time)
        if self.house != state.house or not state.rules_seq:
            draft.add(lifecycle.HouseSet(self.house))
        # Limits changed on the tablet stay until table.toml itself changes.
        if Rules(self.game.name, msgspec.json.encode(self.game.to_journal())) != state.file_rules:
            set_rules(draft, self.game, approver=None)
        if (
            state.round
            and not stops.of(state, "must-void")
            and not flow.matches_record(state.round)
        ):
            text = "This release does not work the round out as it was recorded"
            draft.add(play.Stopped("must-void", text))
        flow.reconcile(draft)  # A round begun in format 1 has no transfers for the dealer's bets.
        flow.call_chips(draft)
        stops.check_felt(draft, "The table restarted")


class StorageBack(Input, frozen=True):
    def happen(self, draft: Draft) -> None:
        draft.add(lifecycle.DeviceNoted("journal", "Writing failed for a time, and works again"))
        stops.check_felt(draft, "The journal could not be written for a time")


class Note(Input, frozen=True):
    """An entry that needs no deciding, such as a sign-in."""

    data: Data

    def happen(self, draft: Draft) -> None:
        draft.add(self.data)
