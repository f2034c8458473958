"""Corrections, joins and names, from the floor's desks and in its reports."""

import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tablemgr.floor.people.staff import roster
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, MANAGER, PIN, SUPERVISOR
from tests.helpers.books import correct, last
from tests.helpers.casino import ZONE, tablemgr
from tests.helpers.pit_work import chips, sign


def signed(staff):
    return {"approval": {"staff": staff, "pin": PIN}, "reason": "Keyed wrongly"}


def action(floor, desk, by, label, title=""):
    offered = floor.actions(desk, by).items()
    return next(one for (panel, text), one in offered if text.startswith(label) and title in panel)


def people(floor):
    return [(row["name"], row["cash_in"], row["status"]) for row in floor.report("cash", "people")]


def test_the_floors_log_says_when_an_unnamed_players_cash_began(floor):
    one, two = (floor.box(table).open().sync() for table in ("T1", "T2"))
    one.send("sit", seat=1, player_name="red cap")
    for box in (one, two):
        box.send("exchange", seat=1, amount=20_000)
        box.sync()
    join = action(floor, "cash-log", SUPERVISOR, "Is someone else", "red cap")
    (who,) = join["fields"][0]["picks"]
    assert re.search(r"200 in, at T2\. First cash: \d\d:\d\d \S+, at T2$", who["label"])


def test_an_unnamed_player_at_two_tables_is_joined_and_parted_on_the_floor(floor):
    floor.command("add-player", player="P7", player_name="Guest")
    one, two = (floor.box(table).open().sync() for table in ("T1", "T2"))
    one.send("sit", seat=1, player_name="red cap")
    for box in (one, two):
        box.send("exchange", seat=1, amount=600_000)
    one.send("leave", seat=1)
    two.send("identify", seat=1, player="P7")
    one.sync(), two.sync()
    apart = [("Guest", 600_000, "Logged"), ("red cap", 600_000, "Logged")]
    assert people(floor) == apart

    join = action(floor, "cash-log", SUPERVISOR, "Is someone else", "red cap")
    (who,) = join["fields"][0]["picks"]
    assert who["label"] == "Guest (P7): 6,000 in, at T2"
    floor.press(join, SUPERVISOR, one, reason="Seen by the pit", **who["body"])
    assert people(floor) == [("Guest", 1_200_000, "Report due")]
    assert floor.notices()["Cash reports due: 1"]["lines"] == ["Guest (P7): 12,000 in, at T1, T2"]

    part = action(floor, "cash-log", SUPERVISOR, "Is not Unnamed, red cap")
    assert "Surveillance" in part["fields"][0]["suggestions"]
    floor.press(part, SUPERVISOR, one, **signed(MANAGER))
    assert (people(floor), list(floor.notices())) == (apart, ["In today's cash log: 2"])
    assert json.loads(floor.cli("audit", "--json").stdout)["ok"]


def test_the_pit_page_follows_a_corrected_amount_and_a_corrected_card(floor):
    box = floor.box("T1").open()
    box.send("sit", seat=1, player="P1")
    box.send("exchange", seat=1, amount=1_100_000)
    box.sync()
    assert "Cash reports due: 1" in floor.notices()
    correct(box.rig, "correct-exchange", entry=last(box.rig), amount=400_000)
    correct(box.rig, "correct-player", visit=box.rig.state.books.people.seated[1], player="P2")
    box.sync()
    assert floor.notices()["In today's cash log: 1"]["lines"] == ["Player P2: 4,000 in, at T1"]


def test_a_box_a_slip_and_a_day_are_corrected_from_the_floors_desks(floor):
    box = floor.box("T1").open()
    box.send("exchange", seat=1, amount=1_200_000)
    box.send("request-slip", by=SUPERVISOR, slip="fill", chips=chips(5000))
    sign(box.rig, "T1-1-1", "cashier", "runner", "dealer", "supervisor")
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(8500))
    box.sync()
    count = action(floor, "count-room", CASHIER, "Count box 1")
    floor.press(count, CASHIER, box, amount=120_000, approval=signed(AUDITOR)["approval"])
    assert {"T1 · Box 1 was 10,800 short", "T1 · The closer was 4,500 short"} <= set(
        floor.notices()
    )

    again = action(floor, "count-room", CASHIER, "Count box 1 again")
    floor.press(again, CASHIER, box, amount=1_200_000, **signed(AUDITOR))
    slip = action(floor, "cage", CASHIER, "Correct the slip")
    floor.press(slip, CASHIER, box, chips={"10000": 5}, **signed(SUPERVISOR))
    assert list(floor.notices()) == ["Cash reports due: 1"]
    [day] = floor.report("revenue", "revenue")
    assert (day["drop"], day["win"], day["unexplained"]) == (1_200_000, 0, 0)

    adjust = action(floor, "adjustments", AUDITOR, "Make an adjustment")
    change = {"day": day["day"], "figure": "credits", "way": "raise", "amount": 100}
    floor.press(adjust, AUDITOR, box, **change, **signed(MANAGER))
    assert [row["amount"] for row in floor.report("master", "adjustments")] == [100]


def test_a_name_comes_from_the_floors_list_as_it_was_at_the_time(floor):
    box = floor.box("T1").open()
    box.send("sit", seat=1, player="P7", player_name="Typed")
    box.send("exchange", seat=1, amount=400_000)
    box.play().sync()

    def names():
        own = json.loads(tablemgr("report", "cash", box.sync().folder, "--json").stdout)
        seats = floor.get("/reports/rounds/T1/1")["seats"]
        return {
            own["sections"][0]["rows"][0]["cells"]["name"],
            people(floor)[0][0],
            next(seat["player"] for seat in seats if seat["seat"] == 1).removesuffix(" (P7)"),
        }

    assert names() == {"Typed"}
    floor.command("add-player", player="p7", player_name="Frist")
    assert names() == {"Frist"}
    with pytest.raises(Refusal, match="Card P7 is Frist's"):
        floor.press(action(floor, "players", MANAGER, "Add"), MANAGER, player="P7", player_name="X")
    rename = action(floor, "players", MANAGER, "Correct the name")
    with pytest.raises(Refusal, match="must approve"):
        floor.press(rename, MANAGER, player_name="First", reason="Misspelt")
    told = floor.press(rename, MANAGER, player_name="First", **signed(SUPERVISOR))["message"]
    assert (told, names()) == ("Card P7 is First, not Frist.", {"First"})
    assert "was Frist: Keyed wrongly. Approved by 21" in str(floor.get("/menus/log"))

    floor.command("set-player", player="P7", player_name="")
    floor.command("add-player", player="P7", player_name="Second")
    assert names() == {"First"}
    with pytest.raises(Refusal, match="Card P7 is Second"):
        box.send("sit", seat=7, player="P7", ask=True)


def test_an_id_that_the_floor_gives_to_another_keeps_each_persons_rounds_theirs(floor):
    folder = floor.folder("T1")
    box = floor.run(folder)
    box.table.staff.roster.add(Person(DEALER, "Own dealer", "dealer"), PIN, MANAGER)
    box.table.journal_staff_events()
    floor.enrol(folder, floor.code("T1"))
    box.play().sync().play().sync()

    def dealers():
        return [row["dealer"] for row in floor.report("rounds", "rounds")]

    assert dealers() == ["Own dealer (11)", "Training dealer (11)"]
    rename = action(floor, "staff", MANAGER, "Correct the name", "Training dealer")
    floor.press(rename, MANAGER, staff_name="Floor dealer", **signed(AUDITOR))
    box.sync().sync()
    assert dealers() == ["Own dealer (11)", "Floor dealer (11)"]
    assert box.rig.view.dealer_name == "Floor dealer"


def test_boxes_that_share_a_number_are_told_apart_in_the_count_room(floor):
    box = floor.box("T1").open()
    box.send("exchange", seat=1, amount=80_000)
    box.send("count", approver=SUPERVISOR, count="shift", chips=chips(19_200), box="1")
    box.send("exchange", seat=1, amount=20_000)
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_000))
    box.sync()
    assert "Pull 1 came off the table first" in str(floor.get("/menus/count-room", CASHIER))
    for label, amount in (("Count box 1, pull 2 of 2", 20_000), ("Count box 1", 80_000)):
        count = action(floor, "count-room", CASHIER, label)
        assert count["label"] == label
        floor.press(count, CASHIER, box, amount=amount, approval=signed(AUDITOR)["approval"])
    assert not [title for title in floor.notices() if "Box" in title]


def test_the_floors_log_has_names_and_the_tables_time(floor):
    floor.command("add-player", SUPERVISOR, player="P7", player_name="Guest")
    with floor.database.reading() as db:
        name = next(one.name for one in roster(db).members() if one.id == SUPERVISOR)

    def logged():
        return floor.get(f"/menus/log?find={name}")["panels"][0]["lines"][0]

    assert f" UTC  {name}, {SUPERVISOR}: " in logged()
    floor.box("T1").open().sync()
    now = datetime.now(ZoneInfo(ZONE))
    shown, zone, _ = re.split(r" (\S+)  ", logged(), maxsplit=1)
    assert zone == now.tzname()
    assert abs(datetime.fromisoformat(shown).replace(tzinfo=now.tzinfo) - now).total_seconds() < 600
