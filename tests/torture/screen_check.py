"""Makes the screen match the felt, with the rulings that staff have.

It may rule only when something happened that the table cannot see. Otherwise it would mend the
product's own faults, and hide them.
"""

from itertools import zip_longest

from tablemgr.games.protocol import Move, Peek
from tablemgr.refusal import Refusal
from tablemgr.table import flow, stops
from tablemgr.table.commands.dealing import undoable
from tablemgr.table.commands.mishaps import drawn_hits
from tablemgr.table.commands.rulings import can_carry
from tablemgr.table.forms import move_body
from tablemgr.table.work_out import work_out
from tests.torture.luck import require

MOST_STEPS = 500


class Eye:
    def __init__(self, tablet, luck):
        self.tablet, self.luck = tablet, luck
        self.cards = []  # Out of the shoe since the last round, burns too until the next starts.
        self.misread = set()  # Values that the shoe made up since the shuffle.
        self.felt = None
        self.astray = False  # Something happened that the table cannot see.
        self.overlooks_bets = False

    def catch_up(self):
        for _ in range(MOST_STEPS):
            try:
                if not self._step():
                    # A card too many that is still held will be taken for a hit.
                    draw_hits = getattr(self.tablet.state.game, "draw_hits", False)
                    self.astray &= draw_hits and bool(self.tablet.state.held)
                    return
            except Refusal as refusal:
                require(refusal.code in ("stale", "stopped"), "Staff are never stuck", refusal)
        require(False, "Staff are never stuck", self.tablet.view.prompt)

    def owes_a_tap(self):
        """Other than a hit."""
        tapped = len(self._round.script.decisions) if self._round else 0
        return (
            any(move.action != "hit" for move in self.felt.moves[tapped:]) if self.felt else False
        )

    def tap(self, move):
        if move.amount and self.overlooks_bets:  # It may not fit the bet on the screen.
            self.overlooks_bets, self.astray = False, True
            while self._bets():
                pass
        try:
            self.tablet.answer("decide", **move_body(move))
        except Refusal as refusal:
            if refusal.code != "needs-approval":
                raise
            self.tablet.rule("correct-decision", **move_body(move))

    @property
    def _round(self):
        return self.tablet.state.round

    @property
    def _counted(self):
        return (self._round.script.cards if self._round else ()) + self.tablet.state.held

    @property
    def _real(self):
        return self.cards if self.felt else self.cards[len(self.tablet.state.shoe.burned) :]

    def _step(self):
        steps = (self._doubts, self._bets, self._cards, self._values, self._peeks)
        steps += (self._taps, self._stops)
        return any(step() for step in steps) or self._go_on()

    def _rule(self, command, **body):
        require(self.astray, "The screen matches the felt", command, body)
        return self.tablet.rule(command, **body)

    def _doubts(self):
        for stop in stops.of(self.tablet.state, "doubt"):
            missing = len(self._real) - len(self._counted)
            return self.tablet.send("resume", stop=stop, cards=min(max(missing, 0), 2))
        return None

    def _bets(self):
        if not (self.felt and self._round) or self.overlooks_bets:
            return None
        keyed, real = self._round.script.lineup, self.felt.lineup
        for wager, _ in (*real.amounts, *keyed.amounts):
            if (bet := real.amount(wager)) != keyed.amount(wager):
                return self._rule("correct-bet", amount=bet, **wager._asdict())
        return None

    def _cards(self):
        counted, real = self._counted, self._real
        if self._must_replace_in_place():
            return None
        for place, (dealt, card) in enumerate(zip_longest(counted, real)):
            if dealt and card and self._may_be(dealt, card, len(counted) == len(real)):
                continue
            if len(counted) >= len(real):
                return self._rule("remove-card", card_id=dealt.id, how="struck")
            if self.tablet.state.keying:
                return None
            before = dealt and dealt.id
            return self._rule("insert-card", before=before, card=self._if_face_up(place))
        return None

    def _must_replace_in_place(self):
        """Striking the one wrong card would strike later moves too. One that was made out of turn
        could not be tapped again at its moment, since held cards go down as soon as they are due.
        """
        counted, real, state = self._counted, self._real, self.tablet.state
        if not (self.felt and self.astray and len(counted) == len(real)):
            return False
        pairs = enumerate(zip(counted, real, strict=True))
        wrong = [place for place, (dealt, card) in pairs if dealt.card not in (None, card)]
        out_of_turn = any(move.action in state.game.interrupting for move in self.felt.moves)
        shown = self._round.shown if self._round else ()
        return out_of_turn and len(wrong) == 1 and counted[wrong[0]].id in shown

    def _may_be(self, dealt, card, all_counted):
        may_be_wrong = dealt.card in self.misread or (self.tablet.state.keying and self.astray)
        return dealt.card in (None, card) or (all_counted and may_be_wrong)

    def _if_face_up(self, place):
        return self.cards[place] if self.felt and place in self.felt.face_up else None

    def _values(self):
        for place, dealt in enumerate(self._round.script.cards if self._round else ()):
            card = self._if_face_up(place)
            if card and dealt.id in self._round.shown and dealt.card != card:
                self.astray |= dealt.card in self.misread
                return self._rule("replace-card", card_id=dealt.id, card=card)
        return None

    def _peeks(self):
        """A misread hole card misleads the peek. It is struck, and goes in again unread."""
        script = self._round.script if self._round and self.felt else None
        for peeked in script.peeks if script else ():
            for dealt, card in zip(script.cards, self.cards, strict=False):
                misread = dealt.card and (dealt.card[0] in peeked.ranks) != (
                    card[0] in peeked.ranks
                )
                if dealt.id == peeked.card_id and misread:
                    self.astray |= dealt.card in self.misread
                    return self._rule("remove-card", card_id=dealt.id, how="struck")
        return None

    def _taps(self):
        if not (self.felt and self._round):
            return None
        tablet, script = self.tablet, self._round.script
        tapped = script.decisions[: work_out(script).decisions]
        for decision, move in zip(tapped, (*self.felt.moves, None), strict=False):
            if decision.move == move:
                continue
            if decision == undoable(tablet.state, tablet.state.dealer) and not tablet.state.stops:
                require(self.astray, "The screen matches the felt", decision, move)
                return tablet.answer("undo")
            if move and self._is_missed_tap(decision, move):
                require(self.astray, "The screen matches the felt", decision, move)
                real = {"action": move.action, "amount": move.amount}
                return tablet.answer("missed-tap", decision_id=decision.id, **real)
            instead = move_body(move) if move else {}
            if script.lineup.openings:  # A wrong tap may have been kept as a street's opening.
                instead = {}
            return self._rule("correct-decision", decision_id=decision.id, **instead)
        return None

    def _is_missed_tap(self, decision, move):
        state = self.tablet.state
        in_turn = move.action not in state.game.interrupting
        return in_turn and decision in drawn_hits(state)

    def _stops(self):
        tablet = self.tablet
        for stop_id, stop in tablet.state.stops.items():
            match stop.cause:
                case "check":
                    return tablet.send("resume", stop=stop_id)
                case "leftover":
                    return self._leftover()
                case "copies":
                    require(self.misread, "An honest shoe is not stopped", stop)
                case cause:
                    require(cause == "overdrawn", "Every round can be finished", stop)
            return tablet.rule("play-on", stop=stop_id)
        return None

    def _leftover(self):
        felt = self.felt
        require(felt.over and self.cards[felt.placed :], "Only a spare card is left over")
        if can_carry(self.tablet.state) and self.luck.getrandbits(1):
            return self.tablet.rule("carry-cards")
        if self.tablet.state.procedure.fresh_each_round:  # They may be of the next round's deck.
            self.misread |= set(self.cards[felt.placed :])
        receipt = self.tablet.rule("burn-held")
        del self.cards[felt.placed :]
        return receipt

    def _go_on(self):
        tablet, felt, round_ = self.tablet, self.felt, self._round
        if flow.unread_burn(tablet.state):
            return tablet.answer("key-in", card=self._real[0])
        if not felt:
            return None
        place = len(self._counted)
        if round_ and (blocked := work_out(round_.script).blocked):
            card = self._if_face_up(round_.script.cards.index(blocked))
            require(card, "Nobody is asked about a face-down card", tablet.view.prompt)
            return tablet.answer("turn-up") if blocked.card else tablet.answer("key-in", card=card)
        if round_ and isinstance(need := work_out(round_.script).play.need, Peek):
            hole = self.cards[round_.script.cards.index(round_.script.card(need.card_id))]
            return tablet.answer("peek", found=hole[0] in need.ranks)
        if place < len(self.cards) and flow.card_is_due(tablet.state):
            dealt_up = tablet.view.prompt.actions[0].fields
            return tablet.answer("key-card", card=self.cards[place] if dealt_up else None)
        if not round_:
            return tablet.answer("deal")
        for move in felt.moves[len(round_.script.decisions) :]:
            if not (self.astray and self._leave_out_a_hit_that_got_no_card()):
                self.tap(move)
            return True
        return None

    def _leave_out_a_hit_that_got_no_card(self):
        """Its seat was voided first. Tapped again now, it would take a card that is held."""
        steps = self.felt.steps
        places = [at for at, step in enumerate(steps) if isinstance(step, Move)]
        at = places[len(self._round.script.decisions)]
        hit, after = steps[at], steps[at + 1 : at + 2]
        if not (hit.action == "hit" and after == [Move(hit.seat, "void")]):
            return False
        self.felt = self.felt.again(self.felt.cards, steps[:at] + steps[at + 1 :])
        return True
