"""Reads a shoe's port through a codec."""

import threading
import time
from collections.abc import Callable

from drivers.device_thread import SILENCE_S, DeviceThread
from drivers.shoe.codec import Codec
from drivers.shoe.ports import LINE_ERRORS, Port, SerialPort, check_port, open_port, why_not_open
from drivers.shoe.reports import Report

TAKEN = Report(
    "doubt",
    detail="Another program took bytes from the shoe's port, which may have been cards. "
    "`tablemgr doctor` names it, or else `sudo fuser -v` with the port's path.",
)
UNWATCHED = " A program that took its bytes would go unnoticed."


class ShoeReader(DeviceThread[Report]):
    """The device is acknowledged only after `on_reports` has stored them and returned True."""

    def __init__(
        self,
        port: str,
        codec: Codec,
        on_reports: Callable[[list[Report]], bool],
        on_link: Callable[[bool, str], None],
        baud: int | None = None,
        *,
        silence_s: float = SILENCE_S,
    ) -> None:
        check_port(port)
        super().__init__(port, on_reports, on_link)
        self._codec = codec
        self._baud = baud or codec.baud
        self._silence_s = silence_s
        self._progress = threading.Condition()
        self._bytes_done = 0

    def wait_until_read(self, byte_count: int, timeout_s: float) -> bool:
        """Wait until all that this connection's first bytes had to say has been reported."""
        with self._progress:
            return self._progress.wait_for(lambda: self._bytes_done >= byte_count, timeout_s)

    def _done_with(self, byte_count: int) -> None:
        with self._progress:
            self._bytes_done = byte_count
            self._progress.notify_all()

    def _connect(self) -> None:
        try:
            port = open_port(self._name, self._baud, self._stop)
        except LINE_ERRORS as error:
            self._link(False, why_not_open(self._name, error))
            return
        try:
            self._done_with(0)
            unwatched = isinstance(port, SerialPort) and not port.watched
            self._link(True, f"{self._name} is open.{UNWATCHED if unwatched else ''}")
            self._listen(port)
        finally:
            port.close()
        self._deliver(self._codec.cut_off())
        self._codec.take_reply()  # It would answer the wrong packet on the next connection.
        self._link(False, f"The line to {self._name} was lost.")

    def _listen(self, port: Port) -> None:
        received = 0
        being_taken = False  # One doubt covers all that is taken until the line falls silent.
        while not self._stop.asked:
            if not self._codec.mid_frame:
                self._done_with(received)
            timeout_s = self._silence_s if self._codec.mid_frame or being_taken else None
            try:
                arrival = port.receive(self._stop, timeout_s)
            except LINE_ERRORS:
                return
            if arrival is None:
                reports, being_taken = self._codec.silence(), False
            else:
                received += len(arrival.data)
                reports = self._codec.feed(arrival.data, time.monotonic())
                # After a report, more that is taken is another card's.
                first_taken = arrival.taken and not being_taken
                being_taken = (being_taken or arrival.taken) and not reports
                if first_taken:
                    reports.insert(0, TAKEN)
            if self._deliver(reports) and (reply := self._codec.take_reply()):
                try:
                    port.send(reply)
                except LINE_ERRORS:
                    return
