"""Deals real cards by the real rules, and tells the table late, wrongly or not at all."""

import json
import re
from collections import Counter
from contextlib import suppress

from hw_sim.deck import Stack
from hw_sim.faults import SHOE_FAULTS
from tablemgr.cards import parse_card
from tablemgr.games.protocol import Choice, Draw, Lineup, Move
from tablemgr.journal.wagers import Wager
from tablemgr.refusal import Refusal
from tablemgr.table import flow, seats, stops
from tablemgr.table.work_out import work_out
from tablemgr.training.rig.staff import DEALER, RELIEF
from tablemgr.training.robot.crowd import Crowd
from tablemgr.training.robot.pit_crew import PitCrew
from tests.torture.chips import BOX, TRAY, Chips, Player, Spot
from tests.torture.felt import Felt
from tests.torture.luck import require
from tests.torture.payout import Payout
from tests.torture.screen_check import Eye
from tests.torture.wire import UNSEEN

A_CARD = re.compile(r'"([2-9TJQKA][cdhs])"|((?:10|[2-9JQKA])[♣♦♥♠])')


class Dealer:
    def __init__(self, tablet, wire, luck):
        self.tablet, self.wire, self.luck = tablet, wire, luck
        self.stack = Stack(tablet.state.game.decks, luck.getrandbits(32))
        self.eye = Eye(tablet, luck)
        self.crew = PitCrew(tablet)
        self.crowd = Crowd(tablet, self.crew, luck)
        self.faults = luck.sample(sorted(SHOE_FAULTS), luck.randint(1, len(SHOE_FAULTS)))
        self._mishaps = 0  # Since the screen last matched the felt.
        self._put_back = 0
        self.chips = Chips(banked=tablet.state.game.banked, waits=luck.waits)
        self.payout = None
        self._upcoming_after = 0
        self._upcoming = None  # The next round's felt, while "Paid" may start it.
        tablet.box.on_frame = self._look

    def play_round(self):
        if not self.tablet.state.round:
            self._chores()
            self._begin(self.tablet.state.books)
            self._shuffle_and_burn()
        felt = self._start()
        while not felt.over:
            self._step(felt)
            felt = self.eye.felt
        self._pay()

    def _begin(self, books):
        self.chips.new_round()
        self.payout = Payout(self.tablet, self.chips, books)

    def _look(self, frame):
        self._check_secrets(frame)
        self.chips.look(json.loads(frame.for_staff))

    def _chores(self):
        tablet, luck, crew = self.tablet, self.luck, self.crew
        if tablet.state.books.status == "closed":
            crew.count("opener")
        elif tablet.state.time >= tablet.state.books.shift_ends:
            crew.count("shift")
        elif luck.has("count"):
            crew.count("spot")
        self.crowd.come_and_go()
        while len(seats.playing(tablet.state)) < tablet.state.game.fewest_seats:
            self.crowd.come_and_go()
        crew.keep_tray_stocked()
        for wager in tablet.state.bets:
            if not wager.for_dealer and luck.has("bet-for-dealer"):
                tablet.answer(
                    "bet", amount=self.crowd.unit, **wager._replace(for_dealer=True)._asdict()
                )

    def _shuffle_and_burn(self):
        tablet, eye = self.tablet, self.eye
        if tablet.state.shoe.must_shuffle or tablet.state.procedure.fresh_each_round:
            self._shuffle(eye.cards)
            eye.misread &= {dealt.card for dealt in tablet.state.held}
        if tablet.state.shoe.must_shuffle:
            tablet.answer("shuffle")
        if self.luck.has("relief"):
            tablet.send("relieve", by=RELIEF if tablet.state.dealer == DEALER else DEALER)
        self._catch_up()
        while tablet.state.shoe.burns_due:
            self._draw()
            self._catch_up()
        burned = [dealt.card for dealt in tablet.state.shoe.burned]
        # One card, burned twice.
        eye.misread |= set(Counter(burned) - Counter(eye.cards[: len(burned)])) - {None}
        del eye.cards[: len(burned)]

    def _shuffle(self, out):
        self.stack.shuffle()
        self.stack.take_out(out)
        self._put_back = 0

    def _start(self):
        tablet, eye, luck = self.tablet, self.eye, self.luck
        if not (tablet.state.round or eye.cards) and luck.has("broken-shoe"):
            tablet.rule("set-keying", on=True)
        state = tablet.state
        lineup = state.round.script.lineup if state.round else seats.lineup(state)
        if state.game.banked and not (state.keying or state.round) and luck.has("wrong-bet"):
            lineup = self._bet_otherwise(dict(lineup.amounts))
        eye.felt, self._upcoming = Felt(state.game, lineup, eye.cards), None
        if not eye.cards:
            self._draw()
        return eye.felt

    def _bet_otherwise(self, bets):
        """A bet was mis-keyed, a seat was missed, or a bet that was taken back was left on."""
        eye, luck = self.eye, self.luck
        game = self.tablet.state.game
        seat, playing = luck.choice(game.seats), {one.seat for one in bets}
        spot = luck.choice(game.spots) if game.spots[0].opposite else game.spots[0]
        wager = Wager(seat, spot.name)
        eye.astray = True
        if wager in bets and len(playing) > 1 and luck.random() < 0.2:
            playing.remove(wager.seat)
            for missed, amount in bets.items():
                if missed.seat == wager.seat:
                    self.chips.move(Player(wager.seat), Spot(wager.seat, missed.for_dealer), amount)
        else:
            eye.overlooks_bets = wager in bets and luck.has("noticed-after-paying")
            if (toke := wager._replace(for_dealer=True)) in bets and luck.getrandbits(1):
                wager = toke
            bets[wager] = self.crowd.bet(spot)
            playing.add(wager.seat)
        amounts = tuple(sorted(bet for bet in bets.items() if bet[0].seat in playing))
        return Lineup(tuple(sorted(playing)), amounts)

    def _step(self, felt):
        luck, need = self.luck, felt.play.need
        if luck.has("misdeal") and not self.eye.overlooks_bets:
            self._catch_up()
            self.tablet.rule("void-round")
            felt.void = True
            del self.eye.cards[felt.placed :]
            return
        if luck.has("interruption") and (offered := felt.play.interruptions()):
            self._catch_up()
            felt.move(self._small(luck.choice(luck.choice(offered).options)))
            self._catch_up()
        elif isinstance(need, Draw):
            self._draw()
        else:
            felt.move(self.crowd.choose(felt.play.options()))
            if luck.has("struck") and self._strike_last_move(felt):
                return
            if not self.tablet.state.game.banked and luck.has("leaves"):
                self._folded_player_leaves(felt)
        returned = felt.play.returned[self._put_back :]
        self._put_back += len(returned)
        if returned:
            self.stack.put_back(felt.cards[place] for place in returned)
        if luck.has("wrong-tap"):
            self._tap_anything()
        if luck.has("draws-on") and self.tablet.view.held < luck.most_ahead:
            return
        if self.eye.astray and luck.has("fails-to-notice") and self._tap_without_looking(felt):
            return
        self._catch_up()

    def _strike_last_move(self, felt):
        """The move was really made, and a supervisor rules that it does not stand."""
        move = felt.steps[-1]
        if (
            self.tablet.state.game.banked
            or not isinstance(move, Move)
            or move.action == "reshuffle"
        ):
            return False
        self._catch_up()
        earlier = Felt(felt.game, felt.lineup, []).again(felt.cards, felt.steps[:-1])
        self.payout.put_in(felt.stakes()[len(earlier.stakes()) :])
        self.eye.felt, self.chips.really_put_in = earlier, True
        self.tablet.rule(
            "correct-decision", decision_id=self.tablet.state.round.script.decisions[-1].id
        )
        if self.tablet.state.stops:  # The call waits until play goes on.
            self._catch_up()
        self.chips.really_put_in = False
        return True

    def _folded_player_leaves(self, felt):
        self._catch_up()
        for hand in felt.play.felt().hands:
            if not hand.live and hand.seat in self.tablet.state.seats:
                self.payout.leave(hand.seat)
                return

    def _small(self, option):
        if option.amounts is None:
            return option.move
        least, most, step = option.amounts.least, option.amounts.most, option.amounts.step
        amount = min(least + step * self.luck.choice((0, 1, 5, 50)), most)
        return type(option.move)(option.move.seat, option.move.action, amount)

    def _draw(self, *, may_fail=True):
        eye, wire, luck = self.eye, self.wire, self.luck
        fault = luck.choice(self.faults) if may_fail and luck.has("shoe-fault") else None
        left = [self.stack.draw()]
        keying = self.tablet.state.keying
        if fault == "overdraw" and self.stack.cards and not keying:
            left.append(self.stack.draw())
        eye.cards += left
        if eye.felt:
            eye.felt.lay_cards()
        if keying:
            return
        self.tablet.log.append((self.tablet.state.seq, "draw", left, fault))
        self._mishaps += bool(fault)
        if getattr(self.tablet.state.game, "draw_hits", False):
            eye.astray |= bool(fault) or eye.owes_a_tap()  # The card may be taken for a hit.
        # The second mishap spoils the answer to the first one's question.
        eye.astray |= fault in UNSEEN[wire.protocol] or self._mishaps > 1
        process = self.tablet.box.writer
        wire.send(left[0], fault, *left[1:])
        if luck.getrandbits(1) or fault == "power-cycle":  # Its stop may be waiting for the disk.
            wire.flush()
        if fault in UNSEEN[wire.protocol]:
            eye.misread |= wire.read_as - set(left)
        if fault in ("unplug", "power-cycle") or process is not self.tablet.box.writer:
            self._heed_stop()

    def _heed_stop(self):
        """A card may be lost here. Only the table's own stop makes the dealer look."""
        self._mishaps += 1
        self.eye.astray |= bool(stops.of(self.tablet.state, "check"))

    def _flush(self):
        process = self.tablet.box.writer
        self.wire.flush()
        if process is not self.tablet.box.writer:
            self._heed_stop()

    def _catch_up(self):
        self._flush()
        self.eye.catch_up()
        self._mishaps = 0

    def _tap_anything(self):
        self._flush()
        round_ = self.tablet.state.round
        play = round_ and work_out(round_.script).play
        if play and isinstance(play.need, Choice):
            self.eye.astray = True
            with suppress(Refusal):
                self.eye.tap(self._small(self.luck.choice(play.options())))

    def _tap_without_looking(self, felt):
        """False if a tap is refused, which makes the dealer look."""
        self._flush()
        round_ = self.tablet.state.round
        try:
            for move in felt.moves[len(round_.script.decisions) :] if round_ else ():
                self.eye.tap(move)
        except Refusal:
            return False
        return True

    def _check_secrets(self, frame):
        """A table that was misled may turn the wrong card up: only the dealer can prevent that."""
        eye, felt = self.eye, self.eye.felt
        if self._upcoming and frame.view.round != self._upcoming_after:
            felt = self._upcoming
        if eye.astray or eye.misread or self.wire.read_as - set(eye.cards):
            return
        named = {parse_card("".join(found)) for found in A_CARD.findall(frame.for_staff.decode())}
        if felt:
            seen = {felt.cards[place] for place in felt.face_up}
        else:  # A card that came out behind the last burn is the round's first, and face up.
            seen = set(eye.cards[len(self.tablet.state.shoe.burned) :][:1])
        require(named <= seen, "No secret card leaks", named - seen, frame.view)

    def _pay(self):
        tablet, eye, luck, payout = self.tablet, self.eye, self.luck, self.payout
        ahead = self._draw_ahead()
        self._catch_up()
        if not (ahead or eye.felt.void or eye.cards[eye.felt.placed :]) and luck.has("misread"):
            eye.astray = self._find_misread() is not None
            self._catch_up()
        felt, round_ = eye.felt, tablet.state.round
        fresh = tablet.state.procedure.fresh_each_round
        if not ahead and eye.cards[felt.placed :] and (fresh or luck.getrandbits(1)):
            tablet.rule("burn-held")  # It was drawn in error.
            del eye.cards[felt.placed :]
            self._catch_up()  # The table may have restarted just then.
        require(
            tablet.view.prompt.kind == "pay", "The round ends with the felt's", tablet.view.prompt
        )
        if not payout.banked and luck.has("tips-at-payout"):
            payout.tip(luck.choice(round_.seats))
        payout.put_in(felt.stakes())
        self.chips.pay_out()
        if not eye.overlooks_bets:
            payout.check_ledger()
            payout.check_felt(felt)
        if ahead and tablet.state.held and flow.has_enough_seats(tablet.state):
            self._pay_and_deal_on(felt)
            return
        tablet.answer("paid", wait=True)
        self._afterwards(round_)
        payout.check_ledger()
        payout.check_felt(eye.felt)
        self._put_chips_away()
        del eye.cards[: felt.placed]
        eye.felt, eye.overlooks_bets = None, False
        if tablet.state.keying:
            tablet.answer("set-keying", on=False)

    def _draw_ahead(self):
        """The next round's first cards, before "Paid" and perhaps before the last tap."""
        tablet, eye, felt = self.tablet, self.eye, self.eye.felt
        if eye.astray or self._mishaps or eye.misread:
            self._catch_up()
        state = tablet.state
        dealt = state.shoe.dealt + 3 >= (state.procedure.shuffle_at or 99)
        cannot = felt.void or eye.overlooks_bets or state.keying or dealt or state.shoe.shuffle_due
        if cannot or eye.cards[felt.placed :] or not self.luck.has("draws-ahead"):
            return False
        if tablet.view.held + 2 > self.luck.most_ahead or not state.round:
            self._catch_up()
        if state.procedure.fresh_each_round:
            self._shuffle(())
        for _ in range(self.luck.randint(1, 2)):
            self._draw(may_fail=False)
        return True

    def _pay_and_deal_on(self, felt):
        tablet, eye, state = self.tablet, self.eye, self.tablet.state
        self._put_chips_away()
        self._upcoming = Felt(state.game, seats.lineup(state), eye.cards[felt.placed :])
        self._upcoming_after = state.rounds
        view = self.chips.view
        self._begin(state.books)
        self.chips.ignore(view)
        tablet.answer("paid")
        del eye.cards[: felt.placed]
        eye.felt = None

    def _put_chips_away(self):
        self.crew.tray += self.chips.piles[TRAY]
        self.crew.box += self.chips.piles[BOX]

    def _find_misread(self):
        """A face-up card turns out to have been another all along. Returns its place."""
        eye, felt = self.eye, self.eye.felt
        if not (felt.face_up and self.stack.cards) or eye.misread:
            return None
        place, card = self.luck.choice(sorted(felt.face_up)), self.stack.draw()
        other = felt.again([*felt.cards[:place], card, *felt.cards[place + 1 :]], felt.steps)
        unused = other is None or not other.over or card == felt.cards[place]
        if self.tablet.state.procedure.void_if_empty:  # It is dealt too deep to lose a card.
            self.stack.put_back([card if unused else felt.cards[place]])
        if unused:
            return None
        eye.felt, eye.cards = other, other.cards
        return place

    def _afterwards(self, round_):
        eye, luck, payout, number = self.eye, self.luck, self.payout, round_.number
        late = round_.seats and not eye.felt.void and luck.has("late-ruling")
        if (late or eye.overlooks_bets) and luck.getrandbits(1):
            payout.change_places(luck.choice(round_.seats))
        for wager, bet in eye.felt.lineup.amounts:
            if round_.script.lineup.amount(wager) != bet:
                payout.amend(number, "correct-bet", amount=bet, **wager._asdict())
        if not late:
            return
        if payout.banked and luck.random() < 0.2:
            payout.mispay(number, luck.choice(round_.seats), luck.choice((-500, 500)))
        elif luck.getrandbits(1) and (place := self._find_misread()) is not None:
            card_id = round_.script.cards[place].id
            payout.amend(number, "replace-card", card_id=card_id, card=eye.cards[place])
        else:
            payout.rule_late(number, eye.felt)
