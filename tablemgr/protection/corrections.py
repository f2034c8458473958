"""Late bets and friendly rulings: corrections that keep going one way."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tablemgr.games.protocol import VOID
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.journal.wagers import Wager
from tablemgr.protection.bounded import Recent
from tablemgr.protection.cases import People, log_ratio
from tablemgr.protection.detector import Alert, CaseDetector, Handler
from tablemgr.protection.table_context import TableContext

# Players speak up when a mistake costs them, so honest corrections lean their way.
HONEST = 0.6
CROOKED = (0.85, 0.99)
ROUNDS_KEPT = 500


class ChangedBet(NamedTuple):
    first: int  # Before any correction.
    approver: str


class PastRound(NamedTuple):
    players: dict[int, str]
    results: dict[int, int]


class Totals(NamedTuple):
    corrections: float
    favours: float


class Corrections(CaseDetector):
    name = "corrections"
    chance_per = "corrections for one player or approver"
    limit = 3e-4

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        self._ruling: Entry[play.Ruling] | None = None
        self._gains: Counter[int] = Counter()  # By seat. Only the sign is used.
        self._bets: dict[Wager, ChangedBet] = {}
        self._rounds: Recent[int, PastRound] = Recent(ROUNDS_KEPT)
        self._weighed: dict[People, None] = {}

    def handlers(self) -> dict[type[Data], Handler]:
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
            **self.identity_handlers(),
        }

    def _ruled(self, entry: Entry[play.Ruling]) -> None:
        self._ruling, self._gains = entry, Counter()

    def _in_play(self, round_: int | None) -> bool:
        """Only a banked round counts: who gains from chips in a pot is not known until it ends."""
        return self.context.banked and round_ == self.context.round and round_ not in self._rounds

    def _transferred(self, entry: Entry[play.Transfer]) -> None:
        if self._ruling and self._in_play((moved := entry.data).round):
            if moved.source == TRAY:
                self._gains[moved.seat] += moved.amount
            elif moved.destination == TRAY:
                self._gains[moved.seat] -= moved.amount

    def _decided(self, entry: Entry[play.Decided]) -> None:
        if self._ruling and entry.data.action == VOID:
            self._released(entry.data.round, entry.data.seat)

    def _voided(self, entry: Entry[play.RoundVoided]) -> None:
        for movement in entry.data.movements:
            if movement.verb == "return":
                self._released(entry.data.round, movement.seat)

    def _released(self, round_: int, seat: int) -> None:
        """An undecided wager goes back, which is a favour if its hand was a weak one."""
        hands = self.context.odds.hands
        if hands is None or not self._in_play(round_):
            return
        weak = hands.is_weak(self.context.shoe.hand(round_, seat))
        if weak is not None:
            self._gains[seat] += 1 if weak else -1

    def _bet_corrected(self, entry: Entry[play.BetCorrected]) -> None:
        bet = entry.data
        if self._ruling and not bet.for_dealer and self._in_play(bet.round):
            if bet.new:
                first = self._bets[bet.wager].first if bet.wager in self._bets else bet.old
                self._bets[bet.wager] = ChangedBet(first, _approver(self._ruling))
                self._ruling = None  # Whom it favours is known once the round is over.
            else:
                self._released(bet.round, bet.seat)

    def _finished(self, entry: Entry[play.RoundFinished]) -> None:
        outcome = entry.data
        self._rounds.put(outcome.round, PastRound(self.context.players, outcome.results))
        for ended in outcome.players_wagers() if self._bets else ():
            if changed := self._bets.get(ended.wager):
                gains = {ended.seat: (ended.bet - changed.first) * ended.result}
                self._weigh(entry, outcome.round, gains, changed.approver, "a bet was corrected")
        self._bets = {}

    def _amended(self, entry: Entry[play.RoundAmended]) -> None:
        outcome = entry.data
        if self._ruling and outcome.round in self._rounds:
            players, results = self._rounds[outcome.round]
            self._rounds[outcome.round] = PastRound(players, outcome.results)
            self._gains.update(outcome.results)
            self._gains.subtract(results)

    def _mispaid(self, entry: Entry[play.Mispaid]) -> None:
        if self._ruling and not entry.data.recovery:
            self._gains[entry.data.seat] += entry.data.amount

    def _accepted(self, entry: Entry[lifecycle.Accepted]) -> Alert | None:
        if ruling := self._ruling:
            self._ruling = None
            if ruling.data.what == "missed-tap":
                self._gains = self._missed_tap_gains(ruling.data)
            # Not the ruling's text, which may name a card that was never shown.
            what = ruling.data.what.replace("-", " ")
            self._weigh(entry, ruling.data.round or 0, self._gains, _approver(ruling), what)
        if not self._weighed:
            return None
        context, subjects, self._weighed = self.context, self._weighed, {}
        if (finding := self.cases.strongest(subjects, context.moment(entry))) is None:
            return None
        self.cases.dismiss(subjects)
        corrections, favours = Totals(*finding.totals)
        names = " and ".join(map(context.name, finding.people))
        text = f"Corrections with {names} keep going against the house"
        return self.found(entry, finding, text, f"{favours} of {corrections} favoured the player")

    def _missed_tap_gains(self, ruling: play.Ruling) -> Counter[int]:
        """A card too many busts most hands that stood, so taking it back says nothing of them.

        It busts a weak hand only about half the time. A dealer who un-busts a friend never misses.
        """
        hands, seat = self.context.odds.hands, ruling.seat
        if hands and hands.is_weak(self.context.shoe.hand(ruling.round or 0, seat)):
            return Counter({seat: 1 if self._gains[seat] > 0 else -1})
        return Counter()

    def _weigh(
        self, entry: Entry[Data], round_: int, gains: Mapping[int, int], approver: str, what: str
    ) -> None:
        context = self.context
        players = self._rounds[round_].players if round_ in self._rounds else context.players
        subjects: Counter[People] = Counter()
        for seat, gain in gains.items():
            if player := players.get(seat):
                subjects.update({(player, approver): gain, (player,): gain, (approver,): gain})
        now = replace(context.moment(entry), round=round_ or context.round)
        exhibit = f"{what}, by {context.name(approver)}"
        for people, gain in subjects.items():
            if gain:
                ratios = [log_ratio(gain > 0, crooked, HONEST) for crooked in CROOKED]
                if gain > 0:
                    self.cases.weigh(people, now, ratios, Totals(1, favours=1), exhibit)
                else:
                    self.cases.weigh(people, now, ratios, Totals(1, favours=0))
                self._weighed[people] = None


def _approver(ruling: Entry[play.Ruling]) -> str:
    return ruling.data.approver or ruling.actor
