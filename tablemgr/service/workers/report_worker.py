"""Hands reports to a child process, so that dealing never waits for one."""

import threading
from contextlib import suppress
from pathlib import Path

import msgspec

from tablemgr.refusal import Refusal
from tablemgr.reports.jobs import Job
from tablemgr.service.workers import report_process
from tablemgr.service.workers.child import Child, start_child
from tablemgr.service.workers.report_process import Header

# Each job that waits holds one of the web server's threads, which the tablet needs too.
MOST_JOBS = 4
LIMIT_S = 45.0
NICENESS = 10


class ReportWorker:
    """The child starts with the first job, and again after one that it did not survive."""

    def __init__(self, folder: Path, limit_s: float = LIMIT_S) -> None:
        self.child: Child | None = None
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
            self._end_child()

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
        self._end_child()
        if late.is_set():
            raise Refusal(
                f"This took more than {self._limit_s:g} seconds: ask for fewer days, "
                "or use tablemgr report",
                "busy",
            )
        raise Refusal("The report could not be worked out. The log says where", "busy")

    def _running(self) -> Child:
        if self._closed:
            raise Refusal("The table is shutting down", "busy")
        if self.child is None or self.child.poll() is not None:
            self._end_child()
            self.child = start_child(report_process.__name__, self._folder, niceness=NICENESS)
        return self.child

    def _end_child(self) -> None:
        child, self.child = self.child, None
        if child:
            with suppress(OSError), child:
                child.kill()
