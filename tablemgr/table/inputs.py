"""What reaches a table from its devices and its own process. None of it can be refused."""

from typing import Literal

import msgspec
from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.games.protocol import Ending, Game
from tablemgr.journal.entries import FORMAT, Data, lifecycle, play
from tablemgr.table import flow, reconciling, shoe_messages, stops
from tablemgr.table.currency import check_currency
from tablemgr.table.draft import Draft
from tablemgr.table.rules import set_rules
from tablemgr.table.script import Dealt, Rules
from tablemgr.table.shoe_says import ABANDONED, BURN_COUNT, OUTSIDE, WITHDRAWN, Position
from tablemgr.table.state import State
from tablemgr.table.work_out import work_out

TOO_LATE = "The shoe gave a card's value too late to be used."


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
    of_earlier_card: bool = False  # The late value is not the last unread card's.
    # From a shoe that runs the game itself.
    position: Position | None = None
    ending: Ending | None = None
    event: str = ""

    def __repr__(self) -> str:
        return f"ShoeReport({self.kind})"  # Keeps the card out of logs and tracebacks.

    def happen(self, draft: Draft) -> None:
        state = draft.state
        if _follows_shoe(state) and self._follow(draft):
            return
        if self.late and self.of_earlier_card:
            draft.add(lifecycle.DeviceNoted(self.device, TOO_LATE))
        elif self.late and self.card:
            unread = (dealt for dealt in state.cards if dealt.id == state.last_unread)
            self._learn(draft, next(unread, None), self.card)
        elif self.kind == "card" and not state.keying and _is_read_again(state, self.card):
            draft.add(play.Stopped("doubt", "The shoe read one card twice running", card=self.card))
        elif self.kind in ("card", "unread") and not state.keying:
            flow.take_card(draft, play.CardRead(self.card))
            _check_drawn_ahead(draft)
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

    @property
    def is_a_draw(self) -> bool:
        return self.kind in ("card", "unread") and not self.late

    def _follow(self, draft: Draft) -> bool:
        """False if it is a report that any shoe might give."""
        position = self.position
        if self.late and self.card:
            self._learn(draft, shoe_messages.late_card(draft, position), self.card)
        elif self.event in ("carried", "withdrawn"):
            shoe_messages.moved(draft, position or Position(WITHDRAWN))
        elif position and position.hand == BURN_COUNT:
            shoe_messages.burns_counted(draft, position.number)
        elif self.is_a_draw and (position or self.event == "drawn-outside"):
            shoe_messages.drawn(draft, self.card, position or Position(OUTSIDE))
            _check_drawn_ahead(draft)
        elif self.ending:
            shoe_messages.ended(draft, self.device, self.ending)
        elif self.event:
            if self.event != "overdraw":
                shoe_messages.ended(draft, self.device, ABANDONED)
            if self.event == "power-lost":
                return False  # A card may have gone with the report that was cut off.
            draft.add(lifecycle.DeviceNoted(self.device, self.detail))
        else:
            return False
        return True

    def _learn(self, draft: Draft, dealt: Dealt | None, card: Card) -> None:
        state = draft.state
        on_felt = state.round.script.cards if state.round else ()
        if dealt and dealt.card is None:
            number = state.round.number if state.round and dealt in on_felt else None
            draft.add(play.CardReplaced(dealt.id, None, card, keyed=False, round=number))
            return
        draft.add(lifecycle.DeviceNoted(self.device, "A card's value came after it was needed"))
        if dealt and dealt.card != card:
            stops.check_felt(draft, "The shoe read a card differently from how it was keyed")


def _follows_shoe(state: State) -> bool:
    return state.books.status == "open" and not state.keying and state.procedure.follows_shoe


def _is_read_again(state: State, card: Card | None) -> bool:
    """One deck has no second copy. Dealt face up, this read would give a downcard away."""
    round_ = state.round
    if round_ is None or state.game.decks != 1 or not state.cards:
        return False
    if state.held or not flow.card_is_due(state):  # It may be the next round's, after a shuffle.
        return False
    last = state.cards[-1]
    is_downcard = last.id not in (*round_.shown, *work_out(round_.script).play.returned)
    return is_downcard and last.card == card


def _check_drawn_ahead(draft: Draft) -> None:
    if stops.overdrawn(draft.state):
        text = f"More than {draft.state.procedure.most_held} cards are drawn ahead"
        stops.stop_once(draft, "overdrawn", text)


class ShoeReports(Input, frozen=True):
    reports: tuple[ShoeReport, ...]

    def happen(self, draft: Draft) -> None:
        for number, report in enumerate(self.reports):
            if number:
                flow.advance(draft)
            report.happen(draft)


class RoundCleared(Input, frozen=True):
    """The next round's first card is on its way, at a table where no tap ends a round."""

    @staticmethod
    def comes_before(state: State, other: Input) -> bool:
        if not (isinstance(other, ShoeReports) and other.reports and flow.ends_untapped(state)):
            return False
        first = other.reports[0]
        next_card = first.is_a_draw and not (first.event or state.held or state.keying)
        return next_card and flow.ends_round(state, first.position)

    def happen(self, draft: Draft) -> None:
        flow.finish_round(draft)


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
        if upgrades := draft.state.format < FORMAT:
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
            and not reconciling.matches_record(state.round)
        ):
            text = "This release does not work the round out as it was recorded"
            draft.add(play.Stopped("must-void", text))
        # A round begun in format 1 has no transfers for the dealer's bets, and no record of calls.
        reconciling.reconcile(draft)
        if upgrades or not draft.state.stops:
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
