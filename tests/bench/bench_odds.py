"""Each published edge, and the CPU time that it takes. docs/odds.md has the figures.

python -m tests.bench.bench_odds
"""

import time

from tablemgr.odds.registry import odds_for
from tests.odds.test_baccarat import baccarat
from tests.odds.test_blackjack import PUBLISHED, blackjack

WITHIN_POINTS = 0.02


def timed(game, spot):
    start = time.process_time()
    return 100 * float(odds_for(game).house_edge(spot)), time.process_time() - start


if __name__ == "__main__":
    print("Baccarat, every spot: Banker {:.6f}%, in {:.2f} s".format(*timed(baccarat(), "banker")))
    missed = False
    for rules, published in PUBLISHED:
        percent, took = timed(blackjack(**rules), "main")
        print(f"Blackjack {rules}: {percent:.5f}%, published {published}%, in {took:.1f} s")
        missed |= abs(percent - published) > WITHIN_POINTS
    raise SystemExit(missed)
