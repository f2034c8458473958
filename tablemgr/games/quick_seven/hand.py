"""One hand of Quick Seven, a player's or the dealer's."""

from enum import StrEnum

from tablemgr.cards import Card

SEVEN = 7


def value(card: Card) -> int:
    return 1 if card[0] in "AJQK" else 10 if card[0] == "T" else int(card[0])


class Phase(StrEnum):
    DRAWING = "drawing"
    # The player has a choice.
    QUICK_SEVEN = "quick-seven"
    DEALT_BUST = "dealt-bust"
    OVER = "over"
    OPEN = "open"
    # The hand is finished.
    STANDING = "standing"
    BUST = "bust"
    COLLECTED = "collected"
    CHALLENGE = "challenge"
    HAZARD = "hazard"
    DECLINED = "declined"
    VOID = "void"


class Cards:
    """The cards of a hand, with its one discard."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.cards: list[Card] = []
        self.discarded: int | None = None  # An index into the cards.
        self.total = 0
        self.phase = Phase.DRAWING

    def add(self, card_id: int, card: Card) -> None:
        self.ids.append(card_id)
        self.cards.append(card)
        self.total += value(card)
        if self.discarded is None:
            self._before_discard()
        elif len(self.cards) == 2 and self.total > SEVEN:
            self.phase = Phase.DEALT_BUST
        else:
            self._after_discard()

    def discards(self) -> list[int]:
        """The cards that leave seven or less: highest total first, then the latest card."""
        legal = [i for i, card in enumerate(self.cards) if self.total - value(card) <= SEVEN]
        return sorted(legal, key=lambda i: (value(self.cards[i]), -i))

    def discard(self, index: int) -> None:
        self.discarded = index
        self.total -= value(self.cards[index])
        self._after_discard()

    def _before_discard(self) -> None:
        if self.total == SEVEN:
            self.phase = Phase.QUICK_SEVEN if len(self.cards) == 1 else Phase.STANDING
        elif self.total > SEVEN:
            discards = self.discards()
            if value(self.cards[discards[0]]) == value(self.cards[discards[-1]]):
                self.discard(discards[0])
            else:
                self.phase = Phase.OVER

    def _after_discard(self) -> None:
        if self.total == 0:  # The first card was the discard: another comes unasked.
            self.phase = Phase.DRAWING
        elif self.total < SEVEN:
            self.phase = Phase.OPEN
        else:
            self.phase = Phase.STANDING if self.total == SEVEN else Phase.BUST


def play_for_dealer(hand: Cards) -> None:
    """The dealer keeps the highest total, hits four or less, and stands on five or more."""
    if hand.phase is Phase.OVER:
        hand.discard(hand.discards()[0])
    if hand.phase is Phase.OPEN:
        hand.phase = Phase.DRAWING if hand.total <= 4 else Phase.STANDING
