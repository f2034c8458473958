"""Keeps other programs off a serial port, and notices those that cannot be kept off.

Each byte goes to only one reader, so a second reader makes cards vanish. TIOCEXCL refuses every
later open, except root's. It does nothing about a program that had the port open first.
"""

import contextlib
import ctypes
import fcntl
import io
import os
import subprocess
import sys
import termios

IN_ACCESS = 1
EVENTS_BYTES = 4096
# Waits for its input to close, which happens however the program that started it ends.
UNLOCKER = (
    "import fcntl, os, sys, termios; os.read(0, 1); fcntl.ioctl(int(sys.argv[1]), termios.TIOCNXCL)"
)


class Exclusive:
    """Make it on an open port, and close it before the port."""

    def __init__(self, port: int) -> None:
        with contextlib.ExitStack() as stack:
            if os.ttyname(port).startswith("/dev/pts/"):
                unlocker = stack.enter_context(_start_unlocker(port))
                stack.callback(unlocker.kill)
            fcntl.ioctl(port, termios.TIOCEXCL)
            stack.callback(_unlock, port)
            self.watch = _watch_reads(port)
            if self.watch:
                stack.enter_context(self.watch)
            self._undo = stack.pop_all()

    def was_read(self) -> bool:
        """Whether anyone, this program included, has read from the port since the last call."""
        return bool(self.watch and self.watch.read(EVENTS_BYTES))

    def close(self) -> None:
        self._undo.close()


def _start_unlocker(port: int) -> subprocess.Popen[bytes]:
    """The lock on a pty outlives a crash, and would keep the restarted table out for good."""
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", UNLOCKER, str(port)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[port],
        start_new_session=True,
    )


def _unlock(port: int) -> None:
    with contextlib.suppress(OSError):  # It may have been unplugged.
        fcntl.ioctl(port, termios.TIOCNXCL)


def _watch_reads(port: int) -> io.FileIO | None:
    """inotify hears of each read, whoever makes it. None if the system has no watch to give."""
    if sys.platform != "linux":
        return None
    libc = ctypes.CDLL(None)
    descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if descriptor < 0:
        return None
    if libc.inotify_add_watch(descriptor, f"/proc/self/fd/{port}".encode(), IN_ACCESS) < 0:
        os.close(descriptor)
        return None
    return io.FileIO(descriptor)
