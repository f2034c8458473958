"""Who gets in, and who is kept out."""

import json

import pytest
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.link.client import FloorAddress
from tablemgr.refusal import BadInput, Refusal
from tests.helpers.casino import tablemgr


def test_a_running_table_enrols_from_the_command_line_and_ships_its_past(floor):
    box = floor.run(floor.folder("T1")).play(2).sync()
    assert floor.tiles() == {}
    code = floor.cli("code", "T1").stdout.strip().lower().replace("-", " ")
    enrolled = tablemgr("floor", "enrol", box.folder, "--floor", floor.url, input=f"{code}\n")
    assert enrolled.exit_code == 0
    assert floor.tiles()["T1"]["state"] == "new"
    assert box.sync().rows() == floor.rows("T1")
    [listed] = json.loads(floor.cli("tables", "--json").stdout)["tables"]
    assert (listed["seq"], listed["hash"]) == box.rows()[-1][::2]


def test_a_code_is_for_one_table_one_key_and_one_hour(floor):
    first, twin, other = floor.folder("T1"), floor.folder("T1", name="twin"), floor.folder("T2")
    replaced, code = floor.code("T1"), floor.code("T1")
    with pytest.raises(Refusal, match="wrong, used or expired"):
        floor.enrol(first, replaced)
    with pytest.raises(Refusal, match="for table T1, not T2"):
        floor.enrol(other, code)
    assert floor.enrol(first, code) == floor.enrol(first, code)  # The answer may be lost.
    with pytest.raises(Refusal, match="wrong, used or expired"):
        floor.enrol(twin, code)
    code = floor.code("T2")
    with floor.database.writing() as db:
        db.execute(update(schema.codes).values(expires=schema.codes.c.expires - 3601))
    with pytest.raises(Refusal, match="wrong, used or expired"):
        floor.enrol(other, code)
    assert list(floor.tiles()) == ["T1"]
    assert not (other / "floor.toml").exists()


def test_an_id_belongs_to_one_journal(floor):
    box = floor.box("T1").sync()
    with pytest.raises(Refusal, match="Another journal is enrolled as T1"):
        floor.enrol(floor.folder("T1", name="twin"), floor.code("T1"))
    with pytest.raises(Refusal, match="more than their case"):
        floor.code("t1")
    assert floor.alarms() == {("T1", "fork")}
    assert box.play().sync().rows() == floor.rows("T1")


def test_a_revoked_table_is_refused_until_it_is_enrolled_again(floor):
    box = floor.box("T1").play().sync()
    kept = floor.rows("T1")
    revoked = floor.cli("revoke", "T1", "--reason", "Sent for repair")
    assert revoked.exit_code == 0
    assert "Table T1 is revoked" in revoked.output
    with pytest.raises(Refusal, match="revoked"):
        box.play().sync()
    assert (floor.rows("T1"), floor.tiles(), floor.alarms()) == (kept, {}, {("T1", "revoked")})
    assert len(floor.report("rounds", "rounds")) == 1
    floor.enrol(box.folder, floor.code("T1"))
    assert box.sync().rows() == floor.rows("T1")


def test_a_training_table_counts_in_nothing_on_a_live_floor(floor):
    live, school = floor.box("T1").play().sync(), floor.box("S1", training=True).play(2)
    alone = floor.get("/board")["totals"], floor.get("/reports/ratings"), floor.notices()
    school.robot.crew.buy_in(min(school.rig.state.seats), 1_100_000)
    school.sync()
    assert (floor.get("/board")["totals"], floor.get("/reports/ratings"), floor.notices()) == alone
    assert [tile["apart"] for tile in floor.tiles().values()] == [False, True]
    assert (alone[1]["tables"], alone[1]["training"]) == ([live.id], False)
    named = floor.get("/reports/cash?table=S1")
    assert (named["tables"], named["training"]) == (["S1"], True)


def test_a_training_floor_takes_no_live_table(floor):
    with floor.database.writing() as db:
        db.execute(update(schema.floor).values(training=True))
    with pytest.raises(Refusal, match="training floor"):
        floor.box("T1")
    floor.box("S1", training=True).play().sync()
    assert floor.get("/board")["totals"]["rounds"] == 1
    assert floor.get("/reports/master")["training"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://floor.invalid", "plain HTTP"),
        ("floor.invalid", "is like"),
        ("https://floor.invalid/pit", "is like"),
        ("https://floor.invalid:port", "is like"),
    ],
)
def test_a_link_is_https_or_else_on_loopback(url, cause):
    with pytest.raises(BadInput, match=cause):
        FloorAddress(url)
