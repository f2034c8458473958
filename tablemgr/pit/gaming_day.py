"""The gaming day and its shifts, which follow the casino's wall clock."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tablemgr.journal.entries import timestamp
from tablemgr.journal.entries.lifecycle import House, Shift


def local_time(house: House, stamp: str) -> datetime:
    return datetime.fromisoformat(stamp).astimezone(ZoneInfo(house.time_zone))


def day_start(house: House, day: date) -> str:
    """When a gaming day begins. Around a clock change it lasts 23 or 25 hours."""
    return _moment(house, day, house.day_starts)


def gaming_day(house: House, stamp: str) -> date:
    today = local_time(house, stamp).date()
    return today if stamp >= day_start(house, today) else today - timedelta(days=1)


def shift_at(house: House, stamp: str) -> tuple[Shift, str]:
    """The shift in progress, and when it ends. The first shift starts with the gaming day."""
    day = gaming_day(house, stamp)
    next_day = day + timedelta(days=1)
    starts = [
        _moment(house, next_day if shift.starts < house.day_starts else day, shift.starts)
        for shift in house.shifts
    ]
    ends = [*starts[1:], day_start(house, next_day)]
    return next((shift, end) for shift, end in zip(house.shifts, ends, strict=True) if stamp < end)


def _moment(house: House, day: date, hour: int) -> str:
    # An hour that comes twice counts from its first time; one that is skipped, from the jump.
    return timestamp(datetime.combine(day, time(hour), ZoneInfo(house.time_zone)))
