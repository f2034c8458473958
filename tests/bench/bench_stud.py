"""The stud rules beside PokerKit, on the same seven-handed hands, in CPU time.

Run: python -m tests.bench.bench_stud. Exits with 1 below the target.
"""

import random
import statistics
import sys
import time
import warnings

from tablemgr.cards import DECK
from tablemgr.games.protocol import DEALER, Choice, Draw, Lineup, Move, Reveal
from tablemgr.games.stud.ranking import _unsuited
from tablemgr.journal.accounts import seat_account
from tests.games.stud.dealer import Dealer
from tests.games.stud.oracle import POKERKIT, STACK, STUD, choose, mirror

SEATS = 7
HANDS = 300
PASSES = 5
TARGET = 10
STACKS = dict.fromkeys(range(1, SEATS + 1), STACK)


def record(rng):
    """A hand as (step, card id, card). None if the deck runs short, where the two differ."""
    dealer = Dealer(STUD, STACKS, rng.sample(DECK, 52))
    steps = []
    while (need := dealer.play.need) is not None:
        if need == Choice(DEALER):
            return None
        if isinstance(need, Choice):
            steps.append((choose(rng, dealer.play.options()), None, None))
            dealer.play.move(steps[-1][0])
        else:
            card_id = need.card_id if isinstance(need, Reveal) else len(dealer.drawn)
            dealer.step()
            steps.append((need, card_id, dealer.drawn[card_id]))
    return steps


def with_tablemgr(steps):
    play = STUD.start(Lineup.of(STACKS))
    for step, card_id, card in steps:
        if isinstance(step, Move):
            play.move(step)
        else:
            play.take(card_id, None if isinstance(step, Draw) and not step.face_up else card)
    stacks = dict(STACKS)
    for paid in play.payments:
        stacks[paid.seat] += -paid.amount if paid.source == seat_account(paid.seat) else paid.amount
    return list(stacks.values())


def with_pokerkit(steps):
    state = POKERKIT(STACK, SEATS)
    for step, _, card in steps:
        if not isinstance(step, Reveal):
            mirror(state, step, card)
    return state.stacks


def measure(engine, hands):
    began = time.process_time()
    stacks = [engine(steps) for steps in hands]
    return len(hands) / (time.process_time() - began), stacks


def main():
    warnings.filterwarnings("ignore", "There is no reason for this player to fold")
    rng = random.Random(1)
    ours, theirs = [], []
    for _ in range(PASSES):
        hands = []
        while len(hands) < HANDS:
            hands += filter(None, [record(rng)])
        _unsuited.cache_clear()  # Recording has ranked these very hands.
        rate, stacks = measure(with_tablemgr, hands)
        their_rate, their_stacks = measure(with_pokerkit, hands)
        if stacks != their_stacks:
            sys.exit("The two engines paid differently")
        ours.append(rate)
        theirs.append(their_rate)
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    ratio = statistics.median(ratios)
    print(f"Median of {PASSES} passes over {HANDS} seven-handed hands, in hands a CPU second")
    print(f"tablemgr  {statistics.median(ours):8,.0f}")
    print(f"PokerKit  {statistics.median(theirs):8,.0f}")
    print(f"ratio     {ratio:8.1f}  ({min(ratios):.1f} to {max(ratios):.1f}; target {TARGET})")
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
