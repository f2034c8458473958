"""What pages draw. They hold no rules: they show a view and offer the actions that it lists."""

from typing import Any, Literal

from msgspec import Struct

from tablemgr.games.protocol import FeltCard, Hand, Payout, Pot, Spot
from tablemgr.games.scoreboard import Scoreboard
from tablemgr.journal.wagers import MAIN
from tablemgr.table.calls import Verb


class Pick(Struct, frozen=True):
    label: str
    body: dict[str, Any]  # Merged into the command's body.


class Field(Struct, frozen=True, omit_defaults=True):
    """Something to ask for. The answer goes into the command's body under `name`.

    amount: minor units, from `least` to `most` in steps of `step`; `clears` also allows 0.
    number: a whole number. card: "Th". text: a string, with `suggestions` to tap.
    secret: a string that is not echoed. chips: {denomination: how many}, over the keys of
    `value`, or without it the view's chips.
    pick: one of `picks`. rules: the object in `value`, with its values edited as text.
    several: a list, of what one or more of `picks` have under `name`.
    """

    name: str
    kind: Literal["amount", "number", "card", "text", "secret", "chips", "pick", "rules", "several"]
    label: str
    optional: bool = False
    value: Any = None
    least: int | None = None
    most: int | None = None
    step: int | None = None
    clears: bool = False
    picks: tuple[Pick, ...] = ()
    suggestions: tuple[str, ...] = ()


class Action(Struct, frozen=True, omit_defaults=True):
    """A button. It posts `body`, the answers to `fields` and a new `id` to /commands/{command}.

    With `preview`, post the same to /previews/{command} first, and show the effect.
    `signer` says who must add their credentials as `approval`: "A supervisor".
    With `asks`, a client that can put a question adds `ask`. A `brief` receipt needs no tap.
    """

    label: str
    command: str
    body: dict[str, Any]
    fields: tuple[Field, ...] = ()
    note: str = ""  # Where it sends the first held card, or a line of help.
    preview: bool = False
    signer: str = ""
    asks: bool = False
    brief: bool = False


class Link(Struct, frozen=True):
    label: str
    href: str


class Panel(Struct, frozen=True, omit_defaults=True):
    title: str
    lines: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()
    links: tuple[Link, ...] = ()


class Menu(Struct, frozen=True):
    title: str
    panels: tuple[Panel, ...]


PromptKind = Literal[
    "closed",  # Waiting for an opener.
    "paused",  # Play without the system.
    "open",  # At a table with no rounds.
    "shuffle",
    "commission",  # What was marked is collected, before the shuffle.
    "burn",
    "seats",  # Too few bets or players.
    "ready",  # The first card starts the round.
    "draw",
    "choice",
    "key-in",
    "peek",  # The dealer looks at a card that failed to read.
    "pay",
    "stopped",
]


class Prompt(Struct, frozen=True):
    id: int
    kind: PromptKind
    text: str  # The one large line.
    detail: str = ""
    seat: int | None = None  # Whose turn or card it is; 0 is the dealer.
    to: str = ""  # Where the next card goes: seat, dealer, board or burn.
    cause: str = ""  # Why play is stopped.
    actions: tuple[Action, ...] = ()
    hand: str = ""  # Whose turn or card it is, among several hands.
    window: bool = False  # Any seat may answer, in any order.


class SeatWager(Struct, frozen=True, omit_defaults=True):
    spot: str
    amount: int
    for_dealer: bool = False
    hand: str = ""


class Seat(Struct, frozen=True, omit_defaults=True):
    seat: int
    stake: int  # The player's chips in front of it, on all spots.
    player: str = ""
    stack: int | None = None
    dealer_bet: int = 0
    cards: tuple[FeltCard, ...] = ()  # Of its first hand.
    note: str = ""
    live: bool = True
    button: bool = False
    sitting_out: bool = False  # From the next hand on.
    tap: Action | None = None  # What a tap on the seat does. Without one it opens the seat's menu.
    hands: tuple[Hand, ...] = ()  # All of them, if it has more than one.
    taken: bool = False
    owes: int = 0  # Commission, from finished rounds.
    wagers: tuple[SeatWager, ...] = ()  # Left out if its own main bet is the only one.


class Share(Struct, frozen=True):
    why: str  # "Side pot 1"
    amount: int


class Call(Struct, frozen=True, omit_defaults=True):
    """One thing to do with chips. `amount` is the whole of it, whatever was called before."""

    id: int  # A call that changes gets a new one.
    text: str  # All of it in words: "Pay seat 1: 30 in all (20 more, if the 10 is paid)".
    seat: int  # 0 if it is no seat's, or its player has left.
    verb: Verb
    amount: int
    due: bool  # False once the dealer has seen it and gone on.
    why: str = ""
    change: str = ""  # What to do if an earlier call was carried out.
    in_all: bool = False  # The earlier call went the same way, and is part of `amount`.
    stake: int = 0
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ""
    shares: tuple[Share, ...] = ()  # Of pots.
    commission: int = 0  # Kept from the win, or to be marked. `why` says which.
    of_round: int | None = None  # Only for a finished round.
    repeated: bool = False  # Still due, but shown before the last ruling or the newest call.


class Shoe(Struct, frozen=True):
    shuffles: int
    dealt: int
    size: int
    shuffle_at: int | None  # None where every round has a fresh deck.
    shuffle_due: bool
    keying: bool
    rounds_left: int = 0  # How many may still start although a shuffle is due.


class Device(Struct, frozen=True):
    name: str
    up: bool
    detail: str


class Sign(Struct, frozen=True):
    table: str
    game: str
    title: str
    limits: str
    notices: tuple[str, ...]
    currency: str
    chips: tuple[int, ...]
    training: bool
    spots: tuple[Spot, ...] = ()
    tracks_bets: bool = True
    most_hands: int = 1  # At one seat.
    has_rounds: bool = True


class Head(Struct, frozen=True):
    """The last seal, to be written down at the closer."""

    seq: int
    hash: str
    fingerprint: str


class View(Struct, frozen=True):
    """The table as anyone standing at it could see it, with the dealer's actions."""

    seq: int
    sign: Sign
    round: int | None
    stage: str
    prompt: Prompt
    seats: tuple[Seat, ...]
    middle: Hand | None  # The first hand that is no seat's: the dealer's, or community cards.
    pots: tuple[Pot, ...]
    payouts: tuple[Payout, ...]  # The results so far. To move chips, go by `calls`.
    held: int
    shoe: Shoe
    devices: tuple[Device, ...]
    dealer: str | None
    dealer_name: str
    floor_called: bool
    tools: tuple[Action, ...]  # Small buttons that are always at hand: undo, cut card.
    warnings: tuple[str, ...]
    head: Head | None = None
    hands: tuple[Hand, ...] = ()  # All that are no seat's, if there is more than one.
    cut_off: bool = False  # It has a floor, and cannot reach it.
    calls: tuple[Call, ...] = ()
    late_calls_done: Action | None = None  # Confirms the calls for finished rounds.
    scoreboard: Scoreboard | None = None
    betting: Action | None = None  # With a scoreboard: add `seat`, `spot` and `amount` to its body.


class Preview(Struct, frozen=True):
    """What a command would do, worked out from shown cards only."""

    effects: tuple[str, ...]
    signer: str  # Empty if the dealer may do it alone.
    view: View


class Receipt(Struct, frozen=True):
    id: str
    seq: int  # A view with this seq or a later one shows the command's effect.
    message: str
