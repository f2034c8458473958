"""Drives a Play as a table does, keeping face-down values to itself."""

from collections import Counter

from tablemgr.cards import DECK, parse_cards
from tablemgr.files import Section
from tablemgr.games.protocol import Draw, Lineup, Move, Reveal
from tablemgr.games.stud import Stud
from tablemgr.journal.accounts import seat_account
from tablemgr.money import MINOR, parse_amount

LIMIT = {"ante": 1, "bring_in": 5, "small_bet": 20, "big_bet": 40}


def game(**settings):
    return Stud.from_settings(Section(settings, "table.toml"))


def parse_move(text):
    seat, action, *amount = text.split()
    return Move(int(seat), action, parse_amount(amount[0]) if amount else None)


class Dealer:
    def __init__(self, stud, stacks, cards, button=None):
        self.play = stud.start(Lineup.of(stacks, button))
        self.stub = list(cards)
        self.drawn = []  # A card's id is its place here.
        self.revealed = []

    def step(self):
        """Answer one Draw or Reveal."""
        need = self.play.need
        if isinstance(need, Reveal):
            self.revealed.append(need.card_id)
            self.play.take(need.card_id, self.drawn[need.card_id])
        else:
            self.drawn.append(self.stub.pop(0))
            self.play.take(len(self.drawn) - 1, self.drawn[-1] if need.face_up else None)

    def deal(self):
        while isinstance(self.play.need, Draw | Reveal):
            self.step()

    def do(self, *moves):
        """Each move comes after the cards that are due."""
        for move in moves:
            self.deal()
            self.play.move(parse_move(move))
        self.deal()

    def interrupt(self, move):
        self.play.move(parse_move(move))

    def go_until(self, done):
        """Deal, check, call and show."""
        while not done():
            if isinstance(self.play.need, Draw | Reveal):
                self.step()
            else:
                self.play.move(self.play.options()[0].move)

    def finish(self):
        self.go_until(lambda: self.play.need is None)

    def balances(self):
        balances = Counter()
        for payment in self.play.payments:
            balances[payment.source] -= payment.amount
            balances[payment.destination] += payment.amount
        return balances

    def net(self, seat):
        return self.balances()[seat_account(seat)]

    def hand(self, seat):
        return next(hand for hand in self.play.felt().hands if hand.seat == seat)

    def labels(self):
        return [option.label for option in self.play.options()]


def table(stacks, cards="", **settings):
    """Stacks from seat 1 up, in major units. The rest of the deck follows `cards`."""
    first = parse_cards(cards)
    deck = first + [card for card in DECK if card not in first]
    limit = {} if "spread" in settings else LIMIT
    seated = {seat: stack * MINOR for seat, stack in enumerate(stacks, 1)}
    return Dealer(game(**limit | settings), seated, deck)
