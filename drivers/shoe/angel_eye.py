"""The Angel Eye II-EX: numbered frames with a checksum, each sent three times, never answered."""

import re
from dataclasses import replace
from functools import reduce
from operator import xor

from drivers.shoe.angel_eye_messages import Messages
from drivers.shoe.codec import CUT_OFF, NOISE, Codec
from drivers.shoe.reports import Report

COPIES = 3
SHORTEST_FRAME = 6
# Payload bytes have bit 7 set, except those of the presets, which are text.
CONTENT = rb"(?:M[ -~]{1,32}|[A-Za-z][\x80-\xff]{0,32})"
FRAME = re.compile(rb"\x05([0-9]%b\x03)([0-9A-F]{2})" % CONTENT)
FRAME_START = re.compile(rb"\x05(?:[0-9](?:%b(?:\x03[0-9A-F]?)?)?)?\Z" % CONTENT)

LOST = Report("doubt", detail="A report from the shoe was lost. It may have been a card.")
STARTED = Report("notice", detail="The shoe started.", event="restart")
RESTARTED = Report(
    "alarm", detail="The shoe restarted. It saw no card drawn while it was off.", event="restart"
)
POWER_LOST = replace(RESTARTED, event="power-lost")  # In the middle of a report.


class AngelEyeCodec(Codec):
    baud = 4800

    def __init__(self) -> None:
        self._waiting = b""
        self._skipped = 0  # Bytes that were no frame, since the last one that was.
        self._last = b""
        self._copies = 0
        self._asked = 0  # Lost reports that staff have been asked about already.
        self._messages = Messages()

    @property
    def mid_frame(self) -> bool:
        return bool(self._waiting or self._skipped)

    def feed(self, data: bytes, now_s: float = 0.0) -> list[Report]:
        reports: list[Report] = []
        data, at = self._waiting + data, 0
        for frame in FRAME.finditer(data):
            if reduce(xor, frame[1]) == int(frame[2], 16):
                self._skipped += frame.start() - at
                at = frame.end()
                reports += self._frame(frame[0])
        start = FRAME_START.search(data, at)
        self._waiting = start[0] if start else b""
        self._skipped += len(data) - at - len(self._waiting)
        return reports

    def cut_off(self) -> list[Report]:
        waiting, skipped = self._waiting, self._skipped
        self._waiting, self._skipped = b"", 0
        stray = skipped + len(waiting) - (COPIES - self._copies) * len(self._last)
        a_copy = self._copies < COPIES and self._last.startswith(waiting)
        if stray >= SHORTEST_FRAME or (waiting and not a_copy):
            self._asked += 1
            return [CUT_OFF]
        return [NOISE] if waiting or skipped else []

    def _frame(self, frame: bytes) -> list[Report]:
        skipped, self._skipped = self._skipped, 0
        if frame == self._last and self._copies < COPIES:
            self._copies += 1
            return [NOISE] if skipped else []
        last, self._last, self._copies = self._last, frame, 1
        asked, self._asked = self._asked, 0
        number, letter = int(frame[1:2]), chr(frame[2])
        if letter == "S":
            self._messages = Messages()
            return [POWER_LOST if skipped else RESTARTED if last else STARTED]
        if last:
            lost = (number - int(last[1:2]) - 1) % 9
        else:
            lost = skipped >= (COPIES - 1) * len(frame) + SHORTEST_FRAME
        if lost:
            self._messages = Messages()
        before = [LOST] if lost > asked else [NOISE] if skipped else []
        # A fourth copy is a fault, or the very same report nine later. Neither can be counted.
        return [LOST] if frame == last else before + self._messages.read(letter, frame[3:-3])
