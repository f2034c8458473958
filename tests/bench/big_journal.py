"""A Quick Seven journal of a million entries, played once and kept in the system's temp folder."""

import shutil
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tablemgr.training.robot.days import play_days
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import BareTable

MILLION = 1_000_000


def big_journal(entries=MILLION):
    """The table's folder. Delete it to have it played again."""
    folder = Path(tempfile.gettempdir()) / f"tablemgr-journal-{entries}"
    if not folder.exists():
        print(f"Playing {entries:,} entries into {folder}, once", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            _play(Path(scratch) / "table", entries)
            if not folder.exists():  # Another run may have finished first.
                shutil.move(Path(scratch) / "table", folder)
    return folder


def _play(folder, entries):
    with closing(BareTable(folder, now=datetime(2025, 1, 6, 12, tzinfo=UTC))) as table:
        robot = Robot(table, 1, table.clock.wait)
        for _ in play_days(robot, table.clock, entries):
            if table.state.seq >= entries:
                break
        robot.close()


if __name__ == "__main__":
    print(big_journal())
