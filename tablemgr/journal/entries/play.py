"""Entries about cards, rounds and rulings.

`round` is None for a card that belongs to no round yet. Entries that name a finished round amend
it; they lie between a Ruling and a RoundAmended.
"""

from typing import Literal

from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.journal.entries.base import Data
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager, WagerOnHand


class Shuffled(Data, frozen=True):
    """Cards that are held, or on the felt in mid-round, count as dealt from the new shoe."""

    kind = "shuffled"
    burns: int = 0
    shown: bool = False  # The first burn card is shown, and sets how many more are burned.


class BurnsSet(Data, frozen=True):
    """The burn card that was shown calls for this many more."""

    kind = "burns-set"
    burns: int


class BurnsCounted(Data, frozen=True):
    """The shoe says that only this many burns are left. The others have gone, unread."""

    kind = "burns-counted"
    routine = True

    left: int


class ShoePlaced(Data, frozen=True):
    """Where a shoe that runs the game itself says that a card goes."""

    kind = "shoe-placed"
    routine = True

    card_id: int
    hand: str
    number: int = 0


class ShoeEnded(Data, frozen=True):
    """How such a shoe says that the round with this last card ended. No winner: it gave it up."""

    kind = "shoe-ended"
    routine = True

    card_id: int
    winner: str = ""
    marks: tuple[str, ...] = ()


class ShuffleDue(Data, frozen=True):
    kind = "shuffle-due"
    why: str
    rounds: int = 0  # How many may still start before it.
    tapped: bool = False  # The dealer said that the cut card is out, and may take that back.


class ShuffleNotDue(Data, frozen=True):
    """The cut card was tapped in error."""

    kind = "shuffle-not-due"


class KeyingSet(Data, frozen=True):
    """While the shoe is broken, the dealer keys the cards."""

    kind = "keying-set"
    on: bool


class CardRead(Data, frozen=True):
    """A card left the shoe, and joins the held cards. `card` is None if it failed to read.

    With `before` it goes in front of that card instead, be it held or on the felt.
    """

    kind = "card-read"
    routine = True
    card: Card | None
    keyed: bool = False
    before: int | None = None
    round: int | None = None
    answered: bool = False  # The shoe was in doubt, and the dealer said that a card had left it.


Place = Literal["seat", "dealer", "board", "burn", "held"]


class CardPlaced(Data, frozen=True):
    """Where a card went. A correction places it again. `card` is set only if it is face up."""

    kind = "card-placed"
    routine = True
    card_id: int
    to: Place
    round: int | None = None
    seat: int = 0
    face_up: bool = False
    card: Card | None = None
    hand: str = ONLY_HAND
    moved: bool = False  # The rules moved it from another hand, as in a split.


class CardShown(Data, frozen=True):
    """A card was turned up, or keyed in where it lies face up."""

    kind = "card-shown"
    routine = True
    round: int
    card_id: int
    card: Card


class Peeked(Data, frozen=True):
    """Whether a face-down card has one of these ranks. Nothing more of it is given away."""

    kind = "peeked"
    routine = True
    round: int
    card_id: int
    ranks: str
    found: bool
    keyed: bool = False  # The card failed to read, so the dealer looked.


class CardExposed(Data, frozen=True):
    """A face-down or held card was seen by those at the table, and stays in the round."""

    kind = "card-exposed"
    round: int
    card_id: int


class CardReplaced(Data, frozen=True):
    """`old` is None where a failed read gets its value."""

    kind = "card-replaced"
    card_id: int
    old: Card | None
    new: Card
    keyed: bool
    round: int | None = None


class CardRemoved(Data, frozen=True):
    """Struck: it never left the shoe. Burned: it is dead. Returned: it is back in the deck."""

    kind = "card-removed"
    card_id: int
    how: Literal["struck", "burned", "returned"]
    round: int | None = None


class CardsCarried(Data, frozen=True):
    """The held cards are the next round's first."""

    kind = "cards-carried"


class BetSet(Data, frozen=True):
    """A seat's bet from the next round on, or its bet for the dealer in the next round alone."""

    kind = "bet-set"
    routine = True
    seat: int
    amount: int
    for_dealer: bool = False
    spot: str = MAIN

    @property
    def wager(self) -> Wager:
        return Wager(self.seat, self.spot, self.for_dealer)


class ButtonMoved(Data, frozen=True):
    """This seat has the button in the next round."""

    kind = "button-moved"
    seat: int


class Bet(Struct, frozen=True, omit_defaults=True):
    seat: int
    amount: int
    spot: str = MAIN
    for_dealer: bool = False

    @property
    def wager(self) -> Wager:
        return Wager(self.seat, self.spot, self.for_dealer)


class RoundStarted(Data, frozen=True):
    kind = "round-started"
    round: int
    rules: int  # The seq of the rules in force.
    first_card: int  # No card of the round was read before this seq.
    dealer: str
    stakes: dict[int, int]  # The stacks in poker. Format 1 has a banked game's bets here too.
    players: dict[int, str]  # Every seat that is in the round.
    button: int | None = None
    dealer_bets: dict[int, int] = {}  # noqa: RUF012 (Only in format 1.)
    bets: tuple[Bet, ...] = ()
    untracked: bool = False  # Nobody keyed its bets.

    def amounts(self) -> dict[Wager, int]:
        """Each bet or stack, in either format."""
        amounts = {Wager(seat): amount for seat, amount in self.stakes.items()}
        for seat, amount in self.dealer_bets.items():
            amounts[Wager(seat, for_dealer=True)] = amount
        return amounts | {bet.wager: bet.amount for bet in self.bets}


class Decided(Data, frozen=True):
    """A move, made with `cards` cards on the felt. With `before`, it precedes that decision."""

    kind = "decided"
    routine = True
    round: int
    seat: int
    action: str
    cards: int
    amount: int | None = None
    card: Card | None = None
    before: int | None = None
    ruled: bool = False  # By a supervisor, so the dealer cannot undo it.
    hand: str = ONLY_HAND  # A decision that a correction would pass to another hand is struck.
    drawn: bool = False  # Nobody tapped it: the next card out of the shoe made it.


class DecisionStruck(Data, frozen=True):
    kind = "decision-struck"
    routine = True
    round: int
    decision_id: int


class Opening(Struct, frozen=True, omit_defaults=True):
    """How a round of betting began."""

    street: int
    seat: int
    open_pair: bool = False  # A pair allowed the big bet.


class BettingKept(Data, frozen=True):
    """From here on these openings hold, whatever the cards say. It replaces any earlier list."""

    kind = "betting-kept"
    round: int
    openings: tuple[Opening, ...]


class BetCorrected(Data, frozen=True):
    """A seat joins the round with `player`, and leaves it with its last bet of its own."""

    kind = "bet-corrected"
    round: int
    seat: int
    old: int
    new: int
    for_dealer: bool = False
    player: str | None = None
    ruled: bool = False
    spot: str = MAIN

    @property
    def wager(self) -> Wager:
        return Wager(self.seat, self.spot, self.for_dealer)


class Transfer(Data, frozen=True):
    """With `reverses`, it takes back what went the other way for the same reason."""

    kind = "transfer"
    routine = True
    source: str
    destination: str
    amount: int
    reason: str
    round: int | None = None
    seat: int = 0
    reverses: bool = False
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ONLY_HAND

    @property
    def wager(self) -> Wager:
        # Format 1 marks a bet for the dealer by its reason.
        return Wager(self.seat, self.spot, self.for_dealer or self.reason == "dealer-bet")


RulingCategory = Literal["correction", "void", "override", "keyed-card", "mispay", "ruling"]


class Ruling(Data, frozen=True):
    """Opens every correction. `approver` is None for what a dealer may do alone."""

    kind = "ruling"
    what: str  # The command's name.
    text: str
    round: int | None = None
    seat: int = 0
    approver: str | None = None
    reason: str = ""
    category: RulingCategory | None = None  # For the exceptions report. Format 1 has none.


class Movement(Struct, frozen=True):
    seat: int
    verb: Literal["pay", "take", "return"]
    amount: int


class Standing(Struct, frozen=True, omit_defaults=True):
    seat: int
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ONLY_HAND


class RoundVoided(Data, frozen=True):
    """Every wager goes back, except those that stand. Tips and drift stand too."""

    kind = "round-voided"
    round: int
    standing: tuple[int, ...]  # The seats of the wagers that stand.
    movements: tuple[Movement, ...]
    wagers: tuple[Standing, ...] = ()  # Format 1 names only their seats.

    def stands(self, staked: WagerOnHand) -> bool:
        if not self.wagers:
            return staked.wager.seat in self.standing
        return Standing(*staked.wager, staked.hand) in self.wagers


class WagerResult(Struct, frozen=True, omit_defaults=True):
    seat: int
    bet: int  # As it was first placed. 0 if it went back, or if a move placed it.
    result: int
    spot: str = MAIN
    for_dealer: bool = False
    commission: int = 0  # Kept from the win, or owed on it. `result` is what is left.

    @property
    def wager(self) -> Wager:
        return Wager(self.seat, self.spot, self.for_dealer)


class Outcome(Data, frozen=True):
    """A round's totals, as its transfers add up."""

    round: int
    results: dict[int, int]  # What each seat won or lost.
    wagers: dict[int, int]  # Each seat's first bets; in poker, all that it put in and left in.
    house: int  # What the tray gained, bets for the dealer included.
    rake: int
    voided: bool
    discarded: tuple[int, ...] = ()  # Card ids, for a replay: a forced discard is no decision.
    by_wager: tuple[WagerResult, ...] = ()  # In a banked game. Format 1 has none.
    winner: str = ""  # In a game where a round ends alike for every seat.
    marks: tuple[str, ...] = ()

    def players_wagers(self) -> list[WagerResult]:
        """Without the bets for the dealer. In format 1 and in poker, there is one for each seat."""
        if self.by_wager:
            return [one for one in self.by_wager if not one.for_dealer]
        return [WagerResult(s, self.wagers.get(s, 0), won) for s, won in self.results.items()]


class RoundFinished(Outcome, frozen=True):
    """The dealer confirmed the payout."""

    kind = "round-finished"


class RoundAmended(Outcome, frozen=True):
    """A finished round's new totals."""

    kind = "round-amended"
    rake_refund: int = 0  # A drop box is locked, so rake that goes back comes from the tray.


class Called(Data, frozen=True):
    """The screen now calls the chips of the round's transfers so far."""

    kind = "called"
    routine = True
    round: int


class LateCall(Struct, frozen=True, omit_defaults=True):
    """Chips to move for a finished round. The account `players` stands for `player`."""

    source: str
    destination: str
    amount: int
    seat: int = 0  # In that round.
    player: str = ""
    spot: str = MAIN
    for_dealer: bool = False
    hand: str = ONLY_HAND


class LateCalled(Data, frozen=True):
    """The screen calls these chips until the dealer has moved them."""

    kind = "late-called"
    routine = True
    of_round: int
    calls: tuple[LateCall, ...]


class LateCallsDone(Data, frozen=True):
    """For those up to the entry `through`."""

    kind = "late-calls-done"
    routine = True
    through: int


class Mispaid(Data, frozen=True):
    """The seat got `amount` more than it was owed. A recovery has the opposite sign."""

    kind = "mispaid"
    round: int
    seat: int
    amount: int
    recovery: bool = False


StopCause = Literal[
    "check",
    "doubt",
    "overdrawn",
    "leftover",
    "copies",
    "suspect",
    "must-void",
    "disagrees",
    "exposed",
]


class Stopped(Data, frozen=True):
    kind = "stopped"
    cause: StopCause
    text: str
    card_ids: tuple[int, ...] = ()  # The copies that are too many.
    card: Card | None = None  # What a doubtful read would be. It is secret.


class Resumed(Data, frozen=True):
    kind = "resumed"
    stop: int
    approver: str | None = None
