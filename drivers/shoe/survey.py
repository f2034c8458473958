"""A codec for commissioning: it records the bytes, and works out their protocol as they come."""

from collections.abc import Mapping
from typing import BinaryIO

from drivers.shoe.codec import Codec
from drivers.shoe.protocols import NEED_CODE_MAP, make_codec, scanner_codec, suggest_protocol
from drivers.shoe.reports import Report
from drivers.shoe.scans import UnmappedScans, plain_text

SAMPLE_BYTES = 1024
SHOWN_BYTES = 24
PLAIN_TEXT = (
    "That is plain text. For the line protocol, set the scanner's suffix to Enter (CR). "
    "For ssi, set its Decode Data Packet Format to Send Packeted Decode Data."
)


class Survey(Codec):
    """Its notices show raw bytes, so it must never feed a table."""

    def __init__(
        self, protocol: str | None, code_map: Mapping[str, str] | None, recording: BinaryIO | None
    ) -> None:
        self.protocol = protocol
        self._code_map = code_map
        self._recording = recording
        self._codec = self._codec_for(protocol) if protocol else None
        self._sample = b""  # Since the last card.
        self._advised = True
        self.baud = self._codec.baud if self._codec else Codec.baud

    @property
    def mid_frame(self) -> bool:
        return not self._advised or bool(self._codec and self._codec.mid_frame)

    def feed(self, data: bytes, now_s: float = 0.0) -> list[Report]:
        if self._recording:
            self._recording.write(data)
            self._recording.flush()
        self._sample = (self._sample + data)[-SAMPLE_BYTES:]
        self._advised = False
        reports = []
        if self._codec is None:
            self.protocol = suggest_protocol(self._sample)
            if self.protocol is None:
                return []
            self._codec, data = self._codec_for(self.protocol), self._sample
            reports.append(Report("notice", detail=f'It looks like protocol = "{self.protocol}".'))
        reports += self._codec.feed(data, now_s)
        if any(report.kind in ("card", "unread") for report in reports):
            self._sample = b""
        return reports

    def silence(self) -> list[Report]:
        return (self._codec.silence() if self._codec else []) + self._advice()

    def cut_off(self) -> list[Report]:
        return (self._codec.cut_off() if self._codec else []) + self._advice()

    def take_reply(self) -> bytes:
        return self._codec.take_reply() if self._codec else b""

    def _codec_for(self, protocol: str) -> Codec:
        if protocol in NEED_CODE_MAP and not self._code_map:
            return scanner_codec(protocol, UnmappedScans())
        return make_codec(protocol, self._code_map)

    def _advice(self) -> list[Report]:
        sample, self._sample, self._advised = self._sample.strip(), b"", True
        likely = suggest_protocol(sample)
        if likely and likely != self.protocol:
            return [Report("notice", detail=f"That looks like --protocol {likely}.")]
        if plain_text(sample) and not likely:
            return [Report("notice", detail=PLAIN_TEXT)]
        if sample and not likely:
            advice = "Try another --baud: angel-eye uses 4800, the others 9600."
            shown = sample[:SHOWN_BYTES].hex(" ")
            return [Report("notice", detail=f"Not understood: {shown}. {advice}")]
        return []
