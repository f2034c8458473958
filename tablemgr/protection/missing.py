"""A card that is missing from the decks, or in them once too often."""

from functools import cache
from math import inf, log
from typing import NamedTuple

from tablemgr.cards import DECK, card_name
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.protection.detector import Alert, CaseDetector, Handler
from tablemgr.protection.shown import ShownShoe
from tablemgr.protection.table_context import TableContext


class LogRatios(NamedTuple):
    """Each is indexed by how many copies of a card came."""

    too_few: list[float]
    too_many: list[float]


@cache
def log_ratios(decks: int, drawn: int) -> LogRatios:
    """For a shoe of which `drawn` cards were seen."""
    size = 52 * decks
    few = [(decks - k) / decks * size / (size - drawn) for k in range(decks + 1)]
    many = [
        (decks + 1) / (decks + 1 - k) * (size + 1 - drawn) / (size + 1) for k in range(decks + 1)
    ]
    return LogRatios(
        [log(ratio) if ratio else -inf for ratio in few], [log(ratio) for ratio in many]
    )


class MissingCard(CaseDetector):
    name = "missing-card"
    chance_per = "shoes"
    limit = 1e-5

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._weighed: ShownShoe | None = None
        self._shoes = 0

    def handlers(self) -> dict[type[Data], Handler]:
        return {play.Shuffled: self._shuffled}

    def _shuffled(self, entry: Entry[Data]) -> Alert | None:
        shoe, fair = self.context.last_shoe, self.context.odds.turns_up_fairly
        if shoe is self._weighed or not shoe.shown:
            return None
        self._weighed = shoe
        self._shoes += 1
        # Where good cards are turned up more often, as at a showdown, only the cards dealt face up
        # are a fair sample. One that is turned up shows that it is there, and no more.
        drawn = shoe.shown if fair else len([s for s in shoe.slots if s.card and s.face_up])
        few, many = log_ratios(shoe.decks, min(drawn, 52 * shoe.decks - 1))
        copies = [min(shoe.copies[card], shoe.decks) for card in DECK]
        ratios = [few[k] for k in copies] + ([many[k] for k in copies] if fair else [])
        # Tables often take turns with two sets of cards, of which only one may be wrong.
        every_shoe = (str(shoe.decks), "every")
        every_other_shoe = (str(shoe.decks), str(self._shoes % 2))
        sets = [every_shoe, every_other_shoe]
        now = self.context.moment(entry)
        for cards in sets:
            self.cases.weigh(cards, now, ratios, (1, shoe.shown, *copies))
        if (finding := self.cases.strongest(sets, now)) is None:
            return None
        self.cases.quieten(self.cases.by_people, now)
        too_many, index = divmod(finding.test, len(DECK))
        name = card_name(DECK[index])
        shoes, cards_shown, *totals = finding.totals
        which = "" if finding.people == every_shoe else ", taking every other one"
        return self.found(
            entry,
            finding._replace(people=(), chance=2 * finding.chance),
            f"The cards may hold an extra {name}" if too_many else f"One {name} may be missing",
            f"In {shoes:,} shoes{which}, it was shown {totals[index]:,} times, "
            f"where {cards_shown / len(DECK):,.0f} would be usual",
        )
