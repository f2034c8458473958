"""The hand that each of a seat's decisions was about.

Hands are played in order, each to its end, so the seat's cards in
the order dealt and its decisions in the order made tell which it was.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablemgr.games.blackjack.choices import INSURANCE_ACTIONS, PASSED_OVER
from tablemgr.games.protocol import DEALER
from tablemgr.journal.entries.play import Decided
from tablemgr.odds.base import SeenRound
from tablemgr.odds.blackjack.hands import (
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    VALUE_OF,
    PlayRules,
    Situation,
    Values,
    actions,
)
from tablemgr.odds.blackjack.table_rules import values_of


class Turn(NamedTuple):
    now: Situation
    action: str
    amount: int | None = None


def upcard(seen: SeenRound) -> int | None:
    dealt = seen.cards.get(DEALER)
    return VALUE_OF[dealt[0]] if dealt else None


def insurance(seen: SeenRound, seat: int) -> Turn | None:
    """Even money too."""
    cards, up = values_of(seen.cards.get(seat, ())[:2]), upcard(seen)
    for move in seen.moves.get(seat, ()):
        if move.action in INSURANCE_ACTIONS and up and len(cards) == 2:
            return Turn(Situation(cards, up), move.action, move.amount)
    return None


def turns(rules: PlayRules, seen: SeenRound, seat: int) -> Iterator[Turn]:
    """They end early if the record does not fit, as where a seat was voided in mid-hand."""
    cards, up = list(values_of(seen.cards.get(seat, ()))), upcard(seen)
    moves = _own_moves(seen.moves.get(seat, ()))
    if up is None or len(cards) < 2:
        return
    waiting: list[Values] = [(cards.pop(0), cards.pop(0))]
    hands = 1
    while waiting and moves:
        hand = waiting.pop()
        if len(hand) == 1:
            if not cards:
                return
            hand += (cards.pop(0),)
        now = Situation(hand, up, hands)
        if len(legal := actions(rules, now)) == 1:
            continue
        move = moves.pop(0)
        if move.action not in legal:
            return
        yield Turn(now, move.action, move.amount)
        if move.action == SPLIT:
            waiting += [hand[1:], hand[:1]]
            hands += 1
        elif move.action in (HIT, DOUBLE):
            if not cards:
                return
            hand += (cards.pop(0),)
            if move.action == HIT:
                waiting.append(hand)


def _own_moves(moves: Sequence[Decided]) -> list[Decided]:
    """A stand that the dealer tapped for a seat that was passed over is not the player's.

    After a split it is not known which stands those were, so the rest is left out.
    """
    own: list[Decided] = []
    for move in moves:
        if move.action == PASSED_OVER:
            if any(earlier.action == SPLIT for earlier in own):
                return own[: [earlier.action for earlier in own].index(SPLIT) + 1]
            own = [earlier for earlier in own if earlier.action != STAND]
        elif move.action not in INSURANCE_ACTIONS:
            own.append(move)
    return own
