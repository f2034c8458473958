"""The audit of a million entries beside eventsourcing's bare replay from SQLite.

Run: python -m tests.bench.bench_audit. Exits with 1 if a target is missed.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from tablemgr.journal.entries import pit
from tablemgr.journal.reader import Journal
from tests.bench.big_journal import MILLION, big_journal

EVENTS = 100_000  # Its replay holds them all in memory, and its rate does not depend on how many.
PASSES = 3
AUDITS = {"audit": ("--no-warnings",), "audit and detectors": ()}
MOST_MB = 150
REPORT_S = 1.0
LOOK_S = 0.1
# The peak that the kernel reports for a child starts at its parent's, so each is read from /proc.
MEASURED = """
import atexit, re, sys
from tablemgr.cli import main
own = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(own(), file=sys.stderr))
main()
"""


class Tray(Aggregate):
    def __init__(self):
        self.balance = 0

    @event("Moved")
    def move(self, source, destination, amount):
        self.balance += amount


def replays(folder):
    """Yields the rate of one replay after another.

    The events are applied straight from the store, which is faster than `repository.get`.
    """
    env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "events.db")}
    application, tray = Application(env=env), Tray()
    for number in range(1, EVENTS):
        tray.move("bet:1", "tray", 500)
        if number % 1000 == 999:
            application.save(tray)
    while True:
        started, replayed = time.perf_counter(), None
        for stored in application.events.get(tray.id):
            replayed = stored.mutate(replayed)
        yield replayed.version / (time.perf_counter() - started)


def peaks_of_children(pid):
    """In KiB, by pid."""
    peaks = {}
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text()):
                peaks[child] = int(peak[1])
    return peaks


def run(*words):
    """A whole command, start-up included: its document, seconds and peak megabytes in all."""
    started, children = time.perf_counter(), {}
    command = [sys.executable, "-c", MEASURED, *map(str, words), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.returncode is None:
            children |= peaks_of_children(process.pid)
            with suppress(subprocess.TimeoutExpired):
                document, errors = process.communicate(timeout=LOOK_S)
    seconds = time.perf_counter() - started
    assert process.returncode == 0, errors
    kib = int(errors.split()[-1]) + sum(children.values())
    return json.loads(document), seconds, kib * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=MILLION)
    parser.add_argument("--passes", type=int, default=PASSES)
    given = parser.parse_args()
    folder, theirs, runs = (
        big_journal(given.entries),
        [],
        {options: [] for options in AUDITS.values()},
    )
    with Journal(folder) as journal:
        entries, _ = journal.head()
        days = [entry.data.day for entry in journal.marked(pit.Counted)]
    with tempfile.TemporaryDirectory() as scratch:
        replay = replays(Path(scratch))
        for _ in range(given.passes):
            theirs.append(next(replay))
            for options, done in runs.items():
                done.append(run("audit", folder, *options))
    baseline, met = statistics.median(theirs), True
    print(f"{entries:,} entries; medians of {given.passes} passes")
    print(f"eventsourcing's replay  {baseline:9,.0f} events a second")
    for name, options in AUDITS.items():
        verdicts, seconds, megabytes = zip(*runs[options], strict=True)
        rate, most = entries / statistics.median(seconds), max(megabytes)
        ratio = rate / baseline
        found = f"{verdicts[0]['rounds']:,} rounds, {len(verdicts[0]['warnings'])} warnings"
        print(f"{name:23} {rate:9,.0f} entries a second, {ratio:.2f}x, {most:.0f} MB; {found}")
        met &= rate >= baseline and most < MOST_MB
    _, report_s, _ = run("report", "master", folder, "--day", days[len(days) // 2])
    print(f"a day's master report   {report_s:9.2f} s")
    return 0 if met and report_s < REPORT_S else 1


if __name__ == "__main__":
    sys.exit(main())
