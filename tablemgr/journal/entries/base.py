"""An entry and its stored form."""

from datetime import UTC, datetime
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec import Struct

FORMAT = 2


class Data(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an entry says. Fields at their default are not stored, so defaults never change."""

    kind: ClassVar[str]
    # Too frequent to be worth a row in the index of marks.
    routine: ClassVar[bool] = False


D = TypeVar("D", bound=Data, covariant=True)


class Entry(Struct, Generic[D], frozen=True):
    """`seq` is also the id of the card, decision, stop or alert that the entry brings."""

    seq: int
    time: str
    actor: str  # A staff id, or a part of the system, which starts with "@".
    data: D


class Body(Struct):
    time: str
    actor: str
    kind: str
    data: msgspec.Raw


def encode(entry: Entry[Any]) -> bytes:
    data = entry.data
    return msgspec.json.encode(
        {"time": entry.time, "actor": entry.actor, "kind": data.kind, "data": data}
    )


def timestamp(moment: datetime) -> str:
    """UTC to the millisecond, in a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
