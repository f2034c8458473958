"""The badge last scanned at the table's own reader."""

import threading
import time
from collections.abc import Callable, Sequence

from drivers.input.wedge import Badge

GOOD_FOR_S = 10.0


class LastBadge:
    """It is kept in memory only, and approves one command."""

    def __init__(self, now_s: Callable[[], float] = time.monotonic) -> None:
        self._now_s = now_s
        self._lock = threading.Lock()
        self._last: tuple[Badge, float] | None = None

    def scanned(self, badges: Sequence[Badge]) -> bool:
        with self._lock:
            self._last = (badges[-1], self._now_s())
        return True

    def take(self) -> str | None:
        with self._lock:
            last, self._last = self._last, None
        if last is None:
            return None
        badge, scanned_s = last
        return badge.code if self._now_s() - scanned_s <= GOOD_FOR_S else None
