"""A player who wins a bet at long odds more often than luck explains.

One such win would swamp the results of the even-money bets, so only how often it comes is weighed.
"""

from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.money import money
from tablemgr.protection.cases import People, log_ratio
from tablemgr.protection.detector import Alert, CaseDetector, Handler

# Someone who bets only on a good shoe wins this much more often, and is `counting`'s to find.
COUNTERS_GAIN = 1.25
CROOKED_GAINS = (2, 6)
LIKELIEST = 0.95


class Totals(NamedTuple):
    bets: float
    wins: float
    expected: float
    result: float


class SideBets(CaseDetector):
    """A case is about a player and a spot."""

    name = "side-bets"
    chance_per = "bets of one player"
    limit = 1e-6

    def handlers(self) -> dict[type[Data], Handler]:
        return {play.RoundFinished: self._finished, **self.identity_handlers()}

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        context, hands = self.context, self.context.odds.hands
        if hands is None or entry.data.voided:
            return None
        weighed: dict[People, None] = {}
        for wager in entry.data.by_wager:
            # A wager that a move placed, such as insurance, has a result and no first bet.
            if not (chance := hands.win_chance(wager.spot)) or wager.for_dealer or not wager.result:
                continue
            subject = (context.player(wager.seat), wager.spot)
            if subject not in weighed:  # Two seats may win with the same cards.
                weighed[subject] = None
                self._weigh(entry, subject, chance, wager.result)
        if not weighed or not (finding := self.cases.strongest(weighed, context.moment(entry))):
            return None
        (player, spot), totals = finding.people, Totals(*finding.totals)
        label = context.spots.get(spot, spot.capitalize())
        return self.found(
            entry,
            finding._replace(people=(player,)),
            f"{context.name(player)} wins on {label} more often than luck explains",
            f"{totals.wins:,} of {totals.bets:,} bets won, where {totals.expected:.1f} would be "
            f"usual; together they won {money(round(totals.result))}",
        )

    def _weigh(self, entry: Entry[Data], subject: People, chance: float, result: int) -> None:
        honest, won = chance * COUNTERS_GAIN, result > 0
        ratios = [log_ratio(won, min(honest * gain, LIKELIEST), honest) for gain in CROOKED_GAINS]
        totals = Totals(bets=1, wins=1 if won else 0, expected=chance, result=result)
        exhibit = f"won {money(result)}" if won else ""
        self.cases.weigh(subject, self.context.moment(entry), ratios, totals, exhibit)
