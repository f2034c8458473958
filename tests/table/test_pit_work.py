"""Counts, slips, cash, reliefs, seats and limits."""

from datetime import timedelta

import pytest

from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.refusal import Refusal
from tablemgr.table.menus import pit as menus
from tablemgr.training.rig.staff import (
    AUDITOR,
    CASHIER,
    DEALER,
    MANAGER,
    RELIEF,
    RUNNER,
    STAFF,
    SUPERVISOR,
)
from tests.helpers.bare import TRAY

FILL = {2500: 200}


def count(table, kind, chips=TRAY, **more):
    return table.send("count", approver=SUPERVISOR, count=kind, chips=chips, **more).message


def sign(table, *signers, serial="T1-1-1"):
    for staff in signers:
        table.send("sign-slip", by=staff, serial=serial, capacity=STAFF[staff].role)


def balances(table, *accounts):
    return [table.state.books.balance(account) for account in accounts]


def test_nothing_is_dealt_before_the_opener(bare):
    table = bare()
    table.deal("4h")
    assert (table.view.prompt.kind, table.view.held) == ("closed", 0)
    with pytest.raises(Refusal, match="closed"):
        table.answer("bet", seat=1, amount=1000)


def test_an_opener_is_compared_with_the_last_closer(bare):
    table = bare().open()
    assert count(table, "closer") == "Counted 20,000, as expected."
    assert table.view.head.hash == table.journal.last_seal()[1]
    assert "25 short" in count(table, "opener", TRAY | {2500: 399}, box="2")
    assert balances(table, "tray", "unexplained") == [1997500, 2500]


def test_the_expected_tray_is_kept_from_whoever_deals(bare):
    table = bare().open()
    assert "20,000" in repr(menus.pit_menu(table.state, STAFF[SUPERVISOR]))
    table.send("relieve", by=SUPERVISOR)
    dealer_sees = (
        table.view,
        menus.table_menu(table.state),
        menus.pit_menu(table.state, STAFF[SUPERVISOR]),
    )
    assert "20,000" not in repr(dealer_sees)
    assert "2000000" not in repr(dealer_sees)


def test_a_chip_that_the_house_does_not_have_is_refused(bare):
    with pytest.raises(Refusal, match="no chip of 3"):
        count(bare(), "opener", {300: 1}, box="1")


def test_a_fill_is_in_transit_until_the_table_has_signed(bare):
    table = bare().open()
    table.send("request-slip", by=SUPERVISOR, slip="fill", chips=FILL)
    with pytest.raises(Refusal, match="cashier signs next"):
        sign(table, DEALER)
    sign(table, CASHIER, RUNNER, DEALER)
    assert balances(table, "tray", "transit") == [2000000, 500000]
    with pytest.raises(Refusal, match="half signed"):
        count(table, "spot")
    sign(table, SUPERVISOR)
    assert balances(table, "tray", "transit") == [2500000, 0]


def test_a_credit_goes_the_other_way(bare):
    table = bare().open()
    table.send("request-slip", approver=SUPERVISOR, slip="credit", chips=FILL)
    sign(table, SUPERVISOR, DEALER, RUNNER)
    assert balances(table, "tray", "transit") == [1500000, 500000]
    sign(table, CASHIER)
    assert balances(table, "transit", "cage") == [0, -1500000]


def test_four_different_people_sign_a_slip(bare):
    table = bare().open()
    table.send("request-slip", by=SUPERVISOR, slip="credit", chips=FILL)
    sign(table, SUPERVISOR)
    table.send("relieve", by=SUPERVISOR)
    with pytest.raises(Refusal, match="four different"):
        table.send("sign-slip", serial="T1-1-1", capacity="dealer")


def test_a_void_keeps_its_serial_and_needs_the_cashier_and_another(bare):
    table = bare().open()
    table.send("request-slip", by=SUPERVISOR, slip="fill", chips=FILL)
    sign(table, CASHIER)
    void = {"serial": "T1-1-1", "reason": "Wrong table"}
    with pytest.raises(Refusal, match="cashier must sign"):
        table.send("void-slip", approver=SUPERVISOR, **void)
    table.send("void-slip", by=CASHIER, approver=RUNNER, **void)
    assert balances(table, "transit", "cage") == [0, -2000000]
    assert "T1-1-2" in table.send("request-slip", by=MANAGER, slip="fill", chips=FILL).message


def test_the_count_room_compares_a_box_with_its_recorded_cash(bare):
    table = bare().open()
    table.send("exchange", seat=1, amount=20000)
    table.send("exchange", seat=1, amount=2500, tender="coupon")
    assert "as expected" in count(table, "closer", {2500: 391, 10000: 100})
    (pulled,) = table.state.books.pulled_boxes
    assert "200" not in repr(menus.count_room_menu(table.state))
    with pytest.raises(Refusal, match="not in the count team"):
        table.send("count-box", by=CASHIER, approver=DEALER, pulled=pulled, amount=19000)
    receipt = table.send("count-box", by=CASHIER, approver=AUDITOR, pulled=pulled, amount=19000)
    assert receipt.message == "Box 1: 190, which is 10 short of the recorded 200."


def test_a_marker_is_issued_and_repaid_with_a_supervisor(bare):
    table = bare().open()
    table.send("sit", seat=1, player="p7")
    marker = {"seat": 1, "amount": 100000, "reference": "M1"}
    with pytest.raises(Refusal, match="must approve"):
        table.send("exchange", tender="marker", **marker)
    table.send("exchange", tender="marker", approver=SUPERVISOR, **marker)
    assert balances(table, "tray", "drop") == [1900000, 100000]
    table.send("exchange", tender="marker-repaid-chips", approver=SUPERVISOR, **marker)
    assert balances(table, "tray", "drop") == [2000000, 0]


def test_cash_is_logged_from_3000_and_reported_above_10000(bare):
    table = bare().open()
    for amount in (299_999, 1, 700_000, 1):
        table.send("exchange", seat=1, amount=amount)
    flags = [(flag.level, flag.total) for flag in table.entries(pit.CashFlagged)]
    assert flags == [("log", 300_000), ("report", 1_000_001)]


def test_cash_totals_start_again_with_the_gaming_day(bare):
    table = bare().open()
    table.send("exchange", seat=1, amount=200_000)
    table.clock.now += timedelta(hours=18)
    table.send("exchange", seat=1, amount=200_000)
    assert not table.entries(pit.CashFlagged)
    assert "A shift count is due" in table.view.warnings


def test_an_unnamed_players_cash_becomes_theirs_when_they_are_named(bare):
    table = bare().open()
    table.send("sit", seat=1, player="P7")
    for seat in (1, 2):
        table.send("exchange", seat=seat, amount=600_000)
    assert "a report is due" in table.send("identify", seat=2, player="p7").message


def test_a_low_tray_is_a_warning(bare):
    table = bare().open()
    table.send("exchange", seat=1, amount=1_500_100)
    assert table.view.warnings == ("The tray is low: call for a fill",)


def test_play_without_the_system_is_bounded_by_two_counts(bare):
    table = bare().open({1: 1000})
    count(table, "pause")
    table.deal("4h 5c 3d")
    table.send("exchange", seat=1, amount=10000)
    assert "by 50" in count(table, "return", TRAY | {2500: 398})
    assert balances(table, "untracked", "unexplained") == [-5000, 0]
    assert (table.state.rounds, table.view.prompt.kind) == (0, "shuffle")


def test_a_relief_burns_a_card_and_each_round_knows_its_dealer(bare):
    table = bare().open({1: 1000})
    with pytest.raises(Refusal, match="take it over first"):
        table.answer("bet", by=RELIEF, seat=2, amount=1000)
    table.send("relieve", by=RELIEF)
    assert table.view.prompt.kind == "burn"
    table.deal("8s 4h")
    assert table.entries(play.RoundStarted)[0].dealer == RELIEF


def test_new_limits_apply_from_the_next_round_and_outlast_a_restart(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c")
    table.send("change-rules", approver=SUPERVISOR, rules={"min_bet": 25, "max_bet": "1000"})
    assert table.view.sign.limits == "Bets 5 to 500"
    table.deal("3d 9s")
    table.tap("Paid")
    table.restart()
    assert (table.view.sign.limits, table.view.seats[0].stake) == ("Bets 25 to 1,000", 0)
    assert table.entries(lifecycle.RulesSet)[-1].approver == SUPERVISOR


def test_an_auditor_signs_off_a_day_once_it_is_over(bare):
    table = bare().open()
    with pytest.raises(Refusal, match="finished gaming day"):
        table.send("sign-day", by=AUDITOR, day="2026-03-02")
    count(table, "closer")
    table.send("sign-day", by=AUDITOR, day="2026-03-02")
    assert not table.state.books.unsigned_days


def test_poker_seats_between_hands(bare):
    table = bare("stud").open({1: 10000, 2: 10000, 3: 10000})
    table.send("add-chips", seat=1, amount=5000)
    table.send("tip", seat=1, amount=100)
    table.send("move-seat", seat=1, to=8)
    table.send("correct-stack", seat=2, stack=9500)
    table.send("exchange", seat=2, amount=2000)
    table.send("sit-out", seat=3)
    table.deal("As")
    assert table.entries(play.RoundStarted)[0].stakes == {2: 11500, 8: 14900}
    assert balances(table, "tips", "drift", "tray") == [100, 500, 2000000]
    table.send("leave", seat=3)
    for command, more in (("leave", {}), ("add-chips", {"amount": 100}), ("move-seat", {"to": 4})):
        with pytest.raises(Refusal, match="finish it first"):
            table.send(command, seat=2, **more)


def test_a_stack_is_made_of_whole_chips(bare):
    with pytest.raises(Refusal, match="smallest chip"):
        bare("stud").open({1: 10050})


def test_a_table_that_never_opened_has_no_seal_to_write_on_a_closer(bare):
    assert bare().view.head is None


def test_whoever_comes_second_to_a_slip_or_a_day_is_told_why_it_is_gone(bare):
    table = bare().open()
    table.send("request-slip", by=SUPERVISOR, slip="fill", chips={10_000: 5})
    (serial,) = table.state.books.open_slips
    void = {"by": CASHIER, "approver": SUPERVISOR, "serial": serial, "reason": "Not needed"}
    table.send("void-slip", **void)
    with pytest.raises(Refusal, match="already complete or void"):
        table.send("void-slip", **void)
    table.send("count", approver=SUPERVISOR, count="closer", chips={10_000: 200})
    day = table.state.books.last_count.day
    table.send("sign-day", by=AUDITOR, day=day)
    with pytest.raises(Refusal, match="already signed"):
        table.send("sign-day", by=AUDITOR, day=day)
