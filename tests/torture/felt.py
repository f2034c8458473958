"""What physically happens in a round. It hears nothing from the table."""

from collections import Counter

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Choice, Draw, Move, MoveCard, Peek, Reveal
from tablemgr.journal.accounts import POT, bet_account
from tablemgr.refusal import Refusal


class Felt:
    """`cards` have left the shoe for this round, in order. A card's id is its place among them."""

    def __init__(self, game, lineup, cards):
        self.game, self.lineup, self.cards = game, lineup, cards
        self.play = game.start(lineup)
        self.steps = []  # Each move, and each need that a card has met.
        self.placed = 0
        self.face_up = set()
        self.void = False
        self.lay_cards()

    @property
    def over(self):
        return self.void or self.play.need is None

    @property
    def moves(self):
        return [step for step in self.steps if isinstance(step, Move)]

    def move(self, move):
        self._step(move)
        self.lay_cards()

    def lay_cards(self):
        """Do all that needs no card from the shoe and no word from a player."""
        while not self.void:
            match need := self.play.need:
                case Draw() if self.placed < len(self.cards):
                    self._step(need)
                case Reveal() | Peek() | MoveCard():
                    self._step(need)
                case Choice(by_drawing=move) if move and move.seat == DEALER:
                    self._step(move)
                case _:
                    return

    def again(self, cards, steps):
        """The same steps, with the betting as it began. None if these cards do not allow them."""
        other = Felt(self.game, replace(self.lineup, openings=tuple(self.play.openings())), [])
        other.cards = cards
        try:
            for step in steps:
                if not isinstance(step, Move) and step != other.play.need:
                    return None
                other._step(step)
        except Refusal:
            return None
        return other

    def stakes(self):
        """The payments that players make by themselves, without a call."""
        return [
            paid
            for paid in self.play.payments
            if paid.destination in (POT, bet_account(paid.seat)) or paid.reason in ("tip", "drift")
        ]

    def gains(self, settled_hands_stand):
        """By account. Tips and miscounted stacks outlast a void."""
        standing = {
            (one.seat, one.spot, one.for_dealer, one.hand)
            for one in self.play.felt().payouts
            if one.at_once and settled_hands_stand
        }
        chips = Counter()
        for paid in self.play.payments:
            stands = (paid.seat, paid.spot, paid.for_dealer, paid.hand) in standing
            if not self.void or stands or paid.reason in ("tip", "drift"):
                chips[paid.source] -= paid.amount
                chips[paid.destination] += paid.amount
                if paid.for_dealer and paid.source == "players":
                    chips["players", paid.seat] -= paid.amount
                elif paid.for_dealer and paid.destination == "players":
                    chips["players", paid.seat] += paid.amount
        return chips

    def _step(self, step):
        match step:
            case Move():
                self.play.move(step)
            case Draw(face_up=face_up):
                self.placed += 1
                self._take(self.placed - 1, face_up)
            case Reveal(card_id=place):
                self._take(place, face_up=True)
            case MoveCard(card_id=place):
                self._take(place, face_up=False)
            case Peek(card_id=place, ranks=ranks):
                self.play.peeked(self.cards[place][0] in ranks)
        self.steps.append(step)

    def _take(self, place, face_up):
        self.play.take(place, self.cards[place] if face_up else None)
        if face_up:
            self.face_up.add(place)
