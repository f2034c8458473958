"""Plays a history's actions through a hand of stud. Player p1 has seat 1."""

from tablemgr.audit.games.stud.betting import Betting
from tablemgr.audit.games.stud.hand import Hand
from tablemgr.audit.games.stud.phh.read import Action, History
from tablemgr.audit.games.stud.seats import Seat
from tablemgr.audit.script import Illegal
from tablemgr.cards import Card


class Unknown(Exception):
    """The rules need a card that the history gives as ??."""


class Replay:
    def __init__(self, history: History) -> None:
        seats = [Seat(number, stack) for number, stack in enumerate(history.stacks, 1)]
        for seat, ante in zip(seats, history.antes, strict=True):
            seat.put_in(ante)
        self.cards: list[Card | None] = []
        self.hand = Hand(history.rules, seats, self._value)
        self.shown_early: list[Seat] = []

    def play(self, action: Action) -> None:
        hand = self.hand
        seat = hand.seats[action.player - 1] if action.player else None
        if seat and action.verb in ("sm", "muck"):
            self._show_or_muck(seat, action)
        elif hand.over:
            raise Illegal("The hand was already over")
        elif seat is None or action.verb == "dh":
            for card in action.cards:
                self._deal(seat, card)
        elif hand.betting and seat is hand.turn:
            self._bet(hand.betting, seat, action)
        else:
            raise Illegal(self._expected())
        if hand.showdown is not None:
            self._show(self.shown_early)

    def show_the_rest(self) -> None:
        """Some histories leave the showing out."""
        if self.hand.showdown is not None:
            self._show(self.hand.live)

    def _value(self, position: int) -> Card:
        if (card := self.cards[position]) is None:
            raise Unknown("it depends on a card that is given as ??")
        return card

    def _expected(self) -> str:
        if self.hand.turn:
            return f"It was p{self.hand.turn.number}'s turn"
        seat = next((due.seat for due in self.hand.due if due.to != "burn"), None)
        return f"A card was due to p{seat.number}" if seat else "A community card was due"

    def _deal(self, seat: Seat | None, card: Card | None) -> None:
        """Histories have no burns, and give a player's first three cards together."""
        hand = self.hand
        if hand.reshuffle:
            hand.shuffle_burns_back()
        if hand.due and hand.due[0].to == "burn":
            self.cards.append(None)
            hand.deal(len(self.cards) - 1)
        at = next((at for at, due in enumerate(hand.due) if due.seat is seat), None)
        if at is None:
            raise Illegal("The hand was already over" if hand.over else self._expected())
        hand.due.insert(0, hand.due.pop(at))
        self.cards.append(None)
        self._learn(len(self.cards) - 1, card)
        hand.deal(len(self.cards) - 1)

    def _learn(self, position: int, card: Card | None) -> None:
        if card and card in self.cards:
            raise Illegal("One card of the deck appears twice")
        self.cards[position] = card

    def _bet(self, betting: Betting, seat: Seat, action: Action) -> None:
        if action.verb != "cbr":
            call = "call" if seat.bet < betting.to_call else "check"
            self.hand.act(seat, {"pb": "open", "f": "fold", "cc": call}[action.verb])
            return
        amount = action.amount
        covered = max(other.bet + other.stack for other in self.hand.live if other is not seat)
        whole = min(betting.base + betting.sizes[0], seat.bet + seat.stack)
        # A wager trimmed to what the others have left is the whole one, less what would come back.
        self.hand.act(seat, "bet", whole if betting.to_call < amount == covered < whole else amount)

    def _show_or_muck(self, seat: Seat, action: Action) -> None:
        """The order of showing moves no chips, and files are loose about it."""
        hand = self.hand
        self._see(seat, action.cards)
        if hand.over:
            return
        all_in = hand.turn is None and hand.street and sum(o.stack > 0 for o in hand.live) < 2
        if not seat.live or (hand.showdown is None and not all_in):
            raise Illegal(self._expected())
        if action.verb == "sm":
            self.shown_early.append(seat)
        elif seat in self.shown_early:
            raise Illegal(f"p{seat.number} had already shown")
        else:
            hand.act(seat, "muck")

    def _see(self, seat: Seat, shown: list[Card | None]) -> None:
        dealt = [self.cards[position] for position in seat.cards]
        unknown = [position for position in seat.cards if self.cards[position] is None]
        new = [card for card in shown if card and card not in dealt]
        known = [card for card in shown if card]
        if len(shown) > len(dealt) or len(new) > len(unknown) or len(set(known)) < len(known):
            raise Illegal(f"These are not the cards that p{seat.number} was dealt")
        for position, card in zip(unknown, new, strict=False):
            self._learn(position, card)

    def _show(self, seats: list[Seat]) -> None:
        if not self.hand.over:
            for seat in seats:
                seat.shown = True
            self.hand.go_on()
