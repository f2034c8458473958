"""Who had the table when."""

from bisect import bisect_right

from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source

_CHANGES: tuple[type[Data], ...] = (pit.DealerChanged, pit.Counted, lifecycle.EpochStarted)


class Rota:
    def __init__(self, source: Source, period: Period) -> None:
        self._source = source
        since, until = period.window()
        self._changes = list(source.record.marked(*_CHANGES, since=since, until=until))

    def dealer_of(self, entry: Entry[Data]) -> str:
        """A later ruling belongs to whoever paid the round. Empty while the table is closed."""
        record = self._source.record
        if number := getattr(entry.data, "round", None):
            for mark in record.decoded(record.round_rows(number)):
                if isinstance(mark.data, play.RoundFinished) and mark.seq < entry.seq:
                    return mark.actor
        at = bisect_right(self._changes, entry.seq, key=lambda change: change.seq)
        change = self._changes[at - 1] if at else self._source.latest(*_CHANGES, before=entry)
        match change.data if change else None:
            case pit.Counted(count="closer"):
                return ""
            case pit.DealerChanged(dealer=dealer) | pit.Counted(dealer=dealer):
                return dealer
        return ""


def is_dealer(source: Source, dealer: str, wanted: str, at: Entry[Data]) -> bool:
    """By the whole id, or by a part of the name."""
    name, wanted = source.staff(dealer, at).rpartition(" (")[0], wanted.casefold()
    return wanted == dealer.casefold() or wanted in name.casefold()
