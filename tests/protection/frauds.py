"""Each fraud, and honest play with all its accidents. A fraud returns its floor and its measure."""

from collections import Counter
from itertools import groupby

from hw_sim import players
from hw_sim.deck import SLUG_CARDS
from tablemgr.odds.quick_seven.basic import outcomes
from tablemgr.odds.quick_seven.count import count_for
from tablemgr.odds.quick_seven.shoe import VALUE_OF, fresh_shoe, without
from tests.protection.fast_table import UNIT, Floor, game_named

DEALERS = ("d1", "d2", "d3", "d4")
APPROVERS = ("s1", "s2", "s3")


class Watched(Floor):
    """Notes how many of the shoe's cards had been shown at the first alert."""

    shown_at_alert = None

    def add(self, data):
        seq = super().add(data)
        if self.alerts and self.shown_at_alert is None:
            self.shown_at_alert = len(self.shown)
        return seq


def seated(seed, seats, kind=Floor, game="quick-seven", **options):
    floor = kind(seed, (players.at_random,) * seats, game_named(game), **options)
    floor.sloppy = 0 if floor.game.banked else 0.4  # About a fifth of poker decisions are folds.
    return floor


def unshuffled(seed, seats, game="quick-seven", floor=None):
    """Shown cards. The new decks are cut, so they start anywhere."""
    floor = floor or seated(seed, seats, Watched, game, crooked="unshuffled")
    cut, cards = floor.rng.randrange(52), floor.stack.cards
    floor.stack.cards = cards[cut:] + cards[:cut]
    floor.until_alert(10 if floor.game.banked else 1)
    return floor, floor.shown_at_alert


def as_dealt(floor):
    return [card for _, _, card in floor.laid]


def as_picked_up(floor):
    """Hands settled at once go first; then the seats from the right, and the dealer's last."""
    cards = []
    for number, laid in groupby(floor.laid, lambda card: card[0]):
        laid = list(laid)
        early = [one for one in laid if (number, one[1]) in floor.settled_at_once]
        late = sorted((one for one in laid if one not in early), key=lambda one: -one[1])
        cards += [card for _, _, card in sorted(early, key=lambda one: one[1]) + late]
    return cards


def hands_in_any_order(floor):
    keys = {(number, seat): floor.rng.random() for number, seat, _ in floor.laid}
    return [one[2] for one in sorted(floor.laid, key=lambda one: (one[0] or 0, keys[one[:2]]))]


def slug(seed, seats, gather=as_dealt, reverse=False, game="quick-seven", floor=None):
    """The slug's cards shown at the alert, if that is by the end of its twelfth card's round."""
    floor = floor or seated(seed, seats, Watched, game)
    start, length = leave_slug(floor, gather, reverse)

    def of_slug(shown):
        return sum(start <= position < start + length for position, _ in shown)

    while of_slug(floor.shown) < 12 and not floor.shoe_is_over():
        floor.deal()
    floor.slug_shown = of_slug(floor.shown)
    return floor, of_slug(floor.shown[: floor.shown_at_alert]) if floor.alerts else None


def leave_slug(floor, gather=as_dealt, reverse=False):
    """Deals a shoe, and shuffles it falsely. Returns the slug's place and length."""
    while not floor.shoe_is_over():
        floor.deal()
    gathered = gather(floor)[:: -1 if reverse else 1]
    floor.stack.dealt, floor.stack.crooked = list(gathered), "slug"
    floor.stack.shuffle()
    runs = {
        tuple(gathered[n : n + SLUG_CARDS]) for n in range(max(1, len(gathered) - SLUG_CARDS + 1))
    }
    cards, length = floor.stack.cards, min(SLUG_CARDS, len(gathered))
    start = next(n for n in range(len(cards)) if tuple(cards[n : n + length]) in runs)
    floor.load()
    return start, length


def wrong_cards(seed, seats, crooked, game, most):
    """Rounds."""
    floor = seated(seed, seats, game=game, crooked=crooked)
    return floor, floor.until_alert(most)


class Counted(Floor):
    """A shoe is good when the players' edge is above `threshold`."""

    threshold = -0.02
    solves = False  # It goes by the exact edge, and not by the count.
    big = 0

    def seen(self):
        return tuple(VALUE_OF[card] for _, card in self.shown)

    def estimate(self):
        return count_for(6).edge_after(Counter(card for _, card in self.shown))

    def exact(self):
        return -float(outcomes(without(fresh_shoe(6), self.seen())).house_edge())

    def is_good(self):
        edge = self.estimate()
        # Solving is slow, so it is done only where the count's error, which grows with the square
        # of the edge's spread, could change the bet.
        doubt = 40 * count_for(6).drift(0, len(self.shown)) ** 2
        if self.solves and abs(edge - self.threshold) < doubt:
            edge = self.exact()
        good = edge > self.threshold
        if good:
            self.big += 1
        return good


def counting(
    seed, seats, player=players.counter, threshold=-0.02, solves=False, most=200, depth=0.75
):
    """Rounds. The counter is in seat 1."""
    floor = Counted(seed, (player, *[players.at_random] * (seats - 1)))
    floor.threshold, floor.solves, floor.depth = threshold, solves, depth
    return floor, floor.until_alert(most)


class Rigged(Floor):
    """A share of the hands at `seats` is turned into `result`, leaving no other trace."""

    share, result, seats = 0, 1, (1,)

    def finish(self, wagers, results):
        if self.rng.random() < self.share:
            results |= {seat: self.result * wagers[seat] for seat in self.seats}
        super().finish(wagers, results)


def rigged(seed, share, seats=(1,), result=1, most=2_000):
    """Rounds."""
    floor = Rigged(seed, (players.flat,) * 3)
    floor.share, floor.seats, floor.result = share, seats, result
    return floor, floor.until_alert(most)


class Accidents(Floor):
    """One bet in 100 rounds is raised whatever its result, and a share `late` of p1's winners."""

    late = 0
    late_bets = 0

    def finish(self, wagers, results):
        seat = self.rng.choice(list(wagers))
        if self.rng.random() < self.late and results.get(1, 0) > 0:
            seat, self.late_bets = 1, self.late_bets + 1
        elif self.rng.random() >= 0.01 or not self.game.banked:
            seat = None
        if seat:
            self.correct_bet(seat, wagers[seat], 2 * wagers[seat])
            wagers, results = wagers | {seat: 2 * wagers[seat]}, results | {seat: 2 * results[seat]}
        super().finish(wagers, results)
        if self.rng.random() < 0.01:  # And one round in 100 is amended, more often for the player.
            gain = UNIT if self.rng.random() < 0.6 else -UNIT
            self.amend(self.rng.choice(list(wagers)), gain, self.rng.choice(APPROVERS))


def late_bets(seed):
    """Late bets: one winning hand in five has its bet raised."""
    floor = seated(seed, 3, Accidents)
    floor.late = 0.2
    return floor, floor.until_alert(1_000) and floor.late_bets


def friendly_rulings(seed):
    """Rulings by s9, one every ten rounds, for any player. One in 20 goes the house's way."""
    floor = seated(seed, 3, Accidents)

    def ruling():
        floor.run(10)
        gain = UNIT if floor.rng.random() < 0.95 else -UNIT
        floor.amend(floor.rng.choice(list(floor.results)), gain, "s9")

    return floor, floor.until_alert(100, ruling)


def honest_difference(rng):
    """Half of all counts are out, by up to twice the tolerance, and more often short than over."""
    return rng.randint(1, 50) * 100 * rng.choices((0, -1, 1), (50, 30, 20))[0]


def stealing(seed, count, amount, share=0.9, game="quick-seven", friend=False):
    """Counts that include d1, who takes `amount` before `share` of them. Two dealers share each."""
    floor = seated(seed, 3, game=game)
    counts = Counter()

    def interval():
        crew = floor.rng.sample(DEALERS, 2)
        floor.players[1] = floor.rng.choice(("p1", "p9"))
        for floor.dealer in crew:
            floor.deal()
        steals = "d1" in crew and (floor.players[1] == "p1" or not friend)
        counts[steals] += 1
        taken = amount if steals and floor.rng.random() < share else 0
        count(floor, honest_difference(floor.rng) - taken)

    while counts[True] < 60 and not floor.alerts:
        interval()
    return floor, counts[True] if floor.alerts else None


def honest(seed, seats, rounds, game="quick-seven", sloppy=0.0, pipeline=None, ways=players.HONEST):
    """Seats take turns at the `ways` of betting. A relief every 30 rounds, a box every 240."""
    bettors = [ways[(seed + seat) % len(ways)] for seat in range(seats)]
    floor = Accidents(seed, bettors, game_named(game), pipeline=pipeline)
    floor.sloppy = sloppy
    return with_counts(floor, rounds)


def with_counts(floor, rounds):
    for number in range(1, rounds + 1):
        floor.deal()
        if number % 30 == 0:
            floor.count_tray(honest_difference(floor.rng))
            floor.dealer = floor.rng.choice(DEALERS)
        if number % 240 == 0:
            floor.count_box(honest_difference(floor.rng))
    return floor
