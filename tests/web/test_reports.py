"""The report pages, Recall, the slip and their API."""

import html
import re
import subprocess
import sys

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.full_table import training_settings, training_table
from tablemgr.training.rig.staff import AUDITOR, DEALER, MANAGER, PIN, RUNNER, SUPERVISOR
from tablemgr.training.robot.days import SimClock
from tests.helpers.bare import NOON
from tests.helpers.pit_work import count, count_box, exchange, misdeal, request, sign, void

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """Round 1 is finished with the 9♠ unshown. Round 2 is in play over the 4♦."""
    folder = tmp_path_factory.mktemp("reports") / "T1"
    clock = SimClock(NOON)
    with training_table(
        folder, training_settings(folder, "quick-seven", "T1", NOON), clock=clock
    ) as rig:
        rig.clock = clock
        count(rig, "opener", 20_000, box="1")
        rig.answer("shuffle")
        rig.draw("2c")
        rig.send("sit", seat=1, player="P1", player_name=MARKUP)
        exchange(rig, 4_000)
        rig.answer("bet", seat=1, amount=1000)
        misdeal(rig)
        sign(rig, request(rig, "fill", 500), "cashier", "runner", "dealer", "supervisor")
        void(rig, request(rig, "credit", 100), MARKUP)
        clock.wait(24 * 3600)
        count(rig, "shift", 16_460, box="2")
        count_box(rig, 4_000)
        count(rig, "spot", 16_460)
        clock.wait(3 * 3600)
        count(rig, "shift", 16_460, box="3")
        count_box(rig, 0)
        rig.draw("7d")
        rig.draw("4d")
        yield rig


def signed_in(rig, staff):
    client = rig.app.test_client()
    client.post("/api/v1/session", json={"staff": staff, "pin": PIN})
    return client


def looks(rig):
    with Journal(rig.table.folder) as journal:
        return [(one.actor, one.data.round) for one in journal.marked(lifecycle.CardsLooked)]


def test_every_page_and_every_link_from_its_figures_works(rig):
    client = signed_in(rig, MANAGER)
    links = set()
    for name in REPORTS:
        text = client.get(f"/reports/{name}?span=month").text
        assert '<span class="training-mark">TRAINING' in text, name
        assert MARKUP not in text, name
        links.update(map(html.unescape, re.findall(r'<td [^>]*><a href="([^"]+)"', text)))
        links.update(map(html.unescape, re.findall(r'file" href="([^"]+)"', text)))
    assert {"/rounds/T1/1", "/slips/T1-1-2"} < links
    for link in links:
        assert client.get(link).status_code == 200, link


def test_a_trend_is_drawn_by_the_server(rig):
    text = signed_in(rig, AUDITOR).get("/reports/revenue?span=month").text
    assert "<title>2026-03-02 · Win −40.00</title>" in text


def test_json_and_files(rig):
    client = signed_in(rig, AUDITOR)
    assert [one["name"] for one in client.get("/api/v1/reports").json] == list(REPORTS)
    document = client.get("/api/v1/reports/unexplained?day=2026-03-02").json
    assert document["sections"][0]["rows"][0]["cells"]["unexplained"] == -3000
    paged = client.get("/api/v1/reports/unexplained?day=2026-03-02&page=2").json["sections"][0]
    assert (paged["rows"], paged["count"]) == ([], 1)
    headers = client.get("/reports/cash/xlsx?day=2026-03-02").headers
    assert headers["Content-Disposition"].endswith("TRAINING_cash_2026-03-02.xlsx")
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/reports/profit", 404, "There is no report"),
        ("/reports/master?day=soon", 400, "is not a day"),
        ("/reports/master?page=0", 400, "give a number from 1"),
        ("/reports/master?table=T9", 404, "No table matches"),
        ("/reports/master/csv?section=none", 400, "has shifts"),
        ("/api/v1/reports/master?colour=red", 400, "is not a term"),
        ("/rounds/T1/99999999999999999999999", 404, "has no round"),
        ("/rounds/T9/1", 404, "has no round"),
        ("/recall?round=x", 404, "The last is 2"),
        ("/slips/T1-1-3", 404, "There is no slip"),
    ],
)
def test_bad_input_is_named(rig, path, status, cause):
    response = signed_in(rig, AUDITOR).get(path)
    assert (response.status_code, cause in response.text) == (status, True)


def test_reports_are_for_auditors_and_managers_and_the_cash_log_for_supervisors_too(rig):
    for staff in (DEALER, SUPERVISOR, RUNNER):
        client = signed_in(rig, staff)
        for path in ("/reports/{}", "/reports/{}/csv", "/api/v1/reports/{}"):
            assert client.get(path.format("master")).status_code == 403
            assert client.get(path.format("cash")).status_code == (
                200 if staff == SUPERVISOR else 403
            )


def test_a_signer_prints_the_slip_and_a_void_is_marked(rig):
    client = signed_in(rig, RUNNER)
    fill, credit = (client.get(f"/slips/T1-1-{number}").text for number in (1, 2))
    assert all(text in fill for text in ("Fill slip", "500.00", "Training cashier (31)"))
    assert "VOID" not in fill
    assert all(text in credit for text in ("VOID", html.escape(MARKUP), "Not signed"))


def test_recall_shows_the_dealer_no_face_down_card(rig):
    client = signed_in(rig, DEALER)
    assert "In play" in client.get("/recall").text
    for number, seen, secret in ((1, "7♥", ("9♠", "9s&")), (2, "7♦", ("4♦", "4d&"))):
        text = client.get(f"/recall?round={number}", follow_redirects=True).text
        assert seen in text
        assert not any(word in text for word in (*secret, MARKUP, "/unshown"))


def test_unshown_cards_are_for_auditors_afterwards_and_the_look_is_journaled(rig):
    auditor = signed_in(rig, AUDITOR)
    assert signed_in(rig, MANAGER).post("/rounds/T1/1/unshown").status_code == 403
    assert auditor.get("/rounds/T1/1/unshown").status_code == 405
    assert auditor.post("/rounds/T1/2/unshown").status_code == 409
    assert looks(rig) == []
    assert '"9s"' in auditor.post("/api/v1/reports/rounds/T1/1/unshown").text
    assert looks(rig) == [(AUDITOR, 1)]
    assert '"9s"' not in auditor.get("/api/v1/reports/rounds/T1/1").text


def test_no_card_is_given_if_the_look_cannot_be_journaled(rig, monkeypatch):
    def refuse(_):
        raise Refusal("The journal cannot be written", "storage")

    auditor = signed_in(rig, AUDITOR)
    monkeypatch.setattr(rig.table.writer, "note", refuse)
    response = auditor.post("/api/v1/reports/rounds/T1/1/unshown")
    assert (response.status_code, "9s" in response.text) == (503, False)


def test_the_tables_own_process_loads_no_library_that_only_others_need():
    unwanted = {"xlsxwriter", "rich", "charset_normalizer"}
    code = f"import sys, tablemgr.cli.serve; print({unwanted} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_link_that_needs_a_sign_in_is_kept(rig):
    answer = rig.app.test_client().get("/reports/rounds?day=2026-03-02&seat=1")
    assert answer.location == "/pit?next=%2Freports%2Frounds%3Fday%3D2026-03-02%26seat%3D1"


def test_a_disabled_persons_attempt_is_listed_under_their_name(training):
    rig = training("quick-seven")
    rig.table.staff.roster.set_badge(RUNNER, "BADGE-9", MANAGER)
    rig.table.staff.roster.set_enabled(RUNNER, False, MANAGER)
    for staff in (RUNNER, "nobody"):
        answer = rig.app.test_client().post("/api/v1/session", json={"staff": staff, "pin": PIN})
        assert answer.json["error"]["message"] == "The id or the PIN is wrong"
    with pytest.raises(Refusal, match="badge is not known"):
        rig.table.staff.credentials.check_badge("BADGE-9")
    made = signed_in(rig, AUDITOR).get("/api/v1/reports/exceptions?kind=sign-in").json
    refused = f"Training runner ({RUNNER}) is disabled, and was refused"
    assert [row["cells"]["what"] for row in made["sections"][0]["rows"]] == [
        refused,
        "A sign-in failed for an id or a badge that is not known",
        refused,
    ]
