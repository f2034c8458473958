"""The clerk: a read-only child process that works out reports, so that dealing never waits.

A job is one line of JSON. Its answer is a line of JSON with a size, and then that many bytes.
"""

import logging
import os
import queue
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from tablemgr.journal.entries import lifecycle
from tablemgr.refusal import BadInput, Refusal, RefusalCode
from tablemgr.reports.jobs import Job, answer
from tablemgr.reports.journals import opened

# Each job that waits holds one of the web server's threads, which the tablet needs too.
MOST_JOBS = 4
LIMIT_S = 45.0
MOST_BYTES = 32 << 20
NICENESS = 10

log = logging.getLogger(__name__)


class Header(Struct):
    size: int = 0
    refusal: RefusalCode | None = None
    message: str = ""


class ReportWorker:
    """The child starts with the first job, and again after one that it did not survive."""

    def __init__(self, folder: Path, limit_s: float = LIMIT_S) -> None:
        self.child: subprocess.Popen[bytes] | None = None
        self._folder = folder.resolve()
        self._limit_s = limit_s
        self._places = threading.BoundedSemaphore(MOST_JOBS)
        self._turn = threading.Lock()
        self._closed = False

    def ask(self, job: Job) -> bytes:
        if not self._places.acquire(blocking=False):
            raise Refusal("Other reports are being worked out: try again in a moment", "busy")
        try:
            with self._turn:
                header, body = self._exchange(job)
        finally:
            self._places.release()
        if header.refusal:
            raise Refusal(header.message, header.refusal)
        return body

    def close(self) -> None:
        self._closed = True
        if child := self.child:
            child.kill()
        with self._turn:
            self._dismiss()

    def _exchange(self, job: Job) -> tuple[Header, bytes]:
        child, late = self._running(), threading.Event()

        def give_up() -> None:
            late.set()
            child.kill()

        timer = threading.Timer(self._limit_s, give_up)
        timer.daemon = True
        timer.start()
        try:
            with suppress(OSError, msgspec.DecodeError):
                if child.stdin and child.stdout:
                    child.stdin.write(msgspec.json.encode(job) + b"\n")
                    child.stdin.flush()
                    header = msgspec.json.decode(child.stdout.readline(), type=Header)
                    if len(body := child.stdout.read(header.size)) == header.size:
                        return header, body
        finally:
            timer.cancel()
        self._dismiss()
        if late.is_set():
            raise Refusal(
                f"This took more than {self._limit_s:g} seconds: ask for fewer days, "
                "or use tablemgr report",
                "busy",
            )
        raise Refusal("The report could not be worked out. The log says where", "busy")

    def _running(self) -> subprocess.Popen[bytes]:
        if self._closed:
            raise Refusal("The table is shutting down", "busy")
        if self.child is None or self.child.poll() is not None:
            self._dismiss()
            command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
            pipe = subprocess.PIPE
            # In a session of its own, Ctrl-C passes it by. It ends when its input closes.
            self.child = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            with suppress(OSError):  # It is refused where the table itself runs lower still.
                os.setpriority(os.PRIO_PROCESS, self.child.pid, NICENESS)
        return self.child

    def _dismiss(self) -> None:
        child, self.child = self.child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def house_edge(rules: lifecycle.RulesSet) -> Fraction | None:
    """For ratings. The odds are imported only where they are worked out."""
    if rules.game != "quick-seven":
        return None
    from tablemgr.odds import quick_seven

    return quick_seven.house_edge(rules.rules["decks"])


def _work(folder: Path, line: bytes) -> tuple[Header, bytes]:
    try:
        with opened([folder]) as journals:
            body = answer(msgspec.json.decode(line, type=Job), journals, house_edge)
        if len(body) > MOST_BYTES:
            raise BadInput("This is too large to send: ask for fewer days, or use tablemgr report")
    except Refusal as refusal:
        return Header(0, refusal.code, refusal.message), b""
    except BadInput as error:
        return Header(0, "invalid", str(error)), b""
    return Header(len(body)), body


def _serve(folder: Path, jobs: IO[bytes], answers: IO[bytes]) -> None:
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in jobs:
            lines.put(line)
        os._exit(0)  # The parent is gone: so is the need for whatever is being worked out.

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            header, body = _work(folder, lines.get())
            answers.write(msgspec.json.encode(header) + b"\n" + body)
            answers.flush()
    except Exception as error:
        # Where it failed, but not the error's own words: they could name a secret card.
        trace = "".join(traceback.format_tb(error.__traceback__))
        log.error("A report failed with %s\n%s", type(error).__name__, trace)
        os._exit(1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.stdin.buffer, sys.stdout.buffer)
