"""The floor tells what was raised with the pit, and what it does not know."""

import pytest
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import AUDITOR, CASHIER, MANAGER, SUPERVISOR
from tests.helpers.pit_work import chips, count_box, exchange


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
