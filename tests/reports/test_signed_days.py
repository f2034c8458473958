"""A signed day's figures, what the auditor is told first, and the box that is counted blind."""

import msgspec
import pytest

from tablemgr.journal.entries import lifecycle, pit
from tablemgr.pit import entered
from tablemgr.refusal import Refusal
from tablemgr.reports.bookkeeping.signed import day_figures
from tablemgr.reports.catalogue import REPORTS, run_report
from tablemgr.reports.query import Query
from tablemgr.table import sign_off
from tablemgr.table.commands.alerts import Detected
from tablemgr.table.inputs import Note
from tablemgr.table.menus.pit import pit_menu
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, MANAGER, RUNNER, STAFF, SUPERVISOR
from tests.helpers.books import correct, last
from tests.helpers.pit_work import (
    cells,
    chips,
    collect,
    count,
    count_box,
    exchange,
    report,
    request,
    robot_days,
)
from tests.helpers.served import check_audit

DAY = "2026-03-02"


def shown(table):
    return sign_off.preview(table.state, DAY, day_figures(table.journal, DAY))


def sign(table, **body):
    return table.send("sign-day", by=AUDITOR, day=DAY, **body).message


def panels(table, staff=SUPERVISOR):
    return {panel.title: panel for panel in pit_menu(table.state, STAFF[staff]).panels}


def closed_day(bare):
    table = bare().open({1: 2500})
    exchange(table, 775)
    collect(table)
    count(table, "closer", 19_200)
    return table


def test_the_auditor_sees_the_figures_and_the_signature_records_them(bare):
    table = closed_day(bare)
    count_box(table, 775)
    assert shown(table).effects == (
        "Shift day: opener 20,000, fills 0, credits 0, closer 19,200, "
        "drop 775, win −25, unexplained 0",
        "Nothing is open.",
        "Once signed, these figures never change.",
    )
    assert sign(table, **shown(table).body) == f"{DAY} is signed off."
    assert table.entries(pit.DaySigned)[0].shifts == (
        pit.SignedShift("day", 2_000_000, 0, 0, 1_920_000, 77_500, -2500, 0),
    )
    assert cells(report("master", table), "sign-offs", "drop", "win", "status") == [
        (77_500, -2500, "The shifts above are as signed")
    ]
    check_audit(table.folder)


def test_what_is_open_is_shown_first_and_stays_on_the_record(bare):
    table = bare().open()
    exchange(table, 775)
    request(table, "fill", 500)
    table.happen(Detected(lifecycle.AlertRaised("slugs", "A run came again", "0.1", at=1)))
    (alert,) = table.state.alerts.listed
    count(table, "closer", 19_125)
    assert shown(table).effects[:-1] == (
        "Shift day: opener 20,000, fills 0, credits 0, closer 19,125, "
        "drop and win hidden until the box is counted, unexplained −100",
        "Open: Box 1 is not counted. What its count finds will be an adjustment",
        "Open: Fill T1-1-1 of 500 waits for the cashier",
        f"Open: Alert {alert} is not closed",
        "Open: The closer was 100 short at 2026-03-02 12:01, and nobody has answered",
    )
    still = "box 1, slip T1-1-1, 1 alert, 1 difference"
    assert sign(table) == f"{DAY} is signed off, with this still open: {still}."
    assert cells(report("master", table), "sign-offs", "open") == [still]


def test_figures_that_changed_after_the_auditor_saw_them_are_not_signed(bare):
    table = closed_day(bare)
    seen = shown(table).body
    count_box(table, 700)
    with pytest.raises(Refusal, match="changed since you saw them"):
        sign(table, **seen)
    assert "1 difference" in sign(table, **shown(table).body)


def test_play_after_the_sign_off_is_an_adjustment(bare):
    table = closed_day(bare)
    count_box(table, 775)
    sign(table)
    keys = ("shift", "opener", "closer", "drop", "win")
    signed = cells(report("master", table), "shifts", *keys)
    count(table, "opener", 19_200, box="2")
    exchange(table, 100)
    count(table, "closer", 19_130)
    count_box(table, 100)

    made = report("master", table)
    later = ("adjustment", 1_920_000, 1_913_000, 10_000, 3000)
    assert cells(made, "shifts", *keys) == [*signed, later]
    assert cells(made, "shifts", "status") == ["Signed off, then adjusted", "Not signed off"]
    assert cells(made, "adjustments", "what", "amount") == [
        ("Play that was counted after the sign-off", 3000)
    ]
    assert cells(report("revenue", table), "revenue", "status") == ["Opened again after sign-off"]

    sign(table)
    assert cells(report("master", table), "sign-offs", "win", "status") == [
        (win, "The shifts above are as signed") for win in (-2500, 500)
    ]
    assert cells(report("revenue", table), "revenue", "status") == ["Signed off, then adjusted"]


def test_later_findings_leave_the_signed_figures_as_they_were(bare):
    table = closed_day(bare)
    sign(table)
    table.clock.wait(24 * 3600)
    count_box(table, 700)
    count(table, "opener", 19_200, box="2")
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
    table.rule("correct-bet", round=1, seat=1, amount=3000)
    assert cells(report("master", table, day=DAY), "sign-offs", "win", "status") == [
        (-2500, "The shifts above are as signed")
    ]


def test_a_report_says_when_the_books_do_not_give_what_was_signed(bare):
    table = closed_day(bare)
    (shift,) = day_figures(table.journal, DAY).shifts
    other = msgspec.structs.replace(shift, win=0)
    table.happen(Note(pit.DaySigned(DAY, shifts=(other,))), AUDITOR)
    (row,) = report("master", table).section("sign-offs").rows
    assert (row.cells["status"], row.raised) == (
        "The shifts above differ from what was signed",
        True,
    )


def reports_with(table, amount):
    """The reports that give this amount to someone who may count boxes."""

    def amounts(name):
        made = run_report(name, [table.journal], Query(), blind=True)
        rows = [row.cells for section in made.sections for row in section.rows]
        rows += [section.total or {} for section in made.sections]
        return {cell for row in rows for cell in row.values()} | {h.value for h in made.headlines}

    return {name for name in REPORTS if amount in amounts(name)}


def test_no_report_gives_a_boxs_cash_until_it_is_counted(bare):
    table = bare().open()
    for amount in (700, 75):
        exchange(table, amount)
    assert reports_with(table, 77_500) == set()
    count(table, "closer", 19_225)
    sign(table)
    assert reports_with(table, 77_500) == set()
    (note,) = run_report("master", [table.journal], Query(), blind=True).notes
    assert note.startswith("Not yet counted: box 1 of T1.")
    count_box(table, 775)
    assert reports_with(table, 77_500) >= {"master", "revenue", "to-date", "unexplained"}


def test_nor_does_any_give_the_rake_that_is_in_one(bare, monkeypatch):
    monkeypatch.setattr("tablemgr.training.robot.pit_crew.PitCrew._count_box", lambda *_: None)
    table = robot_days(bare("stud", rake_percent=5), 5)
    (box,) = table.state.books.pulled_boxes.values()
    assert reports_with(table, box.cash) == set()
    count_box(table, box.cash // 100)
    assert reports_with(table, box.cash) >= {"rake", "rounds", "ratings", "unexplained"}


def test_a_difference_stays_with_the_pit_until_someone_answers(bare):
    table = bare().open()
    table.send("relieve", by=SUPERVISOR)
    table.send("count", by=SUPERVISOR, approver=MANAGER, count="spot", chips={10_000: 199})
    table.send("relieve", by=DEALER)
    count(table, "spot", 19_890)  # Within the tolerance.
    count(table, "closer", 19_890)
    table.restart()
    title = "The spot count was 100 short"
    assert [one for one in panels(table) if "short" in one] == [title]
    assert panels(table)[title].actions == ()
    (answer,) = panels(table, AUDITOR)[title].actions
    with pytest.raises(Refusal, match="someone else must answer"):
        table.send(answer.command, by=SUPERVISOR, note="Nothing", **answer.body)
    with pytest.raises(Refusal, match="with a note"):
        table.send(answer.command, by=AUDITOR, note=" ", **answer.body)
    table.send(answer.command, by=AUDITOR, note="A black was in the green", **answer.body)
    assert title not in panels(table)
    assert cells(
        report("exceptions", table, kind="difference"), "exceptions", "what", "reason"
    ) == [(f"{title} at 2026-03-02 12:00, and the pit answered", "A black was in the green")]
    check_audit(table.folder)


def test_a_correction_after_the_sign_off_says_so_and_the_packet_shows_what_it_settled(bare):
    table = bare().open({1: 2500})
    exchange(table, 2_000)
    count(table, "closer", 19_800)
    count_box(table, 200)
    assert "signed off" not in correct(table, "correct-exchange", entry=last(table), amount=190_000)
    sign(table)
    assert set(cells(report("packet", table), "attention", "status")) == {"Not answered"}

    told = correct(table, "correct-exchange", entry=last(table), amount=20_000)
    assert told.endswith(f"{DAY} is signed off: its figures stay, and any change is an adjustment.")
    assert cells(report("packet", table), "attention", "kind", "amount", "status")[:2] == [
        ("tray", 170_000, "Adjusted since: now as expected"),
        ("box", -170_000, "Adjusted since: now as expected"),
    ]


def test_a_closer_tells_of_a_slip_that_is_left_open(bare):
    table = bare().open()
    serial = request(table, "fill", 2_000)
    closer = table.send("count", approver=SUPERVISOR, count="closer", chips=chips(20_000))
    assert closer.message.endswith(
        f"Fill {serial} of 2,000 waits for the cashier: have it finished or voided."
    )


def test_a_closer_asks_before_it_leaves_a_slip_that_the_table_has_not_signed(bare):
    table = bare().open()
    serial = request(table, "fill", 2_000)
    body = {"approver": SUPERVISOR, "chips": chips(22_000), "ask": True}
    with pytest.raises(Refusal, match=f"Fill {serial} .* signed first. Close all the same"):
        table.send("count", count="closer", **body)
    assert table.send("count", count="spot", **body).message.startswith("Counted 22,000")


def test_a_fill_that_was_counted_unsigned_at_the_closer_can_be_put_right(bare):
    table = bare().open()
    serial = request(table, "fill", 2_000)
    table.send("sign-slip", by=CASHIER, serial=serial, capacity="cashier")
    table.send("sign-slip", by=RUNNER, serial=serial, capacity="runner")
    count(table, "closer", 22_000)
    closer = last(table, entered.Count)
    assert "as expected" in correct(table, "correct-count", entry=closer, chips=chips(20_000))

    signed = {"approver": SUPERVISOR}
    opener = table.send("count", count="opener", chips=chips(20_000), box="2", **signed)
    table.send("sign-slip", serial=serial, capacity="dealer")
    table.send("sign-slip", serial=serial, capacity="supervisor", **signed)
    again = table.send("count", count="closer", chips=chips(22_000), ask=True, **signed)
    assert opener.message == "Counted 20,000, as expected."
    assert again.message == "Counted 22,000, as expected."


def test_a_signed_day_that_is_only_opened_again_claims_no_play(bare):
    table = closed_day(bare)
    count_box(table, 775)
    sign(table)
    idle = [("Opened again after the sign-off, with no play counted", 0)]
    count(table, "opener", 19_200, box="2")
    assert cells(report("master", table), "adjustments", "what", "amount") == idle
    count(table, "closer", 19_200)
    count_box(table, 0)
    assert cells(report("master", table), "adjustments", "what", "amount") == idle


def figures(made):
    return {one.label: one.value for one in made.headlines}


@pytest.mark.parametrize("counted_before", [False, True])
def test_a_box_found_short_after_the_sign_off_is_in_every_total(bare, counted_before):
    table = closed_day(bare)
    if counted_before:
        count_box(table, 775)
    sign(table)
    before = figures(report("master", table))["Unexplained"]
    if counted_before:
        again = {"pulled": last(table, entered.Box), "amount": 27_500}
        correct(table, "recount-box", by=CASHIER, approver=AUDITOR, **again)
    else:
        count_box(table, 275)

    whole = figures(report("master", table))["Unexplained"]
    parts = figures(report("unexplained", table))
    assert whole - before == parts["Unexplained in adjustments"] == -50_000
    assert sum(value for label, value in parts.items() if "Unexplained" in label) == whole
    assert cells(report("revenue", table, by="dealer"), "revenue", "alone") == [whole]
    attention = cells(report("packet", table), "attention", "kind", "amount", "who", "status")
    late = "Found after the sign-off. Not answered"
    assert ("box", -50_000, f"{STAFF[DEALER].name} ({DEALER})", late) in attention


def test_a_recount_at_the_change_of_day_is_told_as_an_adjustment_also_to_the_next_signer(bare):
    table = bare().open()
    table.clock.wait(24 * 3600)
    count(table, "shift", 19_500, box="2")
    change = last(table, entered.Count)
    sign(table)
    told = correct(table, "correct-count", entry=change, chips=chips(20_000))
    assert told.endswith(f"{DAY} is signed off: its figures stay, and any change is an adjustment.")

    count(table, "closer", 20_000)
    day = "2026-03-03"
    effects = sign_off.preview(table.state, day, day_figures(table.journal, day)).effects
    assert effects[1].startswith("Adjustments that are dated on this day: 1.")


def test_the_packet_raises_a_tray_that_a_correction_after_the_sign_off_puts_out(bare):
    table = bare().open()
    count(table, "closer", 20_000)
    count_box(table, 0)
    sign(table)
    correct(table, "correct-count", entry=last(table, entered.Count), chips=chips(19_900))
    assert cells(report("packet", table), "attention", "kind", "amount", "status")[0] == (
        "tray",
        -10_000,
        "Found after the sign-off. Not answered",
    )


def test_an_answer_is_reported_with_the_difference_as_it_was_corrected(bare):
    table = bare().open()
    exchange(table, 2_000)
    count(table, "closer", 19_000)
    count_box(table, 100)
    correct(table, "correct-exchange", entry=last(table), amount=20_000)
    correct(table, "correct-count", entry=last(table, entered.Count), chips=chips(19_770))
    again = {"pulled": last(table, entered.Box), "amount": 15_000}
    correct(table, "recount-box", by=CASHIER, approver=AUDITOR, **again)
    for seq in sorted(table.state.differences):
        table.send("answer-difference", by=AUDITOR, count=seq, note="Looked into")
    told = cells(report("exceptions", table, kind="difference"), "exceptions", "what")
    assert {one.partition(" at ")[0] for one in told} == {
        "The closer was 30 short",
        "Box 1 was 50 short",
    }
