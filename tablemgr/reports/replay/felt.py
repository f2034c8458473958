"""The felt of one round, followed entry by entry, with a step for each thing that happened."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from tablemgr.cards import Card, card_name
from tablemgr.games.protocol import Move
from tablemgr.games.wording import describe
from tablemgr.journal.accounts import POT, bet_account, seat_account
from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.journal.wagers import ONLY_HAND, Wager
from tablemgr.money import money
from tablemgr.reports.reading.source import Source, narrowed
from tablemgr.reports.replay import wording
from tablemgr.reports.replay.wording import Place

StepKind = Literal["start", "card", "decision", "ruling", "end"]
BURNED = Place("burn")


class ReplayCard(Struct, frozen=True, omit_defaults=True):
    id: int
    card: Card | None
    mark: Literal["", "discarded", "unshown"] = ""


class ReplayHand(Struct, frozen=True):
    place: str
    seat: int
    cards: tuple[ReplayCard, ...]
    move: str  # The last one for this hand.
    net: int  # What has left or reached the seat for this hand so far.
    hand: str = ONLY_HAND
    staked: int = 0  # The part of what has left the seat that is still on the felt.


class ReplayStep(Struct):
    seq: int
    time: str
    kind: StepKind
    text: str
    by: str
    details: list[str]
    hands: list[ReplayHand] = []
    pot: int = 0
    card_id: int | None = None


class ReplayFelt:
    """`secrets` holds the cards never shown that an auditor may see. It is empty for all others."""

    def __init__(
        self,
        source: Source,
        number: int,
        entries: Sequence[Entry[Data]],
        secrets: Mapping[int, Card],
    ) -> None:
        self.source = source
        self.number = number
        self.secrets = secrets
        self.started: Entry[play.RoundStarted] | None = None
        self.outcome: play.Outcome | None = None
        self.spots: dict[str, str] = {}  # Their labels, by name.
        self.amounts: dict[Wager, int] = {}
        self.players: dict[int, str] = {}
        self.steps: list[ReplayStep] = []
        self._order: list[int] = []  # Cards, as they left the shoe.
        self._drawn: dict[int, str] = {}
        self._places: dict[int, Place] = {}
        self._faces: dict[int, Card] = {}
        self._decisions: dict[int, play.Decided] = {}
        self._nets: Counter[Place] = Counter()
        self._staked: Counter[Place] = Counter()
        self._pot = 0
        # These are laid out from the start, so that the seats do not shift as cards come.
        self._middle = dict.fromkeys(
            _place_of(data)
            for data in (entry.data for entry in entries)
            if isinstance(data, play.CardPlaced)
            and data.round == number
            and data.to in ("dealer", "board")
        )
        for entry in entries:
            self._follow(entry)

    @property
    def seats(self) -> list[int]:
        return sorted({*self.players, *(wager.seat for wager in self.amounts)})

    def _follow(self, entry: Entry[Data]) -> None:
        data = entry.data
        number = getattr(data, "round", None)
        in_play = self.started is not None and self.outcome is None
        if isinstance(data, play.CardRead):
            at = self._order.index(data.before) if data.before in self._order else len(self._order)
            self._order.insert(at, entry.seq)
            self._drawn[entry.seq] = self.source.local(entry)[11:19]
        elif number == self.number or (number is None and in_play):
            self._follow_cards(entry)
            self._follow_play(entry)
            if self.steps:
                self.steps[-1].hands, self.steps[-1].pot = self._hands(), self._pot

    def _follow_cards(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case play.CardPlaced():
                self._place(entry, data)
            case play.CardShown():
                self._faces[data.card_id] = data.card
                where = self._places.get(data.card_id, Place("dealer")).label
                text = f"{where} shows the {card_name(data.card)}"
                self._step(entry, "card", text, card_id=data.card_id)
            case play.Peeked():
                details = self._step(entry, "card", wording.peek(data), card_id=data.card_id)
                if data.keyed:
                    details.append("The card failed to read, so the dealer looked")
            case play.CardReplaced(keyed=True) if data.card_id in self._places:
                self._step(entry, "card", "A card is keyed in", card_id=data.card_id)
            case play.CardRemoved():
                self._places.pop(data.card_id, None)
                if data.how == "burned":
                    self._places[data.card_id] = BURNED

    def _place(self, entry: Entry[Data], data: play.CardPlaced) -> None:
        before = self._places.pop(data.card_id, None)
        if data.card:
            self._faces[data.card_id] = data.card
        face = self._faces.get(data.card_id)
        card = f"the {card_name(face)}" if face else "a card"
        if data.to == "held":
            self._step(entry, "card", f"Taken back off the felt: {card}")
            return
        place = self._places[data.card_id] = _place_of(data)
        if data.moved and before and (before.to, before.seat) == (place.to, place.seat):
            text = f"{before.label} moves {card} to hand {place.hand or 1}"
            self._step(entry, "card", text, card_id=data.card_id)
            return
        text = f"{place.label} gets {card}{'' if data.face_up else ', face down'}"
        text = "A card is burned" if data.to == "burn" else text
        details = self._step(entry, "card", text, card_id=data.card_id)
        drawn = self._drawn.get(data.card_id)
        if before:
            details.append("Moved by a correction")
        elif drawn and drawn != self.steps[-1].time[11:19]:
            details.append(f"It left the shoe at {drawn}, and was held")

    def _follow_play(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case play.RoundStarted():
                self._start(narrowed(entry, data))
            case play.Decided():
                self._decisions[entry.seq] = data
                details = self._step(entry, "decision", self._described(data))
                if data.drawn:
                    details.append("By drawing a card")
            case play.DecisionStruck() if data.decision_id in self._decisions:
                struck = self._decisions.pop(data.decision_id)
                self.steps[-1].details.append(f"Struck: {self._described(struck)}")
            case play.BetCorrected():
                self.amounts[data.wager] = data.new
                if data.player:
                    self.players[data.seat] = data.player
            case play.Transfer() if data.round and self.steps:
                self._transfer(data)
            case play.Ruling():
                details = self._step(entry, "ruling", data.text)
                if data.reason:
                    details.append(f"Reason: {data.reason}")
                if data.approver:
                    details.append(f"Approved by {self.source.staff(data.approver, entry)}")
            case play.Stopped():
                self._step(entry, "ruling", f"Play stopped: {data.text}")
            case play.Outcome():
                text = "The round is amended" if self.outcome else "The dealer confirms the payout"
                if self.started and self.started.data.untracked and not self.outcome:
                    text = "The round ends. Its bets were not tracked"
                self.outcome = data
                self._step(entry, "end", text).extend(wording.ending(data, self.spots))
            case lifecycle.CardsLooked():
                self._step(entry, "ruling", "An auditor saw the cards that were never shown")

    def _start(self, entry: Entry[play.RoundStarted]) -> None:
        data, self.started = entry.data, entry
        self.spots = {spot.name: spot.label for spot in self.source.game_of(data).spots}
        self.amounts, self.players = data.amounts(), dict(data.players)
        details = self._step(entry, "start", f"Round {data.round} starts")
        if data.button:
            details.append(f"Seat {data.button} has the button")
        # Format 1 has no transfer that places a bet for the dealer.
        for seat, bet in data.dealer_bets.items():
            details.append(f"Seat {seat} bets {money(bet)} for the dealer")

    def _transfer(self, data: play.Transfer) -> None:
        for account, change in ((data.source, -data.amount), (data.destination, data.amount)):
            if account == POT:
                self._pot += change
            elif account == seat_account(data.seat):
                self._nets[Place("seat", data.seat, data.hand)] += change
            elif account == bet_account(data.seat) and not data.for_dealer:
                self._staked[Place("seat", data.seat, data.hand)] += change
        self.steps[-1].details.append(wording.movement(data, self.spots))

    def _described(self, data: play.Decided) -> str:
        move = Move(data.seat, data.action, data.amount, data.card)
        return describe(self.source.phrases, move, data.hand)

    def _step(
        self, entry: Entry[Data], kind: StepKind, text: str, card_id: int | None = None
    ) -> list[str]:
        """Returns the step's details, to be added to."""
        by = (
            ""
            if entry.actor.startswith("@") or kind == "card"
            else self.source.staff(entry.actor, entry)
        )
        time = self.source.local(entry, "milliseconds")
        self.steps.append(ReplayStep(entry.seq, time, kind, text, by, [], card_id=card_id))
        return self.steps[-1].details

    def _hands(self) -> list[ReplayHand]:
        used = {*self._places.values(), *(place for place, net in self._nets.items() if net)}
        seated = {Place("seat", seat) for seat in self.seats}
        seated |= {place for place in used if place.to == "seat"}
        places = [*self._middle, *sorted(seated)]
        if BURNED in used:
            places.append(BURNED)
        return [self._hand(place) for place in places]

    def _hand(self, place: Place) -> ReplayHand:
        moves = [
            one
            for one in self._decisions.values()
            if place.to in ("seat", "dealer") and (one.seat, one.hand) == (place.seat, place.hand)
        ]
        recorded = self.outcome.discarded if self.outcome else ()
        # Until the payout lists the discards, they are the cards that decisions named.
        chosen = [] if recorded else [one.card for one in moves if one.card]
        cards = []
        for card_id in self._order:
            if self._places.get(card_id) == place:
                face = self._faces.get(card_id)
                if card_id in recorded:
                    cards.append(ReplayCard(card_id, face, "discarded"))
                elif face and face in chosen:
                    chosen.remove(face)
                    cards.append(ReplayCard(card_id, face, "discarded"))
                elif card_id in self.secrets:
                    cards.append(ReplayCard(card_id, self.secrets[card_id], "unshown"))
                else:
                    cards.append(ReplayCard(card_id, face))
        move = wording.short_move(moves[-1]) if moves else ""
        net = self._nets[place]
        staked = max(-net, 0) if self._pot else self._staked[place]
        return ReplayHand(place.label, place.seat, tuple(cards), move, net, place.hand, staked)


def _place_of(placed: play.CardPlaced) -> Place:
    if placed.to == "seat":
        return Place("seat", placed.seat, placed.hand)
    return Place(placed.to, hand=placed.hand)
