"""A table that writes the entries of its play straight to the detectors, fast enough for millions.

The games are the real ones and the cards are the simulator's. The tests of the service run the
detectors over the real table's journal.
"""

import random
import tomllib
from collections import Counter
from decimal import Decimal

from msgspec.structs import replace

from hw_sim import players
from hw_sim.deck import Stack
from tablemgr.files import Section
from tablemgr.games.protocol import Draw, Lineup, MoveCard, Peek, Reveal
from tablemgr.games.registry import GAMES
from tablemgr.journal.accounts import TRAY, seat_account
from tablemgr.journal.entries import Entry, lifecycle, pit, play
from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.protection.pipeline import Pipeline

UNIT = 500
TIME = "2026-03-01T20:00:00.000Z"


def game_named(name, **settings):
    game = GAMES[name]
    return game.from_settings(
        Section(tomllib.loads(game.template, parse_float=Decimal) | settings, "test")
    )


class Floor:
    """`bettors` holds a way of betting for each seat. Seat 1's player is "p1", and so on."""

    format = 2  # Of the journal.

    def __init__(
        self, seed, bettors=(players.at_random,) * 3, game=None, crooked=None, pipeline=None
    ):
        self.rng = random.Random(seed)
        self.game = game or game_named("quick-seven")
        self.stack = Stack(self.game.decks, self.rng.random(), "hand", crooked)
        self.pipeline = Pipeline() if pipeline is None else pipeline
        self.bettors = dict(enumerate(bettors, 1))
        self.players = {seat: f"p{seat}" for seat in self.bettors}
        self.last = dict.fromkeys(self.bettors, (1, 0))  # Each seat's bet, and its result.
        self.depth = 0.75
        self.sloppy = 0.0  # The share of decisions that are made at random.
        self.dealer = "d1"
        self.seq = self.round = self.shoes = 0
        self.alerts = []
        self.shown = []  # This shoe's cards: position and value.
        self.laid = []  # This shoe's cards: round, seat and value.
        self.settled_at_once = set()
        self.hands = []  # For each card of `laid`: the name of its hand.
        self.spots = {}  # Where each seat's bet is in this round.
        self.sides = []  # The results of this round's other wagers.
        self.add(lifecycle.TableCreated(1, "T1", self.game.name, "", True))
        self.add(lifecycle.RulesSet(self.game.name, self.game.to_journal()))
        for seat, player in self.players.items():
            self.add(pit.SeatChanged(seat, player))
        self.add(pit.DealerChanged(self.dealer, "Dee"))
        self.load()

    def add(self, data):
        self.seq += 1
        self.alerts += self.pipeline.see(Entry(self.seq, TIME, self.dealer, data))
        return self.seq

    def shuffle(self):
        self.stack.shuffle()
        self.load()

    def load(self):
        self.shoes += 1
        self.shown, self.laid, self.hands = [], [], []
        self.add(play.Shuffled())
        if self.game.banked:
            self.draw(Draw("burn", face_up=False), None)

    def draw(self, need, round_):
        card = self.stack.draw()
        card_id = self.add(play.CardRead(card))
        if need.face_up:
            self.shown.append((len(self.laid), card))
        self.laid.append((round_, need.seat, card))
        self.hands.append(need.hand)
        seen = card if need.face_up else None
        self.add(
            play.CardPlaced(card_id, need.to, round_, need.seat, need.face_up, seen, need.hand)
        )
        return card_id, card

    def dealt_share(self):
        return len(self.laid) / (52 * self.game.decks)

    def shoe_is_over(self):
        return self.dealt_share() >= self.depth if self.game.banked else bool(self.laid)

    def is_good(self):
        """Whether a counter bets big. Tests of counting replace it."""
        return False

    def stakes(self):
        if not self.game.banked:
            return dict.fromkeys(self.bettors, 1_000 * UNIT)
        depth, good = self.dealt_share(), self.is_good()
        for seat, bettor in self.bettors.items():
            bet = bettor(players.Situation(*self.last[seat], depth, good), self.rng)
            self.last[seat] = (bet, 0)
        return {seat: bet * UNIT for seat, (bet, _) in self.last.items() if bet}

    def choose(self, options):
        """Basic strategy; in poker, mostly a check or a call."""
        if self.rng.random() < self.sloppy:
            return self.rng.choice(options).move
        return options[0].move

    def spot(self, seat):
        return MAIN

    def side_bets(self, seat):
        """By spot."""
        return {}

    def lists_wagers(self):
        return self.game.banked and self.format == 2

    def deal(self):
        """One round, after a shuffle if one is due."""
        if self.shoe_is_over():
            self.shuffle()
        while not (stakes := self.stakes()):
            pass
        self.round += 1
        who = {seat: self.players[seat] for seat in stakes}
        button = self.game.next_button(list(stakes), None)
        started = play.RoundStarted(self.round, 2, self.seq, self.dealer, stakes, who, button)
        self.spots = {seat: self.spot(seat) for seat in stakes}
        bets = {Wager(seat, self.spots[seat]): bet for seat, bet in stakes.items()}
        sides = {
            Wager(seat, spot): bet for seat in stakes for spot, bet in self.side_bets(seat).items()
        }
        amounts = tuple(sorted((bets | sides).items()))
        if self.lists_wagers():
            listed = tuple(play.Bet(one.seat, bet, one.spot) for one, bet in amounts)
            started = replace(started, stakes={}, bets=listed)
        self.add(started)
        hand = self.play_out(Lineup(tuple(sorted(stakes)), amounts, button))
        self.settled_at_once |= {(self.round, p.seat) for p in hand.felt().payouts if p.at_once}
        won = Counter(dict.fromkeys(bets, 0))
        for paid in hand.payments:
            route = (paid.source, paid.destination)
            self.add(play.Transfer(*route, paid.amount, paid.reason, self.round, paid.seat))
            if paid.destination == seat_account(paid.seat):
                won[Wager(paid.seat, paid.spot)] += paid.amount
            elif paid.source == seat_account(paid.seat):
                won[Wager(paid.seat, paid.spot)] -= paid.amount
        self.sides = [
            play.WagerResult(one.seat, sides.get(one, 0), result, one.spot)
            for one, result in won.items()
            if one not in bets
        ]
        self.finish(stakes, {one.seat: won[one] for one in bets})

    def play_out(self, lineup):
        self.play, self.drawn = self.game.start(lineup), {}
        hand, drawn = self.play, self.drawn  # By id: each card's position and value.
        while (need := hand.need) is not None:
            if isinstance(need, Draw):
                if not self.stack.cards:  # Stud's stub ran out, and the burns come back.
                    self.stack.put_back(card for _, seat, card in self.laid if not seat)
                card_id, card = self.draw(need, self.round)
                drawn[card_id] = (len(self.laid) - 1, card)
                hand.take(card_id, card if need.face_up else None)
            elif isinstance(need, Reveal):
                self.shown.append(drawn[need.card_id])
                self.add(play.CardShown(self.round, need.card_id, self.shown[-1][1]))
                hand.take(need.card_id, self.shown[-1][1])
            elif isinstance(need, Peek):
                hand.peeked(drawn[need.card_id][1][0] in need.ranks)
            elif isinstance(need, MoveCard):
                at, card = drawn[need.card_id]
                seat, self.hands[at] = self.laid[at][1], need.hand
                self.add(
                    play.CardPlaced(need.card_id, "seat", self.round, seat, True, card, need.hand)
                )
                hand.take(need.card_id, None)
            else:
                move = self.choose(hand.options())
                self.add(play.Decided(self.round, move.seat, move.action, 0, card=move.card))
                hand.move(move)
        return hand

    def finish(self, wagers, results):
        for seat, won in results.items():
            self.last[seat] = (self.last[seat][0], won)
        all_bet, all_won = dict(wagers), dict(results)
        for side in self.sides:
            all_bet[side.seat] += side.bet
            all_won[side.seat] += side.result
        self.results = all_won
        outcome = play.RoundFinished(self.round, all_won, all_bet, -sum(all_won.values()), 0, False)
        if self.lists_wagers():
            ended = (
                play.WagerResult(seat, bet, results[seat], self.spots[seat])
                for seat, bet in wagers.items()
            )
            outcome = replace(outcome, by_wager=(*ended, *self.sides))
        self.add(outcome)
        self.accept()

    def accept(self):
        self.add(lifecycle.Accepted(str(self.seq), "any", ""))

    def run(self, rounds):
        for _ in range(rounds):
            self.deal()
        return self.alerts

    def until_alert(self, most, step=None):
        """How many steps it took, or None."""
        for steps in range(1, most + 1):
            (step or self.deal)()
            if self.alerts:
                return steps
        return None

    def count_tray(self, difference):
        total = 2_000_000 + difference
        self.add(pit.Counted("spot", {}, 0, total, 2_000_000, self.dealer, "s1", "", "day"))

    def count_box(self, difference):
        pulled = self.add(pit.BoxPulled("B1", 50_000, 50_000))
        self.add(pit.BoxCounted(pulled, "B1", 50_000 + difference, 50_000, ("c1", "c2")))

    def amend(self, seat, gain, approver):
        """A ruling on the round just finished."""
        self.results = self.results | {seat: self.results.get(seat, 0) + gain}
        self.add(play.Ruling("correct-decision", "", self.round, seat, approver, "Wrong tap"))
        route = (TRAY, seat_account(seat))[:: 1 if gain > 0 else -1]
        self.add(play.Transfer(*route, abs(gain), "win", self.round, seat))
        self.add(play.RoundAmended(self.round, self.results, {}, 0, 0, False))
        self.accept()

    def correct_bet(self, seat, old, new):
        self.add(play.Ruling("correct-bet", "", self.round, seat))
        self.add(play.BetCorrected(self.round, seat, old, new, spot=self.spots[seat]))
        self.accept()
