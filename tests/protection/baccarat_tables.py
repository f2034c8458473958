"""Baccarat tables for the detectors: honest ones, counters, and a crew with a false shuffle."""

from collections import Counter
from itertools import groupby

from msgspec.structs import replace

from hw_sim import players
from tablemgr.games.baccarat.coup import VALUES
from tablemgr.games.protocol import Lineup
from tablemgr.odds.simulation import play_out
from tests.games.baccarat.tables import EVERY_SIDE_BET
from tests.protection import frauds
from tests.protection.fast_table import UNIT, game_named

LONG_ODDS = ("tie", *EVERY_SIDE_BET)
# A simple count for Banker's three-card 7, by value. It bets from a true count of 4.
SEVEN_TAGS = (0, 0, 0, 0, -1, -1, -1, -1, 2, 2)


class Table(frauds.Watched, frauds.Accidents):
    """Seats follow the last winner or pick a side at random, and play side bets in streaks."""

    def __init__(self, seed, seats=3, ways=players.HONEST, crooked=None, pipeline=None, **rules):
        game = game_named("baccarat", seats=list(range(1, 10)), side_bets=EVERY_SIDE_BET, **rules)
        bettors = [ways[(seed + seat) % len(ways)] for seat in range(seats)]
        super().__init__(seed, bettors, game, crooked, pipeline)
        self.depth = 0.95
        self.on_sides = {seat: set() for seat in self.bettors}

    def spot(self, seat):
        if self.last[seat][1] >= 0 and seat % 2 and seat in self.spots:
            return self.spots[seat]
        return self.rng.choice(("player", "banker"))

    def side_bets(self, seat):
        on = self.on_sides[seat]
        on = self.on_sides[seat] = {
            spot for spot in LONG_ODDS if self.rng.random() < (0.7 if spot in on else 0.05)
        }
        return dict.fromkeys(sorted(on), UNIT)


class Counted(Table):
    """Seat 1 bets on `target` only when the shoe is good for it."""

    target = "banker-seven"

    def side_bets(self, seat):
        if seat != 1:
            return super().side_bets(seat)
        left = 52 * self.game.decks - len(self.shown)
        if self.target == "banker-seven":
            good = sum(SEVEN_TAGS[VALUES[card[0]]] for _, card in self.shown) * 52 / left >= 4
        else:
            gone = Counter(card[0] for _, card in self.shown)
            ranks = [4 * self.game.decks - gone[rank] for rank in VALUES]
            good = 12 * sum(n * (n - 1) for n in ranks) > left * (left - 1)
        return {self.target: UNIT} if good else {}


def counting(seed, target="banker-seven", most=800, seats=3):
    """Coups."""
    floor = Counted(seed, seats, (players.at_random,))
    floor.target = target
    return floor, floor.until_alert(most)


class Foreseen(Table):
    """Seat 1 bets the least, but 20 times that on the winner of a coup within `run`."""

    run_of_cards = range(0)

    def foreseen_winner(self):
        at = len(self.laid)
        if at - 4 not in self.run_of_cards or at + 5 not in self.run_of_cards:
            return None
        coup = play_out(self.game.start(Lineup((), ())), iter(self.stack.cards))
        winner = coup.felt().ending.winner
        return None if winner == "tie" else winner

    def stakes(self):
        return super().stakes() | {1: UNIT * (20 if self.foreseen_winner() else 1)}

    def spot(self, seat):
        return (seat == 1 and self.foreseen_winner()) or super().spot(seat)


def false_shuffle(seed, seats=5, knows=True):
    """The alerts that name winners. The crew knows the run once four of its cards are out."""
    floor = Foreseen(seed, seats, (players.at_random,))
    start, length = frauds.leave_slug(floor)
    floor.run_of_cards = range(start, start + length) if knows else range(0)
    while len(floor.laid) < start + length + 6:
        floor.deal()
    return floor, [alert for alert in floor.alerts if "won big" in alert.text]


def hand_by_hand(floor, first="player"):
    cards = []
    for _, coup in groupby(zip(floor.laid, floor.hands, strict=True), lambda one: one[0][0]):
        cards += [laid[2] for laid, _ in sorted(coup, key=lambda one: one[1] != first)]
    return cards


class Lucky(Table):
    """Seat 1 always bets on Tie, and is also paid for a `share` of those that lose."""

    share = 0.0

    def side_bets(self, seat):
        return {"tie": UNIT} if seat == 1 else {}

    def finish(self, wagers, results):
        if self.rng.random() < self.share:
            self.sides = [replace(one, result=8 * UNIT) for one in self.sides]
        super().finish(wagers, results)


def paid_for_ties(seed, share, most=1_000):
    """Coups."""
    floor = Lucky(seed, 3, (players.flat,))
    floor.share = share
    return floor, floor.until_alert(most)
