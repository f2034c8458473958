"""Win, hold and unexplained, with each movement of chips in its proper place."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tablemgr.journal.entries.lifecycle import House
from tablemgr.training.rig.staff import AUDITOR, RELIEF
from tablemgr.training.robot.days import play_days
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import NOON
from tests.helpers.pit_work import (
    cells,
    challenge,
    collect,
    count,
    count_box,
    exchange,
    report,
    request,
    robot_days,
    sign,
    void,
)

DAY_S = 24 * 3600
HOUSES_ACCOUNTS = ("tray", "drop", "count-room", "cage", "transit")


def unexplained(table, **terms):
    return cells(report("unexplained", table, **terms), "intervals", "unexplained")


def test_win_and_hold_follow_the_formula(bare):
    table = bare().open()
    sign(table, request(table, "fill", 5_000), "cashier", "runner", "dealer", "supervisor")
    sign(table, request(table, "credit", 1_000), "dealer", "supervisor", "runner", "cashier")
    exchange(table, 8_000)
    count(table, "closer", 17_500)
    keys = ("opener", "fills", "credits", "closer", "drop", "win", "hold", "status")
    assert cells(report("master", table), "shifts", *keys) == [
        (2_000_000, 500_000, 100_000, 1_750_000, 800_000, 150_000, 1875, "Box not counted")
    ]
    assert unexplained(table) == [150_000]  # No round was dealt.


def test_hold_is_undefined_without_a_drop(bare):
    table = bare().open({1: 1000})
    challenge(table, wins=False)
    count(table, "closer", 20_010)
    assert cells(report("master", table), "shifts", "win", "hold") == [(1000, None)]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("game", "rules", "rounds"), [("quick-seven", {}, 100), ("stud", {"rake_percent": 5}, 25)]
)
def test_an_honest_day_has_nothing_unexplained(bare, game, rules, rounds, seed):
    late = datetime(2026, 3, 2, 13, 56, tzinfo=UTC)  # So that the shift changes.
    table = robot_days(bare(game, seed=seed, now=late, **rules).open(), rounds, seed)
    total = report("master", table).section("explained").total
    assert (total["rounds"], total["unexplained"]) == (rounds, 0)
    assert total["win"] == sum(map(table.state.books.balance, HOUSES_ACCOUNTS))
    assert cells(report("master", table), "shifts", "shift") == ["day", "swing"]
    assert set(unexplained(table)) == {0}


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_clock_loses_no_round_and_no_money(bare, seed):
    table, luck = bare(seed=seed).open(), random.Random(seed)
    robot = Robot(table, seed, table.clock.wait)
    for _ in range(15):
        table.clock.now = NOON + timedelta(
            hours=luck.choice((0, 0, 3, -5, 30, -9000 * 24, 400 * 24))
        )
        robot.play_round()
    robot.close()
    whole = report("master", table, span="all")
    total = whole.section("explained").total
    assert (total["rounds"], total["unexplained"]) == (15, 0)
    assert total["win"] == sum(map(table.state.books.balance, HOUSES_ACCOUNTS))
    days = [report("rounds", table, day=day) for day in set(cells(whole, "shifts", "day"))]
    assert sorted(one for day in days for one in cells(day, "rounds", "round")) == [*range(1, 16)]


@pytest.mark.parametrize("seed", [4, 5])
def test_one_undeclared_overpay_of_25_is_exactly_minus_25(bare, seed):
    table = bare(seed=seed)
    robot = Robot(table, seed, table.clock.wait)
    for played in play_days(robot, table.clock, 110):
        robot.crew.tray -= 2500 * (played == 70)
    made = report("unexplained", table)
    (short,) = (row for row in made.section("intervals").rows if row.cells["unexplained"])
    assert (short.cells["unexplained"], short.cells["dealers"]) == (-2500, "Relief dealer (12)")
    assert short.raised
    assert "rounds=50-99" in short.links["unexplained"]
    assert report("master", table).section("explained").total["unexplained"] == -2500


def test_a_small_difference_is_listed_with_everyone_who_dealt_but_not_raised(bare):
    table = bare().open({1: 1000})
    collect(table)
    table.send("relieve", by=RELIEF)
    count(table, "spot", 19_985)
    (row,) = report("unexplained", table).section("intervals").rows
    assert (row.cells["unexplained"], row.raised) == (-500, False)
    assert row.cells["dealers"] == "Training dealer (11), Relief dealer (12)"


def test_markers_coupons_tips_and_bets_for_the_dealer_are_explained(bare):
    table = bare().open()
    table.send("sit", seat=1, player="P1")
    for tender, amount in [
        ("marker", 1_000),
        ("coupon", 20),
        ("marker-repaid-chips", 300),
        ("marker-repaid-cash", 200),
    ]:
        exchange(table, amount, tender)
    table.send("tip", seat=1, amount=700)
    table.answer("bet", seat=1, amount=1000)
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    challenge(table, wins=True)
    count(table, "closer", 20_000 - 1_020 + 300 - 20 - 10)
    made = report("master", table)
    assert cells(made, "drop", "cash", "markers", "coupons", "drop") == [
        (20_000, 50_000, 2_000, 72_000)
    ]
    assert cells(made, "explained", "win", "results", "dealer_bets", "unexplained") == [
        (-3000, -2000, -1000, 0)
    ]


def test_a_slip_counts_when_its_chips_pass_the_trays_edge(bare):
    table = bare().open()
    fill, credit = request(table, "fill", 5_000), request(table, "credit", 1_000)
    sign(table, fill, "cashier", "runner")
    sign(table, credit, "dealer", "supervisor")
    table.clock.wait(3 * 3600)
    count(table, "shift", 19_000, box="2")
    assert cells(report("slips", table), "slips", "status") == ["in transit", "in transit"]
    table.clock.wait(9 * DAY_S)  # Long past the days that a report reads.
    count(table, "shift", 19_000, box="3")
    sign(table, fill, "dealer", "supervisor")
    void(table, credit)
    count(table, "closer", 25_000)
    keys = ("fills", "credits", "win")
    assert cells(report("master", table, day="2026-03-02"), "shifts", *keys) == [
        (0, 100_000, 0),
        (0, 0, 0),
    ]
    assert cells(report("master", table), "shifts", *keys) == [(500_000, -100_000, 0)]
    slips = report("slips", table, day="2026-03-02")
    assert cells(slips, "slips", "fill", "credit", "void") == [
        (500_000, None, None),
        (None, None, 100_000),
    ]


def test_a_mispay_declared_after_a_count_explains_the_interval_of_its_round(bare):
    table = bare().open({1: 2500})
    collect(table)
    count(table, "spot", 19_950)
    assert unexplained(table) == [-2500]
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=2500)
    table.rule("mispay", round=1, seat=1, what="recovered", amount=1000)
    count(table, "closer", 19_960)
    made = report("unexplained", table)
    assert cells(made, "intervals", "win", "unexplained") == [(-5000, 0), (1000, 0)]
    assert cells(made, "intervals", "found")[0] == -2500


def test_an_amendment_counts_when_its_chips_move(bare):
    table = bare().open({1: 1000})
    collect(table)
    count(table, "spot", 19_990)
    table.rule("correct-bet", round=1, seat=1, amount=2500)
    table.rule("correct-bet", round=1, seat=1, amount=3000)
    count(table, "closer", 19_970)
    assert unexplained(table) == [0, 0]
    assert cells(report("master", table), "explained", "results", "amendments") == [(-1000, -2000)]


def test_play_without_the_system_takes_the_trays_change_and_the_unrecorded_cash(bare):
    table = bare().open()
    count(table, "pause", 20_000)
    count(table, "return", 19_400)
    count(table, "closer", 19_400)
    count_box(table, 1_000)
    keys = ("win", "untracked", "unexplained")
    assert cells(report("master", table), "explained", *keys) == [(40_000, 40_000, 0)]


def test_a_short_box_lowers_the_drop_and_is_unexplained(bare):
    table = bare().open()
    exchange(table, 500)
    count(table, "closer", 19_500)
    count_box(table, 400)
    assert cells(report("master", table), "shifts", "drop", "win") == [(40_000, -10_000)]
    boxes = cells(report("unexplained", table), "boxes", "unexplained", "dealers", "status")
    assert boxes == [(-10_000, "Training dealer (11)", "Raised")]


def test_an_opener_is_compared_with_the_last_closer(bare):
    table = bare().open()
    count(table, "closer", 20_000)
    table.clock.wait(40 * DAY_S)
    count(table, "opener", 19_900, box="2")
    assert unexplained(table) == [-10_000]
    made = report("master", table)
    assert "differs from the closer before it by −100" in made.notes[0]
    assert cells(made, "shifts", "opener", "win") == [(1_990_000, None)]


def test_a_signed_day_never_changes_and_later_changes_have_their_own_date(bare):
    table = bare().open({1: 2500})
    exchange(table, 500)
    collect(table)
    count(table, "closer", 19_450)  # The dealer overpaid 25.
    table.send("sign-day", by=AUDITOR, day="2026-03-02")
    signed = report("master", table)
    assert cells(signed, "shifts", "status") == ["Signed off"]
    table.clock.wait(DAY_S)
    count_box(table, 490)
    count(table, "opener", 19_450, box="2")
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=2500)
    table.rule("correct-bet", round=1, seat=1, amount=3000)
    count(table, "closer", 19_445)
    later = report("master", table, day="2026-03-02")
    for section in ("shifts", "explained", "drop"):
        assert later.section(section).total == signed.section(section).total
    assert cells(later, "shifts", "status") == ["Signed off, then adjusted"]
    changes = [("2026-03-03", "2026-03-02", amount) for amount in (-1000, -2500, -500)]
    for made in (later, report("master", table)):
        assert cells(made, "adjustments", "day", "of_day", "amount") == changes
    month = report("master", table, span="month").section("explained").total
    assert (month["win"], month["unexplained"]) == (-6500, -1000)


def test_openers_and_closers_add_up_when_a_table_opens_twice_in_a_shift(bare):
    table = bare().open()
    count(table, "closer", 20_000)
    count_box(table, 0)
    assert "opened again" not in report("master", table).section("shifts").note
    count(table, "opener", 20_100, box="2")
    count(table, "closer", 20_130)
    count_box(table, 0)
    assert cells(report("master", table), "shifts", "opener", "closer", "win", "status") == [
        (4_010_000, 4_013_000, 3000, "Not signed off")
    ]
    assert "opened again" in report("master", table).section("shifts").note


def test_the_day_the_month_and_the_year_to_date(bare):
    table = bare(now=datetime(2025, 12, 31, 12, tzinfo=UTC))
    tray = 20_000
    for days, win in ((0, 1), (1, 20), (31, 300), (1, 4_000)):
        table.clock.wait(days * DAY_S)
        count(table, "opener", tray, box="1")
        count(table, "closer", tray := tray + win)
    made = report("to-date", table)
    assert [section.total["win"] for section in made.sections] == [400_000, 430_000, 432_000]
    by_year = report("revenue", table, span="all", by="year")
    assert cells(by_year, "revenue", "year", "win") == [("2025", 100), ("2026", 432_000)]


def test_poker_stays_out_of_the_hold(bare):
    banked, poker = bare().open(), robot_days(bare("stud", rake_percent=5), 5)
    exchange(banked, 1_000)
    count(banked, "closer", 19_100)
    total = report("revenue", banked, poker, by="game").section("revenue").total
    assert total["rake"] > 0
    assert (total["drop"], total["win"], total["hold"]) == (100_000, 10_000 + total["rake"], 1000)
    assert report("rake", banked, poker).section("dealers").total["rake"] == total["rake"]


def test_a_shift_keeps_its_gaming_day_however_late_it_is_counted(bare):
    house = House(time_zone="America/New_York")
    table = bare(house=house, now=datetime(2026, 3, 8, 9, 30, tzinfo=UTC)).open({1: 1000})
    table.clock.wait(4 * DAY_S)  # It opened at 05:30, just after the clocks went forward.
    collect(table)
    count(table, "closer", 19_990)
    made = report("master", table, day="2026-03-07")
    assert cells(made, "explained", "shift", "rounds", "unexplained") == [("grave", 1, 0)]
    assert report("master", table, day="2026-03-12").section("shifts").rows == []
