"""Markers, coupons, exclusions and each player's cash, as tables and the floor tell of them."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete, update

from tablemgr.floor import schema
from tablemgr.journal.entries import pit
from tablemgr.pit.gaming_day import local_time
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, MANAGER, PIN, STAFF, SUPERVISOR
from tablemgr.training.robot.days import SimClock
from tests.floor.following import Consumer, kinds
from tests.helpers.pit_work import chips

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def signed(staff=SUPERVISOR):
    return {"approval": {"staff": staff, "pin": PIN}}


def pit_of(floor, *games, limit=5_000):
    """Ann Lee has seat 1 at each table."""
    floor.command("add-player", player="P7", player_name="Ann Lee")
    floor.command("set-credit-limit", CASHIER, player="P7", limit=limit * 100, **signed())
    boxes = [floor.box(f"T{n}", game).open().sync() for n, game in enumerate(games, 1)]
    for box in boxes:
        box.send("sit", seat=1, player="P7")
    return boxes


def settle(*boxes):
    for box in (*boxes, *boxes):
        box.sync()


def key(box, tender, amount, reference="", seat=1, **more):
    body = {"tender": tender, "amount": amount * 100, "reference": reference, "seat": seat}
    return box.send("exchange", approver=SUPERVISOR, **body, **more).message


def last(box):
    return box.table.writer.read(lambda store: store.journal.latest(pit.Exchanged, 1)[0]).seq


def correct(box, entry, **body):
    body |= {"entry": entry, "reason": "Keyed wrongly"}
    return box.send("correct-exchange", approver=SUPERVISOR, **body).message


def listed(floor, name, *keys):
    rows = floor.get(f"/register/{name}")["sections"][0]["rows"]
    return [tuple(row["cells"].get(key) for key in keys) for row in rows]


def press(floor, desk, by, label, **answers):
    (action,) = (one for (_, name), one in floor.actions(desk, by).items() if name == label)
    return floor.press(action, by, **answers)["message"]


def raised(floor, *starts):
    notices = floor.notices(clashes=True).items()
    return {title: one["lines"] for title, one in notices if title.startswith(starts)}


def test_a_marker_is_issued_once_repaid_at_another_table_and_passed_to_the_cage(floor):
    one, two = pit_of(floor, "quick-seven", "other")
    assert key(one, "marker", 2_000, "M1").endswith(
        "They owe 2,000, and have 3,000 of credit left."
    )
    settle(one, two)
    for box in (one, two):
        with pytest.raises(Refusal, match=r"issued already, for 2,000 at T1.*not enter it again"):
            key(box, "marker", 100, "m 1")
    assert key(two, "marker-repaid-chips", 500, "M1") == (
        "Repayment of 500 in chips on marker M1 at seat 1: Ann Lee (P7). 1,500 of it is still owed."
    )
    settle(one, two)
    assert listed(floor, "markers", "number", "name", "held", "age", "owed") == [
        ("M1", "Ann Lee", "Pit", 0, 150_000)
    ]
    with pytest.raises(Refusal, match="pass it to the cage first"):
        floor.command("repay-marker", CASHIER, number="M1", amount=100)

    assert "with 1,500 owed" in press(floor, "markers", CASHIER, "Pass to the cage", **signed())
    assert "repaid in full" in press(floor, "markers", CASHIER, "Repaid", amount=150_000)
    assert listed(floor, "markers") == []
    undo = floor.get("/menus/markers?find=m1", CASHIER)["panels"][1]["actions"][0]
    floor.press(undo, CASHIER, reason="Wrong marker", **signed())
    assert listed(floor, "markers", "held", "owed") == [("Cage", 150_000)]
    printed = floor.request("GET", "/marker?number=M1", SUPERVISOR).text
    assert "Ann Lee (P7)" in printed
    issue = one.rig.state.books.entered.items[last(one)]
    assert f"{local_time(one.rig.state.house, issue.time):%Y-%m-%d %H:%M:%S %Z}" in printed
    assert "M1,P7,Ann Lee,T1" in floor.request("GET", "/register/markers/csv", AUDITOR).text
    assert "M1 is with the cage" in key(one.sync(), "marker-repaid-cash", 100, "M1")


@on_sqlite
def test_a_doubtful_marker_is_asked_about_and_then_listed_as_an_exception(floor):
    one, two = pit_of(floor, "quick-seven", "quick-seven", limit=1_500)
    key(one, "marker", 1_000, "M1")
    settle(one, two)
    with pytest.raises(Refusal, match=r"500 over their limit of 1,500\. Take it all the same"):
        key(two, "marker", 1_000, "M2", ask=True)
    assert key(two, "marker", 1_000, "M2").endswith("It is listed as an exception.")
    assert "M9 is not in the register" in key(two, "marker-repaid-chips", 100, "M9")
    two.sync()
    assert [row["what"] for row in floor.report("exceptions", "exceptions", "kind=marker")] == [
        "Player P7 is 500 over their limit of 1,500",
        "Marker M9 is not in the register as issued, but 100 is repaid on it",
    ]
    assert list(raised(floor, "Marker", "Over")) == ["Over the limit: player P7", "Marker M9"]
    floor.command("set-credit-limit", player="P7", limit=200_000, **signed())
    correct(two, last(two), reference="M1")
    two.sync()
    assert raised(floor, "Marker", "Over") == {}
    assert listed(floor, "markers", "number", "owed") == [("M1", 90_000), ("M2", 100_000)]


def test_a_cut_off_table_says_what_it_goes_by_and_its_return_raises_the_clash(floor):
    one, two = pit_of(floor, "quick-seven", "quick-seven")
    two.table.writer.show_cut_off(True)
    for box in (one, two):
        key(box, "coupon", 25, "C5", ask=True)
        told = key(box, "marker", 1_000, "M1")
    assert "No link to the floor: this goes by what the table knew at" in told
    one.sync()
    assert raised(floor, "Marker", "Coupon") == {}

    settle(one, two)
    clashes = raised(floor, "Marker", "Coupon")
    assert "issued more than once: 1,000 at T1" in clashes["Marker M1"][0]
    assert "used 2 times: at T1" in clashes["Coupon C5"][0]
    assert listed(floor, "markers", "table", "owed") == [("T1", 100_000), ("T2", 100_000)]
    with pytest.raises(Refusal, match="Coupon C5 was used already"):
        key(one, "coupon", 25, "c5", ask=True)

    floor.command("answer-clash", SUPERVISOR, kind="coupon", about="C5", note="A photocopy")
    correct(two, last(two), reference="M2")
    two.sync()
    assert raised(floor, "Marker", "Coupon") == {}
    correct(two, last(two), amount=0)
    settle(one, two)
    assert listed(floor, "markers", "number") == [("M1",)]
    assert "They owe 1,300" in key(one, "marker", 300, "M2", ask=True)


@on_sqlite
def test_the_dealer_is_told_the_total_of_the_floor_even_from_a_round_in_play(floor):
    one, two = pit_of(floor, "quick-seven", "quick-seven")
    one.rig.answer("bet", seat=1, amount=1_000)
    while one.rig.state.round is None:
        one.robot.step()
    key(one, "cash", 6_000)
    settle(one, two)
    told = key(two, "cash", 6_000)
    assert "over the whole floor: 12,000 (6,000 at T1, 6,000 at T2)" in told
    assert told.endswith("is 12,000 today, so a report is due.")
    settle(one.play(), two)
    assert listed(floor, "cash-reports", "cash_in") == [(1_200_000,)]


@on_sqlite
def test_money_plays_and_change_count_as_cash_and_only_a_lost_play_is_drop(floor):
    (box,) = pit_of(floor, "quick-seven")
    key(box, "money-play", 1_000)
    key(box, "money-play-kept", 4_000)
    told = box.send("change-cash", seat=1, amount=550_000, given=540_000, reference="5000 EUR")
    assert "cash in is 10,500 today, so a report is due" in told.message
    assert (box.rig.state.books.balance("drop"), box.rig.state.books.box_cash) == (100_000,) * 2
    correct(box, last(box), amount=530_000)
    box.sync()
    assert listed(floor, "cash-reports", "cash_in", "cash_out") == [(1_050_000, 530_000)]
    assert json.loads(floor.cli("audit", "--json").stdout)["ok"]
    (person,) = floor.get("/reports/cash", SUPERVISOR)["sections"][0]["rows"]
    assert (person["cells"]["cash_in"], person["cells"]["cash_out"]) == (1_050_000, 530_000)
    assert floor.request("GET", "/reports/master", SUPERVISOR).status_code == 403


def test_a_report_stays_due_until_it_is_filed_and_more_cash_calls_for_an_amendment(floor):
    floor.clock = SimClock(datetime.now(UTC) - timedelta(days=17))
    (box,) = pit_of(floor, "quick-seven")
    key(box, "cash", 10_000)
    box.sync()
    assert raised(floor, "Cash reports") == {}
    key(box, "cash", 1)
    box.sync()
    assert list(raised(floor, "Cash reports")) == ["Cash reports overdue: 1"]
    assert listed(floor, "cash-reports", "status") == [("Overdue by 2 days",)]

    press(floor, "cash-desk", SUPERVISOR, "Identification seen", document="Passport")
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")
    assert raised(floor, "Cash reports") == {}
    key(box, "cash", 99)
    box.sync()
    assert list(raised(floor, "Cash reports")) == ["Cash reports to amend: 1"]
    press(floor, "cash-desk", CASHIER, "Undo: report filed", reason="Not sent", **signed())
    assert list(raised(floor, "Cash reports")) == ["Cash reports overdue: 1"]
    assert floor.actions("cash-desk", AUDITOR) == {}


@on_sqlite
def test_two_currencies_are_never_added_up(floor):
    (dollars,) = pit_of(floor, "quick-seven")
    folder = floor.folder("E1")
    settings = folder / "table.toml"
    settings.write_text(settings.read_text().replace('"USD"', '"EUR"'))
    floor.enrol(folder, floor.code("E1"))
    euros = floor.run(folder).open().sync()
    euros.send("sit", seat=1, player="P7")
    key(dollars, "cash", 6_000)
    settle(dollars, euros)
    assert "12,000" not in key(euros, "cash", 6_000)
    euros.sync()
    assert raised(floor, "Cash reports", "In today's") == {
        "In today's cash log: 2": [
            "Ann Lee (P7): 6,000 EUR in, at E1",
            "Ann Lee (P7): 6,000 USD in, at T1",
        ]
    }


@on_sqlite
def test_a_card_is_not_removed_while_it_owes_so_that_nobody_inherits_the_debt(floor):
    (box,) = pit_of(floor, "other")
    key(box, "marker", 2_000, "M1")
    settle(box)
    press(floor, "markers", CASHIER, "Pass to the cage", **signed())
    press(floor, "markers", CASHIER, "Repaid", amount=150_000)
    with pytest.raises(Refusal, match=r"Ann Lee stays on the list until .* are repaid: M1"):
        floor.command("set-player", CASHIER, player="p7", player_name="")
    press(floor, "markers", CASHIER, "Repaid", amount=50_000)
    done = floor.command("set-player", CASHIER, player="P7", player_name="")
    assert "Card P7 is removed" in str(done)


@on_sqlite
def test_one_tap_disables_nobody(floor):
    actions = floor.actions("staff", MANAGER)
    disable = actions[STAFF[DEALER].name, "Disable"]
    assert [one["label"] for one in disable["fields"]] == [f"Disable {STAFF[DEALER].name}?"]
    assert floor.press(disable, MANAGER)["message"] == f"Id {DEALER} is disabled."


@on_sqlite
def test_an_excluded_player_calls_a_supervisor_and_the_table_is_not_told_why(floor):
    one, two = pit_of(floor, "quick-seven", "quick-seven")
    two.send("leave", seat=1)
    floor.command("exclude-player", SUPERVISOR, player="p7", reason="At their own wish")
    settle(one, two)
    assert floor.notices()["T1 · An excluded player is seated"]["lines"] == ["Ann Lee (P7)"]

    two.send("sit", seat=2)
    assert two.send("identify", seat=2, player="P7").message.endswith("A supervisor is called.")
    assert two.rig.view.floor_called
    assert not re.search("exclu(ded|sion)", repr(two.rig.view))
    assert "own wish" not in repr(two.sync().rows())
    titles = " ".join(floor.notices(SUPERVISOR))
    assert "T2 · Floor call" in titles
    assert "Ann Lee (P7) is excluded, and took seat 2" in titles
    with pytest.raises(Refusal, match="stays on the list"):
        floor.command("set-player", CASHIER, player="P7", player_name="")
    press(floor, "players", MANAGER, "Lift the exclusion", reason="It ran out", **signed())
    assert "supervisor" not in key(one.sync(), "cash", 100)


@on_sqlite
def test_what_a_table_shipped_before_the_register_was_kept_joins_it(floor):
    (box,) = pit_of(floor, "quick-seven")
    key(box, "marker", 700, "M1")
    box.sync()
    with floor.database.writing() as db:
        db.execute(delete(schema.register))
        db.execute(delete(schema.open_markers))
        db.execute(update(schema.tables).values(in_register=None))
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_300))
    box.sync()
    assert listed(floor, "markers", "number", "owed") == [("M1", 70_000)]


@on_sqlite
def test_an_import_names_its_columns_and_lifts_no_exclusion(floor):
    path = floor.scratch / "players.csv"
    path.write_text('Card No.,Name,Phone,Tier,Limit,Barred\np1,Al,555,Gold,"5,000",yes\n')
    assert floor.cli("players", path).stdout.splitlines()[1] == (
        "Columns used: Card No. (as card), Name, Tier, Limit (as credit limit), "
        "Barred (as excluded). Ignored: Phone."
    )
    path.write_text("card;name;tier;excluded\np1;Al Ray;;no\n")
    assert "Still excluded, until a manager lifts it" in floor.cli("players", path).stdout
    panel = floor.get("/menus/players?find=excluded")["panels"][1]
    assert (panel["title"], *panel["lines"][1:]) == (
        "Al Ray",
        "Tier: Gold",
        "Credit limit: 5,000",
        "Excluded: On an imported list",
    )


@on_sqlite
def test_staff_are_imported_all_or_none_and_sign_in_with_the_pin_that_is_shown(floor):
    path = floor.scratch / "staff.csv"
    path.write_text(f"Staff ID,Name,Role\n201,Day dealer,Dealer\n{DEALER},Another,dealer\n")
    assert "Nobody was added" in floor.cli("staff", path).stderr
    path.write_text("Staff ID,Name,Role,Shift\n201,Day dealer,Dealer,day\n")
    added, _, columns = floor.cli("staff", path).stdout.splitlines()
    assert columns.endswith("Ignored: Shift.")
    pin = added.split("PIN ")[1].split(",")[0]
    assert floor.box("T1").sync().table.staff.credentials.check_pin("201", pin).role == "dealer"
    assert "Staff added: 0. There already: 1." in floor.cli("staff", path).stdout


def packet(floor, section, *keys, terms=""):
    return [tuple(map(row.get, keys)) for row in floor.report("packet", section, terms)]


def test_the_packet_has_the_cages_steps_what_is_owed_and_a_number_issued_twice(floor):
    one, two = pit_of(floor, "quick-seven", "other")
    key(one, "marker", 2_000, "M1")
    settle(one, two)
    key(two, "marker-repaid-cash", 500, "m 1")
    settle(one, two)
    press(floor, "markers", CASHIER, "Pass to the cage", **signed())
    press(floor, "markers", CASHIER, "Repaid", amount=30_000)
    key(one, "marker", 500, "M4")
    key(two, "marker", 700, "M4")
    settle(one, two)

    steps = packet(floor, "markers", "table", "marker", "what", "amount")
    assert ("T2", "M1", "Marker repaid in cash", 50_000) in steps
    assert [step for step in steps if step[0] == "Cage"] == [
        ("Cage", "M1", "Passed to the cage", 150_000),
        ("Cage", "M1", "Repaid at the cage", 30_000),
    ]
    assert packet(floor, "owed", "marker", "name", "held", "owed") == [
        ("M1", "Ann Lee", "Cage", 120_000),
        ("M4", "Ann Lee", "Pit", 50_000),
        ("M4", "Ann Lee", "Pit", 70_000),
    ]
    assert packet(floor, "owed", "owed", terms="table=T2") == [(70_000,)]
    [(tables, what, status)] = packet(floor, "attention", "table", "what", "status")
    assert (tables, status) == ("T1, T2", "Not answered")
    assert what.startswith("Marker M4 is issued more than once: 500 at T1")

    day = datetime.fromisoformat(floor.get("/reports/packet")["last_day"])
    before, after = (f"day={(day + timedelta(days=n)).date()}" for n in (-1, 1))
    assert packet(floor, "owed", "owed", terms=before) == []
    assert len(packet(floor, "owed", "owed", terms=after)) == 3
    assert packet(floor, "attention", "what", terms=after) == []

    two.send("count", approver=SUPERVISOR, count="closer", chips=chips(20_000))
    two.sync()
    body = {"id": "look", "day": str(day.date())}
    shown = floor.api("POST", "/previews/sign-day/T2", AUDITOR, body)
    assert f"Open: {what}." in shown["effects"]


@on_sqlite
def test_the_packet_stops_asking_for_a_cash_report_once_it_is_filed(floor):
    [box] = pit_of(floor, "other")
    key(box, "cash", 11_000)
    box.sync()
    assert packet(floor, "attention", "kind", "status") == [("cash", "Report due")]
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")
    assert packet(floor, "attention", "kind") == []
    [(filed,)] = listed(floor, "cash-reports", "filed")
    assert filed.startswith(f"R-1, by {STAFF[CASHIER].name} ({CASHIER}), ")
    assert packet(floor, "cash-log", "status") == [("Report filed: R-1",)]
    key(box, "cash", 100)
    box.sync()
    assert packet(floor, "attention", "status") == [("Report to amend: R-1",)]


@on_sqlite
@pytest.mark.parametrize("amount", [9_000, 1_100, 0])
def test_the_packet_asks_to_amend_a_report_whose_cash_fell_below_the_threshold(floor, amount):
    [box] = pit_of(floor, "other")
    key(box, "cash", 11_000)
    box.sync()
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")

    correct(box, last(box), amount=amount * 100)
    box.sync()

    assert list(raised(floor, "Cash reports")) == ["Cash reports to amend: 1"]
    assert packet(floor, "attention", "kind", "what", "status") == [
        ("cash", "A cash report has changed since it was filed", "Report to amend: R-1")
    ]
    head, case = floor.get("/menus/cash-desk", CASHIER)["panels"]
    assert head["title"] == "Due: 0. Overdue: 0. To amend: 1"
    assert case["lines"][1].startswith(f"Cash: {amount:,} USD in" if amount else "No cash is left")
    receipt = press(floor, "cash-desk", CASHIER, "Amendment filed", reference="R-2")
    assert receipt.startswith("Amendment filed for Ann Lee")
    assert packet(floor, "attention", "kind") == []


@on_sqlite
def test_the_packet_asks_to_amend_a_report_whose_cash_all_went_to_another_card(floor):
    [box] = pit_of(floor, "other")
    box.send("sit", seat=2, player="P8")
    key(box, "cash", 11_000)
    box.sync()
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")

    correct(box, last(box), seat=2)
    box.sync()

    assert packet(floor, "cash-log", "player", "cash_in", "status") == [
        ("P7", None, "Report to amend: R-1"),
        ("P8", 1_100_000, "Report due"),
    ]
    assert ("Ann Lee (P7)", "Report to amend: R-1") in packet(
        floor, "attention", "players", "status"
    )
    for wanted, found in (("p7", "P7"), ("ann", "P7"), ("P8", "P8")):
        rows = floor.report("cash", "people", f"player={wanted}")
        assert [row["player"] for row in rows] == [found]
    press(floor, "cash-desk", CASHIER, "Amendment filed", reference="R-2")
    assert packet(floor, "attention", "status") == [("Report due",)]


@on_sqlite
@pytest.mark.parametrize("joined", [False, True])
def test_a_strangers_report_is_still_to_amend_when_the_cash_was_another_seats(floor, joined):
    [box] = pit_of(floor, "other")
    key(box, "cash", 11_000, seat=2)
    box.sync()
    [(stranger,)] = packet(floor, "cash-log", "player")
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")
    if joined:
        box.send("join-players", by=SUPERVISOR, unnamed=stranger, player="P8", reason="Showed it")
        box.sync()
        assert packet(floor, "cash-log", "player", "status") == [("P8", "Report to amend: R-1")]

    correct(box, last(box), seat=1)
    box.sync()

    assert "Cash reports to amend: 1" in raised(floor, "Cash reports")
    assert packet(floor, "cash-log", "player", "status") == [
        ("P7", "Report due"),
        (stranger, "Report to amend: R-1"),
    ]


def test_the_feed_has_each_step_of_the_cage_and_the_cash_desk_once(floor):
    [box], consumer = pit_of(floor, "other"), Consumer(floor)
    key(box, "marker", 2_000, "M1")
    key(box, "cash", 11_000)
    box.sync()
    press(floor, "markers", CASHIER, "Pass to the cage", **signed())
    assert kinds(consumer.news()) == ["buy-in", "buy-in", "cage-step"]

    press(floor, "markers", CASHIER, "Repaid", amount=30_000)
    press(floor, "markers", CASHIER, "Undo the last step", reason="Wrong marker", **signed())
    press(floor, "cash-desk", CASHIER, "Identification seen", document="Passport")
    press(floor, "cash-desk", CASHIER, "Report filed", reference="R-1")
    press(floor, "cash-desk", CASHIER, "Undo: report filed", reason="Not sent", **signed())
    news = consumer.news(limit=2)
    assert kinds(news) == ["cage-step", "cage-step-undone", *["cash-step"] * 2, "cash-step-undone"]
    assert news[0]["cage_step"]["amount"] == 30_000
    assert [
        (one["step"], one["marker"], one["amount"]) for one in consumer.standing("cage_step")
    ] == [
        ("passed", "M1", 200_000),
        ("repaid", "M1", 0),
    ]
    assert [(one["reference"], one["undone"]) for one in consumer.standing("cash_step")] == [
        ("", False),
        ("R-1", True),
    ]
    assert consumer.news() == []
    assert len({one["id"] for one in consumer.events}) == 8


@on_sqlite
def test_money_that_the_cage_took_stays_in_the_packet_when_its_marker_is_voided(floor):
    [box] = pit_of(floor, "other")
    key(box, "marker", 2_000, "M1")
    box.sync()
    press(floor, "markers", CASHIER, "Pass to the cage", **signed())
    press(floor, "markers", CASHIER, "Repaid", amount=30_000)
    told = "Marker M1 is not in the register as issued, but 300 is repaid on it"
    assert told in correct(box.sync(), last(box), amount=0)
    box.sync()
    assert ("Repaid at the cage", 30_000) in packet(floor, "markers", "what", "amount")
    assert packet(floor, "attention", "what") == [(told,)]
