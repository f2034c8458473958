"""A card that is missing from the decks, or in them once too often."""

from collections import Counter
from functools import cache
from math import inf, log

from tablemgr.cards import DECK, card_name
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.protection.detector import Alert, CaseDetector, Follower
from tablemgr.protection.evidence import QUIET_ROUNDS
from tablemgr.protection.shown import ShownShoe
from tablemgr.protection.table_context import TableContext


@cache
def log_ratios(decks: int, drawn: int) -> tuple[list[float], list[float]]:
    """For a copy too few and for one too many, by how many copies came in `drawn` cards."""
    size = 52 * decks
    few = [(decks - k) / decks * size / (size - drawn) for k in range(decks + 1)]
    many = [
        (decks + 1) / (decks + 1 - k) * (size + 1 - drawn) / (size + 1) for k in range(decks + 1)
    ]
    return [log(ratio) if ratio else -inf for ratio in few], [log(ratio) for ratio in many]


class MissingCard(CaseDetector):
    name = "missing-card"
    looks = "shoes"
    limit = 1e-5

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._weighed: ShownShoe | None = None
        self._shoes = 0

    def followers(self) -> dict[type[Data], Follower]:
        return {play.Shuffled: self._shuffled}

    def _shuffled(self, entry: Entry[Data]) -> Alert | None:
        shoe, banked = self.context.last_shoe, self.context.banked
        if shoe is self._weighed or not shoe.shown:
            return None
        self._weighed = shoe
        self._shoes += 1
        # In poker good cards reach a showdown more often, so a card that was turned up there can
        # clear itself, but says nothing about the others.
        drawn = shoe.shown if banked else sum(s.face_up for s in shoe.slots if s.card)
        few, many = log_ratios(shoe.decks, min(drawn, 52 * shoe.decks - 1))
        seen = Counter(slot.card for slot in shoe.slots)
        copies = [min(seen.get(card, 0), shoe.decks) for card in DECK]
        ratios = [few[k] for k in copies] + ([many[k] for k in copies] if banked else [])
        # Tables often take turns with two sets of cards, of which only one may be wrong.
        sets = [(str(shoe.decks), "every"), (str(shoe.decks), str(self._shoes % 2))]
        now = self.context.moment(entry)
        for cards in sets:
            self.cases.weigh(cards, now, ratios, (1, shoe.shown, *copies))
        if (finding := self.cases.strongest(sets, now)) is None:
            return None
        self.cases.dismiss(self.cases.by_people)
        for case in self.cases.by_people.values():
            case.quiet_until = now.round + QUIET_ROUNDS
        too_many, index = divmod(finding.test, len(DECK))
        name = card_name(DECK[index])
        shoes, cards_shown, *totals = finding.totals
        which = "" if finding.people == sets[0] else ", taking every other one"
        return self.found(
            entry,
            finding._replace(people=(), chance=2 * finding.chance),
            f"The cards may hold an extra {name}" if too_many else f"One {name} may be missing",
            f"In {shoes:,} shoes{which}, it was shown {totals[index]:,} times, "
            f"where {cards_shown / len(DECK):,.0f} would be usual",
        )
