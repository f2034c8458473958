"""The API, over real HTTP."""

import http.client
import json
import logging
import re
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from openapi_spec_validator import validate

from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import DEALER, MANAGER, PIN, SUPERVISOR
from tablemgr.web.table import stream
from tests.helpers.bare import TRAY
from tests.helpers.served import Events


def opened(table):
    table.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
    table.answer("shuffle")
    table.draw("2c")
    table.answer("bet", seat=1, amount=1000)
    return table


@pytest.fixture
def table(training):
    return opened(training())


def ask(table, method, path, body=None, by=DEALER, **headers):
    token = {"Authorization": f"Bearer {table.client(by).token}"} if by else {}
    headers = {"Content-Type": "application/json", **token, **headers}
    with closing(http.client.HTTPConnection(urlsplit(table.url).netloc, timeout=60)) as connection:
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request(method, path, sent, headers)
        response = connection.getresponse()
        return response, response.read()


def test_a_bad_request_gets_a_4xx_that_names_the_cause_and_changes_nothing(table):
    for card in ("7h", "6c"):
        table.draw(card)
    prompt = table.view.prompt.id
    good = {"id": "a", "prompt": prompt, "seat": 1, "action": "collect"}
    bet = {"id": "a", "prompt": prompt, "seat": 1}
    cases = [
        ("decide", b"{", 400, "truncated"),
        ("decide", b'{"id": "\xff"}', 400, "UTF-8"),
        ("decide", b"[" * 9000, 400, "Expected `object`"),
        ("change-rules", b'{"id": "a", "rules": {"a": ' + b"[" * 9000, 400, "recursion"),
        ("decide", good | {"id": ""}, 400, "$.id"),
        ("decide", good | {"id": "a\n"}, 400, "$.id"),
        ("decide", good | {"seat": 15}, 400, "$.seat"),
        ("decide", good | {"set": 1}, 400, "unknown field `set`"),
        ("decide", {"id": "a", "seat": 1, "action": "hit"}, 400, "`prompt`"),
        ("decide", good | {"action": "x" * 20_000}, 413, "larger than the limit"),
        ("decide", good | {"prompt": prompt - 1}, 409, "moved on"),
        ("decide", good | {"seat": 2}, 409, "Seat 1 must collect or challenge"),
        ("decide", good | {"action": "hit"}, 409, "Seat 1 must collect or challenge"),
        ("decide", good | {"action": "void"}, 403, "supervisor"),
        ("paid", {"id": "a", "prompt": prompt}, 409, "not over"),
        ("bet", bet | {"amount": 2500}, 409, "Bets are closed"),
        *(
            ("correct-bet", bet | {"amount": odd}, 400, "$.amount")
            for odd in ("25", 25.0, True, -1, 2**70)
        ),
        ("change-rules", {"id": "a", "rules": {"min_bet": 2.5}}, 400, "min_bet"),
        ("count", {"id": "a", "count": "spot", "chips": {"x": 1}}, 400, "chips"),
        ("nothing", good, 404, "not found"),
    ]
    before = table.state
    for command, body, status, cause in cases:
        response, text = ask(table, "POST", f"/api/v1/commands/{command}", body)
        assert (response.status, cause in json.loads(text)["error"]["message"]) == (status, True), (
            text
        )
    assert table.state == before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "table.example"}, 400),
        ({"Host": "table.example@localhost"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_requests_from_elsewhere_are_refused(table, headers, status):
    response, _ = ask(table, "POST", "/api/v1/commands/cut-card", {"id": "a"}, **headers)
    assert response.status == status
    assert not table.view.shoe.shuffle_due


def test_pages_carry_a_strict_policy_and_the_cookie_is_guarded(table):
    response, _ = ask(table, "GET", "/", by=None)
    policy = response.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    response, _ = ask(table, "POST", "/api/v1/session", {"staff": DEALER, "pin": PIN}, by=None)
    cookie = response.getheader("Set-Cookie")
    assert {"HttpOnly", "SameSite=Strict"} <= set(cookie.split("; "))
    assert ask(table, "GET", "/api/v1/view", by=None, Cookie=cookie.split(";")[0])[0].status == 200


def test_a_wrong_approval_is_journaled_and_leaves_the_dealer_signed_in(table):
    table.draw("4h")
    void = {"id": "a", "prompt": table.view.prompt.id, "reason": "Misdeal"}
    wrong = void | {"approval": {"staff": SUPERVISOR, "pin": "9999"}}
    assert ask(table, "POST", "/api/v1/commands/void-round", wrong)[0].status == 403
    with Journal(table.table.folder) as journal:
        assert [*journal.marked(lifecycle.StaffEvent)][-1].data.event == "sign-in-failed"
    table.send("change-staff", by=MANAGER, staff=SUPERVISOR, badge="BADGE-21")
    table.send("void-round", **void, approval={"badge": "BADGE-21"})
    assert table.view.stage == "Void"


def test_a_manager_adds_staff_once_and_their_pin_is_never_journaled(table):
    new = {"id": "a", "staff": "77", "staff_name": "New", "role": "cashier", "pin": "31415926"}
    assert table.send("add-staff", by=MANAGER, **new) == table.send("add-staff", by=MANAGER, **new)
    assert table.table.staff.credentials.check_pin("77", "31415926").role == "cashier"
    with Journal(table.table.folder) as journal:
        assert not [body for _, body, _ in journal.rows() if b"31415926" in body]
        assert [*journal.marked(lifecycle.StaffEvent)][-1].data.staff == "77"


def test_the_api_document_is_valid_and_lists_every_route(table):
    document = table.client(DEALER).request("GET", "/openapi.json")
    validate(document)
    routes = [one for one in table.app.extensions["routes"].values() if one.path.startswith("/api")]
    assert sum(map(len, document["paths"].values())) == len(routes)
    assert all(one["summary"] for path in document["paths"].values() for one in path.values())


def test_a_stream_resumes_with_each_view_that_it_missed(table):
    token, last, seqs = table.client(DEALER).token, table.view.seq, []
    for card in ("4h", "5c", "3d"):
        table.draw(card)
        seqs.append(table.view.seq)
    with closing(Events(table.url, token, **{"Last-Event-ID": str(last)})) as events:
        assert [json.loads(events.raw())["seq"] for _ in seqs] == seqs
    for unknown in ("999999", "x"):
        with closing(Events(table.url, token, **{"Last-Event-ID": unknown})) as events:
            assert json.loads(events.raw())["seq"] == seqs[-1]


def test_past_the_cap_streams_are_refused_and_the_dealer_still_deals(table):
    token = table.client(MANAGER).token
    with ExitStack() as stack:

        def status(token, path="/api/v1/stream"):
            return stack.enter_context(closing(Events(table.url, token, path))).response.status

        assert {status(token) for _ in range(stream.CAPS["staff"])} == {200}
        assert {status("", "/api/v1/display/stream") for _ in range(stream.CAPS["display"])} == {
            200
        }
        assert (status(token), status("", "/api/v1/display/stream")) == (503, 503)
        assert status(table.client(DEALER).token) == 200
        table.answer("bet", seat=2, amount=500)


def test_a_stream_ends_when_its_person_is_disabled(table, monkeypatch):
    monkeypatch.setattr(stream, "PING_S", 0)
    with closing(Events(table.url, table.client(SUPERVISOR).token)) as events:
        assert events.raw()
        table.send("change-staff", by=MANAGER, staff=SUPERVISOR, enabled=False)
        while events.raw():
            pass


def test_the_players_display_has_no_names_or_actions(table):
    table.send("sit", seat=1, player_name="Regular")
    _, text = ask(table, "GET", "/api/v1/display/view", by=None)
    assert json.loads(text)["seats"][0]["stake"] == 1000
    assert not re.search(rb"Regular|Training dealer|command", text)


@pytest.mark.parametrize("hole", ["7c", "Kd", "9s"])
def test_the_hole_card_changes_no_response_event_or_log_line(training, caplog, hole):
    caplog.set_level(logging.WARNING, "waitress")  # It notes closed streams in its own time.
    caplog.set_level(logging.WARNING, "urllib3")  # The test's own client.
    caplog.set_level(logging.DEBUG)

    def everything(card):
        table = opened(training())
        caplog.clear()
        with closing(Events(table.url, table.client(DEALER).token)) as events:
            out = [events.raw()]
            for drawn in ("9h", card, "2d", "Ah"):
                table.draw(drawn)
                out.append(events.raw())
        on = {"id": "p", "prompt": table.view.prompt.id, "reason": "Test"}
        up, down = table.view.seats[0].cards[0].id, table.view.middle.cards[0].id
        for path, body in [
            *((path, None) for path in ("view", "display/view", "menus/rulings", "menus/round-1")),
            ("previews/remove-card", on | {"card_id": up, "how": "struck"}),
            ("previews/replace-card", on | {"card_id": down, "card": "7c"}),
            ("previews/insert-card", on | {"before": up, "card": "2s"}),
            ("previews/void-round", on),
            ("commands/key-in", {"id": "k", "prompt": on["prompt"], "card": "7c"}),
        ]:
            out.append(ask(table, "POST" if body else "GET", f"/api/v1/{path}", body)[1])
        with pytest.raises(Refusal):
            table.rule("replace-card", card_id=down, card="7c")
        port = table.shoe.port.encode()
        return [text.replace(port, b"") for text in out], caplog.messages

    assert everything(hole) == everything("5c")
