"""Every kind of entry. docs/journal.md specifies the stored form."""

import msgspec

from tablemgr.journal.entries import lifecycle, pit, pit_corrections, play
from tablemgr.journal.entries.base import FORMAT, Body, Data, Entry, encode, timestamp

__all__ = [
    "FORMAT",
    "KINDS",
    "Body",
    "Data",
    "Entry",
    "decode",
    "encode",
    "lifecycle",
    "pit",
    "pit_corrections",
    "play",
    "timestamp",
]

KINDS: dict[str, type[Data]] = {
    data.kind: data
    for module in (lifecycle, pit, pit_corrections, play)
    for data in vars(module).values()
    if isinstance(data, type) and issubclass(data, Data) and hasattr(data, "kind")
}
_BODY = msgspec.json.Decoder(Body)
_DECODERS = {kind: msgspec.json.Decoder(data) for kind, data in KINDS.items()}


def decode(seq: int, stored: bytes | str) -> Entry[Data]:
    """Raises ValueError if the body is not an entry."""
    body = _BODY.decode(stored)
    if body.kind not in _DECODERS:
        raise ValueError(f"unknown kind of entry {body.kind[:40]!r}")
    return Entry(seq, body.time, body.actor, _DECODERS[body.kind].decode(body.data))
