"""Play that is too good for someone who cannot see the dealer's hole card."""

from typing import NamedTuple

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.protection.detector import Alert, CaseDetector, Handler


class Totals(NamedTuple):
    rounds: float
    chances: float
    taken: float


class HoleCard(CaseDetector):
    name = "hole-card"
    chance_per = "rounds of one player"
    limit = 5e-6

    def handlers(self) -> dict[type[Data], Handler]:
        return {play.RoundFinished: self._finished, **self.identity_handlers()}

    def _finished(self, entry: Entry[play.RoundFinished]) -> Alert | None:
        context, decisions = self.context, self.context.odds.decisions
        if decisions is None or (seen := context.seen_round()) is None:
            return None
        seats: dict[str, list[int]] = {}
        for seat in context.players:
            seats.setdefault(context.player(seat), []).append(seat)
        tells, now = decisions.tells(seen, seats, context.shoe.copies), context.moment(entry)
        for player, tell in tells.items():
            exhibit = ""
            if tell.taken:
                exhibit = f"{'; '.join(tell.taken)}; dealt by {context.name(context.dealer)}"
            totals = Totals(1, tell.chances, len(tell.taken))
            self.cases.weigh((player,), now, tell.log_ratios, totals, exhibit)
        if (finding := self.cases.strongest([(player,) for player in tells], now)) is None:
            return None
        rounds, chances, taken = Totals(*finding.totals)
        return self.found(
            entry,
            finding,
            f"{context.name(finding.people[0])} plays as if the hole card were known",
            f"In {rounds:,} rounds the hole card would have changed the best play {chances:,} "
            f"times, and {taken:,} of those were played as it called for",
        )
