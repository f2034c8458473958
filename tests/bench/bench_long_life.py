"""A table with a million entries beside an empty one: its start, its cards, and its memory."""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from hw_sim.shoe import SimShoe
from tests.bench.bench_card_to_screen import STAKES, baseline, caught_up, deal, show
from tests.bench.big_journal import big_journal
from tests.helpers.served import served, wired_folder

STARTS = 9


def start_s(folder):
    """Until a dealer has signed in and sees the shoe up."""
    started = time.perf_counter()
    with served(folder):
        return time.perf_counter() - started


def resident_mb(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [child for listed in lists for child in listed.read_text().split()]


def play_on(table, shoe, rounds):
    """Flat out, following the stream. Yields after each round."""
    view = caught_up(table)
    while rounds:
        prompt = view["prompt"]
        if not prompt["actions"]:
            shoe.draw()
        else:
            if prompt["kind"] == "shuffle":
                shoe.shuffle()
            table.send(prompt["actions"][0]["command"], **prompt["actions"][0]["body"])
        view = table.events.until(lambda later, was=prompt: later["prompt"] != was)
        if prompt["kind"] == "pay":
            rounds -= 1
            yield


def memory(table, shoe, rounds):
    while table.step(shoe) != "paid":
        pass
    table.answer("clear-bets")
    table.answer("bet", seat=1, amount=1000)
    for played, _ in enumerate(play_on(table, shoe, rounds), 1):
        if played % max(rounds // 10, 1) == 0:
            own, others = table.process.pid, children(table.process.pid)
            sizes = (
                f"{resident_mb(own):.1f} MB, its detectors {sum(map(resident_mb, others)):.1f} MB"
            )
            print(f"After {played:,} more rounds: the table {sizes}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=50_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, SimShoe(seed=1) as shoe:
        scratch = Path(name)
        empty = wired_folder(scratch / "empty", shoe)
        full = wired_folder(shutil.copytree(big_journal(), scratch / "full"), shoe)
        starts = [(start_s(empty), start_s(full)) for _ in range(STARTS)]
        new_s, old_s = map(statistics.median, zip(*starts, strict=True))
        print(f"Start: {old_s:.2f} s, empty {new_s:.2f} s, {old_s / new_s:.2f}x")
        with baseline(scratch) as (_, *bare):
            for title, folder in (("Empty", empty), ("A million entries", full)):
                with served(folder) as table:
                    shoe.shuffle()
                    table.open(shoe, STAKES["quick-seven"])
                    show(title, *deal(table, shoe, bare, given.cards))
                    if folder == full:
                        memory(table, shoe, given.rounds)


if __name__ == "__main__":
    main()
