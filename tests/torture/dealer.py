"""Deals real cards by the real rules, and tells the table late, wrongly or not at all."""

import re
from contextlib import suppress

from hw_sim.deck import Stack
from hw_sim.faults import SHOE_FAULTS
from tablemgr.cards import parse_card
from tablemgr.games.protocol import Choice, Draw, Lineup
from tablemgr.journal.accounts import TRAY, seat_account
from tablemgr.journal.wagers import Wager
from tablemgr.refusal import Refusal
from tablemgr.table import seats, stops
from tablemgr.table.work_out import work_out
from tablemgr.training.rig.staff import DEALER, RELIEF, SUPERVISOR
from tablemgr.training.robot.crowd import Crowd
from tablemgr.training.robot.pit_crew import PitCrew
from tests.torture.felt import Felt
from tests.torture.luck import require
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
        tablet.box.on_frame = self._check_secrets

    def play_round(self):
        self._chores()
        before = self.tablet.state.books
        self._shuffle_and_burn()
        felt = self._start()
        while not felt.over:
            self._step(felt)
        self._catch_up()
        self._pay(felt, before)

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

    def _shuffle_and_burn(self):
        tablet, eye = self.tablet, self.eye
        if tablet.state.shoe.shuffle_due or not tablet.state.game.banked:
            self.stack.shuffle()
            self.stack.take_out(eye.cards)
            eye.misread &= {dealt.card for dealt in tablet.state.held}
            self._put_back = 0
        if tablet.state.shoe.shuffle_due:
            tablet.answer("shuffle")
        if self.luck.has("relief"):
            tablet.send("relieve", by=RELIEF if tablet.state.dealer == DEALER else DEALER)
        self._catch_up()
        while tablet.state.shoe.burns_due:
            self._draw()
            self._catch_up()
        burned = [dealt.card for dealt in tablet.state.shoe.burned]
        eye.misread |= set(burned[len(eye.cards) :])  # One card, burned twice.
        del eye.cards[: len(burned)]

    def _start(self):
        tablet, eye, luck = self.tablet, self.eye, self.luck
        if not (tablet.state.round or eye.cards) and luck.has("broken-shoe"):
            tablet.rule("set-keying", on=True)
        state = tablet.state
        lineup = state.round.script.lineup if state.round else seats.lineup(state)
        if state.game.banked and not state.keying and luck.has("wrong-bet"):
            lineup = self._bet_otherwise(dict(lineup.amounts))
        eye.felt = Felt(state.game, lineup, eye.cards)
        if not eye.cards:
            self._draw()
        return eye.felt

    def _bet_otherwise(self, bets):
        """A bet was mis-keyed, a seat was missed, or a bet that was taken back was left on."""
        eye, luck = self.eye, self.luck
        game = self.tablet.state.game
        wager, playing = Wager(luck.choice(game.seats)), {one.seat for one in bets}
        eye.astray = True
        if wager in bets and len(playing) > 1 and luck.random() < 0.2:
            playing.remove(wager.seat)
        else:
            eye.overlooks_bets = wager in bets and luck.has("noticed-after-paying")
            bets[wager] = self.crowd.bet(game.spots[0])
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
        returned = felt.play.returned[self._put_back :]
        self._put_back += len(returned)
        if returned:
            self.stack.put_back(felt.cards[place] for place in returned)
        if luck.has("wrong-tap"):
            self._tap_anything()
        if luck.has("draws-on"):
            return
        if self.eye.astray and luck.has("fails-to-notice") and self._tap_without_looking(felt):
            return
        self._catch_up()

    def _small(self, option):
        if option.amounts is None:
            return option.move
        least, most, step = option.amounts.least, option.amounts.most, option.amounts.step
        amount = min(least + step * self.luck.choice((0, 1, 5, 50)), most)
        return type(option.move)(option.move.seat, option.move.action, amount)

    def _draw(self):
        eye, wire, luck = self.eye, self.wire, self.luck
        fault = luck.choice(self.faults) if luck.has("shoe-fault") else None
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
        if eye.astray or eye.misread or self.wire.read_as - set(eye.cards):
            return
        named = {parse_card("".join(found)) for found in A_CARD.findall(frame.for_staff.decode())}
        if felt:
            seen = {felt.cards[place] for place in felt.face_up}
        else:  # A card that came out behind the last burn is the round's first, and face up.
            seen = set(eye.cards[len(self.tablet.state.shoe.burned) :][:1])
        require(named <= seen, "No secret card leaks", named - seen, frame.view)

    def _pay(self, felt, before):
        tablet, eye = self.tablet, self.eye
        stand, shown = tablet.state.house.settled_hands_stand, tablet.view.payouts
        payouts = felt.payouts(stand)
        require(
            tablet.view.prompt.kind == "pay", "The round ends with the felt's", tablet.view.prompt
        )
        if not (felt.void or eye.overlooks_bets):
            require(payouts == list(shown), "The screen says what is owed", payouts, shown)
        number, keyed = tablet.state.rounds, tablet.state.round.script.lineup
        tablet.answer("paid")
        for wager, bet in felt.lineup.amounts:
            if keyed.amount(wager) != bet:
                amend = {"round": number, "seat": wager.seat, "amount": bet, "reason": "Mis-keyed"}
                tablet.send("correct-bet", approver=SUPERVISOR, **amend)
        self.crew.pay(payouts)
        del eye.cards[: felt.placed]
        eye.felt, eye.overlooks_bets = None, False
        if tablet.state.keying:
            tablet.answer("set-keying", on=False)
        self._check_ledger(felt.gains(stand), before)

    def _check_ledger(self, gains, before):
        books, game = self.tablet.state.books, self.tablet.state.game
        require(sum(books.balances.values()) == 0, "The ledger balances")
        require(books.balance(TRAY) == self.crew.tray, "The tray holds what the ledger says")
        accounts = {seat: seat_account(seat) for seat in game.seats}
        booked = {seat: books.balance(one) - before.balance(one) for seat, one in accounts.items()}
        booked = {seat: gain for seat, gain in booked.items() if gain}
        require(booked == gains, "Each seat is paid once what it won", booked, gains)
