"""Blackjack tables for the detectors: honest ones, a Hi-Lo counter and hole-card players."""

from itertools import groupby

from hw_sim import players
from tablemgr.games.protocol import Move
from tablemgr.odds.blackjack.analysis import fresh_estimate
from tablemgr.odds.blackjack.calculator import situation
from tablemgr.odds.blackjack.hands import VALUE_OF, actions, is_soft, total
from tablemgr.odds.blackjack.table_rules import play_rules
from tests.games.blackjack.felt import SIDE_BETS
from tests.protection import frauds
from tests.protection.fast_table import UNIT, game_named

RAMP = {2: 4, 3: 8, 4: 12}  # Units, by the true count. Less than 2 gets one.


def basic(table, now):
    return table.estimate.best(now)


def at_random(table, now):
    return table.rng.choice(actions(table.estimate.rules, now))


def on_hunches(table, now):
    return (at_random if table.rng.random() < 0.15 else basic)(table, now)


def never_busts(table, now):
    return "stand" if total(now.cards) > 11 and not is_soft(now.cards) else basic(table, now)


def like_the_dealer(table, now):
    legal = actions(table.estimate.rules, now)
    return "hit" if total(now.cards) < 17 and "hit" in legal else "stand"


def by_the_count(table, now):
    """A few of a counter's departures, which lean towards the hole card that is likely."""
    hard = None if is_soft(now.cards) or basic(table, now) == "split" else total(now.cards)
    stands_from = {(16, 10): 0, (15, 10): 4, (12, 3): 2, (12, 2): 3, (13, 2): -1, (12, 4): 0}
    if (index := stands_from.get((hard, now.upcard))) is None:
        return basic(table, now)
    return "stand" if table.true_count() >= index else "hit"


def knows_the_hole_card(table, now):
    return table.estimate.best_knowing(now, table.hole())


def knows_but_is_discreet(table, now):
    """Rules of thumb that share nothing with the detector. No hard 17 is hit, and no tens split."""
    dealer, own, usual = total((now.upcard, table.hole())), total(now.cards), basic(table, now)
    if is_soft(now.cards) or usual == "split" or own >= 17:
        return usual
    if dealer >= 17:
        return "hit" if own >= 12 or dealer >= 19 else usual
    stiff = dealer >= 12 and not is_soft((now.upcard, table.hole()))
    return "stand" if stiff and own >= 12 else usual


HONEST_PLAY = (basic, on_hunches, never_busts, by_the_count, like_the_dealer, at_random)


class Table(frauds.Watched, frauds.Accidents):
    """`plays` has each seat's way of playing. Seat 3 always insures, and even seats may."""

    def __init__(self, seed, seats=3, ways=players.HONEST, crooked=None, pipeline=None, **rules):
        game = game_named("blackjack", side_bets=SIDE_BETS, **rules)
        bettors = [ways[(seed + seat) % len(ways)] for seat in range(seats)]
        super().__init__(seed, bettors, game, crooked, pipeline)
        self.estimate = fresh_estimate(play_rules(game))
        self.plays = {seat: HONEST_PLAY[(seed + seat) % len(HONEST_PLAY)] for seat in self.bettors}
        self.asked = set()
        if game.continuous:
            self.depth = 0.01

    def hole(self):
        return VALUE_OF[self.drawn[self.play.layout.hole][1]]

    def true_count(self):
        values = [VALUE_OF[card] for _, card in self.shown]
        running = sum(1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for value in values)
        return running * 52 / (52 * self.game.decks - len(values))

    def side_bets(self, seat):
        return {spot: UNIT for spot in SIDE_BETS if self.rng.random() < 0.2}

    def insures(self, seat):
        return seat == 3 or (seat % 2 == 0 and self.rng.random() < 0.3)

    def choose(self, options):
        if now := situation(self.play):
            seat = options[0].move.seat
            return Move(seat, self.plays[seat](self, now))
        for option in options[1:]:
            if (asked := (self.round, option.move.seat)) not in self.asked:
                self.asked = {one for one in self.asked if one[0] == self.round} | {asked}
                if self.insures(option.move.seat):
                    return option.move
        return options[0].move


class Counted(Table):
    """Seat 1 keeps the Hi-Lo count, spreads 1 to 12, and plays and insures by the count."""

    cover = 0.0  # The share of bets that repeat the last one, whatever the count.

    def stakes(self):
        bet = self.counters_bet = self.next_bet()
        return super().stakes() | {1: bet * UNIT}

    def next_bet(self):
        if self.round and self.rng.random() < self.cover:
            return self.counters_bet
        return RAMP.get(min(int(self.true_count()), max(RAMP)), 1)

    def insures(self, seat):
        return self.true_count() >= 3 if seat == 1 else super().insures(seat)


def counting(seed, seats, most=1_000, cover=0.0, depth=0.75, **rules):
    """Rounds."""
    floor = Counted(seed, seats, (players.at_random,), **rules)
    floor.plays[1], floor.cover, floor.depth = by_the_count, cover, depth
    return floor, floor.until_alert(most)


class Flashed(Table):
    """Seat 1 sees the hole card in a `share` of the rounds, and then plays in that `way`."""

    share, way = 1.0, None

    def stakes(self):
        self.sees = self.rng.random() < self.share
        self.plays[1] = self.way if self.sees else basic
        return super().stakes()

    def insures(self, seat):
        return self.sees and self.hole() == 10 if seat == 1 else super().insures(seat)


def hole_carding(seed, way=knows_the_hole_card, share=1.0, most=1_000, seats=3):
    """Rounds."""
    floor = Flashed(seed, seats, (players.flat,))
    floor.way, floor.share = way, share
    return floor, floor.until_alert(most)


def as_picked_up(floor):
    """Blackjacks, then busts, go at once. Then the hands from the right, and the dealer's last."""
    cards = []
    for _, laid in groupby(zip(floor.laid, floor.hands, strict=True), lambda one: one[0][0]):
        hands = {}
        for (_, seat, card), name in laid:
            hands.setdefault((seat, name), []).append(card)
        values = {key: [VALUE_OF[card] for card in hands[key]] for key in sorted(hands) if key[0]}
        naturals = [key for key, hand in values.items() if sorted(hand) == [1, 10]]
        early = naturals + [key for key, hand in values.items() if sum(hand) > 21]
        late = sorted(set(hands) - set(early), reverse=True)
        cards += [card for key in early + late for card in hands[key]]
    return cards
