"""A shoe in the order of the factory, or in an order that repeats itself."""

from collections import defaultdict
from math import exp, log
from typing import NamedTuple

from tablemgr.cards import DECK, RANKS, Card
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.protection.detector import Alert, Detector, Handler, clock
from tablemgr.protection.shown import ShownShoe
from tablemgr.protection.table_context import TableContext

# It stops play, so it must be all but certain.
LIMIT = 1e-7
FOLLOWS = 0.9  # How often a card of a sorted shoe follows the pattern: suits and decks end.
SAME_OR_NEXT_RANK = {0: 0.75, 1: 0.25}
WIDEST_GAP = 3
REPEATED = 8
RANK = {card: RANKS.index(card[0]) for card in DECK}
SUIT = {card: card[1] for card in DECK}


class Pattern(NamedTuple):
    name: str
    direction: int
    by_suit: bool


class Run(NamedTuple):
    weight: float  # A log likelihood ratio.
    first: int  # A position in the shoe.


class Order(NamedTuple):
    first: int
    description: str
    chance: float


PATTERNS = (
    Pattern("rising, suit by suit", 1, by_suit=True),
    Pattern("falling, suit by suit", -1, by_suit=True),
    Pattern("rising, rank by rank", 1, by_suit=False),
    Pattern("falling, rank by rank", -1, by_suit=False),
)


class Unshuffled(Detector):
    name = "unshuffled"
    chance_per = "shoes"

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._start(context.shoe)

    def handlers(self) -> dict[type[Data], Handler]:
        return {play.CardPlaced: self._card, play.CardShown: self._card}

    def _start(self, shoe: ShownShoe) -> None:
        self._shoe = shoe
        self._newest = -1  # The position of the last card that was weighed.
        self._runs: dict[Pattern, Run] = {}
        self._seen_at: dict[Card, int] = defaultdict(int)  # A bit for each position.

    def _card(self, entry: Entry[Data]) -> Alert | None:
        shoe, position = self.context.shoe, self.context.just_shown
        if position is None or shoe.unshuffled or not (card := shoe.slots[position].card):
            return None
        if shoe is not self._shoe:
            self._start(shoe)
        # Only the newest shown card extends a run: the cards after a hole card are weighed already.
        latest = position > self._newest or position == len(shoe.slots) - 1
        if latest:
            self._newest = position
        found = latest and (self._sorted(position, card) or self._repeated(position, card))
        self._seen_at[card] |= 1 << position
        if not found:
            return None
        shoe.unshuffled = True
        first, order, chance = found
        evidence = (
            f"Cards {first + 1} to {position + 1} of the shoe are {order}",
            f"The shuffle was at {clock(shoe.time)}, by {self.context.name(shoe.shuffler)}",
        )
        text = "The shoe does not look shuffled"
        return self.alert(entry, text, chance, (shoe.shuffler,), evidence, shoe.rounds(first))

    def _sorted(self, position: int, card: Card) -> Order | None:
        slots, size = self._shoe.slots, 52 * self._shoe.decks
        for gap in range(1, min(WIDEST_GAP, position) + 1):
            if before := slots[position - gap].card:
                break
        else:
            return None
        rise = RANK[card] - RANK[before]
        if not self._runs and gap < rise % 13 < 13 - gap:
            return None  # Most cards fit no pattern.
        # No card can be likelier than if all its copies were still in the shoe.
        one_card = self._shoe.decks / max(1, size - position)
        for pattern in PATTERNS:
            step = rise * pattern.direction % 13
            if pattern.by_suit:
                follows = step == gap and SUIT[card] == SUIT[before]
                ratio = 1 / one_card if follows else 0
            else:
                ratio = SAME_OR_NEXT_RANK.get(step, 0) / (4 * one_card)
            weight, first = self._runs.pop(pattern, Run(0.0, position - gap))
            weight += log(FOLLOWS * ratio + 1 - FOLLOWS)
            if weight > 0:
                self._runs[pattern] = Run(weight, first)
                if (anywhere := len(PATTERNS) * size * exp(-weight)) < LIMIT:
                    return Order(first, f"in order, {pattern.name}", anywhere)
        return None

    def _repeated(self, position: int, card: Card) -> Order | None:
        slots = self._shoe.slots
        # As in slugs.py, a bit of `ends` stays set while the cards before that position match.
        ends, matched, back = self._seen_at[card], 1, 0
        while ends and matched < REPEATED and back < position:
            back += 1
            if before := slots[position - back].card:
                ends &= self._seen_at[before] << back
                matched += 1
        if not ends or matched < REPEATED:
            return None
        pairs = (52 * self._shoe.decks) ** 2 / 2
        order = f"a repeat of those {position - ends.bit_length() + 1} cards before"
        return Order(position - back, order, pairs / 52**REPEATED)
