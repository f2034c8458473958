"""The felt of one round, followed entry by entry, with a step for each thing that happened."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from tablemgr.cards import Card, card_name
from tablemgr.journal.accounts import POT, seat_account
from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.money import money
from tablemgr.reports.source import Source, narrowed

StepKind = Literal["start", "card", "decision", "ruling", "end"]
MOVEMENTS = {
    "bet": "Seat {seat} bets {amount}",
    "ante": "Seat {seat} antes {amount}",
    "hazard": "Seat {seat} hazards {amount} more",
    "win": "Seat {seat} wins {amount}",
    "loss": "Seat {seat} loses {amount}",
    "rake": "Rake: {amount}",
    "uncalled": "Seat {seat} takes back {amount}, uncalled",
    "void": "Seat {seat} takes back {amount}, void",
    "tip": "Seat {seat} tips {amount}",
    "drift": "Seat {seat}'s stack differs by {amount}",
    "dealer-bet": "Seat {seat}'s bet for the dealer: {amount} to {destination}",
}
PLACES = {"dealer": "Dealer", "board": "Board", "burn": "Burned"}


class ReplayCard(Struct, frozen=True, omit_defaults=True):
    id: int
    card: Card | None
    mark: Literal["", "discarded", "unshown"] = ""


class ReplayHand(Struct, frozen=True):
    place: str
    seat: int
    cards: tuple[ReplayCard, ...]
    move: str  # The last one.
    net: int  # What has left or reached the seat so far.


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


class Felt:
    """`secrets` holds the cards never shown that an auditor may see. It is empty for all others."""

    def __init__(self, source: Source, number: int, secrets: Mapping[int, Card]) -> None:
        self.source = source
        self.number = number
        self.secrets = secrets
        self.started: Entry[play.RoundStarted] | None = None
        self.outcome: play.Outcome | None = None
        self.stakes: dict[int, int] = {}
        self.players: dict[int, str] = {}
        self.steps: list[ReplayStep] = []
        self._order: list[int] = []  # Cards, as they left the shoe.
        self._drawn: dict[int, str] = {}
        self._places: dict[int, tuple[str, int]] = {}
        self._faces: dict[int, Card] = {}
        self._decisions: dict[int, play.Decided] = {}
        self._balances: Counter[str] = Counter()

    def follow(self, entry: Entry[Data]) -> None:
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
                self.steps[-1].hands, self.steps[-1].pot = self._hands(), self._balances[POT]

    def _follow_cards(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case play.CardPlaced():
                self._place(entry, data)
            case play.CardShown():
                self._faces[data.card_id] = data.card
                text = f"{self._where(data.card_id)} shows the {card_name(data.card)}"
                self._step(entry, "card", text, card_id=data.card_id)
            case play.CardReplaced(keyed=True) if data.card_id in self._places:
                self._step(entry, "card", "A card is keyed in", card_id=data.card_id)
            case play.CardRemoved():
                self._places.pop(data.card_id, None)
                if data.how == "burned":
                    self._places[data.card_id] = ("burn", 0)

    def _place(self, entry: Entry[Data], data: play.CardPlaced) -> None:
        again = self._places.pop(data.card_id, None) is not None
        if data.card:
            self._faces[data.card_id] = data.card
        face = self._faces.get(data.card_id)
        card = f"the {card_name(face)}" if face else "a card"
        if data.to == "held":
            self._step(entry, "card", f"Taken back off the felt: {card}")
            return
        self._places[data.card_id] = (data.to, data.seat if data.to == "seat" else 0)
        text = f"{self._where(data.card_id)} gets {card}{'' if data.face_up else ', face down'}"
        text = "A card is burned" if data.to == "burn" else text
        details = self._step(entry, "card", text, card_id=data.card_id)
        drawn = self._drawn.get(data.card_id)
        if again:
            details.append("Moved by a correction")
        elif drawn and drawn != self.steps[-1].time[11:19]:
            details.append(f"It left the shoe at {drawn}, and was held")

    def _follow_play(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case play.RoundStarted():
                self.started = narrowed(entry, data)
                self.stakes, self.players = dict(data.stakes), dict(data.players)
                details = self._step(entry, "start", f"Round {data.round} starts")
                details += [f"Seat {data.button} has the button"] * bool(data.button)
                for seat, bet in data.dealer_bets.items():
                    details.append(f"Seat {seat} bets {money(bet)} for the dealer")
            case play.Decided():
                self._decisions[entry.seq] = data
                who = f"Seat {data.seat}" if data.seat else "Dealer"
                self._step(entry, "decision", f"{who}: {_move(data)}")
            case play.DecisionStruck() if data.decision_id in self._decisions:
                struck = self._decisions.pop(data.decision_id)
                who = f"seat {struck.seat}" if struck.seat else "the dealer"
                self.steps[-1].details.append(f"Struck: {who}'s {_move(struck)}")
            case play.BetCorrected(for_dealer=False):
                self.stakes[data.seat] = data.new
                self.players |= {data.seat: data.player} if data.player else {}
            case play.Transfer() if data.round and self.steps:
                self._balances[data.source] -= data.amount
                self._balances[data.destination] += data.amount
                self.steps[-1].details.append(_movement(data))
            case play.Ruling():
                details = self._step(entry, "ruling", data.text)
                details += [f"Reason: {data.reason}"] * bool(data.reason)
                details += [f"Approved by {self.source.staff(data.approver)}"] * bool(data.approver)
            case play.Stopped():
                self._step(entry, "ruling", f"Play stopped: {data.text}")
            case play.Outcome():
                text = "The round is amended" if self.outcome else "The dealer confirms the payout"
                self.outcome = data
                self._step(entry, "end", text)
            case lifecycle.CardsLooked():
                self._step(entry, "ruling", "An auditor saw the cards that were never shown")

    def _step(
        self, entry: Entry[Data], kind: StepKind, text: str, card_id: int | None = None
    ) -> list[str]:
        """Returns the step's details, to be added to."""
        by = "" if entry.actor.startswith("@") or kind == "card" else self.source.staff(entry.actor)
        time = self.source.local(entry, "milliseconds")
        self.steps.append(ReplayStep(entry.seq, time, kind, text, by, [], card_id=card_id))
        return self.steps[-1].details

    def _where(self, card_id: int) -> str:
        to, seat = self._places.get(card_id, ("dealer", 0))
        return PLACES.get(to, f"Seat {seat}")

    def _hands(self) -> list[ReplayHand]:
        used = {to for to, _ in self._places.values()} | (
            {"dealer"} if self.source.banked else set()
        )
        places: list[tuple[str, int]] = [(to, 0) for to in ("dealer", "board") if to in used]
        places += [("seat", seat) for seat in sorted(self.stakes)]
        places += [("burn", 0)] * ("burn" in used)
        return [self._hand(to, seat) for to, seat in places]

    def _hand(self, to: str, seat: int) -> ReplayHand:
        moves = [
            one for one in self._decisions.values() if one.seat == seat and to in ("seat", "dealer")
        ]
        recorded = self.outcome.discarded if self.outcome else ()
        chosen = [one.card for one in moves if one.action == "discard" and not recorded]
        cards = []
        for card_id in self._order:
            if self._places.get(card_id) == (to, seat):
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
        move, net = _move(moves[-1]) if moves else "", self._balances[seat_account(seat)]
        return ReplayHand(PLACES.get(to, f"Seat {seat}"), seat, tuple(cards), move, net)


def _move(decided: play.Decided) -> str:
    extra = card_name(decided.card) if decided.card else decided.amount and money(decided.amount)
    return f"{decided.action.replace('-', ' ')} {extra or ''}".strip()


def _movement(transfer: play.Transfer) -> str:
    wording = MOVEMENTS.get(transfer.reason, "Seat {seat} takes back its stake of {amount}")
    to = transfer.source if transfer.reverses else transfer.destination
    text = wording.format(seat=transfer.seat, amount=money(transfer.amount), destination=to)
    return f"Reversed: {text[0].lower()}{text[1:]}" if transfer.reverses else text
