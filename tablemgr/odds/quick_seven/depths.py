"""What a card counter can win at each depth of the cut card.

The counter is perfect: the best play for the very cards that are left, and a big bet just when that
gives an advantage. Such shoes are rare and solving one is slow. So many shoes are sorted into
strata by the count's estimate, and a few of each stratum are solved exactly.
"""

import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from tablemgr.odds.quick_seven.best import best_play
from tablemgr.odds.quick_seven.count import count_for
from tablemgr.odds.quick_seven.shoe import VALUE_OF, VALUES, fresh_shoe, without

STEP = 5
SHOES_PER_SOLVED = 400
STRATA = (-0.02, -0.01, 0.0)
SPREADS = (1, 10, 20, 100)
ENOUGH_CARDS = 15


@dataclass(frozen=True)
class Depth:
    """Averages over all the rounds of a shoe that is shuffled at `percent`."""

    percent: int
    favourable: float  # The share of rounds with a big bet.
    won_big: float  # What a unit in those rounds alone wins, for each round dealt.
    won_small: float  # The same for a unit in the other rounds.

    def win(self, spread: int) -> float:
        """Small bets won in 100 rounds, if the big bet is `spread` of them."""
        return 100 * (spread * self.won_big + self.won_small)


class Solved(NamedTuple):
    """The player's edge in one shoe."""

    estimate: float
    exact: float


def percents(decks: int) -> list[int]:
    return [p for p in range(STEP, 91, STEP) if 52 * decks * (100 - p) >= 100 * ENOUGH_CARDS]


def depths(decks: int, solved: int, seed: int) -> Iterator[Depth]:
    """Solves up to `solved` shoes of each stratum at each depth."""
    rng = random.Random(seed)
    bands: list[Depth] = []
    for percent in percents(decks):
        bands.append(_band(decks, percent, solved, rng))
        yield Depth(
            percent,
            favourable=fmean(band.favourable for band in bands),
            won_big=fmean(band.won_big for band in bands),
            won_small=fmean(band.won_small for band in bands),
        )


def _band(decks: int, percent: int, solved: int, rng: random.Random) -> Depth:
    """Averages over only the rounds of the last STEP before `percent`, taken at its middle."""
    seen = round(52 * decks * (percent - STEP / 2) / 100)
    shoe, count = fresh_shoe(decks), count_for(decks)
    tags = {VALUE_OF[card]: tag for card, tag in count.tags.items()}
    cards = [v for v in VALUES for _ in range(shoe[v - 1])]
    shoes = solved * SHOES_PER_SOLVED
    sizes: dict[int, int] = defaultdict(int)
    samples: dict[int, list[Solved]] = defaultdict(list)
    for _ in range(shoes):
        dealt = tuple(rng.sample(cards, seen))
        estimate = count.edge(sum(tags[value] for value in dealt), seen)
        stratum = bisect(STRATA, estimate)
        sizes[stratum] += 1
        if sizes[stratum] <= solved:
            exact = -float(best_play(without(shoe, dealt)).house_edge)
            samples[stratum].append(Solved(estimate, exact))
    favourable = won_big = 0.0
    won = count.off_the_top  # The mean of the estimates is known, so only their error is sampled.
    for stratum, sample in samples.items():
        share = sizes[stratum] / shoes
        favourable += share * fmean(1 if one.exact > 0 else 0 for one in sample)
        won_big += share * fmean(max(one.exact, 0) for one in sample)
        won += share * fmean(one.exact - one.estimate for one in sample)
    return Depth(percent, favourable, won_big, won - won_big)
