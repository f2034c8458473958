"""The floor's metrics. Every worker gives the same: the database's, and counts that all share."""

import fcntl
import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, Response, current_app
from prometheus_client.core import Metric
from sqlalchemy import Connection, select

from tablemgr.floor import schema
from tablemgr.floor.current import current_database
from tablemgr.floor.database import Unavailable
from tablemgr.floor.pit.table_status import table_statuses
from tablemgr.web.shared.exposition import PATH, exposed, gauge, gauges, info
from tablemgr.web.shared.routes import OPEN, Routes
from tablemgr.web.shared.traffic import Traffic

routes = Routes()


class _Turns:
    """A lock over threads and forked workers, which a killed worker lets go of."""

    def __init__(self) -> None:
        self._threads = threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._threads:
            fcntl.lockf(self._file, fcntl.LOCK_EX)
            try:
                yield
            finally:
                fcntl.lockf(self._file, fcntl.LOCK_UN)


def mount(app: Flask) -> None:
    """Before the workers are forked."""
    traffic = app.extensions["traffic"] = Traffic(_Turns().take)
    traffic.watch(app)


@routes.add("GET", PATH, OPEN)
def metrics() -> Response:
    """They need no sign-in, so they hold no card, money, person or detector's alert."""
    try:
        with current_database().reading() as db:
            tables, answers = list(_tables(db)), True
    except Unavailable:
        tables, answers = [], False
    database = gauge("floor_database_up", "0 while the database does not answer.", answers)
    return exposed(info(), database, *tables, *current_app.extensions["traffic"].collect())


def _tables(db: Connection) -> Iterator[Metric]:
    heard, alarms = table_statuses(db), Counter(db.scalars(select(schema.alarms.c.table_id)))
    cut_off = {one.id: one.cut_off for one in heard}
    yield gauges("floor_cut_off", "1 while a table is not heard from.", "table", cut_off)
    copied = {one.id: one.row.seq for one in heard}
    yield gauges("floor_copied_entries", "The length of the floor's copy.", "table", copied)
    behind = {one.id: max(one.row.sealed - one.row.seq, 0) for one in heard}
    yield gauges("floor_behind_entries", "Sealed entries still to come.", "table", behind)
    raised = dict.fromkeys(copied, 0) | alarms
    yield gauges("floor_alarms", "Alarms about a table's journal or key.", "table", raised)
