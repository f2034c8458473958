"""All that a table knows. It holds secret cards: only views leave the process."""

from functools import lru_cache

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.cards import Card
from tablemgr.games.protocol import Game, Move
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.pit.books import Books
from tablemgr.table.alerts import Alerts


class Rules(Struct, frozen=True):
    game: str
    json: bytes  # As text, so that a script can be a cache key.


@lru_cache(maxsize=16)
def game_under(rules: Rules) -> Game:
    return GAMES[rules.game].from_journal(msgspec.json.decode(rules.json))


class Dealt(Struct, frozen=True):
    """A card out of the shoe. `card` is None if it failed to read."""

    id: int
    card: Card | None
    answered: bool = False

    def __repr__(self) -> str:
        return f"Dealt({self.id})"  # Keeps the value out of logs and tracebacks.


class Decision(Struct, frozen=True):
    id: int
    move: Move
    cards: int  # How many were on the felt.
    undo_by: str | None = None


class Script(Struct, frozen=True):
    """What a round is a function of."""

    rules: Rules
    stakes: tuple[tuple[int, int], ...]
    button: int | None
    cards: tuple[Dealt, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Cards that were face down at a correction. If it moves one to where it would be seen, that
    # waits for the dealer to turn it up.
    veiled: frozenset[int] = frozenset()


class Placement(Struct, frozen=True):
    to: play.Place
    seat: int = 0
    face_up: bool = False


Route = tuple[str, str, str, int]  # Source, destination, reason and seat.


class Round(Struct, frozen=True):
    """A script, and what has been recorded of its outcome."""

    number: int
    script: Script
    players: dict[int, str]
    dealer_bets: dict[int, int]
    # By seat, and whether for the dealer: as dealt, or as a supervisor last ruled.
    approved_bets: dict[tuple[int, bool], int]
    placed: dict[int, Placement] = field(default_factory=dict)
    shown: frozenset[int] = frozenset()
    moved: dict[Route, int] = field(default_factory=dict)
    last_card: int = 0  # The seq at which a card was last placed or shown.
    last_ruling: int = 0
    allowed_copies: frozenset[int] = frozenset()  # Too many, but a supervisor let play go on.
    voided: play.RoundVoided | None = None

    @property
    def face_down(self) -> frozenset[int]:
        """The cards on the felt that were read, but never shown."""
        return frozenset(dealt.id for dealt in self.script.cards if dealt.card) - self.shown

    def rewound(self, decisions: int) -> "Round":
        """With only its first decisions. Cards may then land face up that never were."""
        earlier = self.script.decisions[:decisions]
        return replace(self, script=replace(self.script, decisions=earlier, veiled=self.face_down))


class Shoe(Struct, frozen=True):
    shuffles: int = 0
    dealt: int = 0
    burns_due: int = 0
    shuffle_due: str = ""  # Why.
    # Copies of each card in this shoe's finished rounds.
    shown: dict[Card, int] = field(default_factory=dict)
    unshown: dict[Card, int] = field(default_factory=dict)
    burned: tuple[Dealt, ...] = ()  # Since the last round ended.


class State(Struct, frozen=True):
    seq: int = 0
    time: str = ""
    table: str = ""
    training: bool = False
    public_key: str = ""
    epoch: int = 1
    house: lifecycle.House = lifecycle.House()
    rules: Rules = Rules("", b"")
    rules_seq: int = 0
    file_rules: Rules | None = None  # As table.toml last had them.
    prompt: int = 0
    dealer: str | None = None
    dealer_name: str = ""
    seats: dict[int, pit.SeatChanged] = field(default_factory=dict)
    bets: dict[int, int] = field(default_factory=dict)
    dealer_bets: dict[int, int] = field(default_factory=dict)
    button: int | None = None  # In the last round to start.
    moved_button: int | None = None
    rounds: int = 0
    round: Round | None = None
    held: tuple[Dealt, ...] = ()
    carried: int = 0  # Held cards up to this id are the next round's.
    last_unread: int = 0
    keying: bool = False
    shoe: Shoe = Shoe()
    stops: dict[int, play.Stopped] = field(default_factory=dict)
    devices: dict[str, lifecycle.DeviceChanged] = field(default_factory=dict)
    floor_called: bool = False
    books: Books = Books()
    alerts: Alerts = Alerts()

    @property
    def game(self) -> Game:
        """The round's rules while one is in play, else the next round's."""
        return game_under(self.round.script.rules if self.round else self.rules)

    @property
    def at_rest(self) -> bool:
        """No secret card is in play, so the journal can be sealed."""
        return self.round is None and not self.held
