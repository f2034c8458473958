"""A table or a player that wins or loses more than the wagers and the game's variance allow."""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.money import money
from tablemgr.odds.base import Departure, Odds, Variance
from tablemgr.protection.bounded import Recent
from tablemgr.protection.cases import MOST_CASES, People
from tablemgr.protection.detector import Alert, CaseDetector, Handler
from tablemgr.protection.table_context import TableContext

# The advantages looked for, in standard deviations a round. Each is also tested as a loss.
STRENGTHS = (0.1, 0.3, 0.9)
# A full table's result is lopsided, as the dealer's bust pays everyone at once.
SKEW_ALLOWANCE = 1.15
MEMORY = 1 / 50  # The weight of one round in the usual variance.
THE_TABLE: People = ()


class SpotOdds(Struct, frozen=True):
    players_edge: float
    variance: Variance


class Totals(NamedTuple):
    rounds: float
    wagered: float
    won: float
    expected: float
    variance: float


class Results(CaseDetector):
    name = "results"
    chance_per = "rounds of one table or player"
    limit = 2e-6

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._usual_variance: Recent[People, float] = Recent(MOST_CASES)
        self._spots: dict[str, SpotOdds] = {}  # As the round started. Other spots are left out.
        self._departures: dict[int, list[Departure]] = defaultdict(list)  # By seat.

    @classmethod
    def works_with(cls, odds: Odds) -> bool:
        return odds.hands is not None

    def handlers(self) -> dict[type[Data], Handler]:
        return {
            play.RoundStarted: self._started,
            play.Decided: self._decided,
            play.RoundFinished: self._finished,
            **self.identity_handlers(),
        }

    def _started(self, _: Entry[play.RoundStarted]) -> None:
        self._spots.clear()
        self._departures.clear()
        if (hands := self.context.odds.hands) is None:
            return
        for spot in self.context.spots:
            if (variance := hands.variance(spot)) is not None:
                edge = hands.players_edge(spot, self.context.shoe.copies)
                self._spots[spot] = SpotOdds(edge, variance)

    def _decided(self, entry: Entry[play.Decided]) -> None:
        move, odds = entry.data, self.context.odds
        if odds.hands is None or odds.decisions or move.round != self.context.round:
            return
        if departure := odds.hands.departure(move, self.context.shoe.hand(move.round, move.seat)):
            self._departures[move.seat].append(departure)

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        context, outcome = self.context, entry.data
        if outcome.voided or not self._spots:
            return None
        if (decisions := context.odds.decisions) and (seen := context.seen_round()):
            for seat in outcome.results:
                self._departures[seat] = decisions.departures(seen, seat)
        weighed = [
            one for one in outcome.players_wagers() if one.bet > 0 and one.spot in self._spots
        ]
        subjects: dict[People, list[play.WagerResult]] = defaultdict(list)
        for wager in weighed:
            subjects[(context.player(wager.seat),)].append(wager)
        if weighed:
            subjects[THE_TABLE] = weighed
        now = context.moment(entry)
        for people, wagers in subjects.items():
            self.cases.weigh(people, now, *self._weights(people, wagers))
        if (finding := self.cases.strongest(subjects, now)) is None:
            return None
        rounds, wagered, won, expected, variance = Totals(*finding.totals)
        players_gain = finding.test < len(STRENGTHS)
        if finding.people == THE_TABLE:
            who, trend = "The table", "losing" if players_gain else "winning"
        else:
            who, trend = context.name(finding.people[0]), "winning" if players_gain else "losing"
        return self.found(
            entry,
            finding,
            f"{who} is {trend} more than luck explains",
            f"In {rounds:,} rounds, bets of {money(round(wagered))} won {money(round(won))}; "
            f"the odds give {money(round(expected))}, give or take {money(round(sqrt(variance)))}",
        )

    def _weights(
        self, people: People, wagers: list[play.WagerResult]
    ) -> tuple[list[float], Totals]:
        """The log ratios for a gain of each strength, and then for a loss of each."""
        deviation = self._deviation(wagers)
        # One big bet must not count as many, so results are measured against recent bets.
        usual = self._usual_variance.get(people, deviation**2)
        usual += (deviation**2 - usual) * MEMORY
        self._usual_variance.put(people, usual)
        wagered = won = 0
        expected = mistakes = 0.0  # Bad play is no fraud, so its cost is allowed for.
        for wager in wagers:
            wagered += wager.bet
            won += wager.result
            expected += self._spots[wager.spot].players_edge * wager.bet
            for departure in self._departures.get(wager.seat, ()):
                mistakes += departure.cost * wager.bet
                deviation += departure.swing * wager.bet
        variance, unit = deviation**2, sqrt(usual)
        gain, loss = (won - expected) / unit, (expected - won - mistakes) / unit
        luck = SKEW_ALLOWANCE * variance / usual / 2
        ratios = [k * (excess - k * luck) for excess in (gain, loss) for k in STRENGTHS]
        return ratios, Totals(1, wagered, won, expected, variance)

    def _deviation(self, wagers: list[play.WagerResult]) -> float:
        """The spots' standard deviations are added, which is a bound however they correlate."""
        if len(wagers) == 1:
            return wagers[0].bet * sqrt(sum(self._spots[wagers[0].spot].variance))
        deviation = 0.0
        for spot, odds in self._spots.items():
            bets = [wager.bet for wager in wagers if wager.spot == spot]
            own = odds.variance.own * sum(bet**2 for bet in bets)
            deviation += sqrt(own + odds.variance.shared * sum(bets) ** 2)
        return deviation
