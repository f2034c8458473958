"""Rounds of Quick Seven through the table's own rules, as a check on the enumeration."""

import random
from collections.abc import Iterator

from tablemgr.cards import DECK, Card
from tablemgr.games.protocol import Lineup
from tablemgr.games.quick_seven import QuickSeven
from tablemgr.journal.accounts import TRAY
from tablemgr.odds.quick_seven.shoe import VALUE_OF, VALUES, Shoe
from tablemgr.odds.simulation import play_out, shuffled

GAME = QuickSeven(decks=1, min_bet=1, max_bet=1)  # A round's play does not depend on these.


def house_wins(shoe: Shoe, rounds: int, seed: int) -> Iterator[int]:
    """The house's win on a bet of one, in each round. Each is dealt from `shoe`, shuffled."""
    rng = random.Random(seed)
    faces = {v: [card for card in DECK if VALUE_OF[card] == v] for v in VALUES}
    cards = [faces[v][n % len(faces[v])] for v in VALUES for n in range(shoe[v - 1])]
    for _ in range(rounds):
        yield play_round(shuffled(cards, rng))


def play_round(shoe: Iterator[Card]) -> int:
    """The house's win on a bet of one."""
    play = play_out(GAME.start(Lineup.of({1: 1})), shoe)  # Basic strategy is listed first.
    taken = sum(paid.amount for paid in play.payments if paid.destination == TRAY)
    paid_out = sum(paid.amount for paid in play.payments if paid.source == TRAY)
    return taken - paid_out
