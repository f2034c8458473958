"""A round's cards and decisions, handed to a game's rules in order, and what those make of them."""

from collections import defaultdict, deque
from collections.abc import Collection

from tablemgr.audit.recorded_round import Money, Place, Round
from tablemgr.cards import DECK, Card
from tablemgr.journal.entries.play import Decided

CARDS = frozenset(DECK)


class Waiting(Exception):
    """The rules need a card or a decision that the round does not have."""


class Illegal(Exception):
    """The round breaks the rules. The message names no card."""


class Owed:
    def __init__(self) -> None:
        self.money: Money = defaultdict(int)
        self.wagers: dict[int, int] = {}
        self.why: dict[int, str] = {}
        self.settled_at_once: set[int] = set()
        self.void_seats: set[int] = set()

    def move(self, seat: int, source: str, destination: str, amount: int, why: str = "") -> None:
        self.money[seat, source, why] -= amount
        self.money[seat, destination, why] += amount


class Script:
    """Cards are known by their position. The rules get a value only if it was shown."""

    def __init__(self, round_: Round, interrupting: Collection[str]) -> None:
        self._round = round_
        self._interrupting = interrupting
        self.count = len(round_.order)
        self.decisions = deque(entry.data for entry in round_.decisions)
        self.places: list[Place] = []

    def draw(self, to: str, seat: int, face_up: bool) -> int:
        if len(self.places) == self.count:
            raise Waiting("another card")
        self.places.append((to, seat, face_up))
        return len(self.places) - 1

    def value(self, position: int) -> Card:
        card_id = self._round.order[position]
        card = self._round.cards[card_id]
        if card is None or card not in CARDS or card_id not in self._round.shown:
            raise Waiting(f"card {card_id} to be shown")
        return card

    def unread(self, position: int) -> bool:
        return self._round.cards[self._round.order[position]] is None

    def interruption(self, *, before_card: bool) -> Decided | None:
        """The next decision, if it is one out of turn and its moment has come."""
        if not self.decisions or self.decisions[0].action not in self._interrupting:
            return None
        if before_card and len(self.places) < min(self.decisions[0].cards, self.count):
            return None
        return self.decisions.popleft()

    def decision(self, seat: int) -> Decided:
        who = f"seat {seat}" if seat else "the dealer"
        if not self.decisions:
            raise Waiting(f"a decision by {who}")
        if self.decisions[0].seat != seat:
            raise Illegal(f"Seat {self.decisions[0].seat} acted when it was the turn of {who}")
        return self.decisions.popleft()
