"""A stop signal that also wakes a thread which is waiting for a device."""

import select
import socket
from collections.abc import Sequence
from typing import Protocol


class HasFileno(Protocol):
    def fileno(self) -> int: ...


class Stop:
    """Closing a port under its reader is unsafe, so the reader is woken and closes it itself."""

    def __init__(self) -> None:
        self._waker, self._sleeper = socket.socketpair()
        self.asked = False

    def ask(self) -> None:
        self.asked = True
        self._waker.close()

    def sleep(self, seconds: float) -> None:
        select.select([self._sleeper], [], [], seconds)

    def until_readable(self, device: HasFileno, timeout_s: float | None) -> bool:
        """False after the timeout, or once a stop is asked for and nothing is left to read."""
        return bool(self.readable([device], timeout_s))

    def readable(self, devices: Sequence[HasFileno], timeout_s: float | None) -> list[HasFileno]:
        """The same for several devices: those that have something to read."""
        ready = select.select([*devices, self._sleeper], [], [], timeout_s)[0]
        return [device for device in ready if device is not self._sleeper]

    def until_writable(self, device: HasFileno, timeout_s: float) -> bool:
        return bool(select.select([self._sleeper], [device], [], timeout_s)[1])

    def close(self) -> None:
        self._waker.close()
        self._sleeper.close()
