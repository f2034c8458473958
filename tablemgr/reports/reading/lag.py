"""A table whose newest entries the floor does not have."""

from collections.abc import Sequence

from msgspec import Struct

from tablemgr.journal.entries import pit
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source


class Lag(Struct, frozen=True):
    table: str
    why: str  # It follows the table's id: "is cut off since 21:40".


def lags_in(lags: Sequence[Lag], sources: Sequence[Source], period: Period) -> list[Lag]:
    """Those that may have play in these days. One that has shipped nothing has no source."""
    last_counts = {source.table: source.latest(pit.Counted) for source in sources if lags}
    return [
        lag
        for lag in lags
        if not (count := last_counts.get(lag.table)) or count.data.day <= period.last.isoformat()
    ]
