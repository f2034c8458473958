"""A table at which nobody keys a bet, and the ratings that its supervisors enter."""

import pytest

from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.link.status import status
from tablemgr.refusal import Refusal
from tablemgr.table.menus.pit import pit_menu
from tablemgr.training.rig.staff import MANAGER, STAFF, SUPERVISOR
from tests.audit.records import forged
from tests.games.baccarat.tables import (
    BANKER_WINS,
    PLAYER_WINS,
    TIE,
    assert_clean,
    beads,
    bet,
    count,
    faces,
    offered,
    report,
)


@pytest.fixture
def table(bare):
    return bare("baccarat", track_bets=False).open()


def desk(table):
    return pit_menu(table.state, STAFF[SUPERVISOR])


def rate(table, **body):
    table.send("open-rating", by=SUPERVISOR, **body)
    return max(table.state.ratings)


def test_the_next_card_starts_the_next_coup_and_each_is_sealed(table):
    table.deal(BANKER_WINS)
    assert (table.view.prompt.text, beads(table)) == ("Banker wins, 9 over 7", "B")
    before = table.state.seq
    table.deal("9h")
    assert (table.view.round, faces(table.view)) == (2, {"player": "9h", "banker": ""})
    kinds = [type(entry.data) for entry in table.journal.entries(before + 1)]
    assert kinds[:3] == [play.RoundFinished, lifecycle.Seal, play.CardRead]
    state = table.state
    table.restart()
    assert (table.state.round, table.state.shoe) == (state.round, state.shoe)
    assert_clean(table)


def test_no_bet_is_taken_and_those_that_stood_go_with_the_rule(bare):
    table = bare("baccarat").open()
    bet(table, 1, player=10)
    rules = table.game.to_settings() | {"track_bets": False}
    table.send("change-rules", by=SUPERVISOR, rules=rules)
    assert (table.state.bets, table.view.betting, table.view.tools[0].label) == (
        {},
        None,
        "Cut card",
    )
    with pytest.raises(Refusal, match="does not track bets"):
        bet(table, 1, player=10)
    table.deal("4h")
    with pytest.raises(Refusal, match="does not track bets"):
        table.rule("correct-bet", seat=1, spot="player", amount=1000)


def test_a_card_after_the_last_coup_starts_nothing(table):
    table.send("cut-card")
    table.deal(f"{BANKER_WINS} 5h")
    assert (table.view.round, table.view.held) == (1, 1)
    assert table.view.prompt.detail == "That was the shoe's last round."


def test_the_win_comes_from_the_count_and_is_not_unexplained(table):
    table.send("exchange", seat=1, amount=1_500_000)
    table.deal(BANKER_WINS)
    table.send("exchange", seat=2, amount=1_000_000)  # The players have lost the first back.
    assert table.view.warnings == ()
    assert "Expected tray: not known until it is counted" in desk(table).panels[0].lines
    assert status(table.state, 0).untracked
    table.tap("Clear")
    receipt = count(table, "spot", 7_000)
    assert (
        receipt.message == "Counted 7,000. Play changed the tray by 12,000: no bets were tracked."
    )
    assert (table.state.differences, status(table.state, 0).count_difference) == ({}, 0)
    assert "100 short" in count(table, "closer", 6_900).message  # Nothing was dealt since.

    master = report(table, "master")
    total = master.section("explained").total
    assert (total["win"], total["by_count"], total["unexplained"]) == (
        1_190_000,
        1_200_000,
        -10_000,
    )
    assert "No bets were tracked at T1" in master.notes[0]
    rows = report(table, "unexplained").section("intervals").rows
    assert [row.cells["status"] for row in rows] == ["By count: bets not tracked", "Raised"]
    assert_clean(table)


def test_a_shortage_cannot_be_passed_off_as_untracked_play(bare):
    table = bare("baccarat").open()
    table.deal(BANKER_WINS)
    table.tap("Paid")
    count(table, "spot", 19_000)
    whys = [
        one.why for one in forged(table, pit.Counted, {"untracked": True}, lambda c: c.expected)
    ]
    assert "The count is wrong about whether every bet before it was tracked" in whys
    whys = [one.why for one in forged(table, play.RoundStarted, {"untracked": True})]
    assert "By the rules in force, bets are tracked" in whys


def test_a_rating_is_opened_updated_and_closed_from_the_pits_desk(table):
    def press(label, **answers):
        action = offered(desk(table), label)
        return table.send(action.command, by=SUPERVISOR, **action.body, **answers).message

    table.deal(TIE)
    assert "average bet 50" in press("Rate a seat", seat=3, average_bet=5000, spot="banker")
    table.deal(f"{BANKER_WINS} {PLAYER_WINS} 5h")
    table.rule("void-round")
    table.send("identify", seat=3, player="P7", player_name="Guest")
    with pytest.raises(Refusal, match="already has an open rating"):
        rate(table, player="p7", average_bet=100)
    press("Update", average_bet=10000)
    table.clock.wait(600)
    assert press("Close", outcome="lost", amount=25000).endswith("average bet 100, lost 250.")
    table.deal(BANKER_WINS)

    [row] = report(table, "ratings").section("by-hand").rows
    figures = [
        row.cells[key] for key in ("player", "spot", "minutes", "rounds", "wagers", "result")
    ]
    assert figures == ["P7", "banker", 10, 2, 20000, -25000]
    assert row.cells["theoretical"] == 212  # Banker's edge is 1.0579%.
    assert_clean(table)


def test_a_rating_closes_when_its_player_leaves_and_is_corrected_under_a_second_signer(table):
    rating = rate(table, seat=1, average_bet=5000)
    table.send("leave", seat=1)
    assert table.state.ratings[rating].closed
    table.send("update-rating", by=SUPERVISOR, rating=rating, outcome="won", amount=1000)
    change = {"rating": rating, "average_bet": 500, "reason": "Keyed wrongly"}
    with pytest.raises(Refusal, match="must approve"):
        table.send("update-rating", by=SUPERVISOR, **change)
    table.send("update-rating", by=SUPERVISOR, approver=MANAGER, **change)
    [ruling] = table.entries(play.Ruling)
    assert "average bet 50, won 10. It is now" in ruling.text
    assert_clean(table)


def test_a_struck_rating_is_in_no_report_and_the_closer_ends_the_others(table):
    wrong = rate(table, seat=1, average_bet=5000)
    rate(table, player_name="Red jacket", average_bet=2500)
    table.send("update-rating", by=SUPERVISOR, rating=wrong, average_bet=0)
    count(table, "closer", 20_000)
    [row] = report(table, "ratings").section("by-hand").rows
    assert (row.cells["name"], row.cells["status"]) == ("Red jacket", "Closed")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "Give a seat, a player's card or a name"),
        ({"seat": 9}, "There is no seat 9"),
        ({"seat": 1, "spot": "dragon"}, "no spot 'dragon'"),
    ],
)
def test_a_wrong_rating_is_refused(table, body, message):
    with pytest.raises(Refusal, match=message):
        rate(table, average_bet=100, **body)


def test_only_a_supervisor_rates_and_only_where_no_bets_are_tracked(bare, table):
    with pytest.raises(Refusal, match="A supervisor must approve"):
        table.send("open-rating", seat=1, average_bet=100)
    with pytest.raises(Refusal, match="rates its players by itself"):
        rate(bare("baccarat").open(), seat=1, average_bet=100)
