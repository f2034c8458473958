"""The file beside an SQLite floor, which every process that opens the floor shares."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

POLL_S = 0.01
DIGITS = 20


class SideFile:
    """Its lock makes for one writer. Its number outlasts a restore of the database."""

    def __init__(self, database: Path) -> None:
        real = database.resolve()
        self._path = real.with_name(f"{real.name}-lock")
        # SQLite's own way to wait for its writer is to sleep, which starves busy threads.
        self._threads = threading.Lock()

    @contextmanager
    def turn(self, wait_s: float) -> Iterator[None]:
        """Raises TimeoutError. It covers the checkpoint after a commit, as SQLite's lock does not.

        SQLite before 3.51.3 can lose a commit that is made during another connection's checkpoint.
        """
        import fcntl  # Not on Windows, where auditors only read.

        ends_s = time.monotonic() + wait_s
        if not self._threads.acquire(timeout=wait_s):
            raise TimeoutError
        try:
            with open(self._path, "ab", opener=_private) as file:
                while True:
                    try:
                        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    except BlockingIOError:
                        if time.monotonic() > ends_s:
                            raise TimeoutError from None
                        time.sleep(POLL_S)
                yield
        finally:
            self._threads.release()

    def read(self) -> int | None:
        try:
            return int(self._path.read_bytes())
        except (OSError, ValueError):
            return None

    def write(self, number: int) -> None:
        """In a turn. It is never cut short first, so that a reader always finds a number."""
        with self._path.open("r+b") as file:
            file.write(str(number).zfill(DIGITS).encode())
            file.truncate()
            os.fsync(file.fileno())


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)
