"""Players who go in mid-round."""

import pytest

from tablemgr.refusal import Refusal
from tablemgr.table.menus.seat import seat_menu


def test_a_fold_is_not_undone_once_its_player_has_left_with_the_stack(bare):
    table = bare("stud").open({1: 20000, 2: 20000, 3: 20000})
    table.deal("As Ks Qs Ad Kd Qd 9c 2c 7c")
    table.answer("decide", seat=2, action="open")
    table.tap("Fold")
    assert [tool.label for tool in table.view.tools] == ["Undo"]
    table.send("leave", seat=3)
    assert table.view.tools == ()
    with pytest.raises(Refusal, match="or its player leaves"):
        table.answer("undo")
    assert seat_menu(table.state, 3).panels == ()


def test_a_seat_that_cannot_leave_yet_says_when_it_can(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    [player] = [one for one in seat_menu(table.state, 1).panels if one.title == "Player"]
    assert "Leave" not in [action.label for action in player.actions]
    assert "tap Leave after it" in player.lines[-1]
