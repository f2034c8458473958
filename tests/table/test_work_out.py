"""A round that was prepared for its next card comes out as one that was not."""

import pytest
from msgspec.structs import replace

from tablemgr.table import work_out as module
from tablemgr.table.script import Dealt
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
            module.prepare(script)
            used.append(script in module._prepared)
            assert outcome(module.work_out.__wrapped__(longer)) == outcome(
                module._play_through(longer)
            )

    Mischief(table, seed, rate=0.25).play(6, compare)
    assert {True, False} == set(used)
