"""What a table knows of any game.

A round is played by answering its `need`, one step at a time. A game is never told the value of
a face-down card: it holds the card's id, and asks with `Reveal` when the dealer turns it up.
So nothing that a game says or shows can give a secret away.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Protocol, Self

from msgspec import Struct

from tablemgr.cards import DECK, Card
from tablemgr.files import Section
from tablemgr.games.scoreboard import Colour, Scoreboard
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.entries.play import Opening
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager

DEALER = 0  # In place of a seat number.
VOID = "void"  # An interruption that every game takes: the seat's wagers go back.


class Spot(Struct, frozen=True):
    """A place on the layout where a seat may bet before the round."""

    name: str
    label: str
    least: int
    most: int
    step: int = 1
    needs: str = ""  # Another spot, without which this one takes no bet.
    excludes: str = ""  # Another spot, beside which this one takes no bet.
    opposite: str = ""  # Another spot, to which one tap moves a bet.
    colour: Colour = ""
    marks_commission: bool = False  # A win is paid in full, and its commission is owed.


class Ending(Struct, frozen=True):
    """How a round ended, in a game where it ends alike for every seat."""

    winner: str  # The name of a hand, or "tie".
    marks: tuple[str, ...] = ()  # What else a scoreboard notes: "natural".
    call: str = ""  # "Banker wins, 7 over 5". The journal does not keep it.


class Procedure(Struct, frozen=True):
    """How the table is run between rounds."""

    decks: int
    fresh_each_round: bool = False  # If not, the game is dealt on through a shoe.
    shuffle_at: int | None = None  # How many cards are dealt before a shuffle is due.
    burns_new_shoe: int = 0
    burns_new_dealer: int = 0
    # If it is given, a new shoe's first card is shown, and its rank says how many more to burn.
    burns_by_rank: Mapping[str, int] | None = None
    rounds_after_cut: int = 0  # How many may still start once the cut card is out.
    # A card too many that was seen goes to the next hand that draws. If not, it is burned.
    exposed_card_plays: bool = False
    most_hands: int = 1  # At one seat.
    # The action that a hand needs no tap for at some totals, so that a corrected card may add it.
    stand_action: str = ""
    void_if_empty: bool = False  # If not, a round in which the shoe runs out uses the discards.
    follows_shoe: bool = False  # A shoe may run the game itself, and name each card's hand.
    has_rounds: bool = True  # If not, there are no cards either: the table only keeps the books.
    tracks_bets: bool = True  # If not, nobody keys a bet, and the next card ends a round.
    # Lays out the shoe's results so far, in a game whose players follow them.
    scoreboard: Callable[[tuple[Ending, ...]], Scoreboard] | None = None
    burns_each_street: bool = False
    most_held: int = 8  # With more cards drawn ahead of the taps, play stops.

    @classmethod
    def of_the_house(cls, house: House, decks: int, reserve: int) -> "Procedure":
        """The house's burns and depth. `reserve` cards are kept back, so that a round can end."""
        size = len(DECK) * decks
        return cls(
            decks,
            shuffle_at=min(size * house.shuffle_at_percent // 100, size - reserve),
            burns_new_shoe=house.burn_new_shoe,
            burns_new_dealer=house.burn_new_dealer,
        )


class Lineup(Struct, frozen=True, cache_hash=True):
    """Who is in a round, and with what. A poker seat's one amount is its stack."""

    seats: tuple[int, ...]
    amounts: tuple[tuple[Wager, int], ...]
    button: int | None = None
    openings: tuple[Opening, ...] = ()  # In poker, those that hold although a card was corrected.

    @classmethod
    def of(cls, by_seat: Mapping[int, int], button: int | None = None) -> "Lineup":
        """With one bet or stack for each seat."""
        seats = tuple(sorted(by_seat))
        return cls(seats, tuple((Wager(seat), by_seat[seat]) for seat in seats), button)

    def amount(self, wager: Wager) -> int:
        return dict(self.amounts).get(wager, 0)


class Move(Struct, frozen=True):
    """A decision by a seat or the dealer."""

    seat: int
    action: str
    amount: int | None = None
    card: Card | None = None


class Draw(Struct, frozen=True):
    """The round needs the next card from the shoe."""

    to: Literal["seat", "dealer", "board", "burn"]
    seat: int = DEALER
    face_up: bool = True
    hand: str = ONLY_HAND


class MoveCard(Struct, frozen=True):
    """A card on the felt goes to another hand of its seat, as in a split."""

    card_id: int
    hand: str


class Peek(Struct, frozen=True):
    """The round needs to know whether a face-down card has one of these ranks, and no more."""

    card_id: int
    ranks: str


class Reveal(Struct, frozen=True):
    """The round needs the value of a card that went down earlier."""

    card_id: int


class Choice(Struct, frozen=True):
    """The round needs a move. If a card is drawn instead, that means `by_drawing`."""

    seat: int
    by_drawing: Move | None = None
    hand: str = ONLY_HAND
    window: bool = False  # Any seat may act, in any order, until `seat` ends it.
    window_actions: tuple[str, ...] = ()  # What the window is for, even if no seat can do it now.


Need = Draw | Reveal | Peek | MoveCard | Choice


class Amounts(Struct, frozen=True):
    least: int
    most: int
    step: int


class Option(Struct, frozen=True):
    """A legal move as a button: "Call 20". With `amounts`, the dealer enters its amount."""

    label: str
    move: Move
    amounts: Amounts | None = None
    usual: bool = False  # What most players would choose, if that is not always the first.


class Interruption(Struct, frozen=True):
    """A kind of move that is made out of turn, with a ready option for each case of it."""

    title: str
    options: tuple[Option, ...]
    needs_supervisor: bool


class Payment(Struct, frozen=True, cache_hash=True):
    """A movement of chips. `seat` is whose it is, or DEALER for rake."""

    source: str
    destination: str
    amount: int
    reason: str
    seat: int
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ONLY_HAND


class FeltCard(Struct, frozen=True):
    id: int
    card: Card | None  # None while it is face down.
    mark: Literal["", "discarded", "best"] = ""


class Hand(Struct, frozen=True):
    seat: int  # DEALER for a hand that is no seat's.
    cards: tuple[FeltCard, ...]
    note: str = ""  # "6", "Bust", "All-in", "Two pair, kings and nines"
    stake: int = 0  # The chips in front of the seat.
    live: bool = True
    name: str = ONLY_HAND


class Pot(Struct, frozen=True):
    name: str
    amount: int
    seats: tuple[int, ...] = ()


class Payout(Struct, frozen=True):
    """A result, as the game explains it. What the dealer is told to do comes from the ledger."""

    seat: int
    verb: Literal["pay", "take", "push", "return", "rake"]
    amount: int
    stake: int
    why: str  # "Challenge wins 2 to 1", "Side pot 1"
    at_once: bool = False  # Settled when the hand ended, not at the end of the round.
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ONLY_HAND


class Result(Struct, frozen=True):
    """How a wager ended on one hand."""

    net: int
    why: str  # "Challenge wins 2 to 1"
    at_once: bool = False  # Settled when the hand ended, not at the end of the round.
    void: bool = False
    commission: int = 0  # What the house keeps of a win. `net` is what is left.
    deferred: bool = False  # The win is paid in full, and the commission is owed.


class Stake(Struct, frozen=True, cache_hash=True):
    """The chips of one wager on one hand."""

    wager: Wager
    placed: tuple[tuple[str, int], ...]  # Each reason and amount: the "bet", then a "double".
    result: Result | None = None
    hand: str = ONLY_HAND

    @property
    def amount(self) -> int:
        return sum(amount for _, amount in self.placed)


class Felt(Struct, frozen=True):
    hands: tuple[Hand, ...]
    stakes: tuple[Stake, ...] = ()  # In a banked game.
    pots: tuple[Pot, ...] = ()
    payouts: tuple[Payout, ...] = ()
    stage: str = ""  # "Fifth street"
    ending: Ending | None = None


class Play(Protocol):
    """One round being worked out. It changes as it is played; the table never stores it."""

    @property
    def need(self) -> Need | None:
        """None once the round is over."""

    @property
    def payments(self) -> Sequence[Payment]:
        """Every movement of chips so far, each above zero, in order."""

    @property
    def returned(self) -> Sequence[int]:
        """Ids of cards shuffled back into the deck, which the shoe will rightly read again."""

    def take(self, card_id: int, card: Card | None) -> None:
        """Answer a Draw, Reveal or MoveCard. `card` is None if it is drawn face down, or moved."""

    def peeked(self, found: bool) -> None:
        """Answer a Peek."""
        raise NotImplementedError

    def move(self, move: Move) -> None:
        """Answer a Choice, or interrupt. Raises Refusal, and changes nothing, if it is illegal."""

    def openings(self) -> Sequence[Opening]:
        """In poker, how each round of betting began, once somebody has acted on that."""
        return ()

    def prompt(self) -> str:
        """What the dealer does next, for a Draw, Peek or Choice: "Card to seat 3"."""

    def options(self) -> Sequence[Option]:
        """The moves that answer the present Choice, the most usual first."""

    def interruptions(self) -> Sequence[Interruption]:
        """The moves that can be made out of turn now."""

    def felt(self) -> Felt: ...


class Game(Protocol):
    """A game under one set of rules."""

    name: ClassVar[str]
    # A banked game takes bets against the tray. In poker, seats play their stacks for a pot.
    banked: ClassVar[bool]
    fewest_seats: ClassVar[int]  # 0 if a round may be dealt with no bets.
    # The actions that answer a Choice, for rehearsal files and buttons.
    actions: ClassVar[tuple[str, ...]]
    # The actions that are made out of turn. They include VOID.
    interrupting: ClassVar[frozenset[str]]
    # Each action as a sentence: "{who} discards the {card}", "{who} bets {amount}".
    phrases: ClassVar[Mapping[str, str]]
    # The [rules] of a few typical tables, for the demo.
    examples: ClassVar[Sequence[Mapping[str, Any]]]
    # The body of a new table's [rules], with comments.
    template: ClassVar[str]

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        """From [rules] as people write it. Raises BadInput with the key's name."""

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self: ...

    def to_journal(self) -> dict[str, Any]:
        """Every rule in force, spelt out, in JSON types and minor units."""

    def to_settings(self) -> dict[str, Any]:
        """The same rules as `from_settings` takes them, with amounts as text in major units."""

    @property
    def title(self) -> str:
        """For people. A game may take it from its rules."""

    @property
    def seats(self) -> Sequence[int]:
        """The seats' numbers, rising."""

    @property
    def decks(self) -> int: ...

    @property
    def spots(self) -> Sequence[Spot]:
        """The most usual first. Poker has none."""

    @property
    def chip(self) -> int:
        """Every bet or stack is a multiple of it."""

    def procedure(self, house: House) -> Procedure: ...

    def limits(self) -> str:
        """For the table's sign: "Bets 5 to 500"."""

    def notices(self) -> Sequence[str]:
        """Short lines for the players' display: payouts and house rules."""

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        """Who of `seats` has the button after `last` had it. None in a game without one."""

    def start(self, lineup: Lineup) -> Play: ...
