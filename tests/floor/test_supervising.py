"""Limits from the floor, one dealer or box at two tables, and surveillance."""

import msgspec
import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.refusal import Refusal
from tablemgr.table.commands.alerts import Detected
from tablemgr.table.decide import Happening
from tablemgr.training.rig.staff import CASHIER, OBSERVER, RELIEF, SUPERVISOR
from tests.helpers.bare import TRAY
from tests.helpers.served import check_audit

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def lines(floor, desk, by):
    panels = floor.get(f"/menus/{desk}", by)["panels"]
    return [line for panel in panels for line in panel.get("lines", ())]


def count(box, kind, /, **more):
    return box.send("count", approver=SUPERVISOR, count=kind, chips=TRAY, **more).message


def test_limits_reach_many_tables_and_each_answers(floor):
    boxes = [floor.box(name).open().sync() for name in ("T1", "T2", "T3")]
    action = floor.actions("limits", SUPERVISOR)["Quick Seven", "Set the limits"]
    for _ in range(2):  # A retry sends nothing more.
        sent = floor.press(action, SUPERVISOR, id="once", tables=["T1", "T3"], min_bet=2500)
        assert sent["message"].startswith("Sent to T1, T3, for now: minimum bet 25.")
    assert "T1, set limits: not done yet" in lines(floor, "limits", SUPERVISOR)
    for box in boxes:
        box.sync()
    signs = [tile["limits"] for tile in floor.tiles().values()]
    assert signs == ["Bets 25 to 500", "Bets 5 to 500", "Bets 25 to 500"]
    told = lines(floor, "limits", SUPERVISOR)
    assert told.count("T3, set limits: done. From the next round: Bets 25 to 500.") == 1
    check_audit(boxes[0].folder)


@on_sqlite
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"tables": ["T1", "T2"], "min_bet": 2500}, "Table T2: This table has no min_bet"),
        ({"tables": ["T1"], "min_bet": 60000}, "the maximum bet must be at least 600, not 500"),
        ({"tables": ["T1", "T9"], "min_bet": 2500}, "No table T9"),
        ({"tables": ["T1"], "min_bet": 2500, "shift": "night"}, "the shifts are day, swing"),
        ({"tables": ["T1"]}, "at least one limit"),
    ],
)
def test_a_change_that_does_not_fit_one_table_goes_to_none(floor, body, cause):
    box, _ = floor.box("T1").sync(), floor.box("T2", "stud").sync()
    with pytest.raises(Refusal, match=cause):
        floor.command("set-limits", SUPERVISOR, **body)
    assert box.sync().rig.view.sign.limits == "Bets 5 to 500"


@on_sqlite
def test_a_shifts_limits_come_with_its_count_even_with_no_floor(floor):
    box = floor.box("T1").sync()
    for shift, least in (("day", 1000), ("swing", 5000)):
        floor.command("set-limits", SUPERVISOR, tables=["T1"], shift=shift, min_bet=least)
    assert box.sync().rig.view.sign.limits == "Bets 5 to 500"
    assert "T1 · Each swing shift: minimum bet 50" in lines(floor, "limits", SUPERVISOR)
    box.stop()
    box.start()
    told = count(box, "opener", box="1")
    assert told.endswith("The day shift's limits are now in force: Bets 10 to 500.")

    running = box.send("set-limits", by=SUPERVISOR, shift="day", min_bet=20000).message
    assert running == "Each day shift: minimum bet 200. From the next round: Bets 200 to 500."
    box.send("set-limits", by=SUPERVISOR, min_bet=500, max_bet=10000)
    assert "do not fit, so the old ones stay" in count(box, "shift")
    assert box.rig.view.sign.limits == "Bets 5 to 100"
    box.send("set-limits", by=SUPERVISOR, shift="day", end_plan=True)
    assert count(box, "shift").endswith("as expected.")
    check_audit(box.folder)


def test_one_dealer_or_one_box_at_two_tables_is_raised_until_it_is_put_right(floor):
    first, second = floor.box("T1").open().sync(), floor.box("T2")
    count(second, "opener", box="01")
    second.sync()
    dealer, box = (
        floor.notices(clashes=True)[f"One {what} two tables"]
        for what in ("dealer at", "drop box on")
    )
    assert dealer["lines"][0] == "Training dealer (11) is the dealer at T1, T2."
    assert box["lines"][0] == "Drop box 1 is on T1, T2."
    assert [tile["flag"] for tile in floor.tiles().values()] == ["Dealer", "Dealer"]
    first.send("relieve", by=RELIEF)
    first.sync()
    assert [tile["flag"] for tile in floor.tiles().values()] == ["Box", "Box"]
    count(second, "shift", box="2")
    second.sync()
    assert floor.notices(clashes=True) == {}
    logged = [line for line in lines(floor, "log", "61") if "T1, T2" in line]
    assert len(logged) == 2


def alerted(box):
    alert = lifecycle.AlertRaised("slugs", "A run came again", "0.000001", at=1)
    box.table.writer.note(Happening("@slugs", Detected(alert)))
    return box.sync()


@on_sqlite
def test_surveillance_sees_and_handles_alerts_and_is_offered_nothing_else(floor):
    box = floor.box("T1").open().play(1)
    count(box, "spot")
    box.send("request-slip", by=SUPERVISOR, slip="fill", chips={10000: 5})
    box.send("call-floor")
    alerted(box)
    panels = [*floor.notices(OBSERVER).values(), *floor.get("/board/T1", OBSERVER)["panels"]]
    offered = {one["command"]: one for panel in panels for one in panel.get("actions", ())}
    assert set(offered) == {"acknowledge-alert/T1", "close-alert/T1"}
    assert floor.press(offered["close-alert/T1"], OBSERVER, box, note="Seen")["state"] == "done"
    assert floor.get("/reports/rounds/T1/1", OBSERVER)["round"] == 1
    (serial,) = box.rig.state.books.open_slips
    with pytest.raises(Refusal, match="Surveillance signs nothing"):
        box.send("void-slip", by=CASHIER, approver=OBSERVER, serial=serial, reason="Not needed")


@on_sqlite
def test_a_table_of_the_first_release_hears_nothing_of_surveillance(floor, monkeypatch):
    """It could not read such a reply, and so would ship no more."""
    with monkeypatch.context() as patch:
        patch.setattr("tablemgr.link.shipper.FORMAT", 1)
        box = alerted(floor.box("T1").open().play(1))
        known = msgspec.to_builtins(box.table.staff.roster.members())
        assert "surveillance" not in {one["role"] for one in known}
        (alert,) = box.rig.state.alerts.listed
        action = {"command": "acknowledge-alert/T1", "body": {"alert": alert}}
        with pytest.raises(Refusal, match="does not know the surveillance role"):
            floor.press(action, OBSERVER, box)
    box.stop()
    box.start()
    assert OBSERVER in {one.id for one in box.sync().table.staff.roster.members()}
