"""The tables of which the floor's copy is not up to date."""

from datetime import UTC, datetime

from tablemgr.floor.database import Database
from tablemgr.floor.pit.table_status import EnrolledTable, table_statuses
from tablemgr.games.registry import usual_game
from tablemgr.journal.entries import timestamp
from tablemgr.link.status import Status
from tablemgr.pit.gaming_day import local_time
from tablemgr.reports.query import Query
from tablemgr.reports.reading.lag import Lag


def lags(database: Database, query: Query) -> list[Lag]:
    """Among the tables that a report is asked about."""
    with database.reading() as db:
        heard = table_statuses(db)
    return [lag for table in heard if _is_asked(table, query) and (lag := lag_of(table))]


def lag_of(table: EnrolledTable) -> Lag | None:
    row, status = table.row, table.status
    if status is None:
        return Lag(table.id, "has not called since it was enrolled")
    if table.cut_off:
        seen = local_time(status.house, timestamp(datetime.fromtimestamp(row.seen, UTC)))
        return Lag(table.id, f"has been cut off since {seen:%Y-%m-%d %H:%M}")
    if row.sealed > row.seq:
        return Lag(table.id, f"is {row.sealed - row.seq:,} entries behind")
    return None


def _plays(status: Status, game: str) -> bool:
    """A table of the first release gives only its game's title."""
    if status.settable:
        return status.settable.game == game
    return status.title == usual_game(game).title


def _is_asked(table: EnrolledTable, query: Query) -> bool:
    if query.game and table.status and not _plays(table.status, query.game):
        return False
    return query.table.casefold() == table.id.casefold() if query.table else not table.apart
