"""What physically happens in a round. It hears nothing from the table."""

from collections import Counter

from tablemgr.games.protocol import Choice, Draw, Reveal
from tablemgr.journal.accounts import seat_account


class Felt:
    """`cards` have left the shoe for this round, in order. A card's id is its place among them."""

    def __init__(self, game, lineup, cards):
        self.lineup, self.cards = lineup, cards
        self.play = game.start(lineup)
        self.moves = []
        self.placed = 0
        self.face_up = set()
        self.void = False
        self.lay_cards()

    @property
    def over(self):
        return self.void or self.play.need is None

    def move(self, move):
        self.play.move(move)
        self.moves.append(move)
        self.lay_cards()

    def lay_cards(self):
        """Do all that needs no card from the shoe and no word from a player."""
        while True:
            match self.play.need:
                case Draw(face_up=face_up) if self.placed < len(self.cards):
                    self.placed += 1
                    self._take(self.placed - 1, face_up)
                case Reveal(card_id=place):
                    self._take(place, face_up=True)
                case Choice(by_drawing=move) if move:
                    self.play.move(move)
                    self.moves.append(move)
                case _:
                    return

    def payouts(self, settled_hands_stand):
        payouts = self.play.felt().payouts
        return [one for one in payouts if not self.void or (one.at_once and settled_hands_stand)]

    def gains(self, settled_hands_stand):
        """By how much each seat's chips grew. Tips and miscounted stacks outlast a void."""
        standing = {payout.seat for payout in self.payouts(settled_hands_stand)}
        chips = Counter()
        for paid in self.play.payments:
            if not self.void or paid.seat in standing or paid.reason in ("tip", "drift"):
                chips[paid.source] -= paid.amount
                chips[paid.destination] += paid.amount
        return {seat: gain for seat in self.lineup.seats if (gain := chips[seat_account(seat)])}

    def _take(self, place, face_up):
        self.play.take(place, self.cards[place] if face_up else None)
        if face_up:
            self.face_up.add(place)
