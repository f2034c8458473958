"""The floor's pages."""

from functools import partial
from pathlib import Path

from flask import Response, send_from_directory

from tablemgr.floor.pit.desks import DESKS
from tablemgr.pit.roles import SUPERVISORS, WATCHERS, Roles
from tablemgr.table.screen import Link
from tablemgr.web.reports.sheets import READERS
from tablemgr.web.shared.routes import OPEN, Route, Routes

STATIC = Path(__file__).with_name("static")
NAVIGATION: list[tuple[Link, Roles]] = [
    (Link("Pit", "/pit"), WATCHERS),
    *((Link(desk.label, f"/{name}"), desk.roles) for name, desk in DESKS.items()),
    (Link("Reports", "/reports"), READERS),
    (Link("Ratings", "/reports/ratings"), SUPERVISORS - READERS),
]


def static_file(name: str) -> Response:
    return send_from_directory(STATIC, name)


# The page is open, because it holds no data.
routes = Routes(
    Route("GET", f"/{name}", OPEN, partial(static_file, "floor.html"), "")
    for name in ("", "pit", *DESKS)
)
routes.append(Route("GET", "/static/floor/<path:name>", OPEN, static_file, ""))
