"""The table's computer: the real writer, rules and journal, with no thread, on a bad disk."""

import sqlite3
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from tablemgr.journal.writer import JournalWriter, StorageError
from tablemgr.refusal import Refusal
from tablemgr.service.folder import load_key
from tablemgr.service.table_store import TableStore
from tablemgr.service.writer import Writer
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import DeviceStatus
from tests.torture.luck import require


class Crash(BaseException):
    """The process dies here. No handler of the product's may see it."""


class Disk:
    """Stands between the journal and SQLite."""

    def __init__(self, db, luck):
        self.db, self.luck = db, luck
        self.full = False
        self._fails_at = None

    def __getattr__(self, name):
        return getattr(self.db, name)

    def execute(self, sql, *values):
        if sql.startswith("BEGIN") and (self.full or self.luck.has("failed-write")):
            self.full, self._fails_at = True, self.luck.choice(("BEGIN", "INSERT", "COMMIT"))
        if self.full and sql.startswith((self._fails_at, "COMMIT")):
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        if sql == "COMMIT" and self.luck.has("crash-before"):
            raise Crash
        cursor = self.db.execute(sql, *values)
        if sql == "COMMIT" and self.luck.has("crash-after"):
            raise Crash
        return cursor


class InlineWriter(Writer):
    """Does each job on the caller's thread. A report that must wait for the disk returns."""

    def _run(self):
        pass

    def _wait(self, work):
        future = Future()
        self._take((work, future))
        self._store.prepare_for_card()
        return future.result() if future.done() else None


class Box:
    """`on_frame` sees all that is sent to a screen, and `on_start` each new process."""

    def __init__(self, folder, start, clock, luck):
        self.folder, self.start, self.clock, self.luck = folder, start, clock, luck
        self.key = load_key(folder)
        self.on_frame = self.on_start = lambda *_: None
        self.journal = self.store = self.writer = None
        self.acknowledged = 0  # The highest seq on any screen or receipt.

    @property
    def failing(self):
        return bool(self.writer.problem)

    def restart(self):
        while True:
            with suppress(Crash, StorageError):
                self._boot()
                self.on_start()
                self.writer.report(Happening("@shoe", DeviceStatus("shoe", True, reads_cards=True)))
                if not self.failing:
                    return

    def survives(self, work):
        """False if the process died, and was started again."""
        try:
            work()
        except Crash:
            self.restart()
            return False
        return True

    def mend_disk(self):
        """Sometimes by switching the box off and on, which loses the cards that were waiting."""
        while self.failing:
            self.journal.db.full = False
            if self.luck.random() < 0.2:
                self.restart()
            else:
                self.survives(partial(self.writer.read, lambda _: None))

    def command(self, request):
        """As the tablet sends one: again and again with the same id, until it is answered."""
        while True:
            before = self.store.state
            try:
                receipt = self.writer.command(request)
            except Crash:
                self.restart()
            except Refusal as refusal:
                require(self.store.state is before, "A refused command changes nothing", request)
                if refusal.code != "storage":
                    raise
                self.mend_disk()
            else:
                self.acknowledged = max(self.acknowledged, receipt.seq)
                return receipt

    def _boot(self):
        dead = self.store
        if self.journal:
            self.journal.close()
        self.journal = JournalWriter(self.folder, self.key)
        self.journal.db.execute("PRAGMA synchronous = OFF")  # Only the process dies here.
        self.store = TableStore(self.journal, self.clock)
        state = self.store.state
        require(state.seq >= self.acknowledged, "Nothing acknowledged is lost")
        if dead and dead.state.seq == state.seq:
            require(dead.state == state, "A restart gives the same state", dead.state, state)
        self.journal.db = Disk(self.journal.db, self.luck)
        self.store.happen(Happening("@table", self.start))
        self.writer = InlineWriter(self.store)
        self.writer.listeners.append(self._shown)
        self._shown()

    def _shown(self, _entries=()):
        frame = self.writer.feed.latest
        self.acknowledged = max(self.acknowledged, frame.view.seq)
        self.on_frame(frame)
