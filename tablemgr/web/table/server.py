"""The table's app, on embedded waitress."""

import logging
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from tablemgr.pit.roles import DEALERS
from tablemgr.refusal import BadInput
from tablemgr.service.running import Table
from tablemgr.web.reports import replays, sheets
from tablemgr.web.shared import session, static_files
from tablemgr.web.shared.app import make_app
from tablemgr.web.shared.routes import Route
from tablemgr.web.table import api, metrics, pages, recall, strategy, stream
from tablemgr.web.table.archive import TableArchive

THREADS = sum(stream.CAPS.values()) + 10
STALLED_MS = 20_000


def table_app(table: Table, more_routes: Iterable[Route] = ()) -> Flask:
    web = table.settings.web
    routes = (
        *api.routes,
        *metrics.routes,
        *session.routes,
        *stream.routes,
        *pages.routes,
        *static_files.routes,
        *strategy.routes,
        *sheets.routes,
        *replays.routes,
        *recall.routes,
        *more_routes,
    )
    cookie = f"tablemgr-{table.settings.table}"
    entrance = session.Entrance(
        table.staff.credentials, cookie, pages.NAVIGATION, DEALERS, table.journal_staff_events
    )
    app = make_app(routes, (*web.hosts, web.listen), entrance.sender)
    app.extensions.update(
        table=table, entrance=entrance, streams=stream.Streams(), archive=TableArchive(table)
    )
    metrics.mount(app, table)
    return app


@contextmanager
def serving(app: Flask) -> Iterator[str]:
    """Serve a table's app from a thread. Yields its address."""
    table: Table = app.extensions["table"]
    listen, port = table.settings.web.listen, table.settings.web.port
    family = socket.AF_INET6 if ":" in listen else socket.AF_INET
    try:
        listener = socket.create_server((listen, port), family=family, backlog=128)
    except (OSError, OverflowError, TypeError) as error:
        raise BadInput(f"Cannot listen on {listen} port {port}: {error}") from None
    # Without this, a tablet that stalls or vanishes would hold its stream's thread for ever.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_MS)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=channels,
        sockets=[listener],
        threads=THREADS,
        ident="tablemgr",
        channel_request_lookahead=1,  # So that a closed page is noticed.
        connection_limit=300,
        channel_timeout=60,
        max_request_body_size=1 << 20,
        max_request_header_size=32 << 10,
        outbuf_high_watermark=32 << 10,  # A stream keeps what it has sent, up to this much.
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
    )
    ended = threading.Event()

    def run() -> None:
        while not ended.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)

    thread = threading.Thread(target=run, name="web", daemon=True)
    thread.start()
    host = (
        "127.0.0.1" if listen in ("0.0.0.0", "::") else f"[{listen}]" if ":" in listen else listen
    )
    try:
        yield f"http://{host}:{listener.getsockname()[1]}"
    finally:
        table.writer.feed.close()
        app.extensions["archive"].worker.close()
        server.task_dispatcher.shutdown(timeout=2)
        ended.set()
        server.pull_trigger()
        thread.join(2)
        wasyncore.close_all(channels)  # Last, because it closes the trigger too.
