"""Every route against every role. A new route fails here until it is given its line."""

import re

import pytest

from tablemgr.pit.roles import ROLES
from tablemgr.training.rig.staff import PIN, STAFF

OPEN = None
ALL = set(ROLES)
DEALERS = {"dealer", "supervisor", "manager"}
OVERSIGHT = {"supervisor", "manager", "auditor"}
WATCHERS = OVERSIGHT | {"surveillance"}
COUNT_TEAM = {"cashier", "auditor", "manager"}

CORRECTIONS = """correct-side free-round shoe-ran-out exposed-card
    correct-bet replace-card insert-card remove-card correct-decision void-round
    carry-cards burn-held play-on shuffle-discards deal-on set-keying mispay return-held""".split()  # noqa: SIM905
AT_THE_TABLE = """bet clear-bets deal decide undo key-in turn-up key-card paid shuffle cut-card
    resume sit identify leave move-seat sit-out move-button add-chips correct-stack tip exchange
    missed-tap change-cash
    peek rekey late-calls-done count request-slip relieve call-floor change-rules""".split()  # noqa: SIM905
OF_THE_BOOKS = (
    "correct-exchange",
    "correct-chips",
    "correct-count",
    "renumber-box",
    "correct-player",
)
COMMANDS = {
    **dict.fromkeys(CORRECTIONS + AT_THE_TABLE, DEALERS),
    **dict.fromkeys(("sign-slip", "void-slip"), ALL - {"auditor", "surveillance"}),
    **dict.fromkeys(("add-staff", "change-staff"), frozenset({"manager"})),
    **dict.fromkeys(("acknowledge-alert", "close-alert"), WATCHERS),
    **dict.fromkeys(("collect-commission", "waive-commission", "move-bet"), DEALERS),
    **dict.fromkeys(("open-rating", "update-rating", "close-rating"), DEALERS),
    "set-limits": DEALERS,
    "count-box": COUNT_TEAM,
    "recount-box": COUNT_TEAM,
    **dict.fromkeys(OF_THE_BOOKS, DEALERS | {"auditor"}),
    **dict.fromkeys(("join-players", "part-players"), DEALERS),
    "correct-slip": ALL - {"auditor", "surveillance"},
    "adjust": {"auditor"},
    "rename-staff": {"manager"},
    "sign-day": {"auditor"},
    "answer-difference": {"supervisor", "manager", "auditor"},
}
READERS = {"manager", "auditor"}
FOR_THE_PIT = [
    path.format(name)
    for name in ("cash", "ratings")
    for path in ("/reports/{}", "/reports/{}/csv", "/reports/{}/xlsx", "/api/v1/reports/{}")
]
ROUND = "/rounds/<table>/<int:number>"
SHELLS = (
    "/",
    "/display",
    "/pit",
    "/entered",
    "/cash-log",
    "/cage",
    "/count-room",
    "/staff",
    "/static/<path:name>",
)
EXPECTED = {
    **{f"GET {path}": OPEN for path in SHELLS},
    "GET /metrics": OPEN,
    "GET /strategy": OPEN,
    "GET /strategy.css": OPEN,
    "GET /api/v1/health": OPEN,
    "GET /api/v1/openapi.json": OPEN,
    "GET /api/v1/display/view": OPEN,
    "GET /api/v1/display/stream": OPEN,
    "POST /api/v1/session": OPEN,
    "GET /api/v1/session": ALL,
    "GET /api/v1/view": ALL,
    "GET /api/v1/stream": ALL,
    "GET /api/v1/menus/<name>": ALL,
    **{f"POST /api/v1/commands/{name}": roles for name, roles in COMMANDS.items()},
    "POST /api/v1/previews/sign-day": {"auditor"},
    **{f"POST /api/v1/previews/{name}": DEALERS for name in (*CORRECTIONS, "decide")},
    **{f"GET /reports{path}": READERS for path in ("", "/<name>", "/<name>/csv", "/<name>/xlsx")},
    **{f"GET /api/v1/reports{path}": READERS for path in ("", "/<name>")},
    **{f"GET {path}": OVERSIGHT for path in FOR_THE_PIT},
    **{f"GET {top}/slips/<serial>": ALL for top in ("", "/api/v1/reports")},
    **{f"GET {top}{ROUND}": DEALERS | WATCHERS for top in ("", "/api/v1/reports")},
    **{f"POST {top}{ROUND}/unshown": {"auditor"} for top in ("", "/api/v1/reports")},
    **{f"GET /recall{path}": DEALERS | WATCHERS for path in ("", "/<int:number>")},
    f"POST {ROUND}/evidence": {"auditor"},
    "DELETE /api/v1/session": ALL,  # Last, as it ends the session.
}
MENUS = {
    **dict.fromkeys(("rulings", "table", "seat-1"), DEALERS),
    "pit": WATCHERS,
    **dict.fromkeys(("entered", "entered-9"), DEALERS | {"auditor"}),
    "cash-log": {"supervisor", "manager"},
    "cage": {"cashier", "runner"},
    "count-room": COUNT_TEAM,
    "staff": {"manager"},
}


@pytest.fixture
def app(training):
    return training().app


def signed_in(app, role):
    client = app.test_client()
    if role:
        staff = next(person.id for person in STAFF.values() if person.role == role)
        assert client.post("/api/v1/session", json={"staff": staff, "pin": PIN}).status_code == 200
    return client


def admitted(client, method, path):
    with client.open(path, method=method, json={}) as response:
        assert response.status_code < 500
        return response.status_code not in (401, 403) and not (response.location or "").startswith(
            "/pit"
        )


def test_every_route_has_a_line_here(app):
    rules = app.url_map.iter_rules()
    served = {f"{method} {rule.rule}" for rule in rules for method in rule.methods - {"HEAD"}}
    assert served == set(EXPECTED)


@pytest.mark.parametrize("role", [None, *ROLES])
def test_each_role_gets_just_its_own_routes_and_menus(app, role):
    client = signed_in(app, role)
    for name, roles in MENUS.items():
        assert admitted(client, "GET", f"/api/v1/menus/{name}") == (role in roles), name
    for route, roles in EXPECTED.items():
        method, path = route.split()
        path = re.sub(r"<.*?>", "1", path)
        assert admitted(client, method, path) == (roles is OPEN or role in roles), route


def test_a_route_added_without_a_rule_is_closed(app):
    app.add_url_rule("/api/v1/new", "new", lambda: "secret")
    assert signed_in(app, "manager").get("/api/v1/new").status_code == 403
