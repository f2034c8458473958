"""Every route of the floor against every role. A new route fails here until it has its line."""

import re

import pytest
from openapi_spec_validator import validate

from tablemgr.pit.roles import ROLES
from tablemgr.training.rig.staff import STAFF
from tests.web.test_roles import FOR_THE_PIT

OPEN = None
ALL = set(ROLES)
MANAGER = {"manager"}
SUPERVISORS = {"supervisor", "manager"}
OVERSIGHT = {"supervisor", "manager", "auditor"}
WATCHERS = OVERSIGHT | {"surveillance"}
READERS = {"manager", "auditor"}
CAGE = {"cashier", "runner"}
COUNT_TEAM = {"cashier", "auditor", "manager"}

DESKS = {
    "limits": SUPERVISORS,
    "cage": CAGE,
    "count-room": COUNT_TEAM,
    "sign-off": {"auditor"},
    "adjustments": {"auditor"},
    "cash-log": SUPERVISORS,
    "players": SUPERVISORS | {"cashier"},
    **dict.fromkeys(("cash-desk", "markers"), OVERSIGHT | {"cashier"}),
    "staff": MANAGER,
    "tables": MANAGER,
    "log": READERS,
}
COMMANDS = {
    **dict.fromkeys(("issue-code", "revoke-table", "clear-alarm"), MANAGER),
    **dict.fromkeys(("add-staff", "change-staff", "rename-staff"), MANAGER),
    **dict.fromkeys(("join-waiting", "leave-waiting"), SUPERVISORS),
    **dict.fromkeys(("set-player", "add-player", "rename-player"), DESKS["players"]),
    **dict.fromkeys(("join-players/<table>", "part-players/<table>"), SUPERVISORS),
    **dict.fromkeys(("pass-marker", "repay-marker", "strike-cage-step"), frozenset({"cashier"})),
    **dict.fromkeys(("answer-clash", "exclude-player"), SUPERVISORS),
    **dict.fromkeys(("note-identification", "note-filing", "strike-cash-step"), DESKS["players"]),
    "set-tier": DESKS["players"],
    "set-credit-limit": {"manager", "cashier"},
    "lift-exclusion": MANAGER,
    "recount-box/<table>": COUNT_TEAM,
    "adjust/<table>": {"auditor"},
    **dict.fromkeys(("set-limits", "set-limits/<table>"), SUPERVISORS),
    "dismiss-answers": ALL,
    **dict.fromkeys(("request-slip/<table>", "call-floor/<table>"), SUPERVISORS),
    **dict.fromkeys(("sign-slip/<table>", "void-slip/<table>", "correct-slip/<table>"), CAGE),
    **dict.fromkeys(("acknowledge-alert/<table>", "close-alert/<table>"), WATCHERS),
    "answer-difference/<table>": OVERSIGHT,
    "count-box/<table>": COUNT_TEAM,
    "sign-day/<table>": {"auditor"},
}
REGISTER = ("/marker", "/register/<name>", "/register/<name>/<form>", "/api/v1/register/<name>")
ROUND = "/rounds/<table>/<int:number>"
EXPECTED = {
    **{f"GET /{path}": OPEN for path in ("", "pit", *DESKS, "metrics")},
    **{f"GET /static/{folder}<path:name>": OPEN for folder in ("", "floor/")},
    **{f"POST /api/v1/link/{name}": OPEN for name in ("enrol", "sync", "trouble", "copy")},
    "GET /api/v1/health": OPEN,
    "GET /api/v1/feed": set(),  # It has tokens of its own.
    "GET /api/v1/openapi.json": OPEN,
    "POST /api/v1/session": OPEN,
    "GET /api/v1/session": ALL,
    "GET /api/v1/board": WATCHERS,
    "POST /api/v1/previews/sign-day/<table>": {"auditor"},
    "GET /api/v1/board/<table>": WATCHERS,
    **{f"GET /api/v1/menus/{name}": roles for name, roles in DESKS.items()},
    **{f"POST /api/v1/commands/{name}": roles for name, roles in COMMANDS.items()},
    **{f"GET /reports{path}": READERS for path in ("", "/<name>", "/<name>/csv", "/<name>/xlsx")},
    **{f"GET /api/v1/reports{path}": READERS for path in ("", "/<name>")},
    **{f"GET {path}": OVERSIGHT for path in FOR_THE_PIT},
    **{f"GET {path}": DESKS["markers"] for path in REGISTER},
    **{f"GET {top}/slips/<serial>": OVERSIGHT | CAGE for top in ("", "/api/v1/reports")},
    **{f"GET {top}{ROUND}": WATCHERS for top in ("", "/api/v1/reports")},
    **{f"POST {top}{ROUND}/unshown": {"auditor"} for top in ("", "/api/v1/reports")},
    f"POST {ROUND}/evidence": {"auditor"},
    "DELETE /api/v1/session": ALL,  # Last, as it ends the session.
}


def test_each_role_gets_just_its_own_routes(floor):
    rules = floor.app.url_map.iter_rules()
    served = {f"{method} {rule.rule}" for rule in rules for method in rule.methods - {"HEAD"}}
    assert served == set(EXPECTED)
    for role, staff in {None: None, **{one.role: one.id for one in STAFF.values()}}.items():
        for route, roles in EXPECTED.items():
            method, path = re.sub(r"<.*?>", "1", route).split()
            response = floor.request(method, path, staff, json={})
            assert response.status_code < 500, (role, route)
            admitted = response.status_code not in (401, 403) and not (
                response.location or ""
            ).startswith("/pit")
            assert admitted == (roles is OPEN or role in roles), (role, route)


def test_odd_text_is_refused_and_never_a_fault(floor):
    floor.box("T1").sync()
    for odd in ("%00", "%25", "%F0%9F%82%A1", "9" * 40):
        for path in (f"/board/{odd}", f"/reports/slips/T1-{odd}-1", f"/reports/rounds/T1/{odd}"):
            assert floor.request("GET", f"/api/v1{path}").status_code in (400, 404), path
        body = {"id": odd, "calling": False}
        response = floor.request("POST", f"/api/v1/commands/call-floor/{odd}", json=body)
        assert response.status_code in (400, 404)
    for staff in ("\0", "🂡", "'"):
        response = floor.request("POST", "/api/v1/session", json={"staff": staff, "pin": "1"})
        assert response.status_code in (400, 401)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_api_document_is_valid(floor):
    document = floor.get("/openapi.json")
    validate(document)
    assert "/api/v1/link/sync" in document["paths"]
