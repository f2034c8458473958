"""What a consumer is sent. These types are public, and no field of theirs holds a card."""

from typing import Literal

from msgspec import Struct

EventKind = Literal[
    "round-finished",
    "round-amended",
    "buy-in",
    "buy-in-corrected",
    "buy-in-voided",
    "rating",
    "alert-raised",
    "alert-handled",
    "players-joined",
    "players-parted",
    "cage-step",
    "cage-step-undone",
    "cash-step",
    "cash-step-undone",
]


class FeedWager(Struct, frozen=True):
    spot: str
    bet: int
    result: int
    house_edge: float | None


class FeedSeat(Struct, frozen=True):
    seat: int
    player: str
    wagers: tuple[FeedWager, ...]
    mispaid: int


class FeedRound(Struct, frozen=True):
    number: int
    game: str
    dealer: str
    started: str
    finished: str
    voided: bool
    winner: str
    rake: int
    seats: tuple[FeedSeat, ...]


class FeedBuyIn(Struct, frozen=True):
    tender: str
    amount: int
    seat: int
    player: str
    day: str
    reference: str


class FeedRating(Struct, frozen=True):
    player: str
    game: str
    supervisor: str
    opened: str
    closed: str | None
    rounds: int
    average_bet: int
    spot: str
    house_edge: float | None
    result: int | None


class FeedAlert(Struct, frozen=True):
    detector: str
    text: str
    people: tuple[str, ...]
    rounds: tuple[str, ...]
    state: Literal["open", "acknowledged", "closed"]


class FeedJoin(Struct, frozen=True):
    player: str
    into: str
    joined: bool


class FeedCageStep(Struct, frozen=True):
    step: Literal["passed", "repaid"]
    marker: str
    amount: int
    player: str
    day: str


class FeedCashStep(Struct, frozen=True):
    step: Literal["identified", "filed"]
    player: str
    day: str
    cash_in: int
    cash_out: int
    reference: str
    undone: bool


class FeedEvent(Struct, frozen=True, omit_defaults=True):
    """It has one of the optional fields: the whole of its subject, as that now stands."""

    id: str
    cursor: str
    kind: EventKind
    subject: str
    table: str
    time: str
    currency: str
    round: FeedRound | None = None
    buy_in: FeedBuyIn | None = None
    rating: FeedRating | None = None
    alert: FeedAlert | None = None
    join: FeedJoin | None = None
    cage_step: FeedCageStep | None = None
    cash_step: FeedCashStep | None = None


class FeedPage(Struct, frozen=True):
    events: list[FeedEvent]
    cursor: str
    more: bool
