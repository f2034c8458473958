"""Runs the detectors beside a table, off the dealing path. Their alerts go through the writer.

Both kinds read the journal for themselves, so the writer only has to wake them.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.journal.reader import Journal
from tablemgr.odds.base import Edge
from tablemgr.odds.registry import odds_for
from tablemgr.pit.roles import Person
from tablemgr.protection import follow
from tablemgr.protection.follow import Progress
from tablemgr.protection.pipeline import unavailable
from tablemgr.service.workers import detector_process
from tablemgr.service.workers.child import Child, start_child
from tablemgr.service.writer import SCREEN_FIRST_S, Writer
from tablemgr.table.commands.alerts import Detected
from tablemgr.table.decide import Happening
from tablemgr.table.screen import Link, Panel

ACTOR = "@watch"
RESTART_S = 10.0
NICENESS = 19
# More than this many entries behind, the statistical detectors are said to be catching up.
CATCHING_UP_ENTRIES = 5_000
STRATEGY_CARD = Link("Strategy card, to print", "/strategy")

log = logging.getLogger(__name__)


class DetectorRunner:
    def __init__(self, folder: Path, writer: Writer) -> None:
        self.edge: Edge | None = None
        self.child: Child | None = None
        self._folder = folder
        self._writer = writer
        self._card_shown = threading.Event()
        self._ended = threading.Event()
        self._child_lock = threading.Lock()
        self._progressed = threading.Condition()
        works = {"order": self._follow_order, "statistical": self._follow_child}
        self._reached = dict.fromkeys(works, 0)
        self._failed: set[str] = set()
        self._threads = [
            threading.Thread(target=self._keep_running, args=(name, work), name=name, daemon=True)
            for name, work in works.items()
        ]
        writer.listeners.append(self._committed)
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._ended.set()
        self._card_shown.set()
        with self._child_lock:
            if self.child:
                self.child.kill()
        for thread in self._threads:
            thread.join()

    def catch_up(self, timeout_s: float) -> bool:
        """Wait until all that is in the journal now has been looked at, and its alerts stored."""
        seq = self._writer.state.seq
        self._card_shown.set()
        self._wake_child()
        with self._progressed:
            return self._progressed.wait_for(lambda: min(self._reached.values()) >= seq, timeout_s)

    def panel(self, person: Person) -> Panel:
        """For the pit's desk."""
        state = self._writer.state
        lines = [f"The {name} detectors have failed: see the log." for name in sorted(self._failed)]
        if not lines and (done := self._reached["statistical"]) < state.seq - CATCHING_UP_ENTRIES:
            lines.append(f"The detectors are reading the journal: {done / state.seq:.0%} so far.")
        lines = lines or ["The detectors are running."]
        odds = odds_for(state.game)
        lines += [f"No {name} detector for this game." for name in unavailable(odds)]
        if (edge := self.edge) and person.id != state.dealer:
            lines.append(_edge_text(edge))
        return Panel(
            "Game protection", tuple(lines), links=(STRATEGY_CARD,) if odds.strategy_card else ()
        )

    def _committed(self, entries: list[Entry[Data]]) -> None:
        if any(isinstance(entry.data, play.CardPlaced | play.CardShown) for entry in entries):
            self._card_shown.set()
        if any(_is_news(entry.data) for entry in entries):
            self._wake_child()

    def _wake_child(self) -> None:
        # Errors can be ignored: a full pipe will wake it anyway, and a dead child is restarted.
        with self._child_lock, suppress(OSError):
            if self.child and self.child.stdin:
                os.write(self.child.stdin.fileno(), b"\n")

    def _keep_running(self, name: str, work: Callable[[], None]) -> None:
        """Play goes on without a detector that has failed, and it is tried again."""
        while not self._ended.is_set():
            why = "their process ended"
            try:
                work()
            except Exception as error:
                why = type(error).__name__  # Its message could name a secret card.
            if not self._ended.is_set():
                self._failed.add(name)
                log.error("The %s detectors failed, and will be started again: %s", name, why)
                self._ended.wait(RESTART_S)

    def _follow_order(self) -> None:
        with Journal(self._folder) as journal:
            follower = follow.order_follower(journal)
            self._store("order", Progress(follower.seq))
            while True:
                self._card_shown.clear()
                if self._ended.is_set():
                    return
                for progress in follower.catch_up():
                    self._store("order", progress)
                self._card_shown.wait()
                time.sleep(SCREEN_FIRST_S)

    def _follow_child(self) -> None:
        module, folder = detector_process.__name__, self._folder.resolve()
        with start_child(module, folder, niceness=NICENESS) as child:
            try:
                if child.stdin and child.stdout:
                    os.set_blocking(child.stdin.fileno(), False)
                    self._set_child(child)
                    while not self._ended.is_set() and (line := child.stdout.readline()):
                        progress = msgspec.json.decode(line, type=Progress)
                        self.edge = progress.edge or self.edge
                        self._store("statistical", progress)
            finally:
                self._set_child(None)
                child.kill()

    def _set_child(self, child: Child | None) -> None:
        with self._child_lock:
            self.child, self.edge = child, None

    def _store(self, name: str, progress: Progress) -> None:
        """This fails while the journal cannot be written. The next try finds the alert again."""
        for alert in progress.alerts:
            if self._writer.state.alerts.is_new(alert):
                self._writer.note(Happening(ACTOR, Detected(alert)))
        with self._progressed:
            self._failed.discard(name)
            self._reached[name] = progress.seq
            self._progressed.notify_all()


def _edge_text(edge: Edge) -> str:
    figure = f"{edge.house_edge:+.2%}" if edge.exact else f"about {edge.house_edge:+.1%}"
    if edge.by_spot:
        figure = ", ".join(f"{label} {value:+.2%}" for label, value in edge.by_spot.items())
    return f"House edge: {figure}, with {edge.unseen} cards unseen."


def _is_news(data: Data) -> bool:
    """The child waits for a round's end, so that it never competes with a card."""
    return not (data.routine or isinstance(data, play.RoundStarted))
