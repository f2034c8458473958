"""Across tables, the floor says what the tables' own journals say."""

import json

import pytest
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import AUDITOR, SUPERVISOR
from tests.helpers.casino import tablemgr


def without_register(report):
    """Only the floor knows which markers are owed, and its packet's note on them says so."""
    if report["name"] != "packet":
        return report
    sections = [one for one in report["sections"] if one["name"] != "owed"]
    blank = {"markers": {"note": ""}}
    return report | {"sections": [one | blank.get(one["name"], {}) for one in sections]}


def test_reports_replay_and_audit_are_those_of_the_journals(floor):
    boxes = floor.box("T1").play(4), floor.box("T2", "stud").play(2)
    for box in boxes:
        box.robot.close()
        box.sync()
    folders = [box.folder for box in boxes]
    for name in REPORTS:
        own = json.loads(tablemgr("report", name, *folders, "--json").stdout)
        assert without_register(floor.get(f"/reports/{name}")) == without_register(own)
    own = tablemgr("report", "revenue", *folders, "--by", "table", "--csv", "-").stdout
    assert floor.cli("report", "revenue", "--by", "table", "--csv", "-").stdout == own != ""
    assert floor.request("GET", "/reports/master").status_code == 200

    audits = tablemgr("audit", *folders, "--json"), floor.cli("audit", "--json")
    own, copied = (json.loads(done.stdout)["sources"] for done in audits)
    assert [one | {"source": one["table"]} for one in own] == copied
    assert [(one["ok"], one["rounds"]) for one in copied] == [(True, 4), (True, 2)]

    def backs(replay):
        return sum(
            not one.get("card") for hand in replay["steps"][-1]["hands"] for one in hand["cards"]
        )

    assert backs(floor.get("/reports/rounds/T2/1", SUPERVISOR)) > 0
    assert backs(floor.api("POST", "/reports/rounds/T2/1/unshown", AUDITOR)) == 0
    [look] = floor.get("/menus/log?find=unshown")["panels"][0]["lines"]
    assert look.endswith("51: Saw the unshown cards of round 1 at table T2")
    with pytest.raises(Refusal, match="no round 3"):
        floor.get("/reports/rounds/T2/3")


def test_the_audit_finds_a_copy_that_was_altered_in_the_database(floor):
    seq, body, _ = next(
        row for row in floor.box("T1").play().sync().rows() if b'"transfer"' in row[1]
    )
    with floor.database.writing() as db:
        altered = body.decode().replace('"amount":', '"amount":1')
        db.execute(update(schema.entries).filter_by(seq=seq).values(body=altered))
    audit = floor.cli("audit", "T1", "--json")
    first = json.loads(audit.stdout)["findings"][0]
    assert (audit.exit_code, first["check"], first["seq"]) == (1, "chain", seq)
    assert floor.cli("audit", "T9").exit_code == 2


def test_cash_and_ratings_add_up_across_tables(floor):
    one, two = floor.box("T1").open(), floor.box("T2").open()
    one.send("sit", seat=1, player="P900", player_name="Guest")
    for box in (one, two):
        box.send("exchange", seat=1, amount=600_000)
        box.send("exchange", seat=2, amount=200_000)  # Two strangers, who are not added up.
        box.sync()
    assert list(floor.notices()) == ["In today's cash log: 2"]
    two.send("identify", seat=1, player="P900")
    two.sync()
    assert floor.notices()["Cash reports due: 1"]["lines"] == ["Guest (P900): 12,000 in, at T1, T2"]
    [person] = floor.report("cash", "people")
    assert (person["cash_in"], person["status"]) == (1_200_000, "Report due")

    for box in (one, two):
        box.play(2).sync()
    apart = [floor.report("ratings", "players", f"player=P900&table=T{n}")[0] for n in (1, 2)]
    [rating] = floor.report("ratings", "players", "player=P900")
    assert (rating["tables"], rating["rounds"]) == ("T1, T2", 4)
    for figure in ("wagers", "result"):
        assert rating[figure] == sum(row[figure] for row in apart)
