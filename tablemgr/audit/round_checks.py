"""Follows each round from its start to its end, and through any amendment after that."""

from typing import Any

from tablemgr.audit import payouts
from tablemgr.audit.findings import Log
from tablemgr.audit.games.registry import second_opinion
from tablemgr.audit.late_rulings import LateRulings
from tablemgr.audit.ledger import Ledger
from tablemgr.audit.recorded_round import Round, find_start, read_round
from tablemgr.audit.shoe import Shoe
from tablemgr.audit.signers import Handlers, Signers
from tablemgr.audit.tray import Tray
from tablemgr.journal.accounts import seat_account
from tablemgr.journal.entries import Entry, lifecycle, play
from tablemgr.journal.record import Record
from tablemgr.journal.wagers import Wager

CARD_RULINGS = ("replace-card", "insert-card", "remove-card")


class Rounds:
    def __init__(
        self, log: Log, record: Record, shoe: Shoe, ledger: Ledger, signers: Signers, tray: Tray
    ) -> None:
        self.log, self.record, self.shoe = log, record, shoe
        self.ledger, self.signers, self.tray = ledger, signers, tray
        self.rules = Entry(0, "", "", lifecycle.RulesSet("", {}))
        self.opinion = second_opinion(log.verdict.game)
        self.bets: dict[Wager, int] = {}  # For the next round.
        self.approved_bets: dict[Wager, int] = {}
        self.number = 0
        self.button: int | None = None
        self.moved_button: int | None = None
        self.in_play: Round | None = None
        self.ruled = False  # A supervisor has ruled in the round in play.
        self.last_card = 0
        self.missed_tap: int | None = None  # Where this command put one right, among the decisions.
        # The first and last seq of each amendment. The rounds themselves would fill the memory.
        self.amendments: dict[int, list[tuple[int, int]]] = {}
        self.amending: Round | None = None
        self.amending_from = 0
        self.late_rulings = LateRulings(log, ledger)
        self.handlers: Handlers = {
            lifecycle.RulesSet: self._rules_set,
            lifecycle.Accepted: self._command_ended,
            play.BetSet: self._bet_set,
            play.ButtonMoved: self._button_moved,
            play.RoundStarted: self._started,
            play.CardPlaced: self._placed,
            play.CardShown: self._shown,
            play.Peeked: self._peeked,
            play.CardExposed: self._exposed,
            play.CardRead: self._corrected,
            play.CardRemoved: self._corrected,
            play.CardReplaced: self._replaced,
            play.Decided: self._decided,
            play.DecisionStruck: self._struck,
            play.BettingKept: self._betting_kept,
            play.BetCorrected: self._bet_corrected,
            play.Transfer: self._transfer,
            play.Called: self._called,
            play.Ruling: self._ruling,
            play.Stopped: self._stopped,
            play.RoundVoided: self._voided,
            play.Mispaid: self._mispaid,
            play.RoundFinished: self._finished,
            play.RoundAmended: self._amended,
        }

    def check_in_play(self) -> None:
        if self.in_play and not self.in_play.must_void:
            payouts.check(self.log, self.in_play)

    def _round(self, entry: Entry[Any]) -> Round:
        number = entry.data.round
        if self.in_play and self.in_play.number == number:
            return self.in_play
        if self.amending is None or self.amending.number != number:
            self.signers.need_ruling("A change to a finished round")
            self._end_amendment(entry.seq - 1)
            started = find_start(self.record, number, entry.seq)
            self.amending = read_round(self.record, started, self.amendments.get(number, ()))
            self.amending_from = entry.seq
            self.late_rulings.begin()
        return self.amending

    def _end_amendment(self, last: int) -> None:
        if self.amending:
            self.amendments.setdefault(self.amending.number, []).append((self.amending_from, last))
            self.amending = None

    def _rules_set(self, entry: Entry[lifecycle.RulesSet]) -> None:
        self.rules = entry
        if entry.data.game != self.log.verdict.game:
            self.log.find("round", "These are the rules of another game than the table's")

    def _bet_set(self, entry: Entry[play.BetSet]) -> None:
        self.bets[entry.data.wager] = entry.data.amount
        if not entry.data.amount:
            del self.bets[entry.data.wager]

    def _button_moved(self, entry: Entry[play.ButtonMoved]) -> None:
        self.moved_button = entry.data.seat

    def _started(self, entry: Entry[play.RoundStarted]) -> None:
        start, log = entry.data, self.log
        if self.in_play or start.round != self.number + 1:
            log.find("round", f"Round {start.round} does not follow the end of {self.number}")
        if start.rules != self.rules.seq:
            log.find("round", f"The rules in force are those of entry {self.rules.seq}")
        if not self.tray.is_open or start.dealer != log.dealer:
            log.find("round", f"The table was not open under dealer {start.dealer}")
        if start.first_card != min(self.shoe.held, default=None):
            log.find("cards", "The round does not start with the cards that are held")
        self.in_play, self.number, self.ruled = Round(entry, self.rules.data), start.round, False
        self._check_stakes(start)
        self._check_tracking(start)
        self.approved_bets = start.amounts()
        self.bets = {wager: bet for wager, bet in self.bets.items() if not wager.for_dealer}
        self.button, self.moved_button = start.button, None

    def _check_tracking(self, start: play.RoundStarted) -> None:
        tracked = self.rules.data.rules.get("track_bets", True)
        if start.untracked == tracked or (start.untracked and start.amounts()):
            self.log.find(
                "round", f"By the rules in force, bets are {'' if tracked else 'not '}tracked"
            )
        self.tray.untracked_play |= start.untracked

    def _check_stakes(self, start: play.RoundStarted) -> None:
        given = start.amounts()
        if start.bets and (start.stakes or start.dealer_bets):
            self.log.find("round", "The round gives its bets in two ways")
        if self.opinion.poker:
            due = {Wager(seat): self.ledger.balances[seat_account(seat)] for seat in start.players}
            why = "The stack is not the ledger's"
        else:
            betting = {wager.seat for wager in self.bets if not wager.for_dealer}
            due = {wager: bet for wager, bet in self.bets.items() if wager.seat in betting}
            why = "The bet is not the one that was set"
        for one in sorted({*due, *given}) if due != given else ():
            self.log.compare("round", why, due.get(one, 0), given.get(one, 0), seat=one.seat)
        seats, button = sorted(start.players), None
        if seats != sorted({wager.seat for wager in given}) and not start.untracked:
            self.log.find("round", "The seats in the round are not those that have chips in it")
        if self.opinion.has_button(self.rules.data.rules):
            later = [seat for seat in seats if seat > self.button] if self.button else seats[-1:]
            button = self.moved_button or min(later or seats)
        if start.button != button:
            self.log.find("round", f"The button belongs at seat {button}, not {start.button}")

    def _placed(self, entry: Entry[play.CardPlaced]) -> None:
        placed, card_id = entry.data, entry.data.card_id
        if placed.round is None:
            self.shoe.burn(placed)
            return
        round_ = self._round(entry)
        if card_id not in round_.order:
            round_.cards[card_id] = self.shoe.take(card_id)
        elif placed.to == "held" and round_ is self.in_play:
            self.shoe.put_back(card_id, round_.cards[card_id])
        if placed.card and placed.card != round_.cards[card_id]:
            self.log.find("cards", f"Card {card_id} was shown as another than was read")
        round_.place(placed)
        if round_ is self.in_play:
            self.last_card = entry.seq

    def _shown(self, entry: Entry[play.CardShown]) -> None:
        round_, shown = self._round(entry), entry.data
        if shown.card != round_.cards[shown.card_id]:
            self.log.find("cards", f"Card {shown.card_id} was shown as another than was read")
        round_.see(entry)
        if round_ is self.in_play:
            self.last_card = entry.seq

    def _peeked(self, entry: Entry[play.Peeked]) -> None:
        round_, peeked = self._round(entry), entry.data
        if peeked.keyed and round_.cards[peeked.card_id] is not None:
            self.log.find("cards", f"Card {peeked.card_id} was read, so the dealer does not peek")
        round_.see(entry)
        if round_ is self.in_play:
            self.last_card = entry.seq

    def _exposed(self, entry: Entry[play.CardExposed]) -> None:
        round_, card_id = self._round(entry), entry.data.card_id
        if card_id in self.shoe.held:
            self.signers.need_ruling("Keeping an exposed card in play")
        elif card_id not in round_.order:
            raise LookupError("the exposed card")
        round_.see(entry)

    def _corrected(self, entry: Entry[Any]) -> None:
        if entry.data.round is not None:
            self._round(entry).see(entry)

    def _replaced(self, entry: Entry[play.CardReplaced]) -> None:
        change = entry.data
        if change.round is not None and self._round(entry).cards[change.card_id] != change.old:
            self.log.find("cards", f"Card {change.card_id} was not as its replacement says")
        self._corrected(entry)

    def _decided(self, entry: Entry[play.Decided]) -> None:
        move = entry.data
        if move.ruled or move.before or move.action in self.opinion.ruled:
            self.signers.need_ruling(f"This decision of seat {move.seat}")
        if move.drawn and not self.shoe.held:
            self.log.find("cards", "A decision is put down to a card, but none had been drawn")
        self._round(entry).see(entry)

    def _struck(self, entry: Entry[play.DecisionStruck]) -> None:
        """After a ruling, decisions that are no longer legal go too, perhaps some taps later."""
        round_, ruling = self._round(entry), self.signers.ruling
        last = round_.decisions[-1]
        if ruling and ruling.what == "undo":
            if last.seq != entry.data.decision_id or last.seq < self.last_card or last.data.ruled:
                self.log.find("signer", "An undo takes back the last tap, before any further card")
        elif ruling and ruling.what == "missed-tap":
            self._struck_for_missed_tap(entry, round_)
        elif not self.ruled and not (ruling and ruling.what == "correct-bet"):
            self.signers.need_ruling("Striking a decision")
        round_.see(entry)

    def _struck_for_missed_tap(self, entry: Entry[play.DecisionStruck], round_: Round) -> None:
        """First the hit that a card made, then what followed it, if nobody else decided that."""
        at = [one.seq for one in round_.decisions].index(entry.data.decision_id)
        struck = round_.decisions[at]
        if self.missed_tap is None:
            self.missed_tap, allowed = at, struck.data.drawn and struck.data.seat != 0
        else:
            own = struck.data.drawn or (struck.actor == entry.actor and not struck.data.ruled)
            allowed = own and at >= self.missed_tap
        if not allowed:
            self.log.find("signer", "A missed tap replaces a drawn hit and the dealer's later taps")

    def _betting_kept(self, entry: Entry[play.BettingKept]) -> None:
        """Under a ruling on a card, and only as the betting really began."""
        round_, ruling = self._round(entry), self.signers.ruling
        if added := set(entry.data.openings) - set(round_.openings):
            if not (self.signers.approved and ruling and ruling.what in CARD_RULINGS):
                self.log.find("signer", "The betting is kept only under a ruling on a card")
            if not added <= set(payouts.work_out(round_)[0].openings):
                self.log.find("round", "The betting that is kept did not begin that way")
        round_.see(entry)

    def _bet_corrected(self, entry: Entry[play.BetCorrected]) -> None:
        round_, bet = self._round(entry), entry.data
        old = round_.amounts.get(bet.wager, 0)
        self.log.compare("round", "The corrected bet was another", old, bet.old, seat=bet.seat)
        round_.see(entry)
        if round_ is not self.in_play:
            return
        limits = self.opinion.limits(round_.rules.rules, bet.spot)
        within = bet.new < limits.stop if bet.for_dealer else bet.new in limits
        rise = bet.new - self.approved_bets.get(bet.wager, 0)
        if self.signers.approved:
            self.approved_bets[bet.wager] = bet.new
        elif not within or not (old or bet.for_dealer) or rise > self.shoe.house.bet_rise:
            self.signers.need_ruling(f"This change to seat {bet.seat}'s bet")

    def _transfer(self, entry: Entry[play.Transfer]) -> None:
        if entry.data.round is not None:
            self._round(entry).move(entry.data)

    def _ruling(self, entry: Entry[play.Ruling]) -> None:
        if entry.data.approver and entry.data.round == self.number:
            self.ruled = True

    def _stopped(self, entry: Entry[play.Stopped]) -> None:
        if self.in_play:
            self.in_play.see_meanwhile(entry)

    def _called(self, entry: Entry[play.Called]) -> None:
        if self.in_play:
            self.in_play.see(entry)

    def _voided(self, entry: Entry[play.RoundVoided]) -> None:
        self.signers.need_ruling("A void")
        round_ = self._round(entry)
        payouts.check_standing(self.log, round_, entry.data, self.shoe.house.settled_hands_stand)
        round_.see(entry)

    def _mispaid(self, entry: Entry[play.Mispaid]) -> None:
        last_finished = self.number - 1 if self.in_play else self.number
        if not 1 <= entry.data.round <= last_finished:
            self.log.find("round", "A mispay must name a finished round")

    def _finished(self, entry: Entry[play.RoundFinished]) -> None:
        round_ = self.in_play
        if round_ is None or round_.number != entry.data.round:
            raise LookupError("the round in play")
        self.in_play, round_.finished = None, entry
        self.log.verdict.rounds += 1
        self.shoe.check_its_result(round_.order, entry.data, ruled=self.ruled)
        self.shoe.check_none_left_over(round_.placed, drawing_ahead=self.late_rulings.format > 1)
        payouts.check(self.log, round_)

    def _amended(self, entry: Entry[play.RoundAmended]) -> None:
        round_ = self._round(entry)
        if round_ is self.in_play:
            raise LookupError("a finished round")
        round_.finished = entry
        self._end_amendment(entry.seq)
        payouts.check(self.log, round_)
        self.late_rulings.amended(entry.data, round_.players, round_.started.seq)

    def _command_ended(self, entry: Entry[lifecycle.Accepted]) -> None:
        self.missed_tap = None
        if self.amending:
            why = "A finished round was changed, and no new totals follow"
            self.log.find("totals", why, round=self.amending.number)
            self._end_amendment(entry.seq)
