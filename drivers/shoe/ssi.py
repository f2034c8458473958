"""Zebra's Simple Serial Interface: packets with a checksum, sent again until acknowledged."""

from drivers.shoe.codec import CUT_OFF, GARBLED, KEPT_BYTES, NOISE, Codec, bounded
from drivers.shoe.reports import Report
from drivers.shoe.scans import Scans, plain_text

ACK = bytes.fromhex("04 D0 04 00 FF 28")
NAK_RESEND = bytes.fromhex("05 D1 04 00 01 FF 25")
SCAN, ANSWERS = 0xF3, (0xD0, 0xD1)
OPCODES = range(0x80, 0xF8)  # Those above would let the high byte of a checksum pass for one.
SCANNER, HOST = 0, 4
RESENT, MORE_FOLLOWS = 1, 2
HEADER_BYTES, CHECKSUM_BYTES = 4, 2
SHORTEST_PACKET = HEADER_BYTES + CHECKSUM_BYTES

AGAIN = "The scanner sent a card again. It may be the last card or a new one."
RAW = (
    "The scanner sent plain text, which may have been a card. "
    "Set its Decode Data Packet Format to Send Packeted Decode Data."
)
RECOVERED = Report("notice", detail="A packet was lost, and the scanner sent it again.")


class SsiCodec(Codec):
    def __init__(self, scans: Scans) -> None:
        self._scans = scans
        self._waiting = b""
        self._now_s = 0.0
        self._skipped = 0  # Bytes that were no packet, since the last one that was.
        self._stray = b""  # The first of them.
        self._skipped_when_asked = 0
        self._was_silent = False
        self._in_doubt = False
        self._parts = b""  # The start of a code that spans packets.
        self._last_data: bytes | None = None
        self._last_card: str | None = None
        self._reply = b""

    @property
    def mid_frame(self) -> bool:
        return bool(self._waiting or self._skipped or self._parts)

    def feed(self, data: bytes, now_s: float = 0.0) -> list[Report]:
        self._waiting += data
        self._now_s = now_s
        return self._packets(more_may_come=True)

    def silence(self) -> list[Report]:
        """The scanner gets one chance to send the packet again before anyone is asked."""
        if self._was_silent:
            return self.cut_off()
        reports = self._packets(more_may_come=False)
        self._was_silent = self.mid_frame
        return reports

    def cut_off(self) -> list[Report]:
        reports = self._packets(more_may_come=False)
        if raw := self._raw_scan():
            reports.append(raw)
        elif self._parts or self._skipped >= HEADER_BYTES:
            reports.append(CUT_OFF)
            self._in_doubt = True
        elif self._skipped:
            reports.append(NOISE)
        self._parts = self._stray = b""
        self._skipped = self._skipped_when_asked = 0
        self._was_silent = False
        return reports

    def take_reply(self) -> bytes:
        # One answer at most: a second ACK could be taken for that of a card not yet stored.
        reply, self._reply = self._reply, b""
        damaged = self._skipped - self._skipped_when_asked >= SHORTEST_PACKET
        if not reply and damaged and not self._raw_scan():
            self._skipped_when_asked = self._skipped + len(self._waiting)
            return NAK_RESEND
        return reply

    def _raw_scan(self) -> Report | None:
        """A scanner that is set to raw data sends the code alone. No packet is plain text."""
        code = plain_text(self._stray)
        if code and (len(code) >= HEADER_BYTES or self._scans.is_code(code)):
            return Report("doubt", self._scans.card(code), RAW)
        return None

    def _packets(self, more_may_come: bool) -> list[Report]:
        """There is no start byte, so after noise every position is tried in turn."""
        reports: list[Report] = []
        data, at = self._waiting, 0
        while at < len(data):
            header = data[at : at + HEADER_BYTES]
            size = header[0] + CHECKSUM_BYTES
            if _may_be_header(header):
                packet = data[at : at + size]
                if len(packet) < size and more_may_come:
                    break
                if len(packet) == size and _adds_up(packet):
                    reports += self._packet(packet)
                    at += size
                    continue
            self._skipped += 1
            self._stray = (self._stray + header[:1])[:KEPT_BYTES]
            at += 1
        self._waiting = data[at:]
        return reports

    def _packet(self, packet: bytes) -> list[Report]:
        _, opcode, source, status = packet[:HEADER_BYTES]
        if source == HOST or opcode in ANSWERS:
            return []
        self._reply = ACK
        resent = opcode == SCAN and bool(status & RESENT)
        raw, self._stray = self._raw_scan(), b""
        skipped, self._skipped, self._skipped_when_asked = self._skipped, 0, 0
        self._was_silent = False
        # A resent packet accounts for its own two earlier tries, and for nothing more.
        stray = skipped - 2 * len(packet) if resent else skipped
        reports = [GARBLED] if stray >= HEADER_BYTES else [NOISE] if stray > 0 else []
        if raw and not resent:
            reports = [raw]
        if opcode != SCAN:
            return [*reports, Report("notice", detail="The scanner reported an event.")]
        data = packet[HEADER_BYTES + 1 : -CHECKSUM_BYTES]  # The first byte is the symbology.
        return reports + self._scan(data, status, after_damage=skipped >= HEADER_BYTES)

    def _scan(self, data: bytes, status: int, after_damage: bool) -> list[Report]:
        last, self._last_data = self._last_data, data
        if status & RESENT and data == last and not self._parts and not status & MORE_FOLLOWS:
            return [Report("doubt", self._last_card, AGAIN)]
        if not (status & RESENT and data == last and status & MORE_FOLLOWS):
            self._parts = bounded(self._parts + data)
        if status & MORE_FOLLOWS:
            return []
        code, self._parts = self._parts, b""
        in_doubt, self._in_doubt = self._in_doubt, False
        self._last_card = self._scans.card(code)
        if not status & RESENT:
            return self._scans.read(code, self._now_s)
        # It may have been counted already: by staff, or just before the table was restarted.
        if in_doubt or (last is None and not after_damage):
            return [Report("doubt", self._last_card, AGAIN)]
        return [RECOVERED, *self._scans.read(code, self._now_s)]


def _may_be_header(start: bytes) -> bool:
    """The status is no guide: scanners set bits in it that the manual calls unused."""
    length, opcode, source, _ = start + ACK[len(start) : HEADER_BYTES]
    return length >= HEADER_BYTES and opcode in OPCODES and source in (SCANNER, HOST)


def _adds_up(packet: bytes) -> bool:
    return sum(packet[:-CHECKSUM_BYTES]) + int.from_bytes(packet[-CHECKSUM_BYTES:]) == 0x10000
