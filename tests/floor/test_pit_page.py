"""The floor's pages in Chromium, and a tablet that is cut off from them."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tablemgr.floor import api, schema
from tablemgr.floor.pages import NAVIGATION
from tablemgr.link import client
from tablemgr.link.shipper import shipping
from tablemgr.service.settings import WebSettings
from tablemgr.training.rig.staff import AUDITOR, CASHIER, SUPERVISOR
from tablemgr.web.table.server import serving, table_app
from tests.floor.players_day import follow_a_player
from tests.floor.relay import relay
from tests.helpers.pit_work import chips, count_box, exchange, request, sign
from tests.helpers.postgres import until


@contextmanager
def demo(tables):
    command = [sys.executable, "-m", "tablemgr", "demo", "--port", "0", "--seed", "1"]
    with subprocess.Popen([*command, "--tables", str(tables)], stdout=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stdout if line.startswith(b"Floor:"))
            yield SimpleNamespace(url=line.split()[1].decode().rstrip("/"))
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_supervisor_works_the_demos_pit(visit):
    with demo(6) as floor:
        pit = visit(floor, "/pit", SUPERVISOR)
        page, tile = pit.page, pit.page.get_by_label("Table T6", exact=True)
        expect(page.locator(".tile")).to_have_count(6)
        for shown in ("Blackjack", "Bets 25 to 2,500", "/h", "Devices up", "Live"):
            expect(tile).to_contain_text(shown)
        expect(page.locator(".training-mark")).to_be_visible()

        pit.tap("Add to the list")
        pit.enter("Name, or card number", "<b>Red jacket")
        pit.tap("Next", "Any limit")
        expect(page.locator("#waiting li").last).to_contain_text("<b>Red jacket")

        page.get_by_label("Find").fill("baccarat")
        expect(page.locator(".tile")).to_have_count(1)
        page.get_by_label("Find").fill("")
        tile.tap()
        page.get_by_role("link", name="Replay the last round").tap()
        expect(page.locator("h1")).to_contain_text("Round")
        page.close()


@pytest.mark.parametrize("backend", ["sqlite"])
def test_an_auditor_follows_a_link_through_the_sign_in_and_reads_before_signing(floor, visit):
    box = floor.box("T1").open()
    exchange(box.rig, 775)
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_125))
    box.sync()
    screen = visit(floor, "/reports/unexplained?table=T1", None)
    page = screen.page
    screen.identify(AUDITOR, "Sign in")
    expect(page.locator("h1")).to_have_text("Unexplained differences")
    expect(page.get_by_text("Not yet counted: box 1 of T1")).to_be_visible()

    page.get_by_role("link", name="Pit", exact=True).tap()
    expect(page.get_by_text("T1 · The closer was 100 short")).to_be_visible()
    expect(page.locator("#totals")).to_contain_text("Results today")
    expect(page.locator("#pit")).not_to_contain_text("Win")

    page.get_by_role("link", name="Sign-off").tap()
    (day,) = box.rig.state.books.unsigned_days
    screen.tap(f"Sign off {day}", "Skip")
    for line in ("closer 19,125", "Open: Box 1 is not counted", "Open: The closer was 100 short"):
        expect(screen.sheet).to_contain_text(line)
    count_box(box.rig, 775)
    screen.tap("Confirm")
    expect(screen.sheet).to_contain_text("Waiting for the table")
    assert box.sync().rig.state.books.unsigned_days == (day,)
    screen.tap("Done")
    expect(page.get_by_text("have changed since you saw them")).to_be_visible()


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_cut_off_tablet_does_not_say_that_the_floor_is_called(floor, visit, monkeypatch):
    monkeypatch.setattr("tablemgr.link.shipper.SILENT_S", 1.0)
    box = floor.box("T1").open().sync()
    box.table.settings = replace(box.table.settings, web=WebSettings(port=0))
    with relay() as network:
        network.floor, network.is_cut = floor.url, True
        client.write_link(box.folder, client.FloorAddress(network.url))
        with shipping(box.table), serving(table_app(box.table)) as url:
            page = visit(SimpleNamespace(url=url, view=box.rig.view)).page
            banner, call = page.get_by_text("No link to the floor"), page.locator("#floor")
            expect(banner).to_be_visible()
            call.tap()
            expect(call).to_have_text("Floor not reached")
            network.mend()
            expect(call).to_have_text("Floor called")
            expect(banner).to_be_hidden()
            until(lambda: "T1 · Floor call" in floor.notices())
            page.close()


@pytest.mark.parametrize("backend", ["sqlite"])
def test_every_page_fits_a_phone_and_a_tablet(floor, visit):
    shut, dealing = floor.box("T1").open(), floor.box("T2").open()
    exchange(shut.rig, 775)
    shut.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_125))
    dealing.play()
    request(dealing.rig, "fill", 5_000)
    shut.sync()
    dealing.sync()

    phone, flaws = visit(floor, "/pit", None, handheld=True), []
    for link, roles in NAVIGATION:
        flaws += phone.open(link.href, roles).flaws()
    phone.open("/sign-off", {"auditor"})
    phone.touch(phone.page.get_by_role("button", name="Sign off").first)
    phone.tap("Skip")
    expect(phone.sheet.locator(".effects")).to_be_visible()
    flaws += phone.flaws()
    phone.open("/pit", {"supervisor"}).tap("Table T2")
    expect(phone.sheet).to_be_visible()
    assert flaws + phone.flaws() == []


@pytest.mark.parametrize("backend", ["sqlite"])
def test_one_player_is_followed_through_a_day(floor, visit):
    follow_a_player(floor, visit)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_cashier_corrects_a_slip_on_the_floors_cage_page(floor, visit):
    box = floor.box("T1").open()
    request(box.rig, "fill", 3_000)
    sign(box.rig, "T1-1-1", "cashier", "runner", "dealer", "supervisor")
    box.sync()
    cage = visit(floor, "/cage", CASHIER)
    cage.tap("Correct the slip")
    hundreds = cage.sheet.get_by_label("Chips of 100", exact=True)
    expect(hundreds).to_have_value("")
    hundreds.fill("25")
    cage.tap("Next", "Counted wrongly")
    cage.identify(SUPERVISOR, "Approve")
    until(lambda: box.sync().rig.state.books.entered.slip("T1-1-1").data.total == 250_000)


@pytest.fixture
def patient_floor(floor, monkeypatch):
    """As in service, it holds a page's request until the table has answered."""
    monkeypatch.setattr(api, "ANSWER_S", 5.0)


def closed_box(floor):
    box = floor.box("T1").open()
    exchange(box.rig, 775)
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_225))
    return box.sync()


def answer_an_order(floor, box):
    """While the page's request waits for it."""

    def waits():
        with floor.database.reading() as db:
            return db.scalar(select(schema.orders.c.id).filter_by(state="queued"))

    until(waits)
    box.sync()


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.usefixtures("patient_floor")
def test_the_right_signer_may_follow_one_whom_the_table_refused(floor, visit):
    box = closed_box(floor)
    room = visit(floor, "/count-room", CASHIER)
    room.tap("Count box 1")
    room.enter("Cash and rake in the box", "775")
    room.tap("Next")
    room.identify(SUPERVISOR, "Approve")
    answer_an_order(floor, box)
    expect(room.sheet).to_contain_text("A supervisor is not in the count team")

    room.identify(AUDITOR, "Approve")
    answer_an_order(floor, box)

    expect(room.sheet).to_contain_text("Box 1: 775, as recorded")


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.usefixtures("patient_floor")
def test_an_auditor_who_is_told_to_look_again_may_then_sign(floor, visit):
    box = closed_box(floor)
    (day,) = box.rig.state.books.unsigned_days
    screen = visit(floor, "/sign-off", AUDITOR)
    screen.tap(f"Sign off {day}", "Skip")
    expect(screen.sheet).to_contain_text("Open: Box 1 is not counted")
    count_box(box.rig, 700)
    box.sync()
    screen.tap("Confirm")
    answer_an_order(floor, box)
    expect(screen.sheet).to_contain_text("have changed since you saw them")

    screen.tap("Back", "Skip")
    expect(screen.sheet).to_contain_text("drop 700")
    screen.tap("Confirm")
    answer_an_order(floor, box)

    expect(screen.sheet).to_contain_text(f"{day} is signed off")


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("lost", ["no answer", "busy"])
def test_a_form_keeps_its_id_through_a_refusal_if_an_earlier_try_may_have_run(floor, visit, lost):
    closed_box(floor)
    room = visit(floor, "/count-room", CASHIER)
    ids = []

    def answer(route):
        ids.append(route.request.post_data_json["id"])
        first = len(ids) == 1
        if first and lost == "no answer":
            return route.abort()
        status, code = (503, "busy") if first else (403, "forbidden")
        error = {"code": code, "message": f"Refusal {len(ids)}"}
        return route.fulfill(status=status, json={"error": error})

    room.page.route("**/commands/count-box/*", answer)
    room.tap("Count box 1")
    room.enter("Cash and rake in the box", "775")
    room.tap("Next")
    # The page repeats an unanswered try by itself.
    for tries in range(2 if lost == "no answer" else 1, 5):
        room.identify(AUDITOR, "Approve")
        expect(room.sheet).to_contain_text(f"Refusal {tries}")

    assert len(set(ids)) == 1
