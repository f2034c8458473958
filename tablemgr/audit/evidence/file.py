"""The evidence file: its fields, its digest and signature, and reading it."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Meta, Struct
from msgspec.structs import replace

from tablemgr.files import read_bytes
from tablemgr.journal import chain
from tablemgr.journal.entries import FORMAT
from tablemgr.journal.record import Row
from tablemgr.refusal import BadInput

VERSION = 1
MOST_BYTES = 256 << 20  # Ten times a very busy day.

Count = Annotated[int, Meta(ge=0, le=2**53)]
Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Line = Annotated[str, Meta(pattern=r"\A[^\n]*\Z", max_length=200)]


class Stretch(Struct, frozen=True, forbid_unknown_fields=True):
    """Entries in a row, as they are stored, up to a seal unless the file is signed."""

    first: Count
    previous: Hash
    entries: Annotated[list[str], Meta(min_length=1)]

    @property
    def last(self) -> int:
        return self.first + len(self.entries) - 1

    def rows(self) -> Iterator[Row]:
        digest = self.previous
        for seq, text in enumerate(self.entries, self.first):
            body = text.encode()
            digest = chain.link(digest, body)
            yield seq, body, digest

    def head(self) -> str:
        *_, (seq, _, digest) = self.rows()
        return f"{seq}:{digest}"


class Evidence(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Only `signature` vouches for what lies outside the stretches' entries."""

    evidence: int
    format: Count  # The journal's, at `as_of`.
    table: Line
    round: Count  # 0 in a day's file.
    day: Line  # Empty in a round's file.
    as_of: Annotated[str, Meta(pattern=r"\A[1-9][0-9]{0,17}:[0-9a-f]{64}\Z")]
    made_at: Line
    made_by: Line
    unshown_cards: Count
    digest: Line
    signature: Annotated[str, Meta(pattern=r"\A([0-9a-f]{128})?\Z")]
    stretches: Annotated[list[Stretch], Meta(min_length=1)]

    @property
    def question(self) -> str:
        return f"round {self.round}" if self.round else f"gaming day {self.day}"

    def true_digest(self) -> str:
        lines = [
            f"tablemgr evidence {self.evidence}",
            self.format,
            self.table,
            self.round,
            self.day,
            self.as_of,
            self.made_at,
            self.made_by,
            self.unshown_cards,
            *(f"{one.first} {one.previous} {one.head()}" for one in self.stretches),
        ]
        return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()

    def issued(self, at: str, by: str, key: Ed25519PrivateKey | None) -> "Evidence":
        """With its maker and digest, and signed if the table's key is at hand."""
        named = replace(self, made_at=at, made_by=by)
        digest = named.true_digest()
        return replace(
            named, digest=digest, signature=chain.sign(key, _signed(digest)) if key else ""
        )

    def is_signed_by(self, public_key: str) -> bool:
        return chain.is_signed(public_key, _signed(self.true_digest()), self.signature)

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def _signed(digest: str) -> str:
    # The prefix keeps this signature from passing for a seal.
    return f"evidence {digest}"


def looks_like_evidence(path: Path) -> bool:
    """By its first sign, as mail and people rename files. A journal never starts so."""
    try:
        with path.open("rb") as file:
            return file.read(256).lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"{")
    except OSError:
        return False


def read_evidence(path: Path) -> Evidence:
    return parse_evidence(read_bytes(path, MOST_BYTES), str(path))


def parse_evidence(raw: bytes, name: str) -> Evidence:
    """Its layout and its Unicode encoding may have been changed: the entries are strings."""
    try:
        values = json.loads(raw, object_pairs_hook=_each_key_once)
    except UnicodeDecodeError:
        raise BadInput(f"{name}: is not in UTF-8 or UTF-16: get the file as it was made") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name}: is not whole JSON: {error}") from None
    if not isinstance(values, dict) or "evidence" not in values:
        raise BadInput(f"{name}: is JSON, but not a file of tablemgr evidence")
    for field, newest in (("evidence", VERSION), ("format", FORMAT)):
        if isinstance(values.get(field), int) and values[field] > newest:
            raise BadInput(
                f"{name}: has {field} {values[field]}, and this release reads up to {newest}: "
                "upgrade tablemgr"
            )
    try:
        evidence = msgspec.convert(values, Evidence)
        msgspec.json.encode(evidence)  # JSON can spell half a surrogate pair, which has no bytes.
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"{name}: is damaged: {error}") from None
    if evidence.evidence != VERSION or bool(evidence.round) == bool(evidence.day):
        raise BadInput(f"{name}: is damaged: it must be of version 1, and name a round or a day")
    return evidence


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two readers could otherwise take different values from one file."""
    values = dict(pairs)
    if len(values) < len(pairs):
        raise ValueError("a field is given twice")
    return values
