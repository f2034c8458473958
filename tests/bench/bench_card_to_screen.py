"""From a card's bytes on the pty to its event at an HTTP client, beside a bare baseline.

A real `tablemgr serve` deals real rounds. Each of its cards is followed by one through the
baseline, so both meet the same machine in the same state.
"""

import argparse
import json
import multiprocessing
import re
import selectors
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path

from hw_sim.shoe import SimShoe
from tablemgr.games.baccarat import Baccarat
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import AUDITOR, PIN, SUPERVISOR
from tests.games.baccarat.tables import EVERY_SIDE_BET
from tests.helpers.served import Events, served, wired_folder

IDLE_S = 0.004  # Between cards, so that neither side is still busy with the last.
WARM_UP = 50
STAKES = {
    "quick-seven": dict.fromkeys(range(1, 8), 1000),
    "stud": dict.fromkeys(range(1, 8), 10**8),
    "baccarat": {},
    "blackjack": dict.fromkeys(range(1, 8), 1000),
}
DECKS = {"quick-seven": 6, "stud": 1, "baccarat": 8, "blackjack": 6}


@contextmanager
def baseline(scratch):
    with SimShoe(seed=1) as shoe:
        command = [
            sys.executable,
            "-m",
            "tests.bench.bare_baseline",
            shoe.port,
            scratch / "bare.db",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = process.stdout.readline().strip()
                with closing(Events(url)) as events:
                    events.raw()
                    yield url, shoe, events
            finally:
                process.kill()


def timed(shoe, events, card=None):
    time.sleep(IDLE_S)
    start = time.perf_counter()
    shoe.draw(card)
    event = events.raw()
    return (time.perf_counter() - start) * 1000, event


def deal(table, shoe, bare, cards, *, show_ends=False):
    """Milliseconds for each card: the table's, and the baseline's."""
    ours, theirs, view = [], [], caught_up(table)
    ends = {"first": [], "last": []}
    shuffles = view["shoe"]["shuffles"]
    while len(ours) < cards + WARM_UP:
        if (actions := view["prompt"]["actions"]) and not hits(view):
            table.send(actions[0]["command"], **actions[0]["body"])
            view = caught_up(table)
            continue
        if shuffles != view["shoe"]["shuffles"]:
            shuffles = view["shoe"]["shuffles"]
            shoe.shuffle()
        taken_ms, event = timed(shoe, table.events)
        before, view = view, json.loads(event)
        dealt = before["shoe"]["dealt"]
        if view["shoe"]["dealt"] == dealt + 1:
            ours.append(taken_ms)
            if view["round"] != before["round"]:
                ends["first"].append(taken_ms)
            elif view["prompt"]["kind"] == "pay":
                ends["last"].append(taken_ms)
            theirs.append(timed(*bare, "4s")[0])
        else:  # Something else was journaled just then.
            view = table.events.until(lambda later, was=dealt: later["shoe"]["dealt"] == was + 1)
    for end, times in ends.items() if show_ends else ():
        if times:
            print(f"A round's {end} card, median: {statistics.median(times):.2f} ms")
    return ours[WARM_UP:], theirs[WARM_UP:]


def hits(view):
    """In blackjack, which is timed with `draw_hits`: below 17, the seats draw."""
    total = re.search(r" has (?:soft )?(\d+)$", view["prompt"]["text"])
    return bool(total) and int(total[1]) < 17


def caught_up(table):
    """The latest view, with the stream read up to it."""
    table.send("call-floor", calling=False)
    seq = table.view["seq"]
    return table.events.until(lambda view: view["seq"] >= seq)


def drain(streams, ready):
    with selectors.DefaultSelector() as selector:
        for url, token in streams:
            events = Events(url, token)
            selector.register(events.response, selectors.EVENT_READ, events)
        ready.set()
        while True:
            for key, _ in selector.select():
                key.fileobj.read1()


@contextmanager
def loaded(table, bare_url):
    """Twenty streams on each side, and one report after another."""
    streams = [(table.url, table.dealer.token), (bare_url, "")] * 19
    ready, done = multiprocessing.Event(), threading.Event()
    drainer = multiprocessing.Process(target=drain, args=(streams, ready))
    drainer.start()
    ready.wait()
    with closing(Client(table.url)) as auditor:
        auditor.sign_in(AUDITOR, PIN)

        def ask():
            while not done.is_set():
                auditor.request("GET", "/reports/rounds?span=all")

        asker = threading.Thread(target=ask)
        asker.start()
        try:
            yield
            with closing(Client(table.url)) as late:
                late.sign_in(SUPERVISOR, PIN)  # A PIN's hash on top of the load is the peak.
        finally:
            done.set()
            asker.join()
            drainer.kill()


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def show(title, ours, theirs):
    for name, figure in (("median", statistics.median), ("99th percentile", percentile_99)):
        table, bare = figure(ours), figure(theirs)
        print(f"{title}, {name}: {table:.2f} ms, baseline {bare:.2f} ms, {table / bare:.2f}x")


def percentile_99(times):
    return statistics.quantiles(times, n=100)[98]


def bet_at_nine_seats(table, shoe, spots):
    """Each seat has its own amount on each of its spots."""
    while table.view["prompt"]["kind"] == "burn":
        table.draw(shoe)
    rules = Baccarat.examples[0] | {"seats": list(range(1, 10)), "side_bets": EVERY_SIDE_BET}
    table.send("change-rules", rules=rules, approval={"staff": SUPERVISOR, "pin": PIN})
    for seat, spot in product(rules["seats"], table.view["sign"]["spots"][:spots]):
        table.answer("bet", seat=seat, spot=spot["name"], amount=spot["least"] + 500 * seat)


def measure(folder, shoe, scratch, cards, stakes, spots):
    with served(folder) as table, baseline(scratch) as (bare_url, *bare):
        table.open(shoe, stakes)
        if table.view["scoreboard"]:
            bet_at_nine_seats(table, shoe, spots)
        if table.view["sign"]["game"] == "blackjack":
            rules = {"min_bet": 5, "max_bet": 500, "draw_hits": True}
            table.send("change-rules", rules=rules, approval={"staff": SUPERVISOR, "pin": PIN})
        name = table.view["sign"]["title"]
        show(name, *deal(table, shoe, bare, cards, show_ends=True))
        with loaded(table, bare_url):
            show(f"{name} under load", *deal(table, shoe, bare, cards))
        print(f"{name}, peak memory of the table's process: {peak_mb(table.process.pid):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=2000)
    parser.add_argument("--spots", type=int, help="how many each baccarat seat bets; all eight")
    parser.add_argument("--game", choices=DECKS, action="append")
    given = parser.parse_args()
    for game in given.game or DECKS:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            shoe = stack.enter_context(SimShoe(decks=DECKS[game], seed=1))
            folder = wired_folder(scratch / "table", shoe, game)
            measure(folder, shoe, scratch, given.cards, STAKES[game], given.spots)


if __name__ == "__main__":
    main()
