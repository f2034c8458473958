"""The pit, the cage, the count room and the auditor work on every table from one page each."""

import pytest
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.journal.accounts import TRAY
from tablemgr.refusal import Refusal
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import DeviceStatus
from tablemgr.training.rig.staff import AUDITOR, CASHIER, MANAGER, PIN, RUNNER, SUPERVISOR
from tests.helpers import bare


def request_fill(box):
    box.send("request-slip", by=SUPERVISOR, slip="fill", chips={2500: 20})
    return box.sync()


def test_a_tile_shows_the_table_and_says_when_it_is_cut_off(floor):
    box = floor.box("T1").play(3)
    box.table.writer.note(Happening("@shoe", DeviceStatus("shoe", up=False)))
    box.send("call-floor")
    state, tile = box.sync().rig.state, floor.tiles()["T1"]
    results = floor.report("ratings", "players")
    assert (tile["game"], tile["limits"]) == ("Quick Seven", state.game.limits())
    assert (tile["dealer"], tile["tray"]) == ("Training dealer", state.books.balance(TRAY))
    assert {n for n, who in enumerate(tile["seats"], 1) if who is not None} == set(state.seats)
    assert (tile["rounds"], tile["win"]) == (3, -sum(row["result"] for row in results))
    assert tile["pace"] > 0 and (tile["flag"], tile["cut_off"]) == ("Calling", False)
    floor.press(floor.notices()["T1 · Floor call"]["actions"][0], SUPERVISOR, box)
    with floor.database.writing() as db:
        db.execute(update(schema.tables).values(seen=schema.tables.c.seen - 60))
    assert {"T1 · Cut off", "T1 · The shoe is down"} <= set(floor.notices())
    assert not box.rig.state.floor_called and "T1 · Floor call" not in floor.notices()


def test_whoever_deals_sees_neither_tray_nor_win(floor):
    box = floor.box("T1").open()
    box.send("relieve", by=SUPERVISOR)
    box.sync()
    assert {"tray", "win"} <= floor.tiles(MANAGER)["T1"].keys() - floor.tiles(SUPERVISOR)[
        "T1"
    ].keys()


def test_the_cage_signs_and_voids_for_every_table(floor):
    one, two = (request_fill(floor.box(table).open()) for table in ("T1", "T2"))
    first, second = "T1 · Fill T1-1-1: 500", "T2 · Fill T2-1-1: 500"
    actions = floor.actions("cage", CASHIER)
    assert floor.press(actions[first, "Sign as cashier"], CASHIER, one)["state"] == "done"
    floor.press(floor.actions("cage", RUNNER)[first, "Sign as runner"], RUNNER, one)
    with pytest.raises(Refusal, match="signs at the table"):
        floor.command("sign-slip/T1", CASHIER, serial="T1-1-1", capacity="dealer")
    assert one.rig.state.books.open_slips["T1-1-1"].signed == {"cashier": CASHIER, "runner": RUNNER}
    assert "Training runner" in floor.request("GET", "/slips/T1-1-1", CASHIER).text
    witness = {"staff": RUNNER, "pin": PIN}
    floor.press(actions[second, "Void"], CASHIER, two, reason="Wrong chips", approval=witness)
    assert two.rig.state.books.open_slips == {}
    assert list(floor.actions("cage", CASHIER)) == [(first, "Void")]


def test_the_count_room_counts_blind_in_pairs_and_the_auditor_signs_the_day(floor):
    boxes = floor.box("T1").open(), floor.box("T2").open()
    for box in boxes:
        box.send("exchange", seat=1, amount=77_500)
        box.send("count", approver=SUPERVISOR, count="closer", chips=bare.TRAY | {2500: 369})
        box.sync()
    assert "775" not in str(floor.get("/menus/count-room", CASHIER))
    one, two = floor.actions("count-room", CASHIER).values()
    second = {"staff": AUDITOR, "pin": PIN}
    with pytest.raises(Refusal, match="second member"):
        floor.press(one, CASHIER, boxes[0], amount=77_500)
    with pytest.raises(Refusal, match="PIN is wrong"):
        floor.press(one, CASHIER, amount=77_500, approval=second | {"pin": "0000"})
    counted = floor.press(one, CASHIER, boxes[0], amount=77_500, approval=second)
    assert counted["message"] == "Box 1: 775, as recorded."
    assert (
        "5 short" in floor.press(two, CASHIER, boxes[1], amount=77_000, approval=second)["message"]
    )
    for box, sign in zip(boxes, floor.actions("sign-off", AUDITOR).values(), strict=True):
        floor.press(sign, AUDITOR, box)
    assert [row["drop"] for row in floor.report("master", "shifts")] == [77_500, 77_000]
    assert floor.actions("sign-off", AUDITOR) == {}


def test_a_signature_waits_for_a_table_that_is_cut_off_and_runs_once(floor):
    box = request_fill(floor.box("T1").open())
    floor.command("sign-slip/T1", CASHIER, serial="T1-1-1", capacity="cashier")
    assert [label for _, label in floor.actions("cage", CASHIER)] == ["Void"]
    box.shipper.call()  # It runs, and the box dies before it can answer.
    box.stop()
    box.start()
    box.sync()
    late = floor.get("/menus/cage", CASHIER)["panels"][0]
    assert late["lines"] == ["T1, sign slip T1-1-1: done."]
    assert sum(b'"slip-signed"' in body for _, body, _ in floor.rows("T1")) == 1


@pytest.mark.parametrize("why", ["lapsed", "disabled"])
def test_a_signature_that_is_no_longer_good_never_runs(floor, why):
    box = request_fill(floor.box("T1").open())
    floor.command("sign-slip/T1", CASHIER, serial="T1-1-1", capacity="cashier")
    if why == "disabled":
        floor.command("change-staff", staff=CASHIER, enabled=False)
    else:
        with floor.database.writing() as db:
            db.execute(update(schema.orders).values(lapses=0))
    assert box.sync().rig.state.books.open_slips["T1-1-1"].signed == {}
