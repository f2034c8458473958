"""A hand, a seat with its hands, and what the rules let a hand do."""

from enum import Enum

from tablemgr.cards import RANKS, Card
from tablemgr.games.blackjack.rules import DOUBLING_TOTALS, Rules
from tablemgr.games.protocol import FeltCard
from tablemgr.journal.wagers import ONLY_HAND

BEST = 21
ACE, TENS = "A", "TJQK"
# By their place in the order of play. A split renames those that have yet to play.
HAND_NAMES = (ONLY_HAND, "2", "3", "4")
POINTS = {rank: 1 if rank == ACE else 10 if rank in TENS else int(rank) for rank in RANKS}


class Status(Enum):
    OPEN = "open"
    STANDING = "standing"
    BLACKJACK = "blackjack"
    BUST = "bust"
    SURRENDERED = "surrendered"
    EVEN_MONEY = "even-money"


class Hand:
    """Its cards are face up."""

    def __init__(self, *, split: bool = False) -> None:
        self.split = split  # It came of a split, so it is never a blackjack.
        self.laid: list[FeltCard] = []
        self.cards: list[Card] = []
        self.total = 0
        self.soft = False
        self.status = Status.OPEN
        self.doubled = False
        self.doubled_for: int | None = None  # If it was for less than the bet.
        self.stood_by_choice = False
        self._hard_total = 0
        self._has_ace = False

    def add(self, card_id: int, card: Card) -> None:
        self.laid.append(FeltCard(card_id, card))
        self.cards.append(card)
        self._hard_total += POINTS[card[0]]
        self._has_ace |= card[0] == ACE
        self.soft = self._has_ace and self._hard_total + 10 <= BEST
        self.total = self._hard_total + 10 if self.soft else self._hard_total
        if self.total > BEST:
            self.status = Status.BUST
        elif self.total == BEST and len(self.cards) == 2 and not self.split:
            self.status = Status.BLACKJACK
        elif self.total == BEST or self.doubled:
            self.status = Status.STANDING

    def halves(self) -> list["Hand"]:
        """The two hands that a split makes of it."""
        hands = [Hand(split=True), Hand(split=True)]
        for hand, laid, card in zip(hands, self.laid, self.cards, strict=True):
            hand.add(laid.id, card)
        return hands

    @property
    def stood_unplayed(self) -> bool:
        """This is what the screen has of a hand that the dealer passed over."""
        return self.stood_by_choice and len(self.cards) == 2


class Seat:
    def __init__(self, number: int, bet: int) -> None:
        self.number = number
        self.bet = bet
        self.hands = [Hand()]
        self.first_cards: list[Card] = []  # As dealt, for the side bets.
        self.insurance: int | None = None  # 0 if it is taken where bets are not tracked.
        self.void = False

    def name_of(self, hand: Hand) -> str:
        return HAND_NAMES[self.hands.index(hand)]


def legal_actions(rules: Rules, hand: Hand, hands: int) -> list[str]:
    """For an open hand of two cards or more, at a seat with that many hands."""
    if len(hand.cards) > 2:
        return ["stand", "hit"]
    first, second = hand.cards
    split_ace = hand.split and first[0] == ACE
    actions = ["stand"]
    if rules.hit_split_aces or not split_ace:
        actions.append("hit")
        may_double = rules.double_after_split or not hand.split
        if may_double and hand.total in DOUBLING_TOTALS[rules.double_on]:
            actions.append("double")
    pair = POINTS[first[0]] == POINTS[second[0]]
    if pair and hands < rules.split_hands and (rules.resplit_aces or not split_ace):
        actions.append("split")
    if rules.surrender and not hand.split:
        actions.append("surrender")
    return actions


def dealer_draws(rules: Rules, hand: Hand) -> bool:
    return hand.total < 17 or (rules.hits_soft_17 and hand.soft and hand.total == 17)
