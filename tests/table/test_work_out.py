"""A round that was prepared for its next card comes out as one that was not."""

import pytest
from msgspec.structs import replace

from tablemgr.table.script import Dealt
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
