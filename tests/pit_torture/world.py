"""Four tables and a floor over several days, drawn from a seed."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

from tablemgr.table.commands.sign_off import signable_days
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, PIN, SUPERVISOR
from tablemgr.training.robot.days import SimClock
from tests.floor.restoring import backed_up, replaced, restored
from tests.pit_torture import papers
from tests.pit_torture.table import Mistake, Table
from tests.pit_torture.truth import Person

GAMES = {"T1": "quick-seven", "T2": "quick-seven", "T3": "stud", "T4": "other"}
# How often each thing happens, against the others.
DEEDS = {
    "sit": 12,
    "buy-in": 12,
    "marker": 9,
    "repay": 9,
    "coupon": 4,
    "leave": 5,
    "move": 3,
    "tip": 3,
    "play": 10,
    "spot": 3,
    "shift": 3,
    "slip": 3,
    "boxes": 3,
    "correct": 8,
    "sign-off": 3,
    "link": 2,
    "backup": 3,
    "dies": 3,
}


class World:
    """Without `corrects`, nobody puts anything right, and the checks must then fail."""

    def __init__(self, floor, seed, tally, days, *, corrects=True):
        self.floor, self.tally, self.days, self.corrects = floor, tally, days, corrects
        self.luck, self.step, self.log = random.Random(f"pit torture {seed}"), 0, []
        self.clumsiness = self.luck.choice((0.15, 0.3))
        # It is then mid-morning in the floor's zone, as it is now.
        self.clock = floor.clock = SimClock(datetime.now(UTC) - timedelta(days=days))
        self.cards = [f"P{number}" for number in range(1, 6)]
        self.people = [Person(card) for card in (*self.cards, None, None, None)]
        for card in self.cards:
            floor.command("set-player", player=card, player_name=f"Holder of {card}")
        self.coupons = Counter()  # How often each was taken.
        self.tables = [Table(self, self._enrolled(name, game)) for name, game in GAMES.items()]
        self.backups = {table.id: [] for table in self.tables}

    def _enrolled(self, name, game):
        folder = self.floor.folder(name, game)
        settings = folder / "table.toml"
        settings.write_text(settings.read_text().replace("rake_percent = 0", "rake_percent = 10"))
        self.floor.enrol(folder, self.floor.code(name))
        return self.floor.run(folder).sync()

    def run(self, steps_a_day):
        for _ in range(self.days):
            morning = self.clock.now
            for table in self.tables:
                table.count("opener")
                self._back_up(table)
            for _ in range(steps_a_day):
                self.step += 1
                self.clock.wait(self.luck.randrange(10, 28_800 // steps_a_day))
                self._do(self.luck.choice(self.tables))
            for table in self.tables:
                table.correct(lambda one: one.kind == "payment")  # These need an open table.
                table.count("closer")
                table.felt.seats.clear()
            self.clock.now = morning + timedelta(days=1)
        self._finish()
        papers.pass_to_cage(self)

    def _do(self, table):
        (deed,) = self.luck.choices(list(DEEDS), list(DEEDS.values()))
        self.log.append(f"{self.step}: {deed} at {table.id}")
        self.tally[deed] += 1
        at_seat = {"buy-in": table.buy_in, "leave": table.leave, "move": table.move}
        match deed:
            case "sit":
                seated = [one for each in self.tables for one in each.felt.seats.values()]
                if about := [one for one in self.people if one not in seated]:
                    table.sit(self.luck.choice(about))
            case "buy-in" | "leave" | "move" | "tip" if table.felt.seats:
                at_seat.get(deed, table.tip)(table.any_seat())
            case "marker":
                papers.issue(table)
            case "repay":
                papers.repay(table)
            case "coupon":
                papers.coupon(table)
            case "play":
                table.play()
            case "spot" | "shift":
                table.count(deed)
            case "slip":
                table.slip()
            case "boxes":
                table.count_boxes()
            case "correct":
                table.correct(lambda _: self.luck.random() < 0.5)
            case "sign-off":
                for day in signable_days(table.state):
                    table.send("sign-day", by=AUDITOR, day=day)
            case "link":
                table.cut_off = not table.cut_off
            case "backup":
                self._back_up(table)
            case "dies":
                self._dies(table)
        if not table.cut_off and self.luck.random() < 0.3:
            table.box.sync()

    def _back_up(self, table):
        self.backups[table.id].append((self.step, backed_up(self.floor, table.box)))

    def _dies(self, table):
        """T2 is only ever replaced, so one table always has all that the floor has of it."""
        backups = self.backups[table.id] if table.id != "T2" else []
        since, backup = self.luck.choice([*backups[-4:], (self.step, None)])
        if backup:
            # A restored table cannot correct what it never heard of, or a visit that went on.
            for _ in range(3):
                table.correct(lambda one: one.step >= since or one.kind == "card")
            self.backups[table.id] = [one for one in backups if one[0] <= since]
        table.box.sync().stop()
        self.tally["restores" if backup else "replacements"] += 1
        table.box = restored(self.floor, backup) if backup else replaced(self.floor, table.id)
        table.branched |= bool(backup)
        table.count("opener")
        for seat in table.state.seats:
            table.send("leave", seat=seat)
        table.felt.seats.clear()

    def note_unnamed(self, table, person, unnamed):
        """Sooner or later a supervisor says who it was, at the table or on the floor."""
        known = person.card or person.first_id
        person.first_id = person.first_id or unnamed
        if not known:
            return
        join = {"by": SUPERVISOR, "reason": "Seen by the pit", "unnamed": unnamed}

        def name():
            gone = all(who.player != unnamed for who in table.state.seats.values())
            if gone and table.blunders("join"):
                other = self.luck.choice([one for one in self.cards if one != known])
                table.send("join-players", player=other, **join)
                table.send("part-players", player=other, approver=DEALER, **join)
            if self.luck.random() < 0.5:
                table.send("join-players", player=known, **join)
            else:
                self.floor.command(f"join-players/{table.id}", player=known, **join)

        table.mistakes.append(Mistake("unnamed", -1, name))

    def _finish(self):
        for table in self.tables:
            table.count_boxes()
            for _ in range(3):
                table.correct()
            table.box.sync()
            # What is left is on a branch that a restore left behind.
            for (_, label), action in self.floor.actions("count-room", CASHIER).items():
                if action["command"].startswith(f"count-box/{table.id}"):
                    cash = table.felt.boxes[label.split()[-1]] * 100
                    second = {"staff": AUDITOR, "pin": PIN}
                    self.floor.press(action, CASHIER, amount=cash, approval=second)
            table.box.sync()
