"""Detectors that follow a journal while a table writes it."""

from collections.abc import Iterator

from msgspec import Struct

from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.journal.reader import Journal
from tablemgr.odds.base import Edge
from tablemgr.protection.pipeline import ORDER, Pipeline
from tablemgr.protection.table_context import TableContext

# A long read would keep SQLite from folding its log back into the file.
BATCH = 2_000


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
    """Reads only the last shoes, so it starts quickly however long the journal is."""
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


def remaining_edge(context: TableContext) -> Edge | None:
    odds = context.odds.shoe
    return odds.edge(context.shoe.copies) if odds else None
