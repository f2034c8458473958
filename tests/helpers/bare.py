"""A table without threads, pty or HTTP: the real rules and journal, for tests that need speed."""

from datetime import UTC, datetime
from itertools import count

from hw_sim.deck import Stack
from tablemgr.cards import parse_cards
from tablemgr.files import Section
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.writer import JournalWriter
from tablemgr.service.folder import create_folder, load_key
from tablemgr.service.table_store import TableStore
from tablemgr.table.decide import Happening, Request
from tablemgr.table.inputs import ShoeReport, ShoeReports, Start
from tablemgr.training.rig.base import Rig, decode_command
from tablemgr.training.rig.staff import DEALER, STAFF, SUPERVISOR
from tablemgr.training.robot.days import SimClock

RULES = {
    "quick-seven": {"decks": 6, "min_bet": 5, "max_bet": 500},
    "stud": {"preset": "cardroom", "ante": 1, "bring_in": 5, "small_bet": 20, "big_bet": 40},
    "baccarat": {"min_bet": 5, "max_bet": 5000},
    "blackjack": {"min_bet": 5, "max_bet": 500},
    "other": {"title": "Craps", "min_bet": 5, "max_bet": 500, "pace": 48, "edge_percent": "1.5"},
}
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
TRAY = {2500: 400, 10000: 100}  # 20,000


class BareTable(Rig):
    """Amounts in `rules` are major units; all others are minor units."""

    def __init__(self, folder, game="quick-seven", *, seed=1, house=None, now=NOON, **rules):
        super().__init__()
        self.folder = folder
        self.clock = SimClock(now)
        self.game = GAMES[game].from_settings(Section(RULES[game] | rules, "test"))
        self.house = house or House()
        self.shoe = Stack(self.game.decks or 1, seed)
        self._ids = count()
        self._view = None
        create_folder(folder, game, "T1", training=True, now=now)
        self._start()

    def _start(self):
        self.journal = JournalWriter(self.folder, load_key(self.folder))
        self.journal.db.execute("PRAGMA synchronous = OFF")  # These tests cut no power.
        self.store = TableStore(self.journal, self.clock)
        self.happen(Start("test", self.game, self.house))

    def restart(self):
        self.close()
        self._start()

    def close(self):
        self.journal.close()

    @property
    def state(self):
        return self.store.state

    @property
    def view(self):
        if self._view is None or self._view.seq != self.state.seq:
            self._view = self.store.view()
        return self._view

    def request(self, by, command, body, approver=None):
        decoded = decode_command(command, {"id": f"c{next(self._ids)}", **body})
        return Request(decoded, STAFF[by], approver and STAFF[approver])

    def post(self, by, command, body, approver):
        receipt, _ = self.store.command(self.request(by, command, body, approver))
        self.store.snapshot_if_due()
        return receipt

    def preview(self, command, **body):
        body = {"prompt": self.state.prompt, **body}
        if command != "decide":
            body = {"reason": "Test", **body}
        return self.store.preview(self.request(self.state.dealer or DEALER, command, body))

    def happen(self, happening, actor="@table"):
        return self.store.happen(Happening(actor, happening))

    def report(self, kind, card=None, **more):
        self.happen(ShoeReports((ShoeReport("shoe", kind, card, **more),)), "@shoe")

    def _draw(self, card):
        card = self.shoe.draw(card)
        self.report("card", card)
        return (card,)

    def deal(self, cards):
        """Cards as people type them. A question mark is a card that fails to read."""
        for word in cards.split():
            if word == "?":
                self.report("unread")
            else:
                self.draw(*parse_cards(word))

    def open(self, stakes=None):
        """Opened, shuffled and burned, with these bets or stacks by seat."""
        self.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
        if self.game.banked:
            self.answer("shuffle")
            while self.view.prompt.kind == "burn":
                self.draw("2c")
        for seat, stake in (stakes or {}).items():
            if self.game.banked:
                self.answer("bet", seat=seat, amount=stake)
            else:
                self.send("sit", seat=seat, stack=stake)
        return self

    def tap(self, label):
        """Press the prompt's action whose label starts so."""
        actions = [one for one in self.view.prompt.actions if one.label.startswith(label)]
        assert actions, f"{label!r} is not offered at {self.view.prompt}"
        return self.press(actions[0])

    def entries(self, *kinds):
        """The data of the journal's entries of these types."""
        return [entry.data for entry in self.journal.entries() if isinstance(entry.data, kinds)]
