"""Cards are two letters, rank then suit: "Th", "As"."""

import re

from tablemgr.refusal import BadInput

Card = str

RANKS = "23456789TJQKA"
ACE_TO_KING = "A23456789TJQK"
SUITS = "cdhs"  # Lowest first, where a tie goes by suit.
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
CARD_PATTERN = "^[2-9TJQKA][cdhs]$"

_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
# Phones follow a suit sign with a variation selector.
_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people type it: "10h", "TH", "t♥"."""
    typed = text.strip().translate(_PLAIN).replace("10", "T")
    card = typed[:1].upper() + typed[1:].lower()
    if card not in DECK:
        raise BadInput(
            f"{text[:20]!r} is not a card: write a rank (2-9, T or 10, J, Q, K, A) "
            "and a suit (c, d, h, s)"
        )
    return card


def parse_cards(text: str) -> list[Card]:
    return [parse_card(word) for word in re.split(r"[\s,;]+", text) if word]


def card_name(card: Card) -> str:
    """A card as it is shown to people: "10♥"."""
    return card[0].replace("T", "10") + _SIGNS[card[1]]
