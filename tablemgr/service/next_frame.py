"""Draws the next frame while the writer waits for the disk. It shows nothing itself."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import NamedTuple

from tablemgr.service.feed import Frame
from tablemgr.table.state import State


class Order(NamedTuple):
    state: State
    frame: Future[Frame]


class NextFrame:
    """Only the writer's thread calls this."""

    def __init__(self, draw: Callable[[State], Frame]) -> None:
        self._draw = draw
        self._orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()
        self._last: Order | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="next-frame", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._orders.put(None)
            thread.join()

    def begin(self, state: State) -> None:
        """For a state that is being committed, and may yet fail to be."""
        self._last = Order(state, Future())
        self._orders.put(self._last)

    def of(self, state: State) -> Frame:
        """It is drawn now, unless it was begun for this very state and the thread has got to it."""
        order, self._last = self._last, None
        if order is None or order.frame.cancel() or order.state is not state:
            return self._draw(state)
        return order.frame.result()

    def _run(self) -> None:
        while order := self._orders.get():
            state, frame = order
            if frame.set_running_or_notify_cancel():
                try:
                    frame.set_result(self._draw(state))
                except Exception as error:
                    frame.set_exception(error)
