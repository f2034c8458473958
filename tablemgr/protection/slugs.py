"""A false shuffle: a run of the last shoe's cards comes again.

The last shoe is laid out in each order in which it may have reached the shuffle, and each card gets
a number with a bit for every place where it may lie. Shifting and ANDing those numbers follows all
the places at once.
"""

from collections import defaultdict
from functools import cached_property
from itertools import groupby, product

from msgspec.structs import replace

from tablemgr.cards import DECK, Card
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.protection.detector import Alert, Detector, Follower, clock
from tablemgr.protection.shown import ShownShoe
from tablemgr.protection.table_context import TableContext
from tablemgr.protection.unshuffled import Unshuffled

# Three riffles leave one pair of neighbours in eight together, and luck adds one in 52.
NEIGHBOURS_STAY = 6
# Two cards with unseen ones between them keep their distance far less often.
DISTANCE_STAYS = 16
SHORTEST = 10
TOO_UNLIKELY = NEIGHBOURS_STAY ** (SHORTEST - 1)
FEWEST_SHOWN = 7
TOP = 3  # A run that starts this near the top of the shoe means no shuffle at all.

UNSEEN, EDGE = "?", "|"
LETTER: dict[Card | None, str] = {None: UNSEEN} | {card: chr(65 + n) for n, card in enumerate(DECK)}
_MARKS = {
    card: bytes(b"01"[chr(byte) in (letter, UNSEEN)] for byte in range(256))
    for card, letter in LETTER.items()
}


def pick_ups(shoe: ShownShoe) -> list[str]:
    """The cards as each way of clearing the felt stacks them."""
    # Seats rising or falling; each hand's cards too; the dealer's first or last; and whether a
    # hand that is settled at once is cleared at once.
    ways = list(product((1, -1), (1, -1), (True, False), (True, False)))
    stacks: list[list[str]] = [[] for _ in ways]
    for number, slots in groupby(shoe.slots, lambda slot: slot.round):
        hands: dict[int, str] = defaultdict(str)
        for slot in slots:
            hands[slot.seat] += LETTER[slot.card]
        dealer = hands.pop(0, "")
        everyone = [hand for _, hand in sorted(hands.items())]
        early = [hands.pop(seat) for seat in sorted(hands) if (number, seat) in shoe.left_early]
        others = [hand for _, hand in sorted(hands.items())]
        for stack, (seats, cards, dealer_first, at_once) in zip(stacks, ways, strict=True):
            late = (others if at_once else everyone)[::seats]
            cleared = [dealer, *late] if dealer_first else [*late, dealer]
            cleared = early + cleared if at_once else cleared
            stack.append("".join(cleared[::cards])[::cards])
    return list(dict.fromkeys(map("".join, stacks)))


class LastShoe:
    def __init__(self, shoe: ShownShoe) -> None:
        self.shoe = shoe

    @cached_property
    def text(self) -> str:
        dealt = "".join(LETTER[slot.card] for slot in self.shoe.slots)
        return EDGE.join(["", dealt, *pick_ups(self.shoe), ""])

    @cached_property
    def places(self) -> dict[Card | None, int]:
        backwards = self.text[::-1].encode()
        return {card: int(backwards.translate(marks), 2) for card, marks in _MARKS.items()}


class Slugs(Detector):
    name = "slug"
    looks = "shoes"

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._start()

    def followers(self) -> dict[type[Data], Follower]:
        return {play.CardPlaced: self._card, play.CardShown: self._card}

    def _start(self) -> None:
        self._shoe, self._last = self.context.shoe, LastShoe(self.context.last_shoe)
        self._hopeless = range(0)  # Positions where no run can be long enough yet.
        self._raised = False

    def _card(self, entry: Entry[Data]) -> Alert | None:
        shoe, position = self.context.shoe, self.context.just_shown
        if shoe is not self._shoe:
            self._start()
        if position is None or position in self._hopeless or self._raised or shoe.unshuffled:
            return None
        if min(shoe.shown, self._last.shoe.shown) < FEWEST_SHOWN or self._last.shoe is shoe:
            return None
        for direction, ends in self._ends(position):
            ends &= ~self._last.places[None]
            while ends:
                end = ends.bit_length() - 1
                ends ^= 1 << end
                first, odds = self._run(position, end, direction)
                if odds >= TOO_UNLIKELY:
                    return self._raise(entry, first, position, end, direction, odds)
        return None

    def _ends(self, position: int) -> list[tuple[int, int]]:
        """For each direction, the places where the latest SHORTEST cards may have ended."""
        slots, places = self._shoe.slots, self._last.places
        forwards = backwards = places[slots[position].card]
        for back in range(1, SHORTEST):
            if back <= position and (card := slots[position - back].card):
                forwards &= places[card] << back
                backwards &= places[card] >> back
            if back > position or not (forwards or backwards):
                self._hopeless = range(position, position + SHORTEST - back)
                return []
        return [(1, forwards), (-1, backwards)]

    def _run(self, position: int, end: int, direction: int) -> tuple[int, int]:
        """Its first position, and the odds against an honest shuffle's leaving it there."""
        first, odds = position, 1
        for here in reversed(range(position)):
            now = LETTER[self._shoe.slots[here].card]
            then = self._last.text[end - direction * (position - here)]
            if then == EDGE or (now != then and UNSEEN not in (now, then)):
                break
            if now == then != UNSEEN:
                odds *= NEIGHBOURS_STAY if here == first - 1 else DISTANCE_STAYS
                first = here
        return first, odds

    def _raise(
        self, entry: Entry[Data], first: int, position: int, end: int, direction: int, odds: int
    ) -> Alert:
        shoe = self._shoe
        self._raised = True
        dealt = self._last.text.count(EDGE, 0, end) == 1
        order = f"as {'dealt' if dealt else 'picked up'}{', reversed' if direction < 0 else ''}"
        evidence = (
            f"Cards {first + 1} to {position + 1} of the shoe repeat a run of the last, {order}",
            f"The shuffle was at {clock(shoe.time)}, by {self.context.name(shoe.shuffler)}",
        )
        shoe.unshuffled = first < TOP
        text = "The shoe does not look shuffled" if shoe.unshuffled else "The shuffle left a slug"
        chance = 52 * shoe.decks / odds
        alert = self.alert(entry, text, chance, (shoe.shuffler,), evidence, shoe.rounds(first))
        return replace(alert, detector=Unshuffled.name) if shoe.unshuffled else alert
