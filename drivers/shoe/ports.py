"""The line to a shoe: a serial device, or a serial server at `socket://host:port`."""

import contextlib
import errno
import os
import socket
import sys
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

import serial

from drivers.stop import Stop

CHUNK_BYTES = 4096
CONNECT_TIMEOUT_S = 3.0
WRITE_TIMEOUT_S = 1.0
# A server that loses power sends nothing, so ask after it: it is given up in about five seconds.
KEEPALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}

# Everything that an unplugged port can raise. termios.error is no OSError.
if sys.platform == "win32":
    LINE_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    LINE_ERRORS: tuple[type[Exception], ...] = (OSError, termios.error)

CAUSES = {
    errno.ENOENT: "is not plugged in",
    errno.EACCES: "may not be opened by this user, who should be in the dialout group",
    errno.EAGAIN: "is in use by another program",
    errno.EBUSY: "is in use by another program",
    errno.EISDIR: "is a folder, not a serial port",
    errno.ECONNREFUSED: "refuses the connection",
    errno.ETIMEDOUT: "does not answer",
    errno.EHOSTUNREACH: "cannot be reached",
    errno.ENETUNREACH: "cannot be reached",
}


class Arrival(NamedTuple):
    data: bytes
    taken: bool = False  # Another program has read from the port since the last arrival.


class Port(Protocol):
    def fileno(self) -> int: ...

    def receive(self, stop: Stop, timeout_s: float | None) -> Arrival | None:
        """None after the timeout or a stop. Raises one of LINE_ERRORS if the line is lost."""

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def check_port(port: str) -> None:
    """Raises ValueError for a name that no amount of plugging in would mend."""
    if "://" in port:
        _address(port)
    elif not port or "\0" in port:
        raise ValueError("The port must be a device path or socket://HOST:PORT.")


def plugged_in() -> list[str]:
    """USB serial ports, by the names that stay the same when they are plugged in again."""
    return sorted(map(str, Path("/dev/serial/by-path").glob("*")))


def stable_name(port: str) -> str | None:
    return next((one for one in plugged_in() if Path(one).resolve() == Path(port).resolve()), None)


def open_port(port: str, baud: int, stop: Stop) -> Port:
    """An open port with no stale input. Raises one of LINE_ERRORS."""
    return ServerPort(port, stop) if "://" in port else SerialPort(port, baud)


def why_not_open(port: str, error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return f"{port} names an unknown host."
    cause = CAUSES.get(getattr(error, "errno", 0))
    return f"{port} {cause}." if cause else f"{port} cannot be opened as a serial port: {error}"


class SerialPort:
    def __init__(self, path: str, baud: int) -> None:
        from drivers.shoe.exclusive import Exclusive  # Not on Windows, where auditors only read.

        try:
            # With no timeout a read is one system call, so a hang-up cannot take bytes with it.
            self._serial = serial.Serial(
                path, baud, timeout=0, write_timeout=WRITE_TIMEOUT_S, exclusive=True
            )
        except ValueError as error:
            raise OSError(f"it does not support {baud} baud") from error
        try:
            self._exclusive = Exclusive(self.fileno())
        except OSError:
            self._serial.close()
            raise
        self.watched = self._exclusive.watch is not None
        # FTDI adapters otherwise hold bytes back for 16 ms. Other ports refuse the request.
        with contextlib.suppress(ValueError, NotImplementedError, *LINE_ERRORS):
            self._serial.set_low_latency_mode(True)

    def fileno(self) -> int:
        return self._serial.fileno()

    def receive(self, stop: Stop, timeout_s: float | None) -> Arrival | None:
        watch = self._exclusive.watch
        ready = stop.readable([self, watch] if watch else [self], timeout_s)
        if not ready:
            return None
        data = self._serial.read(CHUNK_BYTES)
        # Our own read is heard too, if it got anything, and is cleared away here.
        was_read = self._exclusive.was_read()
        return Arrival(data, taken=watch in ready or (was_read and not data))

    def send(self, data: bytes) -> None:
        self._serial.write(data)

    def close(self) -> None:
        self._exclusive.close()
        with contextlib.suppress(*LINE_ERRORS):
            self._serial.close()


class ServerPort:
    """pyserial's own socket:// has no keepalive, and cannot be interrupted while it connects."""

    def __init__(self, url: str, stop: Stop) -> None:
        *others, last = socket.getaddrinfo(*_address(url), type=socket.SOCK_STREAM)
        for family, _, _, _, address in others:
            with contextlib.suppress(OSError):
                self._connect(family, address, stop)
                return
        self._connect(last[0], last[4], stop)

    def _connect(self, family: int, address: tuple[object, ...], stop: Stop) -> None:
        self._socket = socket.socket(family)
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in KEEPALIVE.items():
                if hasattr(socket, name):
                    self._socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
            with contextlib.suppress(BlockingIOError):
                self._socket.connect(address)
            if not stop.until_writable(self, CONNECT_TIMEOUT_S):
                raise OSError(errno.ETIMEDOUT, "no answer")
            if code := self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                raise OSError(code, os.strerror(code))
            # Some servers replay what came while nobody listened. Those cards are of another time.
            self._read()
        except OSError:
            self._socket.close()
            raise

    def fileno(self) -> int:
        return self._socket.fileno()

    def receive(self, stop: Stop, timeout_s: float | None) -> Arrival | None:
        return Arrival(self._read()) if stop.until_readable(self, timeout_s) else None

    def _read(self) -> bytes:
        try:
            data = self._socket.recv(CHUNK_BYTES)
        except BlockingIOError:
            return b""
        if not data:
            raise ConnectionResetError("the server hung up")
        return data

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def close(self) -> None:
        self._socket.close()


def _address(url: str) -> tuple[str, int]:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme == "socket" and parts.hostname and parts.port:
            return parts.hostname.encode("idna").decode(), parts.port
    raise ValueError(f"The port must be a device path or socket://HOST:PORT, not {url!r}.")
