"""A round's cards and decisions, handed to a game's rules in order."""

from collections import deque
from collections.abc import Collection

from msgspec.structs import replace

from tablemgr.audit.recorded_round import Place, Round
from tablemgr.cards import DECK, Card
from tablemgr.journal.entries.play import Decided
from tablemgr.journal.wagers import ONLY_HAND

CARDS = frozenset(DECK)


class Waiting(Exception):
    """The rules need a card or a decision that the round does not have."""


class Illegal(Exception):
    """The round breaks the rules. The message names no card."""


class Script:
    """Cards are known by their position. The rules get a value only if it was shown."""

    def __init__(self, round_: Round, interrupting: Collection[str]) -> None:
        self._round = round_
        self._interrupting = interrupting
        self.count = len(round_.order)
        self.decisions = deque(entry.data for entry in round_.decisions)
        self.places: list[Place] = []

    def draw(self, to: str, seat: int, face_up: bool, hand: str = ONLY_HAND) -> int:
        if len(self.places) == self.count:
            raise Waiting("another card")
        self.places.append(Place(to, seat, face_up, hand))
        return len(self.places) - 1

    def value(self, position: int) -> Card:
        card_id = self._round.order[position]
        card = self._round.cards[card_id]
        if card is None or card not in CARDS or card_id not in self._round.shown:
            raise Waiting(f"card {card_id} to be shown")
        return card

    def move(self, position: int, hand: str) -> None:
        """To another hand of the same seat."""
        self.places[position] = replace(self.places[position], hand=hand)

    def peek(self, position: int, ranks: str) -> bool:
        card_id = self._round.order[position]
        peeked, card = self._round.peeks.get((card_id, ranks)), self._round.cards[card_id]
        if peeked is None:
            raise Waiting(f"a peek at card {card_id}")
        # Until the card is shown, a finding on the peek would tell something more about it.
        if card and card_id in self._round.shown and (card[0] in ranks) != peeked.found:
            raise Illegal(f"The peek at card {card_id} does not agree with the card")
        return peeked.found

    def unread(self, position: int) -> bool:
        return self._round.cards[self._round.order[position]] is None

    def interruption(self, *, before_card: bool) -> Decided | None:
        """The next decision, if it is one out of turn and its moment has come."""
        if not self.decisions or self.decisions[0].action not in self._interrupting:
            return None
        if before_card and len(self.places) < min(self.decisions[0].cards, self.count):
            return None
        return self.decisions.popleft()

    def decision_in_window(self) -> Decided:
        """Where any seat may act, in any order."""
        if not self.decisions:
            raise Waiting("a decision")
        return self.decisions.popleft()

    def decision(self, seat: int, hand: str | None = None) -> Decided:
        who = f"seat {seat}" if seat else "the dealer"
        if not self.decisions:
            raise Waiting(f"a decision by {who}")
        if self.decisions[0].seat != seat:
            raise Illegal(f"Seat {self.decisions[0].seat} acted when it was the turn of {who}")
        if hand not in (None, self.decisions[0].hand):
            raise Illegal(f"A decision of {who} names another hand than the one in play")
        return self.decisions.popleft()
