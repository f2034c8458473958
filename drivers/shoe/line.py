"""Scanners and RFID readers that send each code as text: ended by CR or LF, or in STX and ETX."""

import re

from drivers.shoe.codec import CUT_OFF, NOISE, Codec, bounded
from drivers.shoe.reports import Report
from drivers.shoe.scans import NO_ENDING, Scans

STX = b"\x02"
ACK = b"\x06"
EDGE = re.compile(rb"([\r\n\x02\x03])")
BLANKS = b" \t"


class LineCodec(Codec):
    """With `acknowledge`, every line gets an ACK, even a garbled one.

    A NAK would bring the card again while staff are being asked about it, and count it twice.
    """

    def __init__(self, scans: Scans, acknowledge: bool = False) -> None:
        self._scans = scans
        self._acknowledge = acknowledge
        self._waiting = b""
        self._cut = b""
        self._owes_ack = False

    @property
    def mid_frame(self) -> bool:
        return bool(self._waiting)

    def feed(self, data: bytes, now_s: float = 0.0) -> list[Report]:
        reports: list[Report] = []
        *pieces, rest = EDGE.split(self._waiting + data)
        for piece, edge in zip(pieces[::2], pieces[1::2], strict=True):
            self._waiting = bounded(piece.lstrip(BLANKS))
            if edge == STX:
                reports += self.cut_off()
            elif self._waiting:
                reports += self._line(self._waiting, now_s)
        self._waiting = bounded(rest.lstrip(BLANKS))
        return reports

    def cut_off(self) -> list[Report]:
        waiting, self._waiting = self._waiting, b""
        if not waiting:
            return []
        if self._scans.is_noise(waiting):
            return [NOISE]
        self._cut = waiting
        if self._scans.is_code(waiting):
            return [Report("doubt", self._scans.card(waiting), NO_ENDING)]
        return [CUT_OFF]

    def take_reply(self) -> bytes:
        owed, self._owes_ack = self._owes_ack, False
        return ACK if owed else b""

    def _line(self, line: bytes, now_s: float) -> list[Report]:
        cut, self._cut = self._cut, b""
        self._owes_ack = self._acknowledge
        if cut and self._scans.card(cut + line):
            # The end of a long code can be another card's short one.
            return [Report("doubt", self._scans.card(line), CUT_OFF.detail)]
        return self._scans.read(line, now_s)
