"""A table's year of shifts, played once and kept in the system's temp folder."""

import shutil
import tempfile
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tablemgr.training.robot.days import play_quiet_days
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import BareTable

FIRST, DAYS = date(2025, 1, 1), 365
ROUNDS_A_DAY = 2  # With all of a day's counts, boxes and sign-offs.


def day(number):
    return FIRST + timedelta(days=number - 1)


def year_journal():
    folder = Path(tempfile.gettempdir()) / "tablemgr-year"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch:
            _play(Path(scratch) / "table")
            shutil.move(Path(scratch) / "table", folder)
    return folder


def _play(folder):
    with closing(BareTable(folder, now=datetime(2025, 1, 1, 11, tzinfo=UTC))) as table:
        list(play_quiet_days(Robot(table, 1, table.clock.wait), table.clock, DAYS, ROUNDS_A_DAY))


if __name__ == "__main__":
    print(year_journal())
