"""The shoe protocols by name, and a guess at which one some bytes are in."""

from collections.abc import Mapping

from drivers.shoe.angel_eye import AngelEyeCodec
from drivers.shoe.beetek import BeetekCodec
from drivers.shoe.codec import NOISE, Codec
from drivers.shoe.line import LineCodec
from drivers.shoe.scans import DOUBLE_READ_MS, Scans, UnmappedScans
from drivers.shoe.ssi import SsiCodec

PROTOCOLS: tuple[str, ...] = ("beetek", "line", "ssi", "angel-eye")
NEED_CODE_MAP = ("line", "ssi")


def make_codec(
    protocol: str,
    code_map: Mapping[str, str] | None = None,
    *,
    double_read_ms: float = DOUBLE_READ_MS,
    suppress_ms: float = 0,
    acknowledge: bool = False,
    recording: bool = False,
) -> Codec:
    """A fresh codec. A protocol ignores the options that are not its own.

    double_read_ms  `line` and `ssi`: the same code again within this time is a doubt. Pass 0
                    when cards are drawn flat out, as in a rehearsal.
    suppress_ms     `line` and `ssi`: the same code again within this time is only a notice.
    acknowledge     `line`: send ACK after each code.
    recording       `line` and `ssi`: the bytes carry no times, so no repeat is doubted.
    """
    if protocol not in PROTOCOLS:
        raise ValueError(f"The protocol must be one of {', '.join(PROTOCOLS)}, not {protocol!r}.")
    if protocol == "beetek":
        return BeetekCodec()
    if protocol == "angel-eye":
        return AngelEyeCodec()
    if not code_map:
        raise ValueError(f"The {protocol} protocol needs a code map: a CSV file of code,card.")
    scans = Scans(code_map, 0, 0) if recording else Scans(code_map, double_read_ms, suppress_ms)
    return scanner_codec(protocol, scans, acknowledge)


def scanner_codec(protocol: str, scans: Scans, acknowledge: bool = False) -> Codec:
    return SsiCodec(scans) if protocol == "ssi" else LineCodec(scans, acknowledge)


def suggest_protocol(data: bytes) -> str | None:
    """Those with a checksum are tried first, and `line`, which any text would pass for, last."""
    for protocol in ("ssi", "angel-eye", "beetek", "line"):
        mapped = protocol in NEED_CODE_MAP
        codec = scanner_codec(protocol, UnmappedScans()) if mapped else make_codec(protocol)
        reports = codec.feed(data)
        good = sum(report != NOISE and report.kind != "doubt" for report in reports)
        doubts = sum(report.kind == "doubt" for report in reports)
        # Noise makes a line of text now and then, but never more often than it makes rubbish.
        if good > (2 * doubts + data.count(b">") if protocol == "line" else 0):
            return protocol
    return None
