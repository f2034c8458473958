"""A table's year of shifts, played once and kept in the system's temp folder."""

import shutil
import tempfile
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tablemgr.training.robot.days import play_quiet_days, play_whole_days
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import BareTable

FIRST, DAYS = date(2025, 1, 1), 365
WHOLE_DAYS = (36, 365)  # The others have all of their pit work, but few rounds.
FEW_ROUNDS = 2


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
        robot = Robot(table, 1, table.clock.wait)
        relief = robot.rounds_a_relief
        for number in range(1, DAYS + 1):
            if number in WHOLE_DAYS:
                robot.rounds_a_relief = relief
                list(play_whole_days(robot, table.clock, 1))
            else:
                list(play_quiet_days(robot, table.clock, 1, FEW_ROUNDS))


if __name__ == "__main__":
    print(year_journal())
