"""One table's staff. They do the real thing, key it, sometimes wrongly, and correct that later."""

from collections.abc import Callable
from typing import NamedTuple

from tablemgr.journal.entries import pit, timestamp
from tablemgr.pit.gaming_day import gaming_day
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, SUPERVISOR
from tests.helpers.pit_work import chips, request, sign
from tests.pit_torture.truth import Felt

SEATS = (1, 2, 3, 4, 5)
STACK = 5000


class Mistake(NamedTuple):
    kind: str
    step: int  # When it was made.
    correct: Callable[[], object]


class Table:
    def __init__(self, world, box):
        self.world, self.luck, self.box = world, world.luck, box
        self.id, self.banked = box.id, box.rig.state.game.banked
        self.felt = Felt()
        self.mistakes = []
        self.cut_off = self.branched = False

    @property
    def state(self):
        return self.box.rig.state

    def send(self, command, /, **body):
        return self.box.send(command, **body)

    def last(self, kind):
        return self.box.table.writer.read(lambda store: store.journal.latest(kind, 1)[0])

    def blunders(self, kind):
        happens = self.luck.random() < self.world.clumsiness
        self.world.tally[f"wrong {kind}"] += happens
        return happens

    def later(self, kind, command, /, by=DEALER, approver=SUPERVISOR, **body):
        def correct():
            self.send(command, by=by, approver=approver, reason="Keyed wrongly", **body)

        self.mistakes.append(Mistake(kind, self.world.step, correct))

    def correct(self, which=lambda _: True):
        """One may have to wait for another, which has left the ledger's tray too low for it."""
        due = [one for one in self.mistakes if which(one) and self.world.corrects]
        self.luck.shuffle(due)
        for mistake in due:
            try:
                mistake.correct()
            except Refusal as refusal:
                if "tray did not hold" not in refusal.message:
                    raise
            else:
                self.mistakes.remove(mistake)
                self.world.tally["corrections"] += 1

    def least_tray(self):
        """Nobody hands over chips that are not there, and the table refuses those it doubts."""
        return min(self.felt.tray, self.state.books.balance("tray") // 100)

    def mistyped(self, amount):
        return self.luck.choice(
            (amount * (10 if amount < 2000 else 2), max(amount // 10, 1), amount + 90)
        )

    def count(self, kind):
        felt = self.felt
        mounts = kind == "opener" or (kind == "shift" and self.luck.random() < 0.7)
        wrong = self.blunders("count")
        keyed = felt.tray + self.luck.choice((-18_000, -100, 900)) if wrong else felt.tray
        box = felt.mount() if mounts else ""
        self.send("count", approver=SUPERVISOR, count=kind, chips=chips(keyed), box=box)
        if wrong:
            entry = self.last(pit.Counted).seq
            self.later("count", "correct-count", entry=entry, chips=chips(felt.tray))

    def count_boxes(self):
        """At the table's own desk."""
        for pulled, box in self.state.books.pulled_boxes.items():
            cash, team = self.felt.boxes[box.box], {"by": CASHIER, "approver": AUDITOR}
            keyed = cash + 1080 if self.blunders("box") else cash
            self.send("count-box", pulled=pulled, amount=keyed * 100, **team)
            if keyed != cash:
                self.later("box", "recount-box", pulled=pulled, amount=cash * 100, **team)

    def slip(self):
        kind = "fill" if self.felt.tray < 55_000 or self.luck.random() < 0.5 else "credit"
        amount = self.luck.choice((1000, 5000) if kind == "credit" else (5000, 15_000))
        wrong = self.blunders("slip")
        if kind == "credit" and self.least_tray() < 10_000:
            return
        serial = request(self.box.rig, kind, amount + 500 if wrong else amount)
        order = ("cashier", "runner", "dealer", "supervisor")
        sign(self.box.rig, serial, *(order if kind == "fill" else reversed(order)))
        if kind == "fill":
            self.felt.tray, self.felt.fills = self.felt.tray + amount, self.felt.fills + amount
        else:
            self.felt.tray, self.felt.credits = self.felt.tray - amount, self.felt.credits + amount
        if wrong:
            self.later("slip", "correct-slip", approver=CASHIER, serial=serial, chips=chips(amount))

    def sit(self, person):
        if not (free := [seat for seat in SEATS if seat not in self.felt.seats]):
            return
        seat, card = self.luck.choice(free), person.card if self.luck.random() < 0.5 else None
        if wrong := card and self.blunders("card"):
            card = self.luck.choice([one for one in self.world.cards if one != card])
        self.send("sit", seat=seat, player=card, stack=0 if self.banked else STACK * 100)
        self.felt.seats[seat], seated = person, self.last(pit.SeatChanged)
        if wrong:
            self.later("card", "correct-player", visit=seated.seq, player=person.card)
        elif card is None:
            self.world.note_unnamed(self, person, seated.data.player)
        self.buy_in(seat)

    def leave(self, seat):
        self.send("leave", seat=seat)
        del self.felt.seats[seat]

    def move(self, seat):
        if free := [other for other in SEATS if other not in self.felt.seats]:
            self.send("move-seat", seat=seat, to=(to := self.luck.choice(free)))
            self.felt.seats[to] = self.felt.seats.pop(seat)

    def buy_in(self, seat):
        felt, amount = self.felt, self.luck.choice((100, 200, 500, 2000, 3000, 6000))
        if self.banked and self.least_tray() < 4 * amount + 20_000:
            amount = 100
            if self.least_tray() < 10_000:
                return
        tender = "coupon" if self.luck.random() < 0.1 else "cash"
        if tender == "cash":
            self.take_cash(seat, amount)
        if self.banked:
            felt.tray -= amount
            felt.boxes[felt.mounted] += amount if tender == "cash" else 0
            felt.coupons += amount if tender == "coupon" else 0
        right = keyed = {"seat": seat, "amount": amount * 100, "tender": tender}
        if self.blunders("buy-in"):
            wrongs = [{"amount": self.mistyped(amount) * 100}, {"seat": self.any_seat()}]
            keyed = right | self.luck.choice([*wrongs, {"tender": "coupon"}, {}])
            if keyed == right:  # The answer was lost, and it is entered twice.
                self.send("exchange", **right)
                right = {"amount": 0}
        self.send("exchange", **keyed)
        if keyed != right:
            self.later("buy-in", "correct-exchange", entry=self.last(pit.Exchanged).seq, **right)

    def take_cash(self, seat, amount):
        day = gaming_day(self.state.house, timestamp(self.world.clock())).isoformat()
        self.felt.seats[seat].cash[day] += amount

    def any_seat(self):
        return self.luck.choice(sorted(self.felt.seats))

    def tip(self, seat):
        amount, wrong = self.luck.choice((1, 5, 25)), self.blunders("tip")
        self.felt.tips += amount
        self.send("tip", seat=seat, amount=(amount + 50 if wrong else amount) * 100)
        if wrong:
            self.later("tip", "correct-chips", entry=self.last(pit.Tipped).seq, amount=amount * 100)

    def play(self):
        """One round, with the chips moved as the screen says."""
        rig, felt = self.box.rig, self.felt
        if not self.state.procedure.has_rounds:
            gain = self.luck.randrange(-500, 1500)  # Only the next count will show it.
            felt.tray, felt.win = felt.tray + gain, felt.win + gain
            self.world.tally["spins"] += 1
            return
        if len(felt.seats) < self.state.game.fewest_seats:
            return
        for seat in felt.seats if self.banked else ():
            rig.answer("bet", seat=seat, amount=self.luck.choice((1000, 2000, 10_000)))
        while (prompt := rig.view.prompt).kind != "pay":
            if prompt.kind in ("ready", "draw", "burn"):
                rig.draw()
            else:
                rig.press(prompt.actions[0])
        for payout in rig.view.payouts:
            gain = {"take": payout.amount, "pay": -payout.amount}.get(payout.verb, 0) // 100
            if payout.verb == "rake":
                felt.boxes[felt.mounted] += payout.amount // 100
                felt.win += payout.amount // 100
                self.world.tally["raked pots"] += 1
            elif self.banked:
                felt.tray, felt.win = felt.tray + gain, felt.win + gain
        rig.answer("paid")
        self.world.tally["rounds"] += 1
        for person in felt.seats.values():
            person.rounds += 1
        if self.banked and self.blunders("payment"):
            felt.tray, felt.win = felt.tray - 100, felt.win - 100
            overpaid = {"seat": self.any_seat(), "what": "overpaid", "amount": 10_000}
            self.later("payment", "mispay", round=self.state.rounds, **overpaid)
