"""The floor's app, on gunicorn."""

import gc
import socket
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from tablemgr.floor import api, metrics, pages
from tablemgr.floor.copies.archive import FloorArchive
from tablemgr.floor.database import POOL, Database
from tablemgr.floor.feed import api as feed_api
from tablemgr.floor.link import api as link_api
from tablemgr.floor.people import staff
from tablemgr.floor.register import pages as register_pages
from tablemgr.pit.roles import CAGE, OVERSIGHT, WATCHERS
from tablemgr.refusal import BadInput
from tablemgr.web.reports import replays, sheets
from tablemgr.web.shared import session, static_files
from tablemgr.web.shared.app import make_app
from tablemgr.web.shared.routes import Route


def floor_app(
    database: Database, hosts: Collection[str] = (), more_routes: Iterable[Route] = ()
) -> Flask:
    # The tables' recall is for dealers too. Here every table's rounds are in reach, so it is not.
    round_replays = (
        replace(one, access=WATCHERS.intersection(one.access)) for one in replays.routes
    )
    slips = (
        replace(one, access=(OVERSIGHT | CAGE).intersection(one.access)) for one in sheets.routes
    )
    own = (*link_api.routes, *api.routes, *pages.routes, *session.routes, *metrics.routes)
    routes = (
        *own,
        *feed_api.routes,
        *register_pages.routes,
        *slips,
        *round_replays,
        *static_files.routes,
        *more_routes,
    )
    # No table's cookie can have this name.
    entrance = session.Entrance(
        staff.credentials_check(database), "tablemgr.floor", pages.NAVIGATION
    )
    app = make_app(routes, hosts, entrance.sender)
    metrics.mount(app)
    app.extensions.update(database=database, entrance=entrance, archive=FloorArchive(database))
    app.before_request(link_api.allow_shipments)
    return app


def listen(address: str, port: int) -> tuple[socket.socket, str]:
    """The socket, and the URL at which this host reaches it."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise BadInput(f"Cannot listen on {address} port {port}: {error}") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def serve(app: Flask, listener: socket.socket, workers: int) -> None:
    """Until SIGTERM or Ctrl-C, which end the process."""
    database: Database = app.extensions["database"]
    database.close()  # No connection may be shared with a forked worker.
    gc.freeze()  # Or each full collection walks over the libraries, while calls wait.
    _Gunicorn(
        app,
        bind=[f"fd://{listener.detach()}"],
        workers=1 if database.is_sqlite else workers,  # SQLite has one writer.
        worker_class="gthread",
        threads=POOL * 2,  # Half stay free, for pages and refusals, while the database hangs.
        worker_connections=4000,  # Every table keeps one open.
        keepalive=75,
        graceful_timeout=3,  # Whatever is cut short is sent again.
        loglevel="warning",
        logger_class=_OneLog,
        control_socket_disable=True,
    ).run()


class _OneLog(Logger):  # type: ignore[misc]
    """gunicorn's lines join ours, in the same form."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, **settings: Any) -> None:
        self._app = app
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            if name in self.cfg.settings:  # Older releases have no control socket.
                self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app
