"""The cards of one shoe as anyone standing at the table has seen them."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from tablemgr.cards import DECK, Card
from tablemgr.journal.entries import play

# No shoe is this long. The bound is for a journal that never shuffles.
MOST_CARDS = 1_000
CARDS = frozenset(DECK)


class Slot(Struct, gc=False):
    """A place in the order of dealing. `card` is None until it has been shown."""

    id: int
    round: int | None
    to: play.Place
    seat: int
    hand: str
    face_up: bool
    card: Card | None = None


class Finished(NamedTuple):
    outcome: play.RoundFinished
    players: Mapping[int, str]


class ShownShoe:
    def __init__(self, decks: int, time: str, shuffler: str) -> None:
        self.decks = decks
        self.time = time
        self.shuffler = shuffler
        self.unshuffled = False  # An alert has said so.
        self.slots: list[Slot] = []
        self.shown = 0
        self.copies: Counter[Card] = Counter()  # How many of each card have been shown.
        self.left_early: set[tuple[int, int]] = set()  # Round and seat of hands settled at once.
        self.finished: deque[Finished] = deque(maxlen=MOST_CARDS)  # Its rounds, in a banked game.
        self._positions: dict[int, int] = {}

    def place(self, placed: play.CardPlaced) -> int | None:
        """The card's position, if this shows it for the first time."""
        if (position := self._positions.get(placed.card_id)) is not None:
            slot = self.slots[position]
            slot.round, slot.to = placed.round, placed.to
            slot.seat, slot.hand = placed.seat, placed.hand
        elif len(self.slots) < MOST_CARDS:
            self._positions[placed.card_id] = len(self.slots)
            self.slots.append(
                Slot(
                    placed.card_id,
                    placed.round,
                    placed.to,
                    placed.seat,
                    placed.hand,
                    placed.face_up,
                )
            )
        return self.show(placed.card_id, placed.card) if placed.card else None

    def show(self, card_id: int, card: Card | None) -> int | None:
        position = self._positions.get(card_id)
        if position is None or card not in CARDS or self.slots[position].card == card:
            return None
        if self.slots[position].card:
            self.forget(card_id)
        self.slots[position].card = card
        self.shown += 1
        self.copies[card] += 1
        return position

    def forget(self, card_id: int) -> None:
        """What was shown of this card was wrong."""
        position = self._positions.get(card_id)
        if position is not None and (card := self.slots[position].card):
            self.slots[position].card = None
            self.shown -= 1
            self.copies[card] -= 1

    def remove(self, removed: play.CardRemoved) -> None:
        if removed.how == "burned":
            self.place(play.CardPlaced(removed.card_id, "burn", removed.round))
        elif removed.card_id in self._positions:
            self.forget(removed.card_id)
            del self.slots[self._positions[removed.card_id]]
            self._positions = {slot.id: position for position, slot in enumerate(self.slots)}

    def rounds(self, first: int) -> list[int]:
        """The rounds of the cards from this position on."""
        return [slot.round for slot in self.slots[first:] if slot.round]

    def hand(self, round_: int, seat: int) -> Sequence[Card]:
        """A seat's shown cards in the latest round."""
        cards = []
        for slot in reversed(self.slots):
            if slot.round is not None and slot.round < round_:
                break
            if slot.seat == seat and slot.to == "seat" and slot.card:
                cards.append(slot.card)
        return cards[::-1]

    def cards_by_seat(self, round_: int) -> dict[int, list[Card]]:
        """The shown cards of the latest round's hands, the dealer's too, in the order dealt."""
        cards: dict[int, list[Card]] = {}
        for slot in reversed(self.slots):
            if slot.round is not None and slot.round < round_:
                break
            if slot.card and slot.to in ("seat", "dealer"):
                cards.setdefault(slot.seat, []).insert(0, slot.card)
        return cards
