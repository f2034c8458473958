"""Hands as values from 1 (an ace) to 10, and what the rules let a seat do with one."""

from typing import NamedTuple

from tablemgr.cards import ACE_TO_KING, DECK, Card

ACE, TEN = 1, 10
VALUES = range(ACE, TEN + 1)
VALUE_OF: dict[Card, int] = {card: min(ACE_TO_KING.index(card[0]) + 1, TEN) for card in DECK}

HIT, STAND, DOUBLE, SPLIT, SURRENDER = "hit", "stand", "double", "split", "surrender"
EVEN_MONEY = "even-money"

Shoe = tuple[int, ...]  # How many aces, twos ... tens.
Values = tuple[int, ...]


class PlayRules(NamedTuple):
    """The rules on which the worth of a hand depends."""

    blackjack_pays: float = 1.5
    hits_soft_17: bool = False
    hole_card: bool = True
    blackjack_takes_all: bool = True  # It matters only with no hole card.
    double_on: range = range(4, 21)
    double_after_split: bool = True
    split_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: bool = False


class Situation(NamedTuple):
    """A hand that is to be played. After a split, its first card is the one that was split."""

    cards: Values
    upcard: int
    hands: int = 1  # How many its seat has.


def fresh_shoe(decks: int) -> Shoe:
    return (*[4 * decks] * 9, 16 * decks)


def is_soft(cards: Values) -> bool:
    return ACE in cards and sum(cards) <= 11


def total(cards: Values) -> int:
    hard = sum(cards)
    return hard + 10 if hard <= 11 and ACE in cards else hard


def is_blackjack(cards: Values) -> bool:
    return cards in ((ACE, TEN), (TEN, ACE))


def is_pair(cards: Values) -> bool:
    return len(cards) == 2 and cards[0] == cards[1]


def value_name(value: int) -> str:
    return "A" if value == ACE else str(value)


def actions(rules: PlayRules, now: Situation) -> list[str]:
    """The legal ones. A hand that has only one is not asked."""
    cards, points, was_split = now.cards, total(now.cards), now.hands > 1
    legal = [STAND]
    if points >= 21:
        return legal
    split_ace = was_split and cards[0] == ACE
    if rules.hit_split_aces or not split_ace:
        legal.append(HIT)
        may_double = rules.double_after_split or not was_split
        if len(cards) == 2 and may_double and points in rules.double_on:
            legal.append(DOUBLE)
    if is_pair(cards) and now.hands < rules.split_hands and (rules.resplit_aces or not split_ace):
        legal.append(SPLIT)
    if rules.surrender and len(cards) == 2 and not was_split:
        legal.append(SURRENDER)
    return legal
