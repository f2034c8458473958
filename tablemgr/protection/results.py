"""A table or a player that wins or loses more than the wagers and the game's variance allow."""

from collections import defaultdict
from functools import cache
from math import sqrt

from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.money import money
from tablemgr.odds.quick_seven import fresh_outcomes
from tablemgr.odds.quick_seven.hands import discards
from tablemgr.odds.quick_seven.shoe import VALUE_OF
from tablemgr.protection.bounded import Recent
from tablemgr.protection.detector import Alert, CaseDetector, Follower
from tablemgr.protection.evidence import MOST_CASES, People
from tablemgr.protection.table_context import TableContext

# The advantages looked for, in standard deviations a round. Each is also tested as a loss.
STRENGTHS = (0.1, 0.3, 0.9)
# A full table's result is lopsided, as the dealer's bust pays everyone at once.
SKEW_ALLOWANCE = 1.15
# Half the range of what these pay, in bets, which bounds their standard deviation.
SWINGS = {"challenge": 1.5, "hazard": 2.0}
# No single departure from basic strategy costs more, in bets. Bad play is no fraud.
WORST_MISTAKE = 1.1
MEMORY = 1 / 50


@cache
def _variances(decks: int) -> tuple[float, float]:
    """Of one seat's result: the part that is its own, and the part that all seats share."""
    outcomes = fresh_outcomes(decks)
    return float(outcomes.variance() - outcomes.covariance()), float(outcomes.covariance())


class Results(CaseDetector):
    name = "results"
    looks = "rounds of one table or player"
    limit = 2e-6

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._usual_variance: Recent[People, float] = Recent(MOST_CASES)
        self._edge = 0.0
        self._departures: list[tuple[int, float]] = []  # A seat, and the swing that it adds.

    def followers(self) -> dict[type[Data], Follower]:
        return {
            play.RoundStarted: self._started,
            play.Decided: self._decided,
            play.RoundFinished: self._finished,
            pit.PlayersMerged: self.merged,
        }

    def _started(self, _: Entry[play.RoundStarted]) -> None:
        self._departures = []
        if self.context.banked:
            self._edge = self.context.edge()

    def _decided(self, entry: Entry[play.Decided]) -> None:
        move = entry.data
        if not self.context.banked or move.round != self.context.round:
            return
        if move.action == "discard":
            hand = tuple(VALUE_OF[card] for card in self.context.shoe.hand(move.round, move.seat))
            if discards(hand)[:1] != [VALUE_OF.get(move.card or "")]:
                self._departures.append((move.seat, 0))
        elif move.action == "hit" or move.action in SWINGS:
            self._departures.append((move.seat, SWINGS.get(move.action, 0)))

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        context, outcome = self.context, entry.data
        if not context.banked or outcome.voided:
            return None
        seats: dict[People, list[int]] = defaultdict(list)
        for seat, wager in outcome.wagers.items():
            if wager > 0:
                seats[context.players.get(seat, f"seat {seat}"),].append(seat)
        if seats:
            seats[()] = [seat for own in seats.values() for seat in own]
        now = context.moment(entry)
        for people, own in seats.items():
            self.cases.weigh(people, now, *self._weights(people, own, outcome))
        if (finding := self.cases.strongest(seats, now)) is None:
            return None
        rounds, wagered, won, expected, variance = finding.totals
        who = context.name(finding.people[0]) if finding.people else "The table"
        gains = (finding.test < len(STRENGTHS)) == bool(finding.people)
        return self.found(
            entry,
            finding,
            f"{who} is {'winning' if gains else 'losing'} more than luck explains",
            f"In {rounds:,} rounds, bets of {money(round(wagered))} won {money(round(won))}; "
            f"the odds give {money(round(expected))}, give or take {money(round(sqrt(variance)))}",
        )

    def _weights(
        self, people: People, seats: list[int], outcome: play.Outcome
    ) -> tuple[list[float], tuple[float, ...]]:
        own, shared = _variances(self.context.decks)
        wagered = squares = won = 0
        for seat in seats:
            wagered += outcome.wagers[seat]
            squares += outcome.wagers[seat] ** 2
            won += outcome.results.get(seat, 0)
        variance = own * squares + shared * wagered**2
        # One big bet must not count as many, so results are measured against recent bets.
        usual = self._usual_variance.get(people, variance)
        usual += (variance - usual) * MEMORY
        self._usual_variance.put(people, usual)
        mistakes = 0.0
        for seat, swing in self._departures:
            if seat in seats:
                mistakes += WORST_MISTAKE * outcome.wagers[seat]
                variance = (sqrt(variance) + swing * outcome.wagers[seat]) ** 2
        expected, unit = self._edge * wagered, sqrt(usual)
        gain, loss = (won - expected) / unit, (expected - won - mistakes) / unit
        luck = SKEW_ALLOWANCE * variance / usual / 2
        ratios = [k * (excess - k * luck) for excess in (gain, loss) for k in STRENGTHS]
        return ratios, (1, wagered, won, expected, variance)
