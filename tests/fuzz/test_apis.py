"""schemathesis against both API documents: no fault, and every answer is as it is described."""

import secrets
from collections import Counter
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tablemgr.floor.feed import tokens as feed_tokens
from tablemgr.floor.register.reports import REPORTS as REGISTER_REPORTS
from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import DEALER, MANAGER, PIN, STAFF, SUPERVISOR
from tablemgr.training.robot.dealer import Robot
from tests.floor.conftest import backend, floor, postgresql_floor, sqlite_floor  # noqa: F401
from tests.helpers.bare import TRAY

CHECKS = (content_type_conformance, response_schema_conformance)
MORE_NAMES = ("missed-tap", "entered", "entered-9", "cash-log", *REGISTER_REPORTS)
# Made-up names would get no further than a 404.
KNOWN = {
    "table": ["T1"],
    "number": [1, 2],
    "serial": ["T1-1-1"],
    "name": [*REPORTS, "rulings", "table", "seat-1", "round-1", *MORE_NAMES],
}
# Each takes some seconds, so only a long run has them all.
GAMES_TRIED = GAMES if settings.default.max_examples > 50 else ["blackjack"]


def fuzz(app, tokens, prepare=lambda body: None):
    """Each operation is sent by someone who may use it. Returns how often each status came."""
    schema, statuses = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app), Counter()
    for result in schema.get_all_operations():
        operation = result.ok()
        if operation.path.endswith("/stream") or operation.method.upper() == "DELETE":
            continue
        allowed = operation.definition.raw["description"].rpartition("Roles: ")[2]
        staff = next((one.id for one in STAFF.values() if one.role in allowed), DEALER)
        cases = st.one_of(map(operation.as_strategy, schemathesis.GenerationMode))

        @settings(max_examples=settings.default.max_examples // 15, phases=[Phase.generate])
        @given(case=cases, plausible=st.integers(0, 3), luck=st.randoms(use_true_random=True))
        def send(token, case, plausible, luck):
            if plausible:
                for name in case.path_parameters or ():
                    case.path_parameters[name] = luck.choice(KNOWN[name])
                if isinstance(case.body, dict) and "id" in case.body:
                    case.body["id"] = secrets.token_hex(8)
                    prepare(case.body)
            case.headers["Authorization"] = f"Bearer {token}"
            response = case.call()
            statuses[response.status_code] += 1
            assert response.status_code < 500, (case.path, case.body, response.text)
            case.validate_response(response, checks=CHECKS)

        send(tokens["feed" if operation.path.endswith("/feed") else staff])
    return statuses


@pytest.mark.parametrize("game", GAMES_TRIED)
def test_a_tables_api(training, game):
    table, robot = training(game, seed=1), None
    if game in games_with_rounds():
        robot = Robot(table, 1, lambda _: None)
        robot.play_round()
    else:
        table.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")

    def in_turn(body):
        with suppress(Refusal):  # The requests may have left the table in any state.
            if robot:
                robot.step()
        if "prompt" in body:
            body["prompt"] = table.state.prompt
        if "approval" in body:
            body["approval"] = {"staff": SUPERVISOR, "pin": PIN}

    statuses = fuzz(table.app, {one: table.client(one).token for one in STAFF}, in_turn)
    assert {200, 400, 409} <= set(statuses)
    assert sum(table.state.books.balances.values()) == 0


def test_the_floors_api(floor):  # noqa: F811
    floor.box("T1").open().play().sync()
    with floor.database.writing() as db:
        tokens = floor.tokens | {"feed": feed_tokens.issue(db, "video", MANAGER)}
    assert {200, 400, 403} <= set(fuzz(floor.app, tokens))
