"""Each amount keeps the currency of its day, and each round is found under its day and time."""

from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

import pytest
from msgspec.structs import replace

from tablemgr.journal.entries.lifecycle import House, HouseSet
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay
from tablemgr.table.inputs import Note
from tablemgr.training.rig.staff import AUDITOR
from tests.helpers.pit_work import cells, collect, count, count_box, exchange, report

DAY_S = 24 * 3600


def restart_with(table, **settings):
    table.house = replace(table.house, **settings)
    table.restart()


def dollars_then_euros(bare):
    table = bare().open({1: 1000})
    exchange(table, 500)
    collect(table)
    count(table, "closer", 19_490)
    count_box(table, 500)
    table.send("sign-day", by=AUDITOR, day="2026-03-02")
    table.clock.wait(DAY_S)
    restart_with(table, currency="EUR")
    count(table, "opener", 19_490, box="2")
    exchange(table, 70)
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
    count(table, "closer", 19_420)
    return table


def test_a_change_of_currency_leaves_the_past_as_it_was(bare):
    past = report("master", dollars_then_euros(bare), day="2026-03-02")
    assert (past.currency, cells(past, "shifts", "drop")) == ("USD", [50_000])


def test_dollars_are_never_added_to_euros(bare):
    table = dollars_then_euros(bare)
    month, to_date = report("master", table, span="month"), report("to-date", table)
    assert "Gaming day 2026-03-03 · Table T1 · Amounts in EUR" in month.scope()
    assert [section.total["drop"] for section in to_date.sections] == [7000] * 3
    for made in (month, to_date):
        assert made.notes[0].startswith("T1 changed from USD to EUR on 2026-03-03.")
    assert cells(month, "adjustments", "what") == ["Seat 1 in round 1: overpaid 5, in USD"]
    assert month.section("explained").total["mispays"] is None


def test_the_currency_changes_only_between_gaming_days_with_nothing_open(bare):
    table = bare(house=House(currency="GBP"))
    restart_with(table, currency="USD")  # Nothing is counted yet.
    table.open()
    for until, mend in (
        ("the table is closed", lambda: count(table, "closer", 20_000)),
        ("every drop box is counted", lambda: count_box(table, 0)),
        ("gaming day 2026-03-02 is over", lambda: table.clock.wait(DAY_S)),
    ):
        with pytest.raises(Refusal, match=f'house.currency must stay "USD" until {until}'):
            restart_with(table, currency="EUR")
        mend()
    restart_with(table, currency="EUR")
    assert table.view.sign.currency == "EUR"
    assert report("master", table).currency == "USD"


def test_a_day_that_an_earlier_release_left_in_two_currencies_says_so(bare):
    table = bare().open()
    table.happen(Note(HouseSet(House(currency="EUR"))))
    assert report("master", table).notes == [
        "T1 began 2026-03-02 in USD: that day's figures mix it with EUR."
    ]


@pytest.mark.parametrize(("short", "later_tolerance"), [(25, 10_000), (24, 0)])
def test_a_difference_is_raised_by_the_tolerance_at_its_count(bare, short, later_tolerance):
    table = bare().open()
    count(table, "closer", 20_000 - short)
    restart_with(table, count_tolerance=later_tolerance)
    for name, section in (("master", "explained"), ("unexplained", "intervals")):
        assert [row.raised for row in report(name, table).section(section).rows] == [short >= 25]


def test_a_round_before_a_late_shift_count_is_found_under_both_days(bare):
    table = bare(now=datetime(2026, 3, 2, 5, tzinfo=UTC)).open({1: 1000})
    table.send("sit", seat=1, player="P1")
    collect(table)
    table.clock.wait(90 * 60)
    exchange(table, 4_000)
    collect(table)
    count(table, "shift", 15_980, box="2")
    collect(table)
    assert cells(report("rounds", table, day="2026-03-01"), "rounds", "round") == [1, 2]

    (person,) = report("cash", table, day="2026-03-02").section("people").rows
    linked = report("rounds", table, **dict(parse_qsl(urlsplit(person.links["player"]).query)))
    assert cells(linked, "rounds", "round") == [3]
    assert cells(linked, "other-days", "round", "day") == [(2, "2026-03-01")]

    timed = report("rounds", table, day="2026-03-02", since="06:25", until="06:30")
    assert cells(timed, "rounds", "round", "day") == [(2, "2026-03-01")]


def test_a_round_in_play_as_the_clocks_go_back_matches_only_its_own_minutes(bare):
    house = House(time_zone="America/New_York")
    table = bare(house=house, now=datetime(2026, 11, 1, 5, 59, 50, tzinfo=UTC)).open({1: 1000})
    collect(table)  # From 01:59:50 to 01:00:20.
    minutes = ("00:59", "01:00", "01:30", "01:59", "02:00", "15:00")
    found = [m for m in minutes if report("rounds", table, since=m, until=m).sections[0].rows]
    assert found == ["01:00", "01:59"]


@pytest.mark.parametrize("hour", [0, 23])
@pytest.mark.parametrize("zones", [("Etc/GMT-14", "Etc/GMT+12"), ("Etc/GMT+12", "Etc/GMT-14")])
def test_daily_reports_miss_no_round_after_a_change_of_time_zone(bare, zones, hour):
    shifts = House().shifts[:1]
    table = bare()
    for zone, starts in zip(zones, (hour, 23 - hour), strict=True):
        own = (replace(shifts[0], starts=starts),)
        restart_with(table, time_zone=zone, day_starts=starts, shifts=own)
        for _ in range(4):
            table.open({1: 1000})
            collect(table)
            count(table, "closer", 20_000)
            table.clock.wait(7 * 3600)
    whole = report("rounds", table, span="all")
    assert sorted(cells(whole, "rounds", "round")) == [*range(1, 9)]
    for number, day in cells(whole, "rounds", "round", "day"):
        assert number in cells(report("rounds", table, day=day), "rounds", "round")


def test_a_replay_tells_a_stake_from_a_loss(bare):
    table = bare().open({1: 10_000})
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    collect(table)
    steps = replay([Source(table.journal)], "T1", 1).steps
    first, last = (
        next(one for one in step.hands if one.seat == 1) for step in (steps[0], steps[-1])
    )
    assert (first.staked, first.net + first.staked) == (10_000, 0)
    assert (last.staked, last.net) == (0, 10_000)
