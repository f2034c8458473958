"""A run of gaming days."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from tablemgr.journal.entries import timestamp

DAY = timedelta(days=1)
# From a date's midnight in UTC. Time zones run from 14 hours ahead to 12 behind, and a gaming day
# may start as late as 23:00.
EARLIEST_START = timedelta(hours=14)
LATEST_END = DAY + timedelta(hours=23 + 12)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __contains__(self, day: str) -> bool:
        return self.first.isoformat() <= day <= self.last.isoformat()

    def window(self) -> tuple[str, str]:
        """The timestamps between which these days lie, in any time zone and from any hour."""
        first, last = (datetime.combine(day, time(), UTC) for day in (self.first, self.last))
        return timestamp(first - EARLIEST_START), timestamp(last + LATEST_END)

    def terms(self) -> dict[str, str]:
        return {"from": self.first.isoformat(), "to": self.last.isoformat()}

    def days(self) -> list[str]:
        count = (self.last - self.first).days + 1
        return [(self.first + number * DAY).isoformat() for number in range(count)]
