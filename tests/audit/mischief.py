"""A table where everything goes wrong at random: any correction, at any moment."""

import random
from contextlib import suppress

from tablemgr.cards import DECK
from tablemgr.refusal import Refusal
from tablemgr.table.forms import move_body
from tablemgr.table.work_out import work_out


def stud_rules(rng):
    rules = {
        "preset": rng.choice(["classic", "cardroom", "tournament"]),
        "ante": rng.choice([0, 1, 3]),
        "bring_in": rng.choice([5, 20]),
        "opening": rng.choice(["bring-in", "bring-in", "high-card"]),
        "max_raises": rng.choice([0, 1, 3]),
        "rake_percent": rng.choice([0, 5]),
    }
    return rules | ({"rake_cap": 4} if rng.random() < 0.5 else {})


class Mischief:
    """`rate` is the share of steps that go wrong. Whatever the table refuses is dropped."""

    def __init__(self, table, seed, rate=0.12):
        self.table, self.rng, self.rate = table, random.Random(seed), rate
        self.banked = table.game.banked
        self.passive = self.rng.random() < 0.3  # So that eight seats reach a short deck.
        self.seats = range(1, 9 if self.passive and not self.banked else self.rng.randint(3, 8))
        table.open({seat: self._stake() for seat in self.seats})

    def play(self, rounds, after_step=lambda: None):
        while self.table.state.rounds < rounds or self.table.state.round:
            with suppress(Refusal):
                if self.rng.random() < self.rate:
                    self._go_wrong()
                else:
                    self._go_on()
            after_step()
        if self.table.state.held:
            self.table.rule("burn-held")

    def amend(self, tries):
        """Corrections of finished rounds. Most would leave a hand of stud unfinished."""
        for _ in range(tries):
            number = self.rng.randint(1, self.table.state.rounds)
            with suppress(Refusal):
                self._correct(self.table.store.finished_round(number), {"round": number})

    def _stake(self):
        return 100 * self.rng.choice([5, 10, 25] if self.banked else [2, 7, 24, 55, 130, 900, 900])

    def _go_on(self):
        table, rng = self.table, self.rng
        state, round_ = table.state, table.state.round
        worked = round_ and work_out(round_.script)
        if state.stops:
            self._lift(*next(iter(state.stops.items())))
        elif not round_:
            self._between_rounds()
        elif round_.voided or worked.over:
            table.answer("paid")
        elif worked.blocked and worked.blocked.card:
            table.answer("turn-up")
        elif worked.blocked:
            table.answer("key-in", card=self._fresh_card())
        elif options := worked.play.options():
            calm = self.passive or rng.random() < 0.5
            table.answer("decide", **self._body(options[0] if calm else rng.choice(options)))
        else:
            self._draw()

    def _lift(self, stop_id, stop):
        if stop.cause == "check":
            self.table.send("resume", stop=stop_id)
        elif stop.cause == "doubt":
            self.table.send("resume", stop=stop_id, cards=self.rng.randint(0, 2))
        elif stop.cause == "leftover":
            self.table.rule(self.rng.choice(["carry-cards", "burn-held"]))
        elif stop.cause == "overdrawn":
            self.table.rule("play-on", stop=stop_id)
        else:
            self.table.rule("void-round")

    def _between_rounds(self):
        table, state = self.table, self.table.state
        for seat in self.seats:
            if self.banked and not state.bets_of(seat):
                table.answer("bet", seat=seat, amount=self._stake())
            elif not self.banked and not state.books.balance(f"seat:{seat}"):
                table.send("add-chips", seat=seat, amount=self._stake())
        if self.banked and self.rng.random() < 0.4:
            table.answer("bet", seat=self.rng.choice(self.seats), amount=300, for_dealer=True)
        if state.shoe.shuffle_due:
            table.answer("shuffle")
        elif state.held:
            table.answer("deal")
        else:
            self._draw()

    def _draw(self):
        if self.table.state.keying:
            self.table.answer("key-card")
        else:
            self.table.report("card", self._fresh_card())

    def _fresh_card(self, others=()):
        state = self.table.state
        back = work_out(state.round.script).play.returned if state.round else ()
        out = {dealt.card for dealt in self.table.cards() + others if dealt.id not in back}
        return self.rng.choice([card for card in DECK if card not in out] or DECK)

    def _body(self, option):
        body = move_body(option.move)
        if amounts := option.amounts:
            most = min(amounts.most, amounts.least + 60 * amounts.step)
            body["amount"] = self.rng.randrange(amounts.least, most + 1, amounts.step)
        return body

    def _go_wrong(self):
        table, rng = self.table, self.rng
        round_, named = table.state.round, {}
        if table.state.rounds > 1 and (not round_ or rng.random() < 0.1):
            named = {"round": rng.randrange(1, table.state.rounds)}
            round_ = table.store.finished_round(named["round"])
        mishaps = [
            lambda: table.report("unread"),
            lambda: table.report("card", self._fresh_card(), late=True),
            lambda: table.report("doubt", self._fresh_card()),
            lambda: table.answer("undo"),
            lambda: table.rule("set-keying", on=rng.random() < 0.2),
            self._draw,
        ]
        if round_ and rng.random() < 0.7:
            self._correct(round_, named)
        else:
            rng.choice(mishaps)()

    def _correct(self, round_, named):
        table, rng, script = self.table, self.rng, round_.script
        roll, seat = rng.random(), rng.choice(self.seats)
        cards = [dealt.id for dealt in script.cards[-6:] + table.state.held] or [0]
        fresh = self._fresh_card(script.cards)
        if roll < 0.55:
            if kinds := work_out(script).play.interruptions():
                kind = rng.choice(kinds)
                body = self._body(rng.choice(kind.options))
                if kind.needs_supervisor:
                    table.rule("correct-decision", **body, **named)
                else:
                    table.answer("decide", **body)
        elif roll < 0.62:
            table.rule("replace-card", card_id=rng.choice(cards), card=fresh, **named)
        elif roll < 0.67:
            card = rng.choice([None, fresh])
            table.rule("insert-card", before=rng.choice([*cards, None]), card=card, **named)
        elif roll < 0.73:
            how = rng.choice(["struck", "burned", "returned"])
            table.rule("remove-card", card_id=rng.choice(cards), how=how, **named)
        elif roll < 0.85 and script.decisions:
            at = max(len(script.decisions) - rng.randint(1, 4), 0)
            options = work_out(round_.rewound(at).script).play.options()
            body = self._body(rng.choice(options)) if options and rng.random() < 0.8 else {}
            old = {"decision_id": script.decisions[at].id, "insert": rng.random() < 0.2}
            table.rule("correct-decision", **old, **body, **named)
        elif roll < 0.96:
            bet = {"amount": rng.choice([0, 700, 9000]), "for_dealer": rng.random() < 0.3}
            rng.choice([table.rule, table.answer])("correct-bet", seat=seat, **bet, **named)
        elif roll < 0.98:
            what = rng.choice(["overpaid", "underpaid", "recovered"])
            table.rule("mispay", seat=seat, what=what, amount=100, **named)
        else:
            table.rule("void-round", **named)
