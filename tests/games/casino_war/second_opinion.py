"""Step 3: the rules a second time, for the audit. It imports nothing of the game."""

from tablemgr.audit.games.opinion import SecondOpinion, table_limits
from tablemgr.audit.script import Illegal

DEALER = 0
HEIGHT = {rank: height for height, rank in enumerate("23456789TJQKA")}


class Deal:
    """What happened, as far as the script goes."""

    def __init__(self, seats, script):
        self.seats, self.script = seats, script
        self.first, self.second = {}, {}  # The height of each seat's cards.
        self.wars, self.voided = set(), set()
        self.over = False

    def play(self):
        for seat in (*self.seats, DEALER):
            self.take_voids()
            self.deal(seat, self.first)
        for seat in self.seats:
            if self.first.get(seat) == self.first[DEALER]:
                self.ask(seat)
        for _ in range(3):
            if self.war_goes_on():
                self.script.draw("burn", DEALER, face_up=False)
        for seat in (*sorted(self.wars), DEALER):
            if self.war_goes_on():
                self.deal(seat, self.second)
        self.take_voids()
        self.over = True

    def deal(self, seat, heights):
        if seat not in self.voided:
            position = self.script.draw("dealer" if seat == DEALER else "seat", seat, face_up=True)
            heights[seat] = HEIGHT[self.script.value(position)[0]]

    def ask(self, seat):
        while seat not in self.voided and (void := self.script.interruption(before_card=False)):
            self.voided.add(void.seat)
        if seat in self.voided:
            return
        action = self.script.decision(seat).action
        if action == "war":
            self.wars.add(seat)
        elif action != "surrender":
            raise Illegal(f"Seat {seat} could only go to war or surrender")

    def take_voids(self):
        while void := self.script.interruption(before_card=True):
            self.voided.add(void.seat)

    def war_goes_on(self):
        self.take_voids()
        return bool(self.wars - self.voided)

    def won(self, wager, bet):
        seat = wager.seat
        tied = self.first[seat] == self.first[DEALER]
        if wager.spot == "tie":
            return 10 * bet if tied else -bet
        if seat in self.wars:
            return bet if self.second[seat] >= self.second[DEALER] else -2 * bet
        if tied:
            return -(bet // 2)
        return bet if self.first[seat] > self.first[DEALER] else -bet


def replay(round_, script, owed):
    deal = Deal(round_.seats, script)
    try:
        deal.play()
    finally:  # The script raises where it runs out, and a round in play is audited that far.
        owed.void_seats = deal.voided
        for wager, bet in round_.amounts.items():
            if wager.seat not in deal.voided:
                stake = 2 * bet if wager.spot == "main" and wager.seat in deal.wars else bet
                won = deal.won(wager, bet) if deal.over else None
                owed.bets[wager] = bet
                owed.against_the_house(wager, stake, won, "The cards give another result")


def limits(rules, spot):
    return range(100, rules["max_tie"] + 1) if spot == "tie" else table_limits(rules, spot)


OPINION = SecondOpinion(replay, limits=limits)
