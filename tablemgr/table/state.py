"""All that a table knows. It holds secret cards: only views leave the process."""

from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.cards import Card
from tablemgr.games.protocol import Ending, Game, Procedure
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import lifecycle, pit, pit_corrections, play
from tablemgr.journal.wagers import Wager
from tablemgr.pit.books import Books
from tablemgr.pit.differences import Difference
from tablemgr.table.alerts import Alerts
from tablemgr.table.calls import Calls
from tablemgr.table.route import Route
from tablemgr.table.script import Dealt, Placement, Rules, Script, game_under, procedure_under
from tablemgr.table.shoe_says import ShoeSays
from tablemgr.table.work_out import work_out


class Round(Struct, frozen=True):
    """A script, and what has been recorded of its outcome."""

    number: int
    script: Script
    players: dict[int, str]
    approved_bets: dict[Wager, int]  # As dealt, or as a supervisor last ruled.
    placed: dict[int, Placement] = field(default_factory=dict)
    shown: frozenset[int] = frozenset()
    moved: dict[Route, int] = field(default_factory=dict)
    started: int = 0  # The seq at which it began.
    last_card: int = 0  # The seq at which a card was last placed or shown.
    last_ruling: int = 0
    allowed_copies: frozenset[int] = frozenset()  # Too many, but a supervisor let play go on.
    voided: play.RoundVoided | None = None
    calls: Calls = field(default_factory=Calls)
    resumed: int = 0  # The seq at which a stop was last lifted.
    # Unshown cards that a correction moved or may have moved. No tap but their own shows them.
    displaced: frozenset[int] = frozenset()
    mispaid: tuple[play.Mispaid, ...] = ()
    exposed: frozenset[int] = frozenset()

    @property
    def seats(self) -> tuple[int, ...]:
        return self.script.lineup.seats

    @property
    def face_down(self) -> frozenset[int]:
        """The cards on the felt that were never shown."""
        return frozenset(dealt.id for dealt in self.script.cards) - self.shown

    @property
    def is_over(self) -> bool:
        """Void, or played to its end. It stays in play until it is paid."""
        return self.voided is not None or work_out(self.script).over

    def calls_at(self, seq: int) -> Calls:
        return self.calls.updated(self.moved, () if self.voided else self.seats, seq)

    def rewound(self, decisions: int) -> "Round":
        """With only its first decisions. Cards may then land face up that never were."""
        earlier = self.script.decisions[:decisions]
        return replace(self, script=replace(self.script, decisions=earlier, veiled=self.face_down))


class Shoe(Struct, frozen=True):
    shuffles: int = 0
    first_round: int = 0
    dealt: int = 0
    burns_due: int = 0
    shows_burn: bool = False  # The next burn card is shown, and sets how many more are burned.
    shuffle_due: str = ""  # Why.
    cut_tapped: bool = False  # Nothing but the dealer's tap makes it due.
    rounds_left: int = 0  # How many may still start although a shuffle is due.
    # Copies of each card in this shoe's finished rounds.
    shown: dict[Card, int] = field(default_factory=dict)
    unshown: dict[Card, int] = field(default_factory=dict)
    burned: tuple[Dealt, ...] = ()  # Since the last round ended.
    endings: dict[int, Ending | None] = field(default_factory=dict)  # By round. None if void.

    @property
    def must_shuffle(self) -> bool:
        return bool(self.shuffle_due) and not self.rounds_left


class Keyed(Struct, frozen=True):
    """The card that was keyed last, until anything else happens."""

    card_id: int
    by: str
    dealt_by_tap: bool  # While the shoe is broken. Else only its value was keyed.


class State(Struct, frozen=True, dict=True):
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
    planned_limits: dict[str, dict[str, int]] = field(default_factory=dict)  # By shift.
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
    keyed: Keyed | None = None
    late_calls: dict[int, play.LateCalled] = field(default_factory=dict)
    named_later: dict[str, str] = field(default_factory=dict)  # Unnamed players' new ids.
    wrong_cards: tuple[pit_corrections.PlayerCorrected, ...] = ()  # The latest.
    shoe: Shoe = Shoe()
    shoe_says: ShoeSays = ShoeSays()
    untracked_play: bool = False  # Since the last count, so the ledger's tray is out of date.
    ratings: dict[int, pit.Rated] = field(default_factory=dict)  # Open, or lately closed.
    stops: dict[int, play.Stopped] = field(default_factory=dict)
    devices: dict[str, lifecycle.DeviceChanged] = field(default_factory=dict)
    floor_called: bool = False
    books: Books = Books()
    alerts: Alerts = Alerts()
    differences: dict[int, Difference] = field(default_factory=dict)  # Not yet answered.

    @cached_property
    def game(self) -> Game:
        """The round's rules while one is in play, else the next round's."""
        return game_under(self.round.script.rules if self.round else self.rules)

    @cached_property
    def procedure(self) -> Procedure:
        return procedure_under(self.round.script.rules if self.round else self.rules, self.house)

    @property
    def cards(self) -> tuple[Dealt, ...]:
        """On the felt, and then held."""
        return self.round.script.cards + self.held if self.round else self.held

    @property
    def knows_tray(self) -> bool:
        if self.books.status == "open" and not self.procedure.has_rounds:
            return False
        return not self.untracked_play

    @property
    def tray_is_low(self) -> bool:
        in_use = self.books.status == "open" and self.game.banked and self.knows_tray
        return in_use and self.books.balance(TRAY) < self.house.low_tray

    def seat_of(self, player: str) -> int | None:
        """Where the player of an earlier round is now."""
        ids = (player, self.named_later.get(player))
        return next((seat for seat, who in self.seats.items() if who.player in ids), None)

    def real_players(self, round_: Round) -> dict[int, str]:
        """That round's players by seat, with each wrong player's card put right."""
        players = dict(round_.players)
        for one in self.wrong_cards:
            if players.get(one.seat) == one.old and one.first <= round_.started <= one.last:
                players[one.seat] = one.new
        return players

    def has_left(self, seat: int, round_: Round) -> bool:
        """The player who was dealt in there has gone. Someone else may have sat down."""
        if seat not in self.seats:
            return True
        # A seat that was dealt in late also sat down since the start.
        dealt_to, sat_down = round_.players.get(seat, ""), self.books.people.seated.get(seat, 0)
        same = self.seats[seat].player in (dealt_to, self.named_later.get(dealt_to))
        return bool(dealt_to) and sat_down > round_.started and not same

    def bets_of(self, seat: int) -> dict[Wager, int]:
        return {wager: amount for wager, amount in self.bets.items() if wager.seat == seat}

    @property
    def at_rest(self) -> bool:
        """No secret card is in play, so the journal can be sealed."""
        return self.round is None and not self.held
