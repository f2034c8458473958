"""The head that a report was made from, and whether the entries that it read are in the chain."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.record import Record
from tablemgr.reports.reading.source import Source
from tablemgr.reports.sheet import MadeFrom


@contextmanager
def noting_reads(sources: Sequence[Source]) -> Iterator[list[MadeFrom]]:
    """The list is filled on leaving. Only an audit reads the entries between those noted here."""
    heads: list[MadeFrom] = []
    for source in sources:
        source.record.read = {1}
    try:
        yield heads
        heads += map(_made_from, sources)
    finally:
        for source in sources:
            source.record.read = None


def _made_from(source: Source) -> MadeFrom:
    record = source.record
    read, present = set(record.read or ()), record.originals()[-1]
    if (seal := present.last_seal()) is None:
        return MadeFrom(source.table, "", "it has no seal")
    seq, digest = seal
    problem = ""
    if present is record and (broken := _first_broken(record, read | {seq})):
        problem = f"the chain is broken at entry {broken}"
    elif not _is_signed(present, seq):
        problem = f"the seal at entry {seq} is not the table's"
    return MadeFrom(source.table, f"{seq}:{digest}", problem, restored=present is not record)


def warnings(heads: Iterable[MadeFrom]) -> list[str]:
    return [
        f"Do not rely on this: {one.table} does not verify, as {one.problem}. Run tablemgr audit."
        for one in heads
        if one.problem
    ]


def _first_broken(record: Record, read: set[int]) -> int | None:
    """Each entry must follow from the one before it, and the next entry from it."""
    wanted = sorted({near for seq in read for near in (seq - 1, seq, seq + 1) if near > 0})
    last, previous = 0, chain.GENESIS
    for seq, body, digest in record.rows_at(wanted):
        if seq in read and last != seq - 1:
            return seq - 1
        if last == seq - 1 and chain.link(previous, body or b"") != digest:
            return seq
        if last in read and last != seq - 1:
            return last + 1
        last, previous = seq, str(digest)
    return None


def _is_signed(record: Record, seal: int) -> bool:
    keys = [record.created().public_key]
    keys += (
        one.data.public_key for one in record.among(lifecycle.EpochStarted, first=1, last=seal)
    )
    rows = list(record.rows_at([seal - 1, seal]))
    data = next(record.decoded(rows[-1:])).data
    _, _, previous = rows[0]
    return isinstance(data, lifecycle.Seal) and chain.is_signed(keys[-1], previous, data.signature)
