"""Detectors that follow a journal while a table writes it.

Run as a module, this is the table's child process for the statistical ones. Any byte on its input
means that there is more to read. It answers with a line of JSON, and ends when its input does.
"""

import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.journal.reader import Journal
from tablemgr.odds.quick_seven.basic import outcomes
from tablemgr.odds.quick_seven.hands import ShortShoe
from tablemgr.odds.quick_seven.shoe import VALUES, fresh_shoe
from tablemgr.protection.pipeline import ORDER, STATISTICAL, Pipeline
from tablemgr.protection.table_context import TableContext

# A long read would keep SQLite from folding its log back into the file.
BATCH = 2_000
# In a burst of rounds the edge would be stale before it was solved.
LULL_S = 0.1


class Edge(Struct, frozen=True):
    """Exact, under basic strategy, for the cards that have not been shown."""

    house_edge: float
    unseen: int


class Progress(Struct, frozen=True):
    seq: int  # The last entry read.
    alerts: tuple[lifecycle.AlertRaised, ...] = ()
    edge: Edge | None = None


class Follower:
    def __init__(self, journal: Journal, pipeline: Pipeline, seq: int = 0) -> None:
        self.journal = journal
        self.pipeline = pipeline
        self.seq = seq

    def catch_up(self, last: int | None = None) -> Iterator[Progress]:
        while batch := list(self.journal.entries(self.seq + 1, self._batch_end(last))):
            self.seq = batch[-1].seq
            alerts = tuple(alert for entry in batch for alert in self.pipeline.see(entry))
            yield Progress(self.seq, alerts)

    def _batch_end(self, last: int | None) -> int:
        return self.seq + BATCH if last is None else min(self.seq + BATCH, last)


def order_follower(journal: Journal) -> Follower:
    """It starts at the present shoe, knowing the last, however long the journal is."""
    # Three shuffles, as one may have been pressed twice.
    shuffles = [entry.seq for entry in journal.latest(play.Shuffled, 3)] or [1]
    pipeline, first = Pipeline(ORDER), min(shuffles)
    for kind in (lifecycle.TableCreated, lifecycle.RulesSet, pit.DealerChanged):
        for entry in journal.latest(kind, 1, before=first):
            pipeline.see(entry)
    follower = Follower(journal, pipeline, first - 1)
    for _ in follower.catch_up(max(shuffles)):
        pass  # Those shoes are over.
    return follower


def exact_edge(context: TableContext) -> Edge | None:
    if not context.banked:
        return None
    full = fresh_shoe(context.decks)
    shoe = tuple(max(0, full[v - 1] - context.shoe.values[v]) for v in VALUES)
    try:
        return Edge(float(outcomes(shoe).house_edge()), sum(shoe))
    except ShortShoe:
        return None


def main(folder: Path) -> None:
    os.nice(19)
    woken = threading.Event()

    def listen() -> None:
        while os.read(sys.stdin.fileno(), 4096):
            woken.set()
        os._exit(0)  # The table has gone. Nothing here needs saving, and a batch may be under way.

    def send(progress: Progress) -> None:
        try:
            sys.stdout.buffer.write(msgspec.json.encode(progress) + b"\n")
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    follower = Follower(Journal(folder), Pipeline(STATISTICAL))
    while True:
        woken.clear()
        for progress in follower.catch_up():
            send(progress)
        if not woken.wait(LULL_S):
            send(Progress(follower.seq, edge=exact_edge(follower.pipeline.context)))
            woken.wait()


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except Exception as error:
        # Its own words stay out of the log, as they could name a card.
        sys.exit(f"The statistical detectors failed: {type(error).__name__}")
