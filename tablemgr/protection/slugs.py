"""A false shuffle: a run of the last shoe's cards comes again.

The last shoe is written as one text, a letter for each card, in every order in which it may have
reached the shuffle. The newest cards must be sought at every place in that text after each card.

Big integers make that search quick. Each card has one, whose bit p is set if the card may lie at
place p. Shifted left by n, it marks the places that come n after that card. So the AND of the
newest cards' integers, each shifted by how long ago it came, marks the places where they all match.
"""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from tablemgr.cards import DECK, Card
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.money import money
from tablemgr.odds.base import Odds
from tablemgr.protection.detector import Alert, Detector, Handler, clock
from tablemgr.protection.pick_ups import BACKWARDS, FORWARDS, pick_ups
from tablemgr.protection.run_winners import Winner, big_winners
from tablemgr.protection.shown import Finished, ShownShoe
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
FORESEEN = 4  # A round is part of a run if so many of its first cards are.
# For each card, a table that turns a text into binary digits: 1 wherever that card may lie.
_DIGITS = {
    card: bytes(ord("1" if chr(byte) in (letter, UNSEEN) else "0") for byte in range(256))
    for card, letter in LETTER.items()
}


class Run(NamedTuple):
    """Cards of this shoe that match the last shoe's text."""

    first: int  # Positions in this shoe.
    last: int
    end: int  # The last card's place in the text.
    direction: int
    odds: int  # Against an honest shuffle's leaving it there.


class LastShoe:
    def __init__(self, shoe: ShownShoe, odds: Odds) -> None:
        self.shoe, self._odds = shoe, odds

    @cached_property
    def text(self) -> str:
        dealt = "".join(LETTER[slot.card] for slot in self.shoe.slots)
        return EDGE.join(["", dealt, *pick_ups(self.shoe, self._odds, LETTER), ""])

    @cached_property
    def places(self) -> dict[Card | None, int]:
        """The big integer of each card. That of None marks the cards that were never shown."""
        backwards = self.text[::-1].encode()  # A number's last digit is its bit 0.
        return {card: int(backwards.translate(digits), 2) for card, digits in _DIGITS.items()}


class Slugs(Detector):
    name = "slug"
    chance_per = "shoes"

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._start()

    def handlers(self) -> dict[type[Data], Handler]:
        return {
            play.CardPlaced: self._card,
            play.CardShown: self._card,
            play.RoundFinished: self._finished,
        }

    def _start(self) -> None:
        self._shoe, self._last = (
            self.context.shoe,
            LastShoe(self.context.last_shoe, self.context.odds),
        )
        self._hopeless = range(0)  # Positions where no run can be long enough yet.
        self._found: Run | None = None
        self._named: set[str] = set()  # As its winners.

    def _card(self, entry: Entry[Data]) -> Alert | None:
        shoe, position = self.context.shoe, self.context.just_shown
        if shoe is not self._shoe:
            self._start()
        if position is None or position in self._hopeless or self._found or shoe.unshuffled:
            return None
        if min(shoe.shown, self._last.shoe.shown) < FEWEST_SHOWN or self._last.shoe is shoe:
            return None
        for direction, ends in self._ends(position).items():
            ends &= ~self._last.places[None]  # A run must end on a card that was shown.
            while ends:
                end = ends.bit_length() - 1  # Take the highest bit, and clear it.
                ends ^= 1 << end
                run = self._run(position, end, direction)
                if run.odds >= TOO_UNLIKELY:
                    return self._raise(entry, run)
        return None

    def _ends(self, position: int) -> dict[int, int]:
        """For each direction, the places where the latest SHORTEST cards may have ended."""
        slots, places = self._shoe.slots, self._last.places
        forwards = backwards = places[slots[position].card]
        for back in range(1, SHORTEST):
            if back <= position and (card := slots[position - back].card):
                forwards &= places[card] << back
                backwards &= places[card] >> back
            if back > position or not (forwards or backwards):
                self._hopeless = range(position, position + SHORTEST - back)
                return {}
        return {FORWARDS: forwards, BACKWARDS: backwards}

    def _run(self, position: int, end: int, direction: int) -> Run:
        """Follow a match back to where it starts."""
        first, odds = position, 1
        for here in reversed(range(position)):
            now = LETTER[self._shoe.slots[here].card]
            then = self._last.text[end - direction * (position - here)]
            if _breaks_run(now, then):
                break
            if now == then != UNSEEN:
                odds *= NEIGHBOURS_STAY if here == first - 1 else DISTANCE_STAYS
                first = here
        return Run(first, position, end, direction, odds)

    def _raise(self, entry: Entry[Data], run: Run) -> Alert:
        shoe, first = self._shoe, run.first
        self._found = run
        # The text starts with an EDGE and the cards as dealt.
        order = "as dealt" if self._last.text.count(EDGE, 0, run.end) == 1 else "as picked up"
        if run.direction == BACKWARDS:
            order += ", reversed"
        evidence = (
            f"Cards {first + 1} to {run.last + 1} of the shoe repeat a run of the last, {order}",
            f"The shuffle was at {clock(shoe.time)}, by {self.context.name(shoe.shuffler)}",
        )
        shoe.unshuffled = first < TOP
        text = "The shoe does not look shuffled" if shoe.unshuffled else "The shuffle left a slug"
        chance = 52 * shoe.decks / run.odds
        alert = self.alert(entry, text, chance, (shoe.shuffler,), evidence, shoe.rounds(first))
        return replace(alert, detector=Unshuffled.name) if shoe.unshuffled else alert

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        """Name whoever has now won big on the run."""
        context, shoe = self.context, self.context.shoe
        if not context.banked:
            return None
        shoe.finished.append(Finished(entry.data, context.players))
        if self._found is None or shoe is not self._shoe:
            return None
        rounds = self._rounds_of(self._found)
        if not rounds:
            return None
        finished = (*self._last.shoe.finished, *shoe.finished)
        winners = [one for one in big_winners(finished, rounds) if one.player not in self._named]
        if not winners:
            return None
        people = tuple(one.player for one in winners)
        self._named.update(people)
        evidence = [
            f"Rounds {rounds[0]} to {rounds[-1]} were dealt from a run of the last shoe",
            *map(self._winners_line, winners),
            f"The shuffle was at {clock(shoe.time)}, by {context.name(shoe.shuffler)}",
        ]
        names = " and ".join(map(context.name, people))
        text = f"{names} won big on a run repeated from the last shoe"
        chance = 52 * shoe.decks / self._found.odds
        return self.alert(entry, text, chance, (*people, shoe.shuffler), evidence, rounds)

    def _rounds_of(self, run: Run) -> list[int]:
        """Those that started within the run, as far as it has gone on."""
        slots, text, last = self._shoe.slots, self._last.text, run.last
        for here in range(run.last + 1, len(slots)):
            now, then = LETTER[slots[here].card], text[run.end + run.direction * (here - run.last)]
            if _breaks_run(now, then):
                break
            last = here
        starts: dict[int, int] = {}
        for position, slot in enumerate(slots):
            if slot.round:
                starts.setdefault(slot.round, position)
        return [number for number, at in starts.items() if run.first <= at <= last + 1 - FORESEEN]

    def _winners_line(self, winner: Winner) -> str:
        before = "and had not bet before"
        if winner.usual:
            before = f"and had bet {money(winner.usual)} a round before"
        name = self.context.name(winner.player)
        return f"{name} bet {money(winner.bet)} on them and won {money(winner.won)}, {before}"


def _breaks_run(now: str, then: str) -> bool:
    return then == EDGE or (now != then and UNSEEN not in (now, then))
