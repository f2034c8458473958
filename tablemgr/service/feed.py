"""The views that a table has shown, for the streams that follow it."""

import threading
from collections import deque

import msgspec

from tablemgr.table.screen import View
from tablemgr.table.view import for_players

KEPT = 200
KEPT_ENCODED = 10  # Views share most of their parts, and their encodings share nothing.


class Frame:
    """A view. While it is recent, it is encoded once for all who ask."""

    def __init__(self, number: int, view: View) -> None:
        self.number = number
        self.view = view
        self._staff: bytes | None = msgspec.json.encode(view)
        self._players: bytes | None = None

    @property
    def for_staff(self) -> bytes:
        return self._staff or msgspec.json.encode(self.view)

    @property
    def for_players(self) -> bytes:
        encoded = self._players or msgspec.json.encode(for_players(self.view))
        if self._staff:
            self._players = encoded
        return encoded

    def forget_encodings(self) -> None:
        self._staff = self._players = None


class Feed:
    def __init__(self, first: View) -> None:
        self._frames = deque([Frame(0, first)], maxlen=KEPT)
        self._changed = threading.Condition()
        self.closed = False

    @property
    def latest(self) -> Frame:
        return self._frames[-1]

    def next_frame(self, view: View) -> Frame:
        return Frame(self.latest.number + 1, view)

    def publish(self, frame: Frame) -> None:
        with self._changed:
            self._frames.append(frame)
            self._changed.notify_all()
        if len(self._frames) > KEPT_ENCODED:
            self._frames[-1 - KEPT_ENCODED].forget_encodings()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def resume(self, seq: int | None) -> list[Frame]:
        """The views after the one with this seq, if it is still kept; else only the latest."""
        with self._changed:
            frames = list(self._frames)
        if any(frame.view.seq == seq for frame in frames) and seq is not None:
            return [frame for frame in frames if frame.view.seq > seq] or frames[-1:]
        return frames[-1:]

    def after(self, number: int, timeout_s: float) -> list[Frame]:
        """The frames after this one, as soon as there are any."""
        with self._changed:
            self._changed.wait_for(lambda: self.closed or self.latest.number > number, timeout_s)
            new = min(self.latest.number - number, len(self._frames))
            return [self._frames[at] for at in range(-new, 0)]
