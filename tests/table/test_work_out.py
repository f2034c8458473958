"""A round that was prepared for its next card comes out as one that was not."""

import pytest
from msgspec.structs import replace

from tablemgr.games.protocol import Choice
from tablemgr.table.script import Dealt, Decision
from tablemgr.table.work_out import HeadStart, work_out
from tests.audit.mischief import Mischief


def outcome(worked):
    return replace(worked, play=None), worked.play.need, worked.play.felt(), worked.play.payments


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
@pytest.mark.parametrize("seed", range(3))
def test_preparing_changes_no_result(bare, game, seed):
    table, used = bare(game), []

    def compare():
        for card in ("7h", None) if table.state.round else ():
            script = table.state.round.script
            longer = replace(script, cards=(*script.cards, Dealt(10**9, card)))
            used.append(HeadStart(script).take(longer) is not None)
            prepared = work_out(longer, HeadStart(script))
            assert outcome(prepared) == outcome(work_out(replace(longer)))

    Mischief(table, seed, rate=0.25).play(6, compare)
    assert {True, False} == set(used)


@pytest.mark.parametrize(
    ("game", "rules"), [("blackjack", {"draw_hits": True}), ("quick-seven", {})]
)
@pytest.mark.parametrize("seed", range(3))
def test_nor_does_preparing_for_a_card_that_decides(bare, game, rules, seed):
    table, used = bare(game, **rules), []

    def compare():
        script = table.state.round and table.state.round.script
        need = script and work_out(script).play.need
        if not (isinstance(need, Choice) and need.by_drawing):
            return
        drawn = Decision(10**9, need.by_drawing, len(script.cards), hand=need.hand, drawn=True)
        decided = replace(script, decisions=(*script.decisions, drawn))
        dealt = replace(decided, cards=(*script.cards, Dealt(10**9 + 1, "7h")))
        head_start, spare = HeadStart(script), HeadStart(script)
        for later in (decided, dealt):
            used.append(spare.take(later) is not None)
            assert outcome(work_out(later, head_start)) == outcome(work_out(replace(later)))

    Mischief(table, seed, rate=0.25).play(6, compare)
    assert any(used)
