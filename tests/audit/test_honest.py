import random
import re

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import play as entries
from tests.audit.mischief import Mischief, stud_rules
from tests.audit.records import Rows, play
from tests.helpers import bare as bare_tables

SPREAD = {"spread": [[20, 40], [20, 50], [20, 60], [30, 60], [40, 100]]}


@pytest.mark.parametrize(("game", "rounds"), [("quick-seven", 120), ("stud", 25)])
def test_a_robots_day_is_clean(bare, game, rounds):
    verdict = audit(play(bare(game), rounds).journal)
    assert (verdict.findings, verdict.rounds, verdict.unsealed) == ([], rounds, 0)


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_random_corrections_rulings_and_amendments_are_clean(bare, monkeypatch, game):
    kinds, actions = set(), set()
    for seed in range(8):
        if seed == 6:
            monkeypatch.setitem(bare_tables.RULES, "stud", SPREAD)
        table = bare(game, **stud_rules(random.Random(seed)) if game == "stud" else {})
        mischief = Mischief(table, seed, rate=0.25)
        mischief.play(6)
        mischief.amend(10)
        verdict = audit(Rows(list(table.journal.rows())))
        assert (verdict.findings, verdict.rounds) == ([], table.state.rounds), seed
        kinds |= {type(entry.data) for entry in table.journal.entries()}
        actions |= {move.action for move in table.entries(entries.Decided)}
    assert kinds >= {entries.RoundAmended, entries.CardReplaced, entries.CardRemoved}
    assert actions >= ({"void", "dead", "tip", "all-in"} if game == "stud" else {"void", "hit"})


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_a_running_table_is_clean_at_every_step_and_no_card_is_named(bare, game):
    table, tails = bare(game), []

    def check():
        verdict = audit(table.journal)
        assert verdict.findings == []
        assert verdict.rounds == table.state.rounds - bool(table.state.round)
        assert verdict.head == "{}:{}".format(*table.journal.last_seal())
        assert not re.search(r"\b[2-9TJQKA][cdhs]\b", " ".join(verdict.notes))
        tails.append(verdict.unsealed)

    Mischief(table, 3).play(2, check)
    assert min(tails) == 0 < max(tails)


def test_a_round_keeps_the_rules_that_it_started_with(bare):
    table = bare("stud", preset="classic").open({1: 50000, 2: 50000})
    table.deal("2c 3c 4c 5c 6d 9h")
    new = {"ante": 2, "bring_in": 10, "small_bet": 20, "big_bet": 40, "rake_percent": 50}
    table.send("change-rules", by="21", rules=new)
    open_and_fold(table, 1, 2)
    table.deal("2c 3c 4c 5c 6d 9h")
    open_and_fold(table, 2, 1)  # The button has moved.
    assert [end.rake for end in table.entries(entries.RoundFinished)] == [0, 200]
    assert audit(table.journal).findings == []


def open_and_fold(table, opener, other):
    table.answer("decide", seat=opener, action="open")
    table.answer("decide", seat=other, action="fold")
    table.answer("paid")
