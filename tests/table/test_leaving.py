"""Players who go in mid-round."""

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import pit, play
from tablemgr.refusal import Refusal
from tablemgr.table.menus.seat import buy_in, seat_menu
from tablemgr.training.rig.staff import SUPERVISOR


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
    assert not any(panel.actions for panel in seat_menu(table.state, 3).panels)


def test_a_stud_seat_that_is_left_in_a_hand_says_when_it_can_be_taken(bare):
    table = bare("stud").open({1: 20000, 2: 20000, 3: 20000})
    table.deal("As Ks Qs Ad Kd Qd 9c 2c 7c")
    table.answer("decide", seat=2, action="open")
    table.tap("Fold")
    table.send("leave", seat=3)
    assert table.view.seats[2].player == "Player left"
    [panel] = seat_menu(table.state, 3).panels
    assert panel.lines == ("The player has left. Seat the next one after this hand.",)
    table.tap("Fold")
    table.tap("Paid")
    assert table.view.seats[2].player == ""
    assert "Buy-in" in [one.label for p in seat_menu(table.state, 3).panels for one in p.actions]


def test_a_newcomer_is_not_named_over_the_last_players_cards(bare):
    table = bare("blackjack").open({1: 1000, 2: 1000})
    table.deal("Th 9c 7d 6s Kd Kc")
    table.tap("Hit")
    table.deal("Ks")
    table.send("exchange", seat=1, amount=10000, new_player=True)
    assert table.view.seats[0].player == "Player left"
    table.tap("Stand")
    table.tap("Turn up")
    table.tap("Paid")
    assert table.view.seats[0].player == "Unnamed"


def test_a_seat_that_cannot_leave_yet_says_when_it_can(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("7h 4h 5c")
    table.tap("Challenge")
    [player] = [one for one in seat_menu(table.state, 1).panels if one.title == "Player"]
    assert "Leave" not in [action.label for action in player.actions]
    assert "tap Leave after it" in player.lines[-1]
    with pytest.raises(Refusal, match="Seat 1 is in the round"):
        table.send("exchange", seat=1, amount=10000, new_player=True)


@pytest.fixture
def replaced(bare):
    """Seat 1 has collected a Quick Seven, and someone new has bought in there."""
    table = bare().open({1: 1000, 2: 1000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    assert buy_in(table.state, 1).fields[0].label == "Who is it?"
    table.send("exchange", seat=1, amount=10000, new_player=True)
    return table


def test_a_newcomers_cash_at_a_settled_seat_is_their_own(replaced):
    [started], [cash] = replaced.entries(play.RoundStarted), replaced.entries(pit.Exchanged)
    assert cash.player == replaced.state.seats[1].player != started.players[1]
    assert "Undo" not in [tool.label for tool in replaced.view.tools]
    replaced.deal("3d 9s")
    replaced.tap("Paid")
    assert replaced.state.bets_of(1) == {}
    assert not audit(replaced.journal).findings


def test_a_correction_calls_the_player_who_left_and_not_the_newcomer(replaced):
    replaced.answer("correct-bet", seat=1, amount=2000)
    assert "Pay the player who left seat 1: 20 in all" in replaced.view.prompt.detail
    assert replaced.state.bets_of(1) == {}


def test_a_blackjack_seat_may_leave_once_its_last_hand_has_bust(bare):
    table = bare("blackjack").open({1: 1000, 2: 1000})
    table.deal("8h 9c 7d 8s 9d Kc")
    table.tap("Split")
    table.deal("7s")
    table.tap("Hit")
    table.deal("Ks 6s")
    with pytest.raises(Refusal, match="Seat 1 is in the round"):
        table.send("leave", seat=1)
    table.tap("Hit")
    table.deal("Qs")
    table.send("leave", seat=1)
    table.send("sit", seat=1)
    assert not audit(table.journal).findings


def test_a_wrong_card_put_right_in_mid_round_is_no_change_of_player(bare):
    table = bare().open({2: 1000})
    table.send("sit", seat=1, player="P1")
    table.answer("bet", seat=1, amount=1000)
    table.deal("7h 4h 5c")
    visit = table.state.books.people.seated[1]
    table.send("correct-player", visit=visit, player="P2", reason="Typo", approver=SUPERVISOR)
    table.tap("Collect")
    assert table.view.prompt.detail == "At once: Pay seat 1: 10"


def test_a_newcomers_bet_cannot_be_keyed_over_the_last_players(replaced):
    assert replaced.view.seats[0].tap is None
    assert replaced.view.seats[1].tap.label == "Correct the bet"
    [player] = [one for one in seat_menu(replaced.state, 1).panels if one.title == "Player"]
    assert player.lines[-1].startswith("Enter their bet after Paid")
    replaced.deal("3d 9s")
    replaced.tap("Paid")
    replaced.press(replaced.view.seats[0].tap, amount=2500)
    assert list(replaced.state.bets_of(1).values()) == [2500]


def test_a_newcomers_side_bet_cannot_be_keyed_over_the_last_players(bare):
    table = bare("blackjack", side_bets={"pair": [6, 12, 25]}).open({1: 1000, 2: 1000})
    table.deal("Ah 9c 7d Ks 9d Kc")
    assert "Bets" in [panel.title for panel in seat_menu(table.state, 1).panels]
    table.send("exchange", seat=1, amount=10000, new_player=True)
    assert "Bets" not in [panel.title for panel in seat_menu(table.state, 1).panels]


def test_a_bet_for_the_dealer_is_named_by_the_player_who_made_it_and_left(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    table.deal("7h 4h 5c")
    table.tap("Collect")
    table.send("leave", seat=1)
    assert "Pay the dealer's bet made by the player who left seat 1: 5" in table.view.prompt.detail
