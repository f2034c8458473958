"""One round as the journal tells it: its cards and decisions, and the money that moved."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.journal.entries import Entry, lifecycle, play
from tablemgr.journal.record import Record
from tablemgr.journal.wagers import ONLY_HAND, Wager, WagerOnHand

PURPOSES = ("tip", "drift", "rake")  # Chips that move for any other reason are the wager's own.


class Place(Struct, frozen=True):
    to: str
    seat: int
    face_up: bool
    hand: str = ONLY_HAND


class Item(Struct, frozen=True, order=True):
    """Money is compared item by item, so that errors on two wagers cannot cancel."""

    wager: Wager
    hand: str
    account: str
    purpose: str = ""

    @property
    def staked(self) -> WagerOnHand:
        return WagerOnHand(self.wager, self.hand)


Money = dict[Item, int]  # What each item's account gained.


class Round:
    def __init__(self, started: Entry[play.RoundStarted], rules: lifecycle.RulesSet) -> None:
        self.started = started
        self.number = started.data.round
        self.rules = rules
        self.amounts = started.data.amounts()  # Bets, or stacks in poker.
        self.seats = sorted(started.data.players)
        self.players = dict(started.data.players)
        self.order: list[int] = []  # The ids of the cards on the felt.
        self.cards: dict[int, Card | None] = {}  # As read, or as a ruling replaced them.
        self.placed: dict[int, Place] = {}
        self.shown: set[int] = set()
        self.decisions: list[Entry[play.Decided]] = []
        self.peeks: dict[tuple[int, str], play.Peeked] = {}  # By card and ranks.
        self.openings: tuple[play.Opening, ...] = ()  # Those that hold whatever the cards say.
        self.moved: Money = defaultdict(int)
        self.voided: play.RoundVoided | None = None
        self.called: Money = {}  # What had moved when the screen last called chips.
        self.was_stopped = self.must_void = False
        self.finished: Entry[play.Outcome] | None = None

    def place(self, placed: play.CardPlaced) -> None:
        card_id = placed.card_id
        if placed.to == "held":
            self.order.remove(card_id)
        elif card_id not in self.order:
            self.order.append(card_id)
        self.placed[card_id] = Place(placed.to, placed.seat, placed.face_up, placed.hand)
        if placed.card:
            self.shown.add(card_id)

    def move(self, moved: play.Transfer) -> None:
        wager, purpose = moved.wager, moved.reason if moved.reason in PURPOSES else ""
        self.moved[Item(wager, moved.hand, moved.source, purpose)] -= moved.amount
        self.moved[Item(wager, moved.hand, moved.destination, purpose)] += moved.amount

    def uncalled(self) -> set[WagerOnHand]:
        """The wagers whose latest result a stop kept from the dealer."""
        moved = self.moved.items() if self.was_stopped else ()
        return {item.staked for item, amount in moved if self.called.get(item, 0) != amount}

    def _correct_bet(self, bet: play.BetCorrected) -> None:
        amounts = self.amounts | {bet.wager: bet.new}
        self.amounts = {wager: amount for wager, amount in amounts.items() if amount}
        if bet.player or any(one.seat == bet.seat and not one.for_dealer for one in self.amounts):
            self.seats = sorted({*self.seats, bet.seat})
        else:
            self.seats = [seat for seat in self.seats if seat != bet.seat]
            self.amounts = {one: n for one, n in self.amounts.items() if one.seat in self.seats}

    def see_meanwhile(self, entry: Entry[Any]) -> None:
        """An entry from its first card to its end that does not name it."""
        match data := entry.data:
            case play.CardRead():
                self.cards[entry.seq] = data.card
            case play.CardReplaced():
                self.cards[data.card_id] = data.new
            case play.Stopped() if entry.seq > self.started.seq:
                self.was_stopped = True
                self.must_void |= data.cause == "must-void"

    def see(self, entry: Entry[Any]) -> None:
        """Any entry that names this round."""
        match data := entry.data:
            case play.Decided():
                ids = [old.seq for old in self.decisions] if data.before else []
                at = ids.index(data.before) if data.before else len(self.decisions)
                self.decisions.insert(at, entry)
            case play.CardShown():
                self.shown.add(data.card_id)
            case play.CardExposed():
                self.placed.setdefault(data.card_id, Place("held", 0, False))
            case play.Peeked():
                self.peeks[data.card_id, data.ranks] = data
            case play.Outcome():
                self.finished = entry
            case play.CardPlaced():
                self.place(data)
            case play.Transfer():
                self.move(data)
            case play.Called():
                self.called = dict(self.moved)
            case play.DecisionStruck():
                del self.decisions[[old.seq for old in self.decisions].index(data.decision_id)]
            case play.CardRead():
                at = self.order.index(data.before) if data.before else len(self.order)
                self.order.insert(at, entry.seq)
                self.cards[entry.seq] = data.card
            case play.CardReplaced():
                self.cards[data.card_id] = data.new
                self.shown.discard(data.card_id)
            case play.CardRemoved():
                self.order.remove(data.card_id)
            case play.BetCorrected():
                self._correct_bet(data)
            case play.BettingKept():
                self.openings = data.openings
            case play.RoundVoided():
                self.voided = data


def read_round(
    record: Record, started: Entry[play.RoundStarted], amendments: Iterable[tuple[int, int]] = ()
) -> Round:
    """A finished round, from the entries alone. Each amendment is given by its first and last."""
    round_ = _as_finished(record, started)
    for first, last in amendments:
        for entry in record.entries(first, last):
            if getattr(entry.data, "round", None) == round_.number:
                round_.see(entry)
    return round_


def _as_finished(record: Record, started: Entry[play.RoundStarted]) -> Round:
    rules = record.entry(started.data.rules)
    if rules is None or not isinstance(rules.data, lifecycle.RulesSet):
        raise LookupError("the round's rules")
    round_ = Round(started, rules.data)
    for entry in record.entries(started.data.first_card):
        if getattr(entry.data, "round", None) == round_.number:
            round_.see(entry)
        else:
            round_.see_meanwhile(entry)
        if round_.finished:
            return round_
    raise LookupError("the round's end")


def find_start(record: Record, number: int, last: int) -> Entry[play.RoundStarted]:
    """By halving, since rounds come in order. It trusts no index, and keeps none."""
    first = 1
    while first <= last:
        middle = (first + last) // 2
        entries: Any = record.entries(middle, last)
        found: Entry[play.RoundStarted] | None = next(
            (entry for entry in entries if isinstance(entry.data, play.RoundStarted)), None
        )
        if found is None or found.data.round > number:
            last = middle - 1
        elif found.data.round < number:
            first = found.seq + 1
        else:
            return found
    raise LookupError("the round's start")
