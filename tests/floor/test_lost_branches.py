"""After restores and replacements, the floor's figures are what happened to the cash and chips."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from tablemgr.floor.copies.true_record import true_record
from tablemgr.journal.entries import pit, play
from tablemgr.refusal import Refusal
from tablemgr.table import seats
from tablemgr.training.rig.staff import (
    AUDITOR,
    CASHIER,
    MANAGER,
    PIN,
    RUNNER,
    SUPERVISOR,
)
from tests.floor.restoring import backed_up, one_round, replaced, restored
from tests.helpers.books import correct
from tests.helpers.pit_work import chips, exchange, request, sign, void

SECOND = {"staff": AUDITOR, "pin": PIN}
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def count(box, kind, tray, mount=""):
    box.send("count", approver=SUPERVISOR, count=kind, chips=chips(tray), box=mount)
    return box


def opened(floor):
    return count(floor.box("T1").sync(), "opener", 20_000, "A")


def waiting(floor, desk):
    """Without the corrections that a desk offers for what is done."""
    offered = floor.actions(desk, CASHIER).items()
    done = ("recount-box", "correct-slip")
    return {key: action for key, action in offered if not action["command"].startswith(done)}


def count_boxes(floor, box, cash):
    """The count room counts each box that its page offers, by the name on the box."""
    box.sync()
    for (_, label), action in waiting(floor, "count-room").items():
        amount = cash[label.split()[-1]] * 100
        floor.press(action, CASHIER, amount=amount, approval=SECOND)
    box.sync()
    floor.command("dismiss-answers", CASHIER)
    assert waiting(floor, "count-room") == {}


def total(floor, key):
    return sum(row.get(key) or 0 for row in floor.report("master", "shifts")) / 100


def boxes(floor):
    rows = floor.report("unexplained", "boxes")
    return [(row["box"], row["recorded"] / 100, row["counted"] / 100) for row in rows]


def check_clean(floor):
    intervals = floor.report("unexplained", "intervals")
    assert [row for row in intervals if row["unexplained"] or row.get("found")] == []
    assert {row["status"] for row in floor.report("unexplained", "boxes")} <= {"Balanced"}
    assert json.loads(floor.cli("audit", "--json", "--no-warnings").stdout)["findings"] == []
    assert floor.alarms() == set()


def test_cash_that_was_dropped_on_the_lost_branch_is_counted_once(floor):
    old = opened(floor)
    exchange(old, 1000)
    backup = backed_up(floor, old)
    exchange(old, 2000)
    old.sync()

    new = count(count(restored(floor, backup), "opener", 17_000, "B"), "closer", 17_000)
    count_boxes(floor, new, {"A": 3000, "B": 0})

    assert (total(floor, "drop"), total(floor, "win")) == (3000, 0)
    assert boxes(floor) == [("A", 3000, 3000), ("B", 0, 0)]
    check_clean(floor)


@on_sqlite
def test_a_box_that_is_really_short_after_a_restore_is_still_raised(floor):
    old = opened(floor)
    backup = backed_up(floor, old)
    exchange(old, 2000)
    old.sync()

    count_boxes(floor, count(restored(floor, backup), "opener", 17_900, "B"), {"A": 1500})

    assert [row["unexplained"] for row in floor.report("unexplained", "boxes")] == [-50_000]
    assert [row["unexplained"] for row in floor.report("unexplained", "intervals")] == [-10_000]


@pytest.mark.parametrize("counted_before", [False, True])
def test_boxes_that_were_changed_on_the_lost_branch_are_each_counted_once(floor, counted_before):
    cash, old = {"A": 3000, "B": 500, "C": 0}, opened(floor)
    exchange(old, 1000)
    backup = backed_up(floor, old)
    exchange(old, 2000)
    exchange(count(old, "shift", 17_000, "B"), 500)
    if counted_before:
        count_boxes(floor, old, cash)
    old.sync()

    new = count(count(restored(floor, backup), "opener", 16_500, "C"), "closer", 16_500).sync()
    [lost] = (one for one in waiting(floor, "count-room").values() if "B" in one["label"])
    with pytest.raises(Refusal, match="second member"):
        floor.press(lost, CASHIER, amount=50_000)
    count_boxes(floor, new, cash)

    assert boxes(floor) == [("A", 3000, 3000), ("B", 500, 500), ("C", 0, 0)]
    assert total(floor, "drop") == 3500
    assert "a restore of table T1 left open" in str(floor.get("/menus/log"))
    check_clean(floor)


@on_sqlite
@pytest.mark.parametrize("again", ["signed", "voided"])
def test_a_fill_that_was_finished_on_the_lost_branch_comes_once(floor, again):
    old = opened(floor)
    serial = request(old.rig, "fill", 5000)
    sign(old, serial, "cashier")
    backup = backed_up(floor, old)
    sign(old, serial, "runner", "dealer", "supervisor")
    count(old, "spot", 25_000).sync()

    new = count(restored(floor, backup), "opener", 25_000, "B")
    if again == "signed":
        sign(new, serial, "runner", "dealer", "supervisor")
    else:
        void(new, serial)
    count_boxes(floor, count(new, "closer", 25_000), {"A": 0, "B": 0})

    assert [row["status"] for row in floor.report("slips", "slips")] == ["complete"]
    assert (total(floor, "fills"), total(floor, "win")) == (5000, 0)
    check_clean(floor)


@on_sqlite
def test_slips_that_only_the_lost_branch_knows_are_finished_on_the_floor(floor):
    old = opened(floor)
    backup = backed_up(floor, old)
    sign(old, request(old.rig, "credit", 4000), "dealer", "supervisor", "runner")
    sign(old, request(old.rig, "fill", 700), "cashier")
    old.sync()

    new = count(restored(floor, backup), "opener", 16_000, "B").sync()
    actions = waiting(floor, "cage")
    body = {"id": "once", **actions["Credit T1-1-1: 4,000", "Sign as cashier"]["body"]}
    first, retry = (floor.command("sign-slip/T1.lost", CASHIER, **body) for _ in range(2))
    witness = {"staff": RUNNER, "pin": PIN}
    floor.press(actions["Fill T1-1-2: 700", "Void"], CASHIER, reason="Restored", approval=witness)
    count_boxes(floor, new, {"A": 0})

    assert (first["state"], retry) == ("done", first)
    assert [row["status"] for row in floor.report("slips", "slips")] == ["complete", "void"]
    assert waiting(floor, "cage") == {}
    check_clean(floor)


@on_sqlite
def test_a_mispay_that_is_declared_on_both_branches_counts_once(floor):
    def declare(box):
        box.rig.rule("mispay", round=1, seat=seat, amount=500, what="overpaid")

    old = floor.box("T1").sync().play()
    seat = min(old.table.writer.read(lambda s: s.finished_round(1)).seats)
    backup = backed_up(floor, old)
    declare(old)
    old.sync()

    new = count(restored(floor, backup), "opener", 20_000, "B")
    declare(new)
    new.sync()

    record = true_record(floor.database, "T1")
    moved = [one.data for one in record.entries() if isinstance(one.data, play.Transfer)]
    assert len(list(record.marked(play.Mispaid))) == 1
    assert [one.amount for one in moved if one.reason == "mispay"] == [500]


@on_sqlite
def test_two_unnamed_players_with_the_same_id_on_two_branches_stay_two(floor, monkeypatch):
    # As the first release made them.
    monkeypatch.setattr(seats, "unnamed", lambda state: f"~{state.table}-{state.seq + 1}")
    backup = backed_up(floor, opened(floor).sync())
    for tray in (19_999, 13_999):
        box = count(restored(floor, backup), "opener", tray, "B")
        exchange(box, 6000)
        stored = box.sync().rig.state.seats[1].player

    players = [one.data.player for one in true_record(floor.database, "T1").marked(pit.Exchanged)]
    assert players == [f"{stored}b1", stored]
    assert not any("reports due" in title for title in floor.notices())


def test_a_table_is_replaced_again_and_again_and_its_audit_stays_clean(floor):
    box = floor.box("T1").sync().play().sync()
    floor.command("change-staff", staff=SUPERVISOR, role="manager")  # The dead box never hears.

    for options in (("--manager", SUPERVISOR), (), ("--manager", MANAGER)):
        box = replaced(floor, "T1", *options).play().sync()

    audit = json.loads(floor.cli("audit", "--json").stdout)
    assert (audit["findings"], audit["rounds"], box.rig.state.epoch) == ([], 4, 4)
    assert box.rows() == floor.rows("T1")


def test_what_a_replaced_box_never_shipped_comes_back_with_its_backup(floor):
    old = opened(floor).sync()
    exchange(old, 1000)
    backup = backed_up(floor, old)
    exchange(second := count(replaced(floor, "T1"), "opener", 19_000, "B"), 200)
    second.sync()

    third = count(restored(floor, backup), "opener", 18_800, "C")
    count_boxes(floor, third, {"A": 1000, "B": 200})

    assert third.rows() == floor.rows("T1")
    assert boxes(floor) == [("A", 1000, 1000), ("B", 200, 200)]
    check_clean(floor)


@on_sqlite
@pytest.mark.parametrize("seed", range(4))
def test_restores_and_replacements_in_any_order(floor, seed):
    luck, box = random.Random(seed), opened(floor)
    tray, mounted, cash, filled = 20_000, "A", {"A": 0}, 0
    backups = [backed_up(floor, box)]

    def next_box():
        cash[name := f"B{len(cash)}"] = 0
        return name

    for _ in range(40):
        step = luck.choice(("buy", "buy", "fill", "shift", "count", "backup", "backup", "die"))
        if step == "buy":
            exchange(box, amount := luck.randrange(1, 400))
            tray, cash[mounted] = tray - amount, cash[mounted] + amount
        elif step == "fill":
            sign(box, request(box.rig, "fill", 300), "cashier", "runner", "dealer", "supervisor")
            tray, filled = tray + 300, filled + 300
        elif step == "shift":
            count(box, "shift", tray, mounted := next_box())
        elif step == "count":
            count_boxes(floor, box, cash)
        elif step == "backup":
            backups.append(backed_up(floor, box, with_key=luck.random() < 0.5))
        else:
            box.sync().stop()
            backup = luck.choice([*backups, None])
            box = restored(floor, backup) if backup else replaced(floor, "T1")
            count(box, "opener", tray, mounted := next_box())
    count_boxes(floor, count(box, "closer", tray), cash)

    assert boxes(floor) == [(name, amount, amount) for name, amount in cash.items()]
    assert (total(floor, "drop"), total(floor, "fills")) == (sum(cash.values()), filled)
    assert box.rows() == floor.rows("T1")
    check_clean(floor)


@on_sqlite
def test_a_day_that_is_signed_on_both_branches_is_signed_once(floor):
    old = count(opened(floor), "closer", 20_000)
    backup, [day] = backed_up(floor, old), old.rig.state.books.unsigned_days
    old.send("sign-day", by=AUDITOR, day=day, note="First")
    old.sync()

    new = restored(floor, backup)
    new.send("sign-day", by=AUDITOR, day=day, note="Again")
    new.sync()

    signed = true_record(floor.database, "T1").marked(pit.DaySigned)
    assert [one.data.note for one in signed] == ["First"]


@on_sqlite
def test_a_tile_counts_an_amendment_once_when_it_is_entered_again(floor):
    def amend(box, amount):
        box.rig.rule("correct-bet", round=1, seat=1, amount=amount)
        box.sync()
        return floor.tiles()["T1"]["win"]

    old = one_round(floor)
    backup = backed_up(floor, old)
    assert amend(old, 2500) == -2500
    new = restored(floor, backup).open()
    assert [amend(new, amount) for amount in (2500, 3000, 2500)] == [-2500, -3000, -2500]


def test_a_day_that_lies_wholly_on_the_lost_branch_is_signed_off_on_the_floor(floor):
    old = floor.box("T1").sync()
    backup = backed_up(floor, old)
    exchange(count(old, "opener", 20_000, "A"), 2000)
    [day] = count(old, "closer", 18_500).sync().rig.state.books.unsigned_days
    new = restored(floor, backup)
    new.stop()
    new.clock = lambda: datetime.now(UTC) + timedelta(days=2)
    new.start()
    count(new, "opener", 18_500, "B").sync()
    action = floor.actions("sign-off", AUDITOR)["Table T1", f"Sign off {day}"]
    with pytest.raises(Refusal, match="First finish"):
        floor.press(action, AUDITOR)
    count_boxes(floor, new, {"A": 2000})
    seen = floor.api("POST", f"/previews/{action['command']}", AUDITOR, {"id": "p", "day": day})
    assert "drop 2,000, win 500" in seen["effects"][0]
    assert floor.press(action, AUDITOR, **seen["body"])["message"] == f"{day} is signed off."
    assert "The shifts above are as signed" in str(floor.get(f"/reports/master?day={day}"))
    assert floor.actions("sign-off", AUDITOR) == {}
    with pytest.raises(Refusal, match="waits to be signed off"):
        floor.press(action, AUDITOR)


@on_sqlite
@pytest.mark.parametrize("lost", [False, True])
def test_a_box_that_was_renumbered_before_a_restore_keeps_its_right_number(floor, lost):
    old = opened(floor)
    exchange(old, 1000)
    earlier = backed_up(floor, old)
    correct(old.rig, "renumber-box", box="Z")
    old.sync()

    new = restored(floor, earlier if lost else backed_up(floor, old))
    count_boxes(floor, count(new, "opener", 19_000, "B"), {"A" if lost else "Z": 1000})

    assert boxes(floor) == [("Z", 1000, 1000)]


@on_sqlite
@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize(("slip", "tray"), [("fill", 22_500), ("credit", 17_500)])
def test_a_slip_that_was_corrected_on_the_lost_branch_leaves_no_difference(
    floor, slip, tray, again
):
    old, table = opened(floor), ("dealer", "supervisor")
    request(old.rig, slip, 3000)
    order = ("cashier", "runner", *table) if slip == "fill" else (*table, "runner", "cashier")
    sign(old.rig, "T1-1-1", *order)
    backup = backed_up(floor, old)
    right = {"serial": "T1-1-1", "chips": chips(2500), "reason": "Counted wrongly"}
    old.send("correct-slip", by=CASHIER, approver=SUPERVISOR, **right)
    old.sync()

    new = restored(floor, backup)
    if again:
        new.send("correct-slip", by=CASHIER, approver=SUPERVISOR, **right)
    count_boxes(floor, count(new, "opener", tray, "B"), {"A": 0})

    assert total(floor, f"{slip}s") == 2500
    check_clean(floor)


@on_sqlite
def test_the_packet_says_that_a_restore_came_before_a_sign_off_that_differs(floor):
    old = opened(floor)
    backup = backed_up(floor, old)
    request(old.rig, "fill", 2000)
    sign(old.rig, "T1-1-1", "cashier", "runner", "dealer", "supervisor")
    old.sync()
    new = count(count(restored(floor, backup), "opener", 22_000, "B"), "closer", 22_000)
    count_boxes(floor, new, {"A": 0, "B": 0})
    (day,) = new.rig.state.books.unsigned_days
    new.send("sign-day", by=AUDITOR, day=day)
    new.sync()

    (lead,) = floor.report("packet", "attention")
    assert lead["what"].endswith(
        "restored before the sign-off, and signed without what it had lost"
    )
