"""A drop box's two figures at any moment: what was recorded, and what the count room found."""

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections
from tablemgr.reports.bookkeeping.figures import Figures, of_exchange
from tablemgr.reports.reading.source import Source

_COUNTS: tuple[type[Data], ...] = (pit.BoxCounted, pit_corrections.BoxRecounted)


def recorded(source: Source, pulled: Entry[pit.BoxPulled], seq: int) -> int:
    """With the corrections that were made between its pull and that seq."""
    changes = [
        change
        for change in source.corrections.exchange_changes()
        if source.banked and change.exchange < pulled.seq < change.seq <= seq
    ]
    earlier = source.latest(pit.BoxPulled, before=pulled) if changes else None
    return pulled.data.cash + sum(
        of_exchange(change.now).cash - of_exchange(change.was).cash
        for change in changes
        if earlier is None or earlier.seq < change.exchange
    )


def counted(source: Source, pulled: Entry[pit.BoxPulled], seq: int) -> int | None:
    found = None
    for entry in source.record.among(*_COUNTS, first=pulled.seq, last=seq):
        match count := entry.data:
            case pit.BoxCounted() | pit_corrections.BoxRecounted() if count.pulled == pulled.seq:
                found = count.counted
    return found


def difference(source: Source, pulled: Entry[pit.BoxPulled], seq: int) -> Figures:
    """Nothing, until it is counted."""
    found = counted(source, pulled, seq)
    over = 0 if found is None else found - recorded(source, pulled, seq)
    # Cash that was dropped during play without the system was never recorded.
    return Figures(
        box=over, untracked=over if over > 0 and _was_on_in_a_pause(source, pulled) else 0
    )


def _was_on_in_a_pause(source: Source, pulled: Entry[pit.BoxPulled]) -> bool:
    mounted = source.latest(pit.BoxMounted, before=pulled) or pulled
    counts = source.record.among(pit.Counted, first=mounted.seq, last=pulled.seq)
    return any(count.data.count == "pause" for count in counts)
