"""Late bets and friendly rulings: corrections that keep going one way."""

from collections import Counter
from collections.abc import Mapping

from tablemgr.games.quick_seven.hand import Cards, Phase
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.protection.bounded import Recent
from tablemgr.protection.detector import Alert, CaseDetector, Follower
from tablemgr.protection.evidence import People, log_ratio
from tablemgr.protection.table_context import TableContext

# Players speak up when a mistake costs them, so honest corrections lean their way.
HONEST = 0.6
CROOKED = (0.85, 0.99)
ROUNDS_KEPT = 500


class Corrections(CaseDetector):
    name = "corrections"
    looks = "corrections for one player or approver"
    limit = 3e-4

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._ruling: Entry[play.Ruling] | None = None
        self._gains: Counter[int] = Counter()  # By seat. Only the sign is used.
        self._bets: dict[int, tuple[int, str]] = {}  # By seat: the first bet, and who changed it.
        self._rounds: Recent[int, tuple[dict[int, str], dict[int, int]]] = Recent(ROUNDS_KEPT)
        self._weighed: dict[People, None] = {}

    def followers(self) -> dict[type[Data], Follower]:
        return {
            play.Ruling: self._ruled,
            play.Transfer: self._transferred,
            play.Decided: self._decided,
            play.RoundVoided: self._voided,
            play.BetCorrected: self._bet_corrected,
            play.RoundFinished: self._finished,
            play.RoundAmended: self._amended,
            play.Mispaid: self._mispaid,
            lifecycle.Accepted: self._accepted,
            pit.PlayersMerged: self.merged,
        }

    def _ruled(self, entry: Entry[play.Ruling]) -> None:
        self._ruling, self._gains = entry, Counter()

    def _in_play(self, round_: int | None) -> bool:
        """Poker's chips mean nothing until the hand is over, so only its amendments count."""
        return self.context.banked and round_ == self.context.round and round_ not in self._rounds

    def _transferred(self, entry: Entry[play.Transfer]) -> None:
        if self._ruling and self._in_play((moved := entry.data).round):
            sign = (moved.source == TRAY) - (moved.destination == TRAY)
            self._gains[moved.seat] += sign * moved.amount

    def _decided(self, entry: Entry[play.Decided]) -> None:
        if self._ruling and entry.data.action == "void":
            self._released(entry.data.round, entry.data.seat)

    def _voided(self, entry: Entry[play.RoundVoided]) -> None:
        for movement in entry.data.movements:
            if movement.verb == "return":
                self._released(entry.data.round, movement.seat)

    def _released(self, round_: int, seat: int) -> None:
        """An undecided wager goes back, which is a favour if its hand was a weak one."""
        if not self._in_play(round_):
            return
        hand = Cards()
        for card in self.context.shoe.hand(round_, seat):
            hand.add(0, card)
            if hand.phase is Phase.OVER:
                hand.discard(hand.discards()[0])
        if hand.phase is not Phase.DRAWING:
            self._gains[seat] += -1 if hand.total in (6, 7) else 1

    def _bet_corrected(self, entry: Entry[play.BetCorrected]) -> None:
        bet = entry.data
        if self._ruling and not bet.for_dealer and self._in_play(bet.round):
            if bet.new:
                first, _ = self._bets.get(bet.seat, (bet.old, ""))
                self._bets[bet.seat] = (first, _approver(self._ruling))
                self._ruling = None  # Whom it favours is known once the round is over.
            else:
                self._released(bet.round, bet.seat)

    def _finished(self, entry: Entry[play.RoundFinished]) -> None:
        outcome = entry.data
        self._rounds.put(outcome.round, (self.context.players, outcome.results))
        for seat, (first, approver) in self._bets.items():
            gain = (outcome.wagers.get(seat, 0) - first) * outcome.results.get(seat, 0)
            self._weigh(entry, outcome.round, {seat: gain}, approver, "a bet was corrected")
        self._bets = {}

    def _amended(self, entry: Entry[play.RoundAmended]) -> None:
        outcome = entry.data
        if self._ruling and outcome.round in self._rounds:
            players, results = self._rounds[outcome.round]
            self._rounds[outcome.round] = (players, outcome.results)
            self._gains.update(outcome.results)
            self._gains.subtract(results)

    def _mispaid(self, entry: Entry[play.Mispaid]) -> None:
        if self._ruling and not entry.data.recovery:
            self._gains[entry.data.seat] += entry.data.amount

    def _accepted(self, entry: Entry[lifecycle.Accepted]) -> Alert | None:
        if ruling := self._ruling:
            self._ruling = None
            # Not the ruling's text, which may name a card that was never shown.
            what = ruling.data.what.replace("-", " ")
            self._weigh(entry, ruling.data.round or 0, self._gains, _approver(ruling), what)
        if not self._weighed:
            return None
        context, subjects, self._weighed = self.context, self._weighed, {}
        if (finding := self.cases.strongest(subjects, context.moment(entry))) is None:
            return None
        self.cases.dismiss(subjects)
        corrections, favours = finding.totals
        names = " and ".join(map(context.name, finding.people))
        text = f"Corrections with {names} keep going against the house"
        return self.found(entry, finding, text, f"{favours} of {corrections} favoured the player")

    def _weigh(
        self, entry: Entry[Data], round_: int, gains: Mapping[int, int], approver: str, what: str
    ) -> None:
        context = self.context
        players = self._rounds[round_][0] if round_ in self._rounds else context.players
        subjects: Counter[People] = Counter()
        for seat, gain in gains.items():
            if player := players.get(seat):
                subjects.update({(player, approver): gain, (player,): gain, (approver,): gain})
        now = context.moment(entry)._replace(round=round_ or context.round)
        exhibit = f"{what}, by {context.name(approver)}"
        for people, gain in subjects.items():
            if gain:
                ratios = [log_ratio(gain > 0, crooked, HONEST) for crooked in CROOKED]
                self.cases.weigh(people, now, ratios, (1, gain > 0), exhibit if gain > 0 else "")
                self._weighed[people] = None


def _approver(ruling: Entry[play.Ruling]) -> str:
    return ruling.data.approver or ruling.actor
