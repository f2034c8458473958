"""A dealer who works whole days, and is only human: taps come late, and some are wrong."""

import random
from collections.abc import Callable

from tablemgr.games.protocol import Choice, Draw, Move, Payout
from tablemgr.refusal import Refusal
from tablemgr.table.bets import spot_named
from tablemgr.table.commands.dealing import undoable
from tablemgr.table.commands.mishaps import drawn_hits
from tablemgr.table.forms import move_body
from tablemgr.table.state import Round
from tablemgr.table.work_out import tried, work_out
from tablemgr.training.rig.base import Rig
from tablemgr.training.robot import screen_check
from tablemgr.training.robot.crowd import Crowd
from tablemgr.training.robot.pit_crew import PitCrew

ROUNDS_A_RELIEF = 50
# How often each slip happens: for a decision, and for a round.
TAPS_LATE, MISSED_TAP, WRONG_TAP = 0.2, 0.02, 0.004
WRONG_BET, MISDEAL, OVERDRAW, MISPAY = 0.02, 0.003, 0.005, 0.004


class Robot:
    """`wait(seconds)` lets the time of each step pass."""

    def __init__(self, rig: Rig, seed: object, wait: Callable[[float], object]) -> None:
        self.rig = rig
        self.rng = random.Random(f"robot {seed}")
        self.wait = wait
        self.crew = PitCrew(rig)
        self.crowd = Crowd(rig, self.crew, self.rng)
        self.closing = False  # A card that is drawn ahead must start no other round.
        self.rounds_a_relief = ROUNDS_A_RELIEF
        self._prepared_for = 0
        self._settled: list[Payout] = []  # Paid at once in this round.

    def play_round(self) -> None:
        """Whatever has to be done until one more round is finished."""
        while True:
            try:
                if self.step():
                    return
            except Refusal as refusal:
                # A detector may stop play between a look at the screen and the tap.
                if refusal.code not in ("stopped", "stale"):
                    raise

    def step(self) -> bool:
        """One tap, card or chore. True if it finished a round."""
        rig = self.rig
        if screen_check.mend(rig):
            return False
        prompt, round_ = rig.view.prompt, rig.state.round
        if round_ and not round_.voided:
            self._settled = [payout for payout in rig.view.payouts if payout.at_once]
        if round_ and prompt.kind == "pay":
            return self._pay(round_)
        if round_ and prompt.kind == "choice":
            self._decide(round_)
        elif prompt.kind in ("closed", "paused"):
            self.crew.count("opener" if prompt.kind == "closed" else "return")
        elif rig.state.keying:
            rig.answer("set-keying", on=False)
        elif prompt.kind == "commission":
            self.crew.collect_commission()
        elif prompt.kind == "shuffle":
            self.wait(90)
            rig.answer("shuffle")
        elif prompt.kind == "seats" or not (round_ or self._prepared_for > rig.state.rounds):
            self._prepare()
        elif prompt.kind == "ready" and rig.state.held:
            rig.answer("deal")
        else:
            self.wait(1.2)
            screen_check.draw_and_check(rig)
            if rig.state.round and not round_:
                self._first_card_out(rig.state.round)
        return False

    def close(self) -> None:
        if self.rig.state.books.status == "open":
            self.crew.collect_commission()
            self.crew.count("closer")

    def _prepare(self) -> None:
        rig = self.rig
        self.wait(8)
        self.crew.finish_paperwork()
        if rig.state.time >= rig.state.books.shift_ends:
            self.crew.count("shift")
        elif rig.state.rounds % self.rounds_a_relief == self.rounds_a_relief - 1:
            self.crew.count("spot")
            rig.relieve()
        self.crowd.come_and_go()
        self.crew.keep_tray_stocked()
        self._prepared_for = rig.state.rounds + 1

    def _first_card_out(self, round_: Round) -> None:
        rig, roll = self.rig, self.rng.random()
        if roll < MISDEAL:
            self._settled = []
            rig.rule("void-round", reason="Misdeal")
        elif roll < MISDEAL + WRONG_BET and rig.state.game.banked:
            self._correct_a_bet(round_)

    def _correct_a_bet(self, round_: Round) -> None:
        rig = self.rig
        own = [bet for bet in round_.script.lineup.amounts if not bet[0].for_dealer]
        if not own:
            return
        wager, keyed = self.rng.choice(own)
        if (real := self.crowd.bet(spot_named(rig.state.game, wager.spot))) != keyed:
            correct = rig.rule if real - keyed > rig.state.house.bet_rise else rig.answer
            correct("correct-bet", seat=wager.seat, spot=wager.spot, amount=real)

    def _decide(self, round_: Round) -> None:
        rig, roll = self.rig, self.rng.random()
        self.wait(2.5)
        play = work_out(round_.script).play
        options = play.options()
        move = self.crowd.choose(options)
        if isinstance(play.need, Choice) and play.need.by_drawing and move.seat:
            if move == play.need.by_drawing and not rig.state.held:
                screen_check.draw_and_check(rig)
            elif roll < MISSED_TAP and not rig.state.held and _card_follows(round_, move):
                self._miss_the_tap(move)
            else:
                rig.answer("decide", **move_body(move))
            return
        wrong = next((o.move for o in options if o.move != move and not o.amounts), None)
        if (
            roll < WRONG_TAP
            and wrong
            and not wrong.action.startswith("show")
            and not rig.state.held
        ):
            rig.answer("decide", **move_body(wrong))
            can_undo = undoable(rig.state, rig.state.dealer) and not rig.state.stops
            if roll < WRONG_TAP / 2 and can_undo:
                rig.answer("undo")
            else:
                mistake = (rig.state.round or round_).script.decisions[-1].id
                rig.rule(
                    "correct-decision", "Dealer's error", decision_id=mistake, **move_body(move)
                )
                return
        elif (
            roll < TAPS_LATE
            and not rig.state.held
            and isinstance(tried(round_.script, move).need, Draw)
        ):
            prompt = rig.state.prompt
            screen_check.draw_and_check(rig)
            if rig.state.prompt != prompt or rig.state.stops:
                return
        rig.answer("decide", **move_body(move))

    def _miss_the_tap(self, move: Move) -> None:
        """The card is taken for a hit, and the dealer sees that at once."""
        rig, before = self.rig, self.rig.state.seq
        screen_check.draw_and_check(rig)
        hits = [hit for hit in drawn_hits(rig.state) if hit.id > before]
        if hits and not rig.state.stops:
            real = {"action": move.action, "amount": move.amount}
            rig.answer("missed-tap", decision_id=hits[-1].id, **real)

    def _pay(self, round_: Round) -> bool:
        rig, roll = self.rig, self.rng.random()
        self.wait(6)
        tracked = rig.state.procedure.tracks_bets
        if roll < OVERDRAW and rig.state.game.banked and tracked and not rig.state.held:
            screen_check.draw_and_check(rig)
            return False
        payouts = [*self._settled, *rig.view.payouts] if round_.voided else list(rig.view.payouts)
        if not tracked and not round_.voided:
            payouts += self.crowd.unkeyed_payouts(round_)
        if not rig.state.held:
            rig.reset_shoe()
        rig.answer("paid", wait=self.closing)
        self.crew.pay(payouts)
        self._settled = []
        winners = [payout.seat for payout in payouts if payout.verb == "pay"]
        if roll > 1 - MISPAY and winners and rig.state.game.banked and tracked:
            overpay = {"seat": winners[0], "what": "overpaid", "amount": self.crowd.unit}
            rig.rule("mispay", "Dealer's error", round=round_.number, **overpay)
            self.crew.tray -= self.crowd.unit
        return True


def _card_follows(round_: Round, move: Move) -> bool:
    """At once, or as the next seat's usual move."""
    after = tried(round_.script, move)
    if isinstance(after.need, Choice):
        return any(one.usual and one.move == after.need.by_drawing for one in after.options())
    return isinstance(after.need, Draw)
