"""From a scanner's code to a report, whichever protocol carried the code."""

import re
from collections.abc import Mapping

from drivers.shoe.codec import NOISE, UNREAD
from drivers.shoe.reports import Report

NO_READ = "NR"
# Zebra's scanners may read a card again once it has been in view for half a second.
DOUBLE_READ_MS = 750
UNPRINTABLE = bytes(byte for byte in range(256) if not 0x21 <= byte <= 0x7E)

UNKNOWN = "The scanner sent a code that is garbled or not in the code map."
NO_ENDING = (
    "The scanner sent a code with no ending, which may have been a card. "
    "If it always does, set its suffix to Enter (CR)."
)
TWICE = "The scanner may have read one card twice."
SUPPRESSED = Report("notice", detail="Ignored a repeated read.")


def without_aim_prefix(code: str) -> str:
    return code[3:] if code.startswith("]") and len(code) > 3 else code


def plain_text(data: bytes) -> bytes:
    """The bytes without their endings, if they are lines of printable text. Else nothing."""
    text = data.strip(b"\x02\x03\r\n\t ")
    return text if re.fullmatch(rb"[ -~\x02\x03\r\n\t]*", text) else b""


class Scans:
    """A code that is read again within `suppress_ms` is ignored; within `double_read_ms`, doubted.

    Both are counted from the latest read, so a card left lying on the scanner stays one card.
    """

    def __init__(
        self,
        code_map: Mapping[str, str],
        double_read_ms: float = DOUBLE_READ_MS,
        suppress_ms: float = 0,
    ) -> None:
        self._cards = {code.upper(): card for code, card in code_map.items()}
        self._longest = max(map(len, self._cards), default=0)
        self._double_read_ms = double_read_ms
        self._suppress_ms = suppress_ms
        self._last = ("", 0.0)

    def card(self, scanned: bytes) -> str | None:
        return self._cards.get(self._code(scanned))

    def is_code(self, scanned: bytes) -> bool:
        return self._code(scanned) in (NO_READ, *self._cards)

    def is_noise(self, stray: bytes) -> bool:
        """Too short to have been even a failed read and its terminator, and no part of a code."""
        return len(stray) <= len(NO_READ) and not stray.strip(UNPRINTABLE)

    def read(self, scanned: bytes, now_s: float) -> list[Report]:
        if self._code(scanned) == NO_READ:
            return [UNREAD]
        if self.card(scanned):
            return [self._timed(self._code(scanned), now_s)]
        rest = scanned.lstrip(UNPRINTABLE)
        stray = scanned[: len(scanned) - len(rest)]
        if not rest and stray and self.is_noise(stray):
            return [NOISE]
        # Where a longer code exists, the stray bytes could have been its first characters.
        if self.is_noise(stray) and self.card(rest) and len(self._code(rest)) == self._longest:
            return [NOISE, self._timed(self._code(rest), now_s)]
        return [Report("doubt", self._candidate(scanned), UNKNOWN)]

    def _candidate(self, scanned: bytes) -> str | None:
        """A whole code among noise. The end of a clean but unknown code suggests nothing."""
        text = scanned.strip(UNPRINTABLE)
        noisy = scanned.translate(None, UNPRINTABLE) != scanned
        return self.card(text) or (self.card(text[-self._longest :]) if noisy else None)

    def _code(self, scanned: bytes) -> str:
        code = scanned.strip(b" \t").upper().decode("latin-1")
        return code if code in self._cards else without_aim_prefix(code)

    def _timed(self, code: str, now_s: float) -> Report:
        (last_code, last_s), self._last = self._last, (code, now_s)
        gap_ms = (now_s - last_s) * 1000
        if code == last_code and gap_ms < self._suppress_ms:
            return SUPPRESSED
        if code == last_code and gap_ms < self._double_read_ms:
            return Report("doubt", self._cards[code], TWICE)
        return Report("card", self._cards[code])


class UnmappedScans(Scans):
    """For commissioning, before there is a map: a report's `card` is the code itself."""

    def __init__(self) -> None:
        super().__init__({})

    def read(self, scanned: bytes, now_s: float) -> list[Report]:
        code = self._code(scanned)
        if code and code != NO_READ and code.isascii() and code.isprintable():
            return [Report("card", code, "(a code: there is no map)")]
        return super().read(scanned, now_s)
