"""Plays a history's actions through a hand of stud. Player p1 has seat 1."""

from tablemgr.audit.games.stud.betting import Betting
from tablemgr.audit.games.stud.hand import Hand
from tablemgr.audit.games.stud.phh.read import Action, History
from tablemgr.audit.games.stud.seats import HAND_CARDS, Seat
from tablemgr.audit.script import Illegal
from tablemgr.cards import Card


class UnknownCard(Exception):
    """The rules need a card that the history gives as ??."""


class Replay:
    def __init__(self, history: History) -> None:
        seats = [Seat(number, stack) for number, stack in enumerate(history.stacks, 1)]
        _post_antes(seats, history)
        self.cards: list[Card | None] = []
        self.hand = Hand(history.rules, seats, self._value)
        self._claims_result = bool(history.finishing_stacks or history.winnings)
        self._shown: list[Seat] = []
        # For each player who wrote ?? in showing: the cards that they did show. None if that was
        # before the showdown, when holding a card back does not yet give it up.
        self._partly_shown: dict[Seat, list[Card | None] | None] = {}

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

    def finish(self) -> None:
        """Hands are compared only now, since a player may show again, or leave the showing out."""
        hand = self.hand
        if hand.over or hand.showdown is None:
            return
        for seat in hand.live if self._claims_result else self._shown:
            seat.shown = True
        for seat, shown in self._partly_shown.items():
            seat.cards = [at for at in seat.cards if self.cards[at]]
            if shown is not None:
                seat.cards = [at for at in seat.cards if at in seat.up or self.cards[at] in shown]
        hand.go_on()
        no_hand = [seat for seat in hand.live if len(seat.cards + hand.board) < HAND_CARDS]
        if sum(seat.won > 0 for seat in no_hand) > 1:
            raise UnknownCard("nobody showed enough cards to make a hand")

    def _value(self, position: int) -> Card:
        if (card := self.cards[position]) is None:
            raise UnknownCard("it depends on a card that is given as ??")
        return card

    def _expected(self) -> str:
        if self.hand.showdown is not None:
            return "The betting was already over"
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
            # If the low card is all in for the ante, the next player's call is the bring-in.
            inherited = not (
                self.hand.street or betting.opener or any(o.bet for o in betting.seats)
            )
            self.hand.act(
                seat, {"pb": call if inherited else "open", "f": "fold", "cc": call}[action.verb]
            )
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
        all_shown = hand.showdown is not None and set(hand.live) <= set(self._shown)
        if hand.over or (all_shown and action.verb == "muck"):
            return
        all_in = hand.turn is None and hand.street and sum(o.stack > 0 for o in hand.live) < 2
        if not seat.live or (hand.showdown is None and not all_in):
            raise Illegal(self._expected())
        if action.verb == "sm":
            self._shown.append(seat)
            self._partly_shown.pop(seat, None)
            if None in action.cards:
                self._partly_shown[seat] = None if hand.showdown is None else action.cards
        elif seat in self._shown:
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


def _post_antes(seats: list[Seat], history: History) -> None:
    for seat, ante in zip(seats, history.antes, strict=True):
        if history.antes_trimmed:
            seat.put_in(ante)
        else:
            seat.dead_ante = min(ante, seat.stack)
            seat.stack -= seat.dead_ante
    if history.antes_trimmed and len(set(history.antes)) > 1:
        # What nobody matched comes back at once, and can be bet.
        *_, second, most = sorted(seats, key=lambda seat: seat.total)
        most.stack, most.total = most.stack + most.total - second.total, second.total
