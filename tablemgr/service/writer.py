"""The one thread that changes a table. Everything reaches it through one queue."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry
from tablemgr.journal.writer import StorageError
from tablemgr.refusal import Refusal
from tablemgr.service.feed import Feed, Frame
from tablemgr.service.next_frame import NextFrame
from tablemgr.service.table_store import TableStore
from tablemgr.table.decide import Happening, Request
from tablemgr.table.inputs import StorageBack
from tablemgr.table.screen import Prompt, Receipt, View
from tablemgr.table.state import State

CUT_OFF = "No link to the floor: deal on, but call a supervisor by voice"
RETRY_S = 0.5
SCREEN_FIRST_S = 0.001  # Work that can wait leaves the interpreter to the streams for this long.
Result = TypeVar("Result")
Job = tuple[Callable[[], Any], Future[Any]]

log = logging.getLogger(__name__)


class Writer:
    """Each caller waits for its own job, so the queue is bounded by the number of threads."""

    def __init__(self, store: TableStore) -> None:
        self.feed = Feed(store.view())
        self.problem = ""  # Why the journal cannot be written.
        # Told of each commit's entries, on this thread, once they are on screen. Be quick.
        self.listeners: list[Callable[[list[Entry[Data]]], None]] = []
        # Told how many seconds each device's report took to be stored and shown.
        self.timers: list[Callable[[float], None]] = []
        self._store = store
        self._cut_off = False
        self._next_frame = NextFrame(self._frame)
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._unstored: deque[Job] = deque()  # From devices, while the journal is failing.
        self._stopping = threading.Lock()
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    @property
    def state(self) -> State:
        """As last committed. It never changes, so any thread may read it."""
        return self._store.state

    @property
    def is_cut_off(self) -> bool:
        return self._cut_off

    @property
    def journal_damage(self) -> str:
        return self._store.journal.problem

    def command(self, request: Request) -> Receipt:
        return self._wait(partial(self._command, request))

    def report(self, happening: Happening) -> bool:
        """For a device: waits until it is stored, however long. False if the table stops first."""
        started_s = time.monotonic()
        try:
            self._wait(partial(self._happen, happening))
        except Refusal:
            return False
        for timer in self.timers:
            timer(time.monotonic() - started_s)
        return True

    def note(self, happening: Happening) -> None:
        """Like `report`, but refused rather than kept while the journal is failing."""
        self._wait(partial(self._now_or_never, partial(self._happen, happening)))

    def read(self, work: Callable[[TableStore], Result]) -> Result:
        """Look at the journal and the state between two commits."""
        return self._wait(partial(work, self._store))

    def show_cut_off(self, cut_off: bool) -> None:
        """Tell the dealer whether the floor can be reached."""

        def show() -> None:
            self._cut_off = cut_off
            if not self.problem:
                self.feed.publish(self._frame(self.state))

        if cut_off != self._cut_off:
            with suppress(Refusal):  # The table is shutting down.
                self._wait(show)

    def stop(self) -> None:
        with self._stopping:
            self._stopped = True
            self._jobs.put(None)
        self._thread.join()
        self.feed.close()

    def _wait(self, work: Callable[[], Result]) -> Result:
        future: Future[Result] = Future()
        with self._stopping:
            if self._stopped:
                raise _shutting_down()
            self._jobs.put((work, future))
        return future.result()

    def _run(self) -> None:
        self._store.on_committing = self._next_frame.begin
        with self._next_frame.running():
            while job := self._next_job():
                self._take(job)
        for _, future in self._unstored:
            future.set_exception(_shutting_down())

    def _next_job(self) -> Job | None:
        with suppress(queue.Empty):
            return self._jobs.get(timeout=SCREEN_FIRST_S)
        self._store.prepare_for_card()
        while True:
            try:
                return self._jobs.get(timeout=RETRY_S if self.problem else None)
            except queue.Empty:
                self._recover()

    def _take(self, job: Job) -> None:
        if self.problem:
            self._recover()
        self._do(job)
        if not self.problem:
            self._store.snapshot_if_due()

    def _do(self, job: Job) -> None:
        work, future = job
        try:
            future.set_result(work())
        except StorageError as error:
            self._fail(error)
            self._unstored.append(job)
        except Exception as error:
            future.set_exception(error)

    def _command(self, request: Request) -> Receipt:
        def commit() -> Receipt:
            receipt, entries = self._store.command(request)
            self._show(entries)
            return receipt

        retry = self._store.answered(request) if self.problem else None
        return retry or self._now_or_never(commit)

    def _happen(self, happening: Happening) -> None:
        if self.problem:
            raise StorageError(self.problem)
        self._show(self._store.happen(happening))

    def _now_or_never(self, work: Callable[[], Result]) -> Result:
        if not self.problem:
            try:
                return work()
            except StorageError as error:
                self._fail(error)
        raise Refusal(f"The journal cannot be written ({self.problem}): nothing changed", "storage")

    def _show(self, entries: list[Entry[Data]]) -> None:
        if entries:
            self.feed.publish(self._next_frame.of(self.state))
            for listener in self.listeners:
                listener(entries)

    def _frame(self, state: State) -> Frame:
        return self.feed.next_frame(self._view(state))

    def _view(self, state: State) -> View:
        view = self._store.view(state)
        if not self._cut_off:
            return view
        return replace(view, cut_off=True, warnings=(CUT_OFF, *view.warnings))

    def _fail(self, error: StorageError) -> None:
        if self.problem:
            return
        self.problem = str(error)
        log.error("Play is stopped: the journal cannot be written: %s", error)
        shown = self._view(self.state)
        detail = f"{self.problem.capitalize()}. Deal no card. Play goes on once this is mended."
        stop = Prompt(shown.prompt.id, "stopped", "The journal cannot be written", detail)
        seats = tuple(replace(seat, tap=None) for seat in shown.seats)
        stopped = replace(
            shown, prompt=replace(stop, cause="storage"), seats=seats, tools=(), betting=None
        )
        self.feed.publish(self.feed.next_frame(stopped))

    def _recover(self) -> None:
        try:
            entries = self._store.happen(Happening("@table", StorageBack()))
        except StorageError:
            return
        self.problem = ""
        log.warning("The journal can be written again")
        self._show(entries)
        for _ in range(len(self._unstored)):
            self._do(self._unstored.popleft())


def _shutting_down() -> Refusal:
    return Refusal("The table is shutting down", "busy")
