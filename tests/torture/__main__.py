"""python -m tests.torture [--rounds N] [--seed FIRST]: a long run, or one seed again."""

import argparse
import logging
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, count, repeat, takewhile
from pathlib import Path

from tests.torture.run import ROUNDS, hurried_luck, torture


def game_in_turn(seed):
    """Eight seeds in a row have every protocol."""
    return list(ROUNDS)[seed // 8 % len(ROUNDS)]


def one(seed, hurried, game):
    game = game or game_in_turn(seed)
    logging.disable()
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            luck = hurried_luck(seed, tally, game) if hurried else None
            torture(Path(scratch, "table"), seed, tally, luck, game=game)
        except Exception:
            return tally, traceback.format_exc()
    return tally, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1, help="at least this many; one seed's")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, help="processes; one for each core")
    parser.add_argument("--hurried", action="store_true", help="late or ahead, with no errors")
    parser.add_argument("--game", choices=ROUNDS, help="else all four, in turn")
    given = parser.parse_args()
    games = (given.game or game_in_turn(seed) for seed in count(given.seed))
    before_each = accumulate((ROUNDS[game] for game in games), initial=0)
    runs = len(list(takewhile(lambda played: played < given.rounds, before_each)))
    seeds = range(given.seed, given.seed + runs)
    total, failed = Counter(), []
    with ProcessPoolExecutor(given.jobs) as pool:
        for seed, (tally, failure) in zip(
            seeds, pool.map(one, seeds, repeat(given.hurried), repeat(given.game)), strict=True
        ):
            total += tally
            if failure:
                failed.append(seed)
                print(failure, flush=True)
    print(", ".join(f"{name} {times:,}" for name, times in sorted(total.items())))
    played = sum(total[game] for game in ROUNDS)
    print(f"{played:,} rounds from seeds {seeds[0]} to {seeds[-1]}. Failed: {failed or 'none'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
