"""A table's metrics. They need no sign-in, so they hold no card, money, person, alert or edge."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from flask import Flask, Response, current_app
from prometheus_client import PROCESS_COLLECTOR, Histogram
from prometheus_client.core import CounterMetricFamily, Metric

from tablemgr.service.folder import STAMP_NAME
from tablemgr.service.running import Table
from tablemgr.staff.copies import CONTACT_FILE, LINK_FILE
from tablemgr.web.shared.exposition import PATH, exposed, gauge, gauges, info
from tablemgr.web.shared.routes import OPEN, Routes
from tablemgr.web.shared.traffic import Traffic
from tablemgr.web.table.current import current_table
from tablemgr.web.table.stream import CAPS

INPUT_BOUNDS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5)

routes = Routes()


def mount(app: Flask, table: Table) -> None:
    meaning = "From a device's report until it is on disk and its view is ready."
    inputs = Histogram("tablemgr_input_seconds", meaning, buckets=INPUT_BOUNDS_S, registry=None)
    table.writer.timers.append(inputs.observe)
    traffic = Traffic()
    traffic.watch(app)
    app.extensions["collectors"] = (inputs, traffic, PROCESS_COLLECTOR)


@routes.add("GET", PATH, OPEN)
def metrics() -> Response:
    """It never waits for the writer, so it answers when that hangs."""
    table, extensions = current_table(), current_app.extensions
    streams = {pool: extensions["streams"].open[pool] for pool in CAPS}
    return exposed(
        *_play(table),
        *_folder(table.folder),
        gauges("streams", "Open event streams.", "pool", streams),
        *(metric for collector in extensions["collectors"] for metric in collector.collect()),
    )


def _play(table: Table) -> Iterator[Metric]:
    state, problem = table.writer.state, table.writer.problem
    yield info(
        table=state.table, game=table.settings.game.name, training="1" if state.training else "0"
    )
    yield gauge("open", "1 from the opener to the closer.", state.books.status != "closed")
    yield gauge("stopped", "1 while play is stopped.", bool(state.stops or problem))
    yield gauge("journal_writable", "0 while the journal cannot be written.", not problem)
    yield CounterMetricFamily("tablemgr_journal_entries", "Entries in the journal.", state.seq)
    yield CounterMetricFamily("tablemgr_rounds", "Rounds in the journal.", state.rounds)
    devices = {one.name: one.up for one in table.writer.feed.latest.view.devices}
    yield gauges("device_up", "0 while a device is absent or faulty.", "device", devices)


def _folder(folder: Path) -> Iterator[Metric]:
    yield gauge("disk_free_bytes", "Free beside the journal.", shutil.disk_usage(folder).free)
    yield gauge("backup_timestamp_seconds", "The last backup, or 0.", _time(folder / STAMP_NAME))
    if (folder / LINK_FILE).exists():
        meaning = "When the floor last answered."
        yield gauge("contact_timestamp_seconds", meaning, _time(folder / CONTACT_FILE))


def _time(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
