from datetime import date, datetime, timedelta

import pytest

from tablemgr.journal.entries.lifecycle import House, Shift
from tablemgr.pit.gaming_day import day_start, gaming_day, shift_at

NEW_YORK = House(time_zone="America/New_York")


def hours(house, day):
    start, end = (datetime.fromisoformat(day_start(house, day + timedelta(n))) for n in (0, 1))
    return (end - start) / timedelta(hours=1)


@pytest.mark.parametrize(
    ("day", "length"), [("2026-03-07", 23), ("2026-06-01", 24), ("2026-10-31", 25)]
)
def test_a_gaming_day_follows_the_wall_clock(day, length):
    assert hours(NEW_YORK, date.fromisoformat(day)) == length


@pytest.mark.parametrize(
    ("stamp", "day", "shift"),
    [
        ("2026-03-08T09:59:59.999Z", "2026-03-07", "grave"),
        ("2026-03-08T10:00:00.000Z", "2026-03-08", "day"),
        ("2026-11-01T10:59:59.999Z", "2026-10-31", "grave"),
        ("2026-11-01T11:00:00.000Z", "2026-11-01", "day"),
        ("2026-11-01T19:00:00.000Z", "2026-11-01", "swing"),
    ],
)
def test_the_day_starts_at_six_on_both_sides_of_each_clock_change(stamp, day, shift):
    assert gaming_day(NEW_YORK, stamp).isoformat() == day
    assert shift_at(NEW_YORK, stamp)[0].name == shift


@pytest.mark.parametrize(
    ("hour", "starts"), [(2, "2026-03-08T07:00:00.000Z"), (1, "2026-11-01T05:00:00.000Z")]
)
def test_a_day_that_starts_in_the_changing_hour_starts_once(hour, starts):
    house = House(time_zone="America/New_York", day_starts=hour, shifts=(Shift("all", hour),))
    day = date.fromisoformat(starts[:10])
    assert day_start(house, day) == starts
    assert gaming_day(house, starts.replace(":00:00", ":59:00")) == day
