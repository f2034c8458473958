"""Logs the few entries that whoever keeps the box running needs: devices, and stops of play."""

import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.ops.logs import facts
from tablemgr.service.writer import Writer

MOST_WAITING = 1000

log = logging.getLogger(__name__)


@contextmanager
def logging_events(writer: Writer) -> Iterator[None]:
    """From a thread of its own, so that a log which nobody reads never holds up a card."""
    waiting: queue.Queue[Data | None] = queue.Queue(MOST_WAITING)

    def put(data: Data | None) -> None:
        with suppress(queue.Full):
            waiting.put_nowait(data)

    def committed(entries: list[Entry[Data]]) -> None:
        for entry in entries:
            if isinstance(entry.data, lifecycle.DeviceChanged | play.Stopped | play.Resumed):
                put(entry.data)

    def join(_: object) -> None:
        state = writer.state
        for data in (*state.devices.values(), *state.stops.values()):
            put(data)
        writer.listeners.append(committed)

    def work() -> None:
        while (data := waiting.get()) is not None:
            _log(data)

    writer.read(join)  # Between two commits, so that nothing is missed or said twice.
    thread = threading.Thread(target=work, name="event-log", daemon=True)
    thread.start()
    try:
        yield
    finally:
        put(None)
        thread.join(1)


def _log(data: Data) -> None:
    if isinstance(data, lifecycle.DeviceChanged):
        level, word = (logging.INFO, "up") if data.up else (logging.WARNING, "down")
        named = facts(device=data.device, detail=data.detail)
        log.log(level, "A device is %s", word, extra=named)
    elif isinstance(data, play.Stopped):
        # The cause alone: the rest of a stop may name a card.
        log.warning("Play is stopped", extra=facts(cause=data.cause))
    else:
        log.info("A stop is lifted")
