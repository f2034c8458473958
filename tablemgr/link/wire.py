"""What a table and the floor say to each other. The table always speaks first, and signs."""

import hashlib
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta, Struct

from tablemgr.link.status import Status
from tablemgr.pit.register import Line
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.staff.players import Player
from tablemgr.staff.records import Credential
from tablemgr.table.commands import alerts, duty, entered, identities, limits, sign_off, slips, tray
from tablemgr.table.commands.base import Command, Seq, Word

PATH = "/api/v1/link"
SIGNATURE = "Tablemgr-Signature"
MAX_BODY_BYTES = 8 << 20
MOST_ORDERS = 50
MOST_EPOCHS = 1000
MOST_LINES = 500  # Of the register, in one reply.
MOST_WORDS = 1000  # Characters in a message.
MOST_SETTINGS = 100_000
_PREFIX = b"tablemgr floor request\n"  # So that no request passes for a seal, nor the reverse.

Hex = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
TableId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*(?!\n)$", max_length=24)]

# What the floor may order a table to do: nothing that needs a sight of the felt.
ORDERABLE: dict[str, type[Command]] = {
    command.name: command
    for command in (
        slips.RequestSlip,
        slips.SignSlip,
        slips.VoidSlip,
        tray.CountBox,
        entered.RecountBox,
        entered.CorrectSlip,
        entered.Adjust,
        identities.JoinPlayers,
        identities.PartPlayers,
        sign_off.SignDay,
        sign_off.AnswerDifference,
        duty.CallFloor,
        limits.SetLimits,
        alerts.AcknowledgeAlert,
        alerts.CloseAlert,
    )
}


def check_orderable(command: Command) -> None:
    if isinstance(command, slips.SignSlip) and command.capacity not in ("cashier", "runner"):
        raise Refusal(f"The {command.capacity} signs at the table, with the chips in sight")
    if isinstance(command, duty.CallFloor) and command.calling:
        raise Refusal("The floor answers calls: only the table makes them")


class Point(Struct, frozen=True):
    """A place in a journal."""

    seq: Seq
    hash: Hex


class Signed(Struct, frozen=True):
    table: TableId
    public_key: Hex


class Enrol(Signed, frozen=True):
    code: Word
    first: Annotated[str, Meta(max_length=1000, description="The journal's first entry")]
    epoch_seq: Seq  # Of the entry that declares the key: 1, or the start of an epoch.


class Enrolled(Struct, frozen=True):
    seq: int  # How much of the journal the floor has already.


class Answer(Struct, frozen=True):
    id: Word
    accepted: bool
    message: Annotated[str, Meta(max_length=MOST_WORDS)]
    code: Word = "done"


class Copied(Struct, frozen=True):
    """How far a table's copy of the register goes, and from when it keeps cash."""

    version: Seq
    first_day: Word


class Sync(Signed, frozen=True):
    nonce: Annotated[str, Meta(max_length=64)]  # From the last reply: a request works only once.
    sealed: Point
    epochs: Annotated[list[Point], Meta(max_length=MOST_EPOCHS)]
    after: Point
    entries: list[str]  # As stored, up to a seal.
    status: Status | None  # None if it is unchanged, and no entries come.
    answers: Annotated[list[Answer], Meta(max_length=MOST_ORDERS)]
    staff_version: Seq
    players_version: Seq
    # table.toml, at the first call, for the box that may one day replace this one.
    settings: Annotated[str, Meta(max_length=MOST_SETTINGS)] = ""
    # A stretch between two seals that is too large for one call comes in pieces.
    held: Seq = 0  # The floor holds this many entries that lie between `after` and `entries`.
    unfinished: bool = False  # `entries` stop short of a seal.
    format: int = 1  # Of the journals that the table's release writes.
    register: Copied | None = None  # None from a table of the first release.


class Trouble(Signed, frozen=True):
    """A table can reach the floor, but cannot ship."""

    nonce: Annotated[str, Meta(max_length=64)]
    problem: Annotated[str, Meta(max_length=MOST_WORDS)]


class Order(Struct, frozen=True):
    """A command from someone whose credentials the floor has checked."""

    id: str
    command: str
    body: str
    person: Person
    approver: Person | None


class Reply(Struct, frozen=True, omit_defaults=True):
    nonce: str
    heard: bool = False  # False if the nonce was stale: send it again with this one.
    seq: int = 0  # Ship what follows this.
    next_s: float = 0.0  # Call again by then, even with nothing to say.
    orders: tuple[Order, ...] = ()
    staff: list[Credential] | None = None
    staff_version: int = 0
    players: tuple[Player, ...] = ()
    players_version: int = 0
    held: int = 0  # Entries after `seq` that wait for their seal.
    register: tuple[Line, ...] = ()
    register_version: int = 0


class Fetch(Struct, frozen=True):
    """A new box asks for the floor's copy, a page at a time."""

    code: Word
    after: Seq


class Page(Struct, frozen=True):
    table: str
    manager: str  # Who issued the code.
    entries: list[str]
    head: Point
    settings: str
    epoch: Seq = 0  # On the last page: the first that no branch has used.


def sign(key: Ed25519PrivateKey, path: str, body: bytes) -> str:
    return key.sign(_message(path, body)).hex()


def is_signed(public_key: str, path: str, body: bytes, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), _message(path, body))
    except (InvalidSignature, ValueError):
        return False
    return True


def _message(path: str, body: bytes) -> bytes:
    return _PREFIX + path.encode() + b"\n" + hashlib.sha256(body).digest()
