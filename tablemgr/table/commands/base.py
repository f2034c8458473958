"""What every command has, and the types of their fields."""

import hashlib
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from tablemgr.cards import CARD_PATTERN
from tablemgr.money import MAX_AMOUNT
from tablemgr.pit.roles import DEALERS, Roles
from tablemgr.refusal import Refusal
from tablemgr.table.draft import Draft
from tablemgr.table.state import State

_PRINTABLE = r"^[^\x00-\x1f\x7f]*(?!\n)$"  # "$" alone lets a final line break through.

Seq = Annotated[int, Meta(ge=0, le=2**53)]
SeatNumber = Annotated[int, Meta(ge=1, le=14)]
SeatOrDealer = Annotated[int, Meta(ge=0, le=14, description="0 is the dealer")]
Amount = Annotated[int, Meta(ge=1, le=MAX_AMOUNT, description="Minor units")]
AmountOrZero = Annotated[int, Meta(ge=0, le=MAX_AMOUNT, description="Minor units")]
CardValue = Annotated[str, Meta(pattern=CARD_PATTERN, max_length=2)]
Word = Annotated[str, Meta(min_length=1, max_length=64, pattern=_PRINTABLE)]
Name = Annotated[str, Meta(max_length=80, pattern=_PRINTABLE)]
Text = Annotated[str, Meta(max_length=300, pattern=_PRINTABLE)]
Chips = Annotated[
    dict[Amount, Annotated[int, Meta(ge=0, le=100_000)]],
    Meta(max_length=20, description="How many chips of each denomination, in minor units"),
]


Ask = Annotated[
    bool,
    Meta(description="If it looks mistaken, refuse it as needs-confirmation, with a question"),
]


class Approval(Struct, frozen=True, forbid_unknown_fields=True):
    """A second person's id and PIN, or badge, or the badge just scanned at the table."""

    staff: Word | None = None
    pin: Word | None = None
    badge: Word | None = None
    scanned: bool = False


class Command(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[Word, Meta(description="Made by the sender. A retry uses the same one.")]
    approval: Approval | None = None

    name: ClassVar[str]
    roles: ClassVar[Roles] = DEALERS
    # Only from the dealer who has the table, so that each round knows its dealer.
    by_dealer: ClassVar[bool] = True

    # A preview of a count would give the expected figure away, so few commands have one.
    has_preview: ClassVar[bool] = False
    # The fields that came after the first release. At their defaults, they are not in a digest.
    later_fields: ClassVar[tuple[str, ...]] = ()

    def run(self, draft: Draft) -> str | None:
        """Add the command's entries, or raise Refusal. May return a message for its sender."""
        raise NotImplementedError

    def body(self) -> dict[str, Any]:
        """Without credentials, and as the first release would have it if it can be."""
        plain: dict[str, Any] = msgspec.to_builtins(
            msgspec.structs.replace(self, approval=None), str_keys=True
        )
        for field in msgspec.structs.fields(self) if self.later_fields else ():
            if field.name in self.later_fields and getattr(self, field.name) == field.default:
                del plain[field.name]
        return plain

    def digest(self, actor: str) -> str:
        """Tells a retry from another command under the same id."""
        body = msgspec.json.encode((actor, self.name, self.body()), order="sorted")
        return hashlib.sha256(body).hexdigest()[:16]


def check_prompt(state: State, prompt: int | None) -> None:
    if prompt != state.prompt:
        raise Refusal(
            f"The table has moved on: this answers prompt {prompt}, not prompt {state.prompt}",
            "stale",
        )


def check_running(state: State) -> None:
    for stop in state.stops.values():
        raise Refusal(f"Play is stopped: {stop.text}", "stopped")


def check_open(state: State) -> None:
    if state.books.status != "open":
        raise Refusal(f"The table is {state.books.status}: count the tray to open it")


def check_not_closed(state: State) -> None:
    """Unlike `check_open`, this lets a table pass that plays without the system."""
    if state.books.status == "closed":
        raise Refusal("The table is closed: count the tray to open it")


def check_between_rounds(state: State) -> None:
    if state.round:
        raise Refusal("Finish the round first")


def check_bets_tracked(state: State) -> None:
    if not state.procedure.tracks_bets:
        raise Refusal("This table does not track bets: a supervisor rates its players instead")


class PlayCommand(Command, frozen=True, kw_only=True):
    """It names the prompt that it answers, so a double tap changes nothing."""

    prompt: Seq

    def run(self, draft: Draft) -> None:
        check_prompt(draft.state, self.prompt)
        check_open(draft.state)
        check_running(draft.state)
        self.answer(draft)

    def answer(self, draft: Draft) -> None:
        raise NotImplementedError
