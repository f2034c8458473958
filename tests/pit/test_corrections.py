"""What is keyed wrongly can be put right, at any time after, and then no chip moves twice."""

from datetime import timedelta

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import lifecycle, pit, pit_corrections, play
from tablemgr.pit import entered
from tablemgr.protection.pipeline import Pipeline
from tablemgr.protection.shortages import ShortDrop, ShortTray
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.slips import slip_paper
from tablemgr.table.menus.cash_log import cash_log_menu
from tablemgr.table.menus.entered import entered_menu
from tablemgr.table.menus.seat import seat_menu
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, MANAGER, RELIEF, STAFF, SUPERVISOR
from tests.audit.records import forged
from tests.helpers.books import balance, cash_log, check_audit, correct, last, sign_day, takings
from tests.helpers.pit_work import (
    cells,
    chips,
    collect,
    count,
    count_box,
    exchange,
    report,
    request,
    sign,
)

STEPS = ("at once", "a count", "the pull", "the box count", "the sign-off")


@pytest.mark.parametrize("after", STEPS)
@pytest.mark.parametrize("signed_first", [False, True], ids=["box first", "signed first"])
def test_a_buy_in_of_4000_for_400_is_put_right_whatever_came_between(bare, after, signed_first):
    table = bare().open()
    table.send("sit", seat=1, player="P7")
    exchange(table, 4000)
    entry = last(table)
    steps = {
        "at once": lambda: None,
        "a count": lambda: count(table, "spot", 19_600),
        "the pull": lambda: count(table, "closer", 19_600),
        "the box count": lambda: count_box(table, 400),
        "the sign-off": lambda: sign_day(table),
    }
    for step in (*STEPS[:3], *STEPS[3:][:: -1 if signed_first else 1]):
        steps[step]()
        if step == after:
            table.clock.now += timedelta(days=1 if table.entries(pit.DaySigned) else 0)
            correct(table, "correct-exchange", by=DEALER, entry=entry, amount=40_000)
    assert takings(table) == (400, 0, 0)
    assert [balance(table, one) for one in ("tray", "count-room", "unexplained")] == [
        19_600,
        400,
        0,
    ]
    assert (cash_log(table, span="all"), table.state.differences) == ([], {})
    master = report("master", table, day="2026-03-02")
    assert cells(master, "sign-offs", "status") == ["The shifts above are as signed"]
    listed = report("cash", table, span="all", player="P7")
    assert cells(listed, "exchanges", "cash_in", "first") == [
        (40_000, "Buy-in of 4,000 at seat 1, for P7")
    ]
    assert cells(
        report("exceptions", table, span="all", kind="correction"), "exceptions", "what"
    ) == ["Buy-in of 4,000 at seat 1 is corrected: Buy-in of 400 at seat 1"]
    verdict = audit(table.journal)
    assert (verdict.findings, verdict.notes) == ([], [])


def test_a_correction_needs_a_reason_and_a_supervisor_who_is_not_dealing(bare):
    table = bare().open()
    exchange(table, 100)
    void = {"entry": last(table), "amount": 0}
    for by, approver, why in (
        (DEALER, None, "supervisor must approve"),
        (DEALER, RELIEF, "not a dealer"),
        (SUPERVISOR, None, "must approve"),
        (SUPERVISOR, SUPERVISOR, "their own act"),
        (SUPERVISOR, CASHIER, "cashier cannot sign"),
    ):
        with pytest.raises(Refusal, match=why):
            correct(table, "correct-exchange", by=by, approver=approver, **void)
    with pytest.raises(Refusal, match="needs a reason"):
        table.send("correct-exchange", approver=SUPERVISOR, reason=" ", **void)
    with pytest.raises(Refusal, match="is not an exchange"):
        correct(table, "correct-exchange", entry=1, amount=0)
    told = correct(table, "correct-exchange", by=SUPERVISOR, approver=DEALER, **void)
    assert told == "Buy-in of 100 at seat 1 is void."
    with pytest.raises(Refusal, match="recorded already"):
        correct(table, "correct-exchange", **void)


def test_a_buy_in_at_the_wrong_seat_or_of_the_wrong_kind_is_corrected_after_its_box(bare):
    table = bare().open()
    for seat in (1, 2):
        table.send("sit", seat=seat, player=f"P{seat}")
    exchange(table, 5000)
    entry = last(table)
    count(table, "shift", 15_000, box="2")
    count_box(table, 0)
    assert "it goes in the cash log" in correct(table, "correct-exchange", entry=entry, seat=2)
    assert cash_log(table) == [("P2", 5000, "Logged")]
    told = correct(table, "correct-exchange", entry=entry, tender="marker", reference="M4")
    assert told.endswith("Marker M4 of 5,000 at seat 2. Box 1 is now as expected.")
    assert (cash_log(table), takings(table)) == ([], (5000, 0, 0))
    check_audit(table)


def test_receipts_say_what_was_taken_and_the_seat_and_the_list_show_it(bare):
    table = bare().open()
    table.send("sit", seat=3, player="P7", player_name="Guest")
    told = [table.send(name, seat=3, amount=20_000).message for name in ("exchange", "tip")]
    assert told == ["Buy-in of 200 at seat 3: Guest (P7).", "Tip of 200 from seat 3."]
    tip = seat_menu(table.state, 3).panels[-2]
    assert tip.title == "12:00 · Tip at seat 3: 200"
    table.press(tip.actions[0], amount=2000, reason="Keyed wrongly")
    newest = entered_menu(table.state, STAFF[DEALER]).panels[0]
    assert (newest.title, newest.lines) == (
        "12:00 · Tip at seat 3: 20",
        ("Corrected: first entered as 200.",),
    )
    assert balance(table, "tips") == 20
    assert cells(report("entered", table), "entered", "amount", "tip", "first") == [
        (20_000, None, None),
        (None, 2000, "Tip of 200"),
    ]
    check_audit(table)


def test_the_list_keeps_a_boxs_cash_from_those_who_may_count_it(bare):
    table = bare().open()
    exchange(table, 770)
    assert "770" in repr(entered_menu(table.state, STAFF[SUPERVISOR]))
    for staff in (MANAGER, AUDITOR):
        assert "770" not in repr(entered_menu(table.state, STAFF[staff]))
    assert "770" not in repr(cash_log_menu(table.state, STAFF[MANAGER]))
    count(table, "closer", 19_230)
    count_box(table, 770)
    assert "Buy-in of 770" in repr(entered_menu(table.state, STAFF[AUDITOR]))


def test_what_is_too_old_to_be_kept_is_left_to_an_adjustment(bare, monkeypatch):
    monkeypatch.setattr(entered, "MOST_KEPT", 3)
    table = bare().open({1: 1000})
    exchange(table, 100)
    entry = last(table)
    collect(table)
    for _ in range(4):
        count(table, "spot", 19_865)
    with pytest.raises(Refusal, match="an auditor makes an adjustment"):
        correct(table, "correct-exchange", entry=entry, amount=0)
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=2500)
    assert (balance(table, "tray"), balance(table, "unexplained")) == (19_865, 0)
    check_audit(table)


@pytest.mark.parametrize(
    ("since", "stacks", "told"),
    [
        ({}, {1: 300}, "Seat 1's stack is now 300."),
        ({"move-seat": {"to": 5}}, {5: 300}, "Seat 5's stack is now 300."),
        ({"correct-stack": {"stack": 30_000}}, {1: 300}, "was corrected since, so it stays."),
        ({"leave": {}, "sit": {"stack": 5000}}, {1: 50}, "has left, so no stack changes."),
    ],
)
def test_in_poker_the_stack_follows_the_player_and_changes_once(bare, since, stacks, told):
    table = bare("stud").open({1: 10_000})
    exchange(table, 2000)
    entry = last(table)
    for command, body in since.items():
        table.send(command, seat=1, **body)
    assert correct(table, "correct-exchange", entry=entry, amount=20_000).endswith(told)
    assert {seat.seat: seat.stack / 100 for seat in table.view.seats if seat.stack} == stacks
    assert (balance(table, "tray"), balance(table, "drift")) == (20_000, 0)
    check_audit(table)


def test_in_poker_a_stack_that_was_brought_and_a_tip_are_corrected(bare):
    table = bare("stud").open({1: 100_000})
    correct(table, "correct-chips", entry=last(table, entered.Chips), amount=10_000)
    table.send("tip", seat=1, amount=5000)
    correct(table, "correct-chips", entry=last(table, entered.Chips), amount=500)
    assert (table.view.seats[0].stack, balance(table, "tips")) == (9500, 5)
    check_audit(table)


@pytest.mark.parametrize("after", ["at once", "the sign-off", "the next opener", "its sign-off"])
def test_a_closer_with_2_plaques_for_20_is_counted_again(bare, after):
    table = bare().open()
    table.send("count", approver=SUPERVISOR, count="closer", chips={100_000: 2})
    entry = last(table, entered.Count)
    count_box(table, 0)
    assert [str(one) for one in table.state.differences.values()] == ["The closer was 18,000 short"]

    def open_again():
        table.clock.now += timedelta(days=1)
        count(table, "opener", 20_000, box="2")

    def close_again():
        count(table, "closer", 20_000)
        count_box(table, 0)
        sign_day(table, "2026-03-03")

    for step, work in {
        "at once": lambda: None,
        "the sign-off": lambda: sign_day(table),
        "the next opener": open_again,
        "its sign-off": close_again,
    }.items():
        work()
        if step == after:
            told = correct(table, "correct-count", by=DEALER, entry=entry, chips={100_000: 20})
    assert told.startswith("Closer: 20,000, not 2,000. It is as expected.")
    assert (takings(table), table.state.differences) == ((0, 0, 0), {})
    assert (balance(table, "tray"), balance(table, "unexplained")) == (20_000, 0)
    master = report("master", table, span="all")
    assert set(cells(master, "sign-offs", "status")) == {"The shifts above are as signed"}
    assert cells(master, "adjustments", "amount") == ([] if after == "at once" else [1_800_000])
    assert master.notes == []
    check_audit(table)


@pytest.mark.parametrize("kind", ["opener", "shift", "pause", "return"])
def test_any_count_is_corrected_in_both_of_its_intervals(bare, kind):
    table = bare()
    for each in ("opener", "shift", "pause", "return", "closer"):
        count(table, each, 2000 if each == kind else 20_000, box="1" if each == "opener" else "")
        if each == kind:
            entry = last(table, entered.Count)
    correct(table, "correct-count", by=DEALER, entry=entry, chips=chips(20_000))
    master = report("master", table)
    assert cells(master, "shifts", "opener", "closer", "win") == [(2_000_000, 2_000_000, 0)]
    assert set(cells(report("unexplained", table), "intervals", "win", "unexplained")) == {(0, 0)}
    assert (balance(table, "unexplained"), balance(table, "untracked")) == (0, 0)
    check_audit(table)


@pytest.mark.parametrize("signed", [False, True])
def test_a_box_counted_as_1200_for_12000_is_counted_again(bare, signed):
    table = bare().open()
    exchange(table, 12_000)
    count(table, "closer", 8000)
    count_box(table, 1200)
    if signed:
        sign_day(table)
    again = {"pulled": last(table, entered.Box), "amount": 1_200_000}
    with pytest.raises(Refusal, match="not in the count team"):
        correct(table, "recount-box", by=CASHIER, **again)
    told = correct(table, "recount-box", by=CASHIER, approver=AUDITOR, **again)
    late = " 2026-03-02 is signed off: its figures stay, and any change is an adjustment."
    assert told == "Box 1 was counted again: 12,000, not 1,200. It is as expected." + late * signed
    assert (takings(table), table.state.differences) == ((12_000, 0, 0), {})
    boxes = cells(report("unexplained", table), "boxes", "counted", "status")
    as_signed = (120_000, "Raised. Adjusted since: now as expected")
    assert boxes == [as_signed if signed else (1_200_000, "Balanced")]
    check_audit(table)


def test_a_boxs_number_is_corrected_on_the_table_and_after_its_pull(bare):
    table = bare().open()
    assert correct(table, "renumber-box", box="17") == "The drop box is number 17, not 1."
    count(table, "closer", 20_000)
    correct(table, "renumber-box", by=DEALER, pulled=last(table, entered.Box), box="71")
    count_box(table, 0)
    assert cells(report("unexplained", table), "boxes", "box", "status") == [("71", "Balanced")]
    check_audit(table)


def test_a_complete_fill_is_corrected_after_the_count_that_found_it_short(bare):
    table = bare().open()
    serial = request(table, "fill", 5000)
    sign(table, serial, "cashier", "runner", "dealer", "supervisor")
    count(table, "spot", 20_500)
    with pytest.raises(Refusal, match="cashier must sign"):
        correct(table, "correct-slip", serial=serial, chips=chips(500))
    told = correct(table, "correct-slip", approver=CASHIER, serial=serial, chips=chips(500))
    assert told == "Slip T1-1-1: 500, not 5,000. The count after it is now as expected."
    assert (takings(table), balance(table, "tray")) == ((0, 0, 0), 20_500)
    assert cells(report("slips", table), "slips", "fill", "remarks") == [
        (50_000, "Corrected: first 5,000")
    ]
    paper = slip_paper([Source(table.journal)], serial)
    assert (paper.total, paper.corrections[0][:20]) == (50_000, "Corrected from 5,000")
    check_audit(table)


def test_two_credits_cannot_take_more_than_the_tray_holds(bare):
    table = bare()
    count(table, "opener", 7800, box="1")
    first = request(table, "credit", 7000)
    told = table.send("request-slip", by=SUPERVISOR, slip="credit", chips=chips(7000)).message
    assert "not hold enough for all the open credits" in told
    sign(table, "T1-1-2", "dealer")
    sign(table, first, "dealer", "supervisor")
    with pytest.raises(Refusal, match="no longer holds that much"):
        sign(table, "T1-1-2", "supervisor")
    assert balance(table, "tray") == 800


def test_an_overpay_declared_after_a_short_count_leaves_the_tray_alone(bare):
    table = bare().open({1: 1000})
    collect(table)
    count(table, "spot", 19_890)
    told = table.rule("mispay", round=1, seat=1, what="overpaid", amount=10_000).message
    assert "The count after it is now as expected." in told
    table.rule("mispay", round=1, seat=1, what="recovered", amount=4000)
    receipt = table.send("count", approver=SUPERVISOR, count="spot", chips=chips(19_930))
    assert receipt.message == "Counted 19,930, as expected."
    assert (takings(table), table.state.differences) == ((0, -70, 0), {})
    check_audit(table)


def test_an_auditors_adjustment_counts_on_its_own_date(bare):
    table = bare().open()
    count(table, "closer", 19_500)
    count_box(table, 0)
    sign_day(table)
    table.clock.now += timedelta(days=3)
    body = {"by": AUDITOR, "day": "2026-03-02", "figure": "drop", "way": "raise", "amount": 50_000}
    for wrong, why in (
        ({"approver": SUPERVISOR}, "manager or another auditor"),
        ({"day": "2026-03-06"}, "has not begun"),
        ({"day": "2 March"}, "is not a day"),
    ):
        with pytest.raises(Refusal, match=why):
            correct(table, "adjust", **body | {"approver": MANAGER} | wrong)
    told = correct(table, "adjust", approver=MANAGER, **body)
    assert told == "The drop of 2026-03-02 is raised by 500. The adjustment is dated 2026-03-05."
    assert takings(table, day="2026-03-02") == (0, -500, -500)
    assert takings(table, day="2026-03-05") == (500, 500, 500)
    assert takings(table) == (500, 0, 0)
    master = report("master", table, day="2026-03-02")
    assert cells(master, "shifts", "status") == ["Signed off, then adjusted"]
    check_audit(table)


@pytest.mark.parametrize("corrected", [False, True])
def test_shortages_that_were_keying_errors_are_no_evidence_against_the_dealer(bare, corrected):
    table = bare().open()
    tray = 20_000
    for box in range(2, 14):
        exchange(table, 200)
        entry, tray = last(table), tray - 20
        count(table, "shift", tray, box=str(box))
        count_box(table, 20)
        if corrected:
            correct(table, "correct-exchange", entry=entry, amount=2000)
    pipeline = Pipeline((ShortTray, ShortDrop))
    alerts = [alert for entry in table.journal.entries() for alert in pipeline.see(entry)]
    assert [alert.detector for alert in alerts] == ([] if corrected else ["short-drop"])


@pytest.mark.parametrize(
    ("kind", "changes", "why"),
    [
        (pit_corrections.ExchangeCorrected, {"approver": DEALER}, "Two different people"),
        (pit_corrections.ExchangeCorrected, {"reason": ""}, "needs a reason"),
        (pit_corrections.ExchangeCorrected, {"entry": 2}, "does not fit"),
        (pit_corrections.Restated, {"expected": 1}, "does not restate"),
        (pit_corrections.Restated, lifecycle.FloorCalled(False), "leaves entry"),
        (play.Transfer, {"destination": "tray"}, "Nothing calls for"),
        (pit_corrections.ChipsCorrected, {"old": 1}, "before the correction"),
        (pit_corrections.CountCorrected, {"total": 1}, "do not add up"),
        (pit_corrections.BoxRecounted, {"old": 1}, "before it was counted again"),
    ],
)
def test_the_audit_names_a_forged_correction(bare, kind, changes, why):
    table = bare().open()
    exchange(table, 2000)
    entry = last(table)
    table.send("tip", seat=1, amount=500)
    count(table, "shift", 1980, box="2")
    count_box(table, 20)
    correct(table, "correct-exchange", entry=entry, amount=20_000)
    correct(table, "correct-chips", entry=last(table, entered.Chips), amount=0)
    correct(table, "correct-count", entry=last(table, entered.Count), chips=chips(19_800))
    again = {"pulled": last(table, entered.Box), "amount": 20_000}
    correct(table, "recount-box", by=CASHIER, approver=AUDITOR, **again)
    check_audit(table)

    def where(data):
        return kind is not play.Transfer or (data.reason, data.source) == ("chips", "players")

    assert any(why in finding.why for finding in forged(table, kind, changes, where))
