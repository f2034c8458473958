"""The floor tells what was raised with the pit, and what it does not know."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.link import client
from tablemgr.link.shipper import shipping
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.service.settings import WebSettings
from tablemgr.training.rig.staff import AUDITOR, CASHIER, MANAGER, SUPERVISOR
from tablemgr.web.table.server import serving, table_app
from tests.browser.conftest import chromium, visit  # noqa: F401
from tests.floor.relay import relay
from tests.helpers.pit_work import chips, count_box, exchange
from tests.helpers.postgres import until


def closed(box, tray=19_225):
    exchange(box.open().rig, 775)
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(tray))
    return box.sync()


def cut_off(floor, table):
    with floor.database.writing() as db:
        db.execute(update(schema.tables).filter_by(id=table).values(seen=schema.tables.c.seen - 60))


def preview(floor, action):
    return floor.api(
        "POST", f"/previews/{action['command']}", AUDITOR, {"id": "1", **action["body"]}
    )


def test_a_short_closer_and_a_short_box_stay_on_the_pit_page_until_answered(floor):
    box = closed(floor.box("T1"), 19_125)
    count_box(box.rig, 700)
    box.send("count", approver=SUPERVISOR, count="opener", chips=chips(19_125), box="2")
    box.sync()
    closer, short_box = "T1 · The closer was 100 short", "T1 · Box 1 was 75 short"
    assert set(floor.notices()) == {closer, short_box}
    assert floor.tiles()["T1"]["flag"] == "Count"
    (answer,) = floor.notices(SUPERVISOR)[closer]["actions"]
    told = floor.press(answer, SUPERVISOR, box, note="Passed to surveillance")["message"]
    assert told == "The closer was 100 short. Your answer is recorded."
    assert set(floor.notices()) == {short_box}


def test_each_report_names_a_table_that_it_lacks(floor):
    one, _ = (floor.box(table).open().sync() for table in ("T1", "T2"))
    cut_off(floor, "T1")
    for name in REPORTS:
        made = floor.get(f"/reports/{name}")
        assert made["behind"] == ["T1"], name
        assert made["notes"][0].startswith("Incomplete: T1 has been cut off since "), name
    assert "Incomplete: T1" in floor.request("GET", "/reports/cash").text
    assert "INCOMPLETE" in floor.request("GET", "/reports/cash/csv").headers["Content-Disposition"]
    assert "Incomplete: T1" in floor.cli("report", "cash", "--csv", "-").stderr
    for terms in ("table=T2", "day=2020-01-01"):
        assert floor.get(f"/reports/master?{terms}")["behind"] == []
    one.sync()
    assert floor.get("/reports/master")["behind"] == []
    with floor.database.writing() as db:
        db.execute(update(schema.tables).filter_by(id="T2").values(sealed=schema.tables.c.seq + 9))
    assert "T2 is 9 entries behind" in floor.get("/reports/master")["notes"][0]


def test_a_table_that_is_cut_off_signs_only_the_figures_that_the_auditor_saw(floor):
    box = closed(floor.box("T1"))
    cut_off(floor, "T1")
    count_box(box.rig, 700)
    (sign,) = floor.actions("sign-off", AUDITOR).values()
    shown = preview(floor, sign)
    assert "775" not in str(shown["effects"])
    assert shown["effects"][1].startswith("Open: T1 has been cut off since ")
    with pytest.raises(Refusal, match="changed since you saw them"):
        floor.press(sign, AUDITOR, box, **shown["body"])
    shown = preview(floor, sign)
    assert "drop 700, win −75" in shown["effects"][0]
    assert "is signed off" in floor.press(sign, AUDITOR, box, **shown["body"])["message"]


def test_the_cage_opens_a_slip_that_was_requested_during_a_round(floor):
    box = floor.box("T1").play()
    while box.rig.state.round is None:
        box.robot.step()
    box.send("request-slip", by=SUPERVISOR, slip="fill", chips={2500: 20})
    (serial,) = box.rig.state.books.open_slips
    box.send("sign-slip", by=CASHIER, serial=serial, capacity="cashier")
    box.sync()
    page = floor.request("GET", f"/slips/{serial}", CASHIER).text
    for shown in ("500.00", "In transit", "Training cashier", "In the round now in play"):
        assert shown in page
    early = floor.get(f"/reports/slips/{serial}", CASHIER)
    while not box.rig.state.at_rest:
        box.robot.step()
    box.sync()
    shipped = floor.get(f"/reports/slips/{serial}", CASHIER)
    assert shipped["time"] and shipped["total"] == early["total"]
    assert floor.request("GET", "/slips/T1-1-99", CASHIER).status_code == 404


def test_the_board_keeps_currencies_apart_and_the_rake_from_those_who_count_it(floor):
    folder = floor.folder("T3")
    settings = folder / "table.toml"
    settings.write_text(settings.read_text().replace('"USD"', '"EUR"'))
    floor.enrol(folder, floor.code("T3"))
    for box in (floor.box("T1"), floor.box("T2", "stud"), floor.run(folder)):
        box.play().sync()
    tiles, totals = floor.tiles(SUPERVISOR), floor.get("/board", SUPERVISOR)["totals"]
    assert (totals["currency"], totals["win"]) == ("USD", tiles["T1"]["win"] + tiles["T2"]["win"])
    assert totals["other_wins"] == {"EUR": tiles["T3"]["win"]}
    assert "win" not in floor.tiles(MANAGER)["T2"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_an_auditor_follows_a_link_through_the_sign_in_and_reads_before_signing(floor, visit):  # noqa: F811
    box = closed(floor.box("T1"), 19_125)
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
def test_a_cut_off_tablet_does_not_say_that_the_floor_is_called(floor, visit, monkeypatch):  # noqa: F811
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
