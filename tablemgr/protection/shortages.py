"""Counts that keep coming out short when one dealer has dealt: the tray's, and the drop box's.

A difference belongs to everyone who dealt between two counts. Only many counts can single one out.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections, play
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.protection.bounded import Recent
from tablemgr.protection.cases import MOST_CASES, Cases, People, log_ratio
from tablemgr.protection.detector import Alert, CaseDetector, Handler
from tablemgr.protection.table_context import Moment, TableContext

# In honest work, at most this share of counts is short by more than the tolerance...
HONEST_SHORT, CROOKED_SHORT = 0.2, 0.8
# ...and at most this share of all differences is a shortage. Players report being underpaid, so
# honest mistakes lean that way too.
HONEST_LEAN, CROOKED_LEAN = 0.6, 0.97

COUNTS_KEPT = 400
Crew = Recent[People, None]  # Who has dealt, and to whom.


class Totals(NamedTuple):
    counts: float
    short: float
    difference: float


@dataclass
class Weighed:
    """A count, kept so that it can be weighed again if its figures are corrected."""

    now: Moment
    crew: list[People]
    what: str
    found: int
    expected: int
    tolerance: int
    raised: bool = False


class Shortages(CaseDetector):
    chance_per = "counts of one dealer"
    limit = 2e-5
    counted: ClassVar[str]

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self.crew: Crew = Recent(MOST_CASES)
        self.weighed: Recent[int, Weighed] = Recent(COUNTS_KEPT)  # By its count's or pull's seq.

    def take_crew(self) -> Crew:
        crew, self.crew = self.crew, Recent(MOST_CASES)
        return crew

    def weigh_new(
        self, entry: Entry[Data], seq: int, crew: Crew, what: str, found: int, expected: int
    ) -> Alert | None:
        now, tolerance = self.context.moment(entry), self.context.house.count_tolerance
        self.weighed.put(seq, Weighed(now, list(crew), what, found, expected, tolerance))
        return self._weigh(entry, self.weighed[seq])

    def corrected(self, entry: Entry[Data]) -> Alert | None:
        """Evidence cannot be taken out of a case, so the counts that are kept are weighed anew."""
        match data := entry.data:
            case pit_corrections.Restated() if data.entry in self.weighed:
                self.weighed[data.entry].expected = data.expected
            case pit_corrections.CountCorrected() if data.entry in self.weighed:
                self.weighed[data.entry].found = data.total
            case pit_corrections.BoxRecounted() if data.pulled in self.weighed:
                self.weighed[data.pulled].found = data.counted
            case _:
                return None
        self.cases, alert = Cases(self.limit), None
        # An alert about the same counts, a count sooner or later, would be the same alert again.
        known = any(count.raised for count in self.weighed.values())
        for count in self.weighed.values():
            alert = self._weigh(entry, count) or alert
        return None if known else alert

    def identified(self, entry: Entry[Data]) -> None:
        super().identified(entry)
        match data := entry.data:
            case pit.PlayersMerged() if not is_unnamed(data.into):
                old, new, since = data.player, data.into, 0
            case pit_corrections.PlayerCorrected():
                old, new, since = data.old, data.new, data.first
            case _:
                return
        for count in self.weighed.values():
            if count.now.seq > since:
                crew = (tuple(new if one == old else one for one in each) for each in count.crew)
                count.crew = list(dict.fromkeys(crew))

    def _weigh(self, entry: Entry[Data], count: Weighed) -> Alert | None:
        context, crew, what, now = self.context, count.crew, count.what, count.now
        difference = count.found - count.expected
        beyond = difference < -count.tolerance
        ratios = (
            log_ratio(beyond, CROOKED_SHORT, HONEST_SHORT),
            log_ratio(difference < 0, CROOKED_LEAN, HONEST_LEAN) if difference else 0,
        )
        dealers = ", ".join(context.name(people[0]) for people in crew if len(people) == 1)
        exhibit = f"{what} {money(-difference)} short, dealt by {dealers}" if difference < 0 else ""
        totals = Totals(counts=1, short=1 if difference < 0 else 0, difference=difference)
        for people in crew:
            self.cases.weigh(people, now, ratios, totals, exhibit)
        chances = {people: self.cases.by_people[people].chance() for people in crew}
        if (finding := self.cases.strongest(sorted(crew, key=len), now)) is None:
            return None
        self.cases.dismiss(crew)
        count.raised = True
        # Where the counts cannot tell people apart, all of them are named. But a player is named
        # only if the dealer's counts were worse with that player than in general.
        alike = [
            people
            for people, chance in chances.items()
            if chance <= finding.chance and len(people) == len(finding.people)
        ]
        people = tuple(dict.fromkeys(person for each in alike for person in each))
        counts, short, total = Totals(*finding.totals)
        names = " and ".join(map(context.name, people))
        return self.found(
            entry,
            finding._replace(people=people),
            f"The {self.counted} keeps coming out short with {names} at the table",
            f"{short} of {counts} counts were short; together they differ by {money(round(total))}",
        )


class ShortTray(Shortages):
    name = "short-tray"
    counted = "tray"

    def handlers(self) -> dict[type[Data], Handler]:
        return {
            play.RoundFinished: self._finished,
            pit.Counted: self._counted,
            pit_corrections.CountCorrected: self.corrected,
            pit_corrections.Restated: self.corrected,
            **self.identity_handlers(),
        }

    def _finished(self, _: Entry[Data]) -> None:
        dealer = self.context.dealer
        for people in [(dealer,), *((dealer, player) for player in self.context.players.values())]:
            if people not in self.crew:
                self.crew.put(people, None)

    def _counted(self, entry: Entry[pit.Counted]) -> Alert | None:
        count, crew = entry.data, self.take_crew()
        if count.expected is None or count.count in ("opener", "return") or count.untracked:
            return None
        return self.weigh_new(
            entry, entry.seq, crew, f"{count.count} count", count.total, count.expected
        )


class ShortDrop(Shortages):
    """At a poker table the drop is the rake."""

    name = "short-drop"
    counted = "drop box"

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._uncounted: Recent[int, Crew] = Recent(200)

    def handlers(self) -> dict[type[Data], Handler]:
        return {
            play.RoundFinished: self._dealt,
            pit.Exchanged: self._dealt,
            pit.BoxPulled: self._pulled,
            pit.BoxCounted: self._counted,
            pit_corrections.BoxRecounted: self.corrected,
            pit_corrections.Restated: self.corrected,
        }

    def _dealt(self, _: Entry[Data]) -> None:
        if self.context.dealer:
            self.crew.put((self.context.dealer,), None)

    def _pulled(self, entry: Entry[Data]) -> None:
        self._uncounted.put(entry.seq, self.take_crew())

    def _counted(self, entry: Entry[pit.BoxCounted]) -> Alert | None:
        count = entry.data
        if (crew := self._uncounted.pop(count.pulled, None)) is None:
            return None
        return self.weigh_new(
            entry, count.pulled, crew, f"box {count.box}", count.counted, count.recorded
        )
