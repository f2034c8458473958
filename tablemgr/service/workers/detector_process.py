"""The child process of the statistical detectors.

A line on its input means that there is more to read. It answers with lines of JSON.
"""

import sys
import threading
from pathlib import Path

import msgspec

from tablemgr.journal.reader import Journal
from tablemgr.protection.follow import Progress, remaining_edge
from tablemgr.protection.resuming import ResumingFollower
from tablemgr.service.workers.child import follow_parent, run_child, tell_parent

# The exact edge is slow to work out, so it waits until no entry has come for this long.
LULL_S = 0.1


def _send(progress: Progress) -> None:
    tell_parent(msgspec.json.encode(progress) + b"\n")


def main() -> None:
    woken = threading.Event()
    follow_parent(lambda _: woken.set())
    follower = ResumingFollower(Journal(Path(sys.argv[1])))
    _send(follower.resumed())
    while True:
        woken.clear()
        for progress in follower.catch_up():
            _send(progress)
        if not woken.wait(LULL_S):
            _send(Progress(follower.seq, edge=remaining_edge(follower.pipeline.context)))
            follower.save_if_due()
            woken.wait()


if __name__ == "__main__":
    run_child(main, "The statistical detectors")
