"""All that a table knows. It holds secret cards: only views leave the process."""

from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.cards import Card
from tablemgr.games.protocol import Game, Procedure
from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.journal.wagers import Wager, WagerOnHand
from tablemgr.pit.books import Books
from tablemgr.pit.differences import Difference
from tablemgr.table.alerts import Alerts
from tablemgr.table.script import Dealt, Placement, Rules, Script, game_under


class Route(NamedTuple):
    """A way that chips go in a round. The transfers along one route add up."""

    source: str
    destination: str
    reason: str
    wager: Wager
    hand: str

    @property
    def seat(self) -> int:
        return self.wager.seat

    @property
    def staked(self) -> WagerOnHand:
        return WagerOnHand(self.wager, self.hand)

    def into(self, account: str) -> int:
        """1 if it leads into the account, -1 if it leads out of it, and else 0."""
        if account == self.destination:
            return 1
        return -1 if account == self.source else 0


class Round(Struct, frozen=True):
    """A script, and what has been recorded of its outcome."""

    number: int
    script: Script
    players: dict[int, str]
    approved_bets: dict[Wager, int]  # As dealt, or as a supervisor last ruled.
    placed: dict[int, Placement] = field(default_factory=dict)
    shown: frozenset[int] = frozenset()
    moved: dict[Route, int] = field(default_factory=dict)
    last_card: int = 0  # The seq at which a card was last placed or shown.
    last_ruling: int = 0
    allowed_copies: frozenset[int] = frozenset()  # Too many, but a supervisor let play go on.
    voided: play.RoundVoided | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        return self.script.lineup.seats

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
    shows_burn: bool = False  # The next burn card is shown, and sets how many more are burned.
    shuffle_due: str = ""  # Why.
    rounds_left: int = 0  # How many may still start although a shuffle is due.
    # Copies of each card in this shoe's finished rounds.
    shown: dict[Card, int] = field(default_factory=dict)
    unshown: dict[Card, int] = field(default_factory=dict)
    burned: tuple[Dealt, ...] = ()  # Since the last round ended.

    @property
    def must_shuffle(self) -> bool:
        return bool(self.shuffle_due) and not self.rounds_left


class State(Struct, frozen=True):
    seq: int = 0
    time: str = ""
    table: str = ""
    format: int = 1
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
    bets: dict[Wager, int] = field(default_factory=dict)  # For the next round.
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
    differences: dict[int, Difference] = field(default_factory=dict)  # Not yet answered.

    @property
    def game(self) -> Game:
        """The round's rules while one is in play, else the next round's."""
        return game_under(self.round.script.rules if self.round else self.rules)

    @property
    def procedure(self) -> Procedure:
        return self.game.procedure(self.house)

    def bets_of(self, seat: int) -> dict[Wager, int]:
        return {wager: amount for wager, amount in self.bets.items() if wager.seat == seat}

    @property
    def at_rest(self) -> bool:
        """No secret card is in play, so the journal can be sealed."""
        return self.round is None and not self.held
