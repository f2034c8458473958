"""Tells systemd that a table is ready, and that its writer still turns over (see sd_notify)."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tablemgr.refusal import Refusal
from tablemgr.service.writer import Writer

FEEDS_A_PERIOD = 4

log = logging.getLogger(__name__)


def notify(message: str) -> None:
    """It does nothing unless systemd is listening."""
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.settimeout(1)
            line.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)
    except OSError as error:
        log.warning("systemd cannot be told %s: %s", message, error)


@contextmanager
def supervised(writer: Writer) -> Iterator[None]:
    """Each feed waits its turn in the writer's queue, so a writer that hangs starves the watchdog.

    A writer that cannot store still feeds it: a restart would lose the cards that wait in memory.
    """
    ended = threading.Event()

    def feed(every_s: float) -> None:
        with suppress(Refusal):  # The table is stopping.
            while not ended.wait(every_s):
                writer.read(lambda _: None)
                notify("WATCHDOG=1")

    notify("READY=1")
    if period_s := _period_s():
        every_s = period_s / FEEDS_A_PERIOD
        threading.Thread(target=feed, args=(every_s,), name="watchdog", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        notify("STOPPING=1")


def _period_s() -> float:
    """0 unless this very process is watched."""
    ours, period_us = str(os.getpid()), os.environ.get("WATCHDOG_USEC", "")
    watched = os.environ.get("WATCHDOG_PID", ours) == ours
    return int(period_us) / 1e6 if watched and period_us.isdecimal() else 0
