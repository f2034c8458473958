"""Commission, at once and at the end of the shoe."""

import pytest

from tablemgr.refusal import Refusal
from tablemgr.table.menus.rulings import rulings_menu
from tablemgr.training.rig.staff import SUPERVISOR
from tests.games.baccarat.tables import BANKER_WINS, assert_clean, bet, calls, count, report


@pytest.fixture
def table(bare):
    """Seat 1 has won 100 on Banker, and owes 5."""
    table = bare("baccarat", commission_due="shoe-end").open()
    bet(table, 1, banker=100)
    table.deal(BANKER_WINS)
    assert table.view.prompt.detail == "Pay seat 1, Banker: 100. Seat 1: mark 5 commission"
    table.tap("Paid")
    return table


def owes(table):
    return {seat.seat: seat.owes for seat in table.view.seats if seat.owes}


def explained(table):
    total = report(table, "master").section("explained").total
    return [total[key] or 0 for key in ("win", "results", "commission", "unexplained")]


def test_losers_are_called_first_and_each_win_with_its_commission(bare):
    table = bare("baccarat").open()
    bet(table, 1, banker=100, tie=5)
    bet(table, 2, player=50)
    table.answer("bet", seat=1, spot="banker", amount=2000, for_dealer=True)
    table.deal(BANKER_WINS)
    assert table.view.prompt.text == "Banker wins, 9 over 7"
    assert table.view.prompt.detail.split(". ") == [
        "Take from seat 1, Tie: 5",
        "Take from seat 2, Player: 50",
        "Pay seat 1, Banker: 95",
        "Pay the dealer's bet at seat 1, Banker: 19",
        "Seat 1: after 5 commission",
    ]
    table.tap("Paid")
    rows = {row.cells["spot"]: row.cells for row in report(table, "spots").section("spots").rows}
    assert [rows["Banker"][key] for key in ("paid", "commission", "win")] == [10000, 500, -9500]
    assert [rows[spot]["taken"] for spot in ("Player", "Tie")] == [5000, 500]


def test_it_adds_up_and_is_collected_before_the_shuffle(table):
    table.send("cut-card")
    table.deal(BANKER_WINS)
    assert owes(table) == {1: 500}  # This coup's is not marked yet.
    table.tap("Paid")
    count(table, "spot", 19_800)
    assert explained(table) == [-20000, -19000, -1000, 0]
    assert table.view.prompt.detail == "Take commission from seat 1: 10"
    table.tap("Collected")
    assert (table.view.prompt.kind, owes(table)) == ("shuffle", {})
    count(table, "closer", 19_810)
    assert explained(table) == [-19000, -19000, 0, 0]
    assert_clean(table)


def test_it_follows_the_player_and_is_settled_before_they_leave(table):
    table.send("move-seat", seat=1, to=5)
    assert owes(table) == {5: 500}
    for leave in (lambda: table.send("leave", seat=5), lambda: count(table, "closer", 19_900)):
        with pytest.raises(Refusal, match="Take commission from seat 5: 5"):
            leave()
    with pytest.raises(Refusal, match="must approve"):
        table.send("waive-commission", seat=5, reason="Gone")
    table.send("waive-commission", seat=5, reason="Gone", approver=SUPERVISOR)
    count(table, "closer", 19_900)
    assert explained(table)[-1] == 0
    assert report(table, "spots").section("commission").total["waived"] == 500
    assert_clean(table)


def test_an_amendment_changes_what_the_player_owes_wherever_they_sit(table):
    table.send("move-seat", seat=1, to=5)
    table.rule("correct-bet", round=1, seat=1, spot="banker", amount=20000)
    assert calls(table) == ["Pay seat 5 (who was at seat 1), Banker: 100"]
    assert owes(table) == {5: 1000}
    assert_clean(table)


def test_a_player_who_has_paid_and_left_gets_it_back_with_a_void(table):
    table.send("collect-commission", seat=1)
    table.send("leave", seat=1)
    table.send("sit", seat=1)
    table.rule("void-round", round=1)
    assert calls(table) == [
        "Take from the player who left seat 1, Banker: 100",
        "Pay the player who left seat 1, Commission: 5",
    ]
    assert owes(table) == {}
    count(table, "closer", 20_000)
    assert explained(table)[-1] == 0
    assert_clean(table)


def test_an_amendment_says_what_to_mark_now(table):
    table.send("move-seat", seat=1, to=5)
    raised = table.rule("correct-bet", round=1, seat=1, spot="banker", amount=20000)
    assert raised.message.endswith("Banker: 100. Seat 5 now owes 10 commission")
    table.send("collect-commission", seat=5)
    lowered = table.rule("correct-bet", round=1, seat=1, spot="banker", amount=4000)
    assert lowered.message.endswith("Seat 5 is now owed 8 commission")


def test_a_finished_rounds_preview_has_nothing_of_todays_players(table):
    preview = table.preview("void-round", round=1, reason="Test")
    assert preview.effects[-1].endswith("Seat 1 now owes no commission")
    assert {(seat.player, seat.owes) for seat in preview.view.seats} == {("", 0)}


def test_a_newcomer_does_not_inherit_the_commission_of_a_seat(table):
    table.answer("clear-bets")
    with pytest.raises(Refusal, match="Take commission from seat 1: 5"):
        table.send("exchange", seat=1, amount=10000, new_player=True)


def test_a_late_call_says_what_to_mark_now(table):
    table.send("move-seat", seat=1, to=5)
    table.rule("correct-bet", round=1, seat=1, spot="banker", amount=20000)
    table.restart()
    assert [call.why for call in table.view.calls] == ["Seat 5 now owes 10 commission"]


def test_showing_a_hand_is_no_decision_to_rule_on(bare):
    table = bare("baccarat", dealt="face-down").open()
    bet(table, 1, banker=100)
    table.deal(BANKER_WINS)
    table.tap("Show Player")
    assert "Decisions" not in [panel.title for panel in rulings_menu(table.state).panels]


def test_commission_that_goes_back_is_not_said_to_be_collected(table):
    table.send("collect-commission", seat=1)
    table.rule("correct-bet", round=1, seat=1, spot="banker", amount=4000)
    bet(table, 1, banker=0)
    bet(table, 2, banker=20)
    table.send("cut-card")
    table.deal(BANKER_WINS)
    table.tap("Paid")
    assert table.view.prompt.text == "Settle the commission"
    assert table.tap("Settled").message == (
        "Commission collected: 1 from seat 2. Commission returned: 3 to seat 1."
    )


def test_a_void_before_paid_takes_the_mark_back_too(table):
    table.deal(BANKER_WINS)
    table.rule("void-round")
    assert table.view.prompt.detail == (
        "Return to seat 1, Banker: 100 "
        "(take the 100 back first, if it is paid; take its commission off the marker)"
    )
