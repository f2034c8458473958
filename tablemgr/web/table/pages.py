"""The pages that draw themselves from the API. They are open, because they hold no data."""

from functools import partial
from typing import NamedTuple

from tablemgr.pit import roles
from tablemgr.table.screen import Link
from tablemgr.web.shared.routes import OPEN, Route, Routes
from tablemgr.web.shared.static_files import static_file


class Desk(NamedTuple):
    label: str
    allowed: roles.Roles


# Each desk draws the menu of its own name.
DESKS: dict[str, Desk] = {
    "pit": Desk("Pit", roles.WATCHERS),
    "entered": Desk("Entered", roles.DEALERS | roles.AUDITORS),
    "cash-log": Desk("Cash log", roles.SUPERVISORS),
    "cage": Desk("Cage", roles.CAGE),
    "count-room": Desk("Count room", roles.COUNT_TEAM),
    "staff": Desk("Staff", roles.MANAGERS),
}
NAVIGATION: list[tuple[Link, roles.Roles]] = [
    (Link("Tablet", "/"), roles.DEALERS),
    *((Link(label, f"/{name}"), allowed) for name, (label, allowed) in DESKS.items()),
    (Link("Reports", "/reports"), roles.AUDITORS | roles.MANAGERS),
    (Link("Ratings", "/reports/ratings"), roles.SUPERVISORS - roles.MANAGERS),
]

routes = Routes()


_FILES = {"/": "tablet.html", "/display": "display.html"} | {f"/{d}": "desk.html" for d in DESKS}
routes.extend(
    Route("GET", path, OPEN, partial(static_file, f"table/{name}"), "")
    for path, name in _FILES.items()
)
