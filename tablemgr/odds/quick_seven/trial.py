"""Rounds played through the table's own rules, as a check on the enumeration."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from tablemgr.cards import DECK, Card
from tablemgr.games.protocol import Choice, Draw, Lineup, Reveal
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.journal.accounts import TRAY
from tablemgr.odds.quick_seven.shoe import VALUE_OF, VALUES, Shoe

CONFIDENCE = 0.999
GAME = QuickSeven(decks=1, min_bet=1, max_bet=1)  # A round's play does not depend on these.


@dataclass(frozen=True)
class Trial:
    rounds: int
    house_edge: float
    low: float
    high: float


def house_wins(shoe: Shoe, rounds: int, seed: int) -> Iterator[int]:
    """The house's win on a bet of one, in each round. Each is dealt from `shoe`, shuffled."""
    rng = random.Random(seed)
    faces = {v: [card for card in DECK if VALUE_OF[card] == v] for v in VALUES}
    cards = [faces[v][n % len(faces[v])] for v in VALUES for n in range(shoe[v - 1])]
    for _ in range(rounds):
        yield play_round(_shuffled(cards, rng))


def trial(wins: Counter[int], variance: float) -> Trial:
    """The interval uses the exact `variance`: a short trial's own can be zero."""
    rounds = wins.total()
    mean = sum(wins.elements()) / rounds
    margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * sqrt(variance / rounds)
    return Trial(rounds, mean, mean - margin, mean + margin)


def _shuffled(cards: list[Card], rng: random.Random) -> Iterator[Card]:
    """Fisher and Yates, carried only as far as cards are drawn."""
    for top in range(len(cards)):
        other = rng.randrange(top, len(cards))
        cards[top], cards[other] = cards[other], cards[top]
        yield cards[top]


def play_round(shoe: Iterator[Card]) -> int:
    """The house's win on a bet of one."""
    play = GAME.start(Lineup.of({1: 1}))
    dealt: list[Card] = []
    while (need := play.need) is not None:
        match need:
            case Draw(face_up=face_up):
                dealt.append(next(shoe))
                play.take(len(dealt) - 1, dealt[-1] if face_up else None)
            case Reveal(card_id=card_id):
                play.take(card_id, dealt[card_id])
            case Choice():
                play.move(play.options()[0].move)  # Basic strategy is listed first.
    taken = sum(paid.amount for paid in play.payments if paid.destination == TRAY)
    paid_out = sum(paid.amount for paid in play.payments if paid.source == TRAY)
    return taken - paid_out
