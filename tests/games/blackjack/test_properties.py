"""Whatever is pressed, drawn or ruled, the table and the second opinion agree."""

import random
from functools import reduce

import pytest

from tablemgr.audit import audit
from tablemgr.cards import DECK
from tablemgr.journal.entries import play
from tablemgr.table.apply import apply
from tablemgr.table.menus.mishaps import missed_tap_menu
from tablemgr.table.menus.rulings import rulings_menu
from tablemgr.table.reconciling import matches_record
from tablemgr.table.state import State
from tests.audit.records import play as play_by_robot
from tests.games.blackjack.felt import any_rules
from tests.helpers.monkey import Monkey

# Rich in pairs and blackjacks.
STACKED = [card for card in DECK if card[0] in "A38TK"]
PASSED = "A seat was passed over"


class BlackjackMonkey(Monkey):
    def menu_actions(self):
        fixes = [one for panel in missed_tap_menu(self.table.state).panels for one in panel.actions]
        usual = super().menu_actions()
        rare = [*fixes, *(one for one in usual if one.label == PASSED)]
        return rare if rare and self.rng.random() < 0.5 else usual

    def _press(self, actions):
        may_hit = "Hit" in [one.label for one in self.table.view.prompt.actions]
        if may_hit and self.table.game.draw_hits and self.rng.random() < 0.4:
            self._card()
            actions = self.menu_actions() if self.rng.random() < 0.5 else ()
        rulings = (one for panel in rulings_menu(self.table.state).panels for one in panel.actions)
        if (passed := [one for one in rulings if one.label == PASSED]) and self.rng.random() < 0.1:
            actions = passed
        super()._press(actions)

    def _card(self):
        shoe = self.table.state.shoe
        if self.rng.random() < 0.03:
            self.table.report("unread")
        else:
            seen = shoe.shown.get
            left = [card for card in STACKED if seen(card, 0) + shoe.unshown.get(card, 0) < 5]
            self.table.report("card", self.rng.choice(left or DECK))


def monkey_around(bare, seed, steps):
    rng = random.Random(seed)
    rules = any_rules(rng) | {"decks": 8, "draw_hits": bool(seed % 2)}
    table = bare("blackjack", **rules).open({1: 1000, 4: 2500, 6: 500})
    monkey = BlackjackMonkey(table, seed)
    for step in range(steps):
        monkey.step()
        state = table.state
        assert sum(state.books.balances.values()) == 0
        assert state.round is None or matches_record(state.round)
        assert not [stop for stop in state.stops.values() if stop.cause == "must-void"]
        if step % 200 == 99:
            assert audit(table.journal).findings == []
    monkey.end_round()
    assert audit(table.journal).findings == []
    assert reduce(apply, table.journal.entries(), State()) == table.state
    return table


def test_anything_that_the_tablet_offers_audits_clean(bare):
    tables = [monkey_around(bare, seed, 400) for seed in range(6)]
    actions = {move.action for table in tables for move in table.entries(play.Decided)}
    assert actions >= {"split", "double", "insure", "void", "passed-over"}
    rulings = {ruling.what for table in tables for ruling in table.entries(play.Ruling)}
    assert rulings >= {"missed-tap", "exposed-card", "replace-card", "correct-decision"}


@pytest.mark.parametrize("seed", range(3))
def test_a_robots_day_audits_clean_and_its_tray_is_right(bare, seed):
    table = play_by_robot(bare("blackjack", **any_rules(random.Random(seed))), 25, seed)
    assert audit(table.journal).findings == []
    assert table.state.books.balance("unexplained") == 0
