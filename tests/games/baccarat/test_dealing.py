"""The shoe's routine, its mishaps, corrections, and secrecy."""

import random

import msgspec
import pytest

from tablemgr.cards import DECK
from tablemgr.link.status import status
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay
from tablemgr.service.devices.bindings import check_binding, pick
from tablemgr.table.menus.rulings import rulings_menu
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import SUPERVISOR
from tests.games.baccarat.tables import (
    BANKER_WINS,
    PLAYER_WINS,
    TIE,
    assert_clean,
    beads,
    bet,
    calls,
    faces,
    offered,
)
from tests.helpers.bare import TRAY


@pytest.fixture
def table(bare):
    table = bare("baccarat").open()
    bet(table, 1, player=100)
    return table


@pytest.fixture
def face_down(bare):
    return lambda: bare("baccarat", dealt="face-down").open()


def rule(table, label, **answers):
    return table.press(offered(rulings_menu(table.state), label), reason="Test", **answers)


def play(table, *coups):
    for cards in coups:
        table.deal(cards)
        table.tap("Paid")


@pytest.mark.parametrize(
    ("first", "burns"), [("As", "Burn a card"), ("9s", "Burn 9 cards"), ("Qs", "Burn 10 cards")]
)
def test_the_first_card_sets_the_burn(table, first, burns):
    table.answer("shuffle")
    table.deal(first)
    assert table.view.prompt.text == burns


@pytest.mark.parametrize(("before", "after"), [("4h", ["9c 3d Kc", TIE]), ("", [TIE])])
def test_the_cut_card_leaves_one_more_coup_to_start(table, before, after):
    table.deal(before)
    table.report("cut-card")
    play(table, *after)
    assert table.view.prompt.kind == "shuffle"
    assert beads(table).endswith("T")
    table.tap("Shuffled")
    assert beads(table) == ""


def test_one_tap_moves_a_bet_and_both_sides_may_be_barred(bare):
    table = bare("baccarat", both_sides=False).open()
    bet(table, 1, player=100)
    with pytest.raises(Refusal, match="but not on both"):
        bet(table, 1, banker=100)
    table.answer("move-bet", seat=1, spot="player")
    with pytest.raises(Refusal, match="Seat 1's Player bet is not there"):
        table.answer("move-bet", seat=1, spot="player")
    table.deal(BANKER_WINS)
    assert calls(table) == ["Pay seat 1, Banker: 95"]


def test_a_bet_on_the_other_side_is_one_ruling_before_or_after_the_payout(table):
    table.deal(BANKER_WINS)
    rule(table, "A bet is on the other side", seat=1, spot="player")
    assert calls(table) == [
        "Withdrawn for seat 1, Player (put the 100 back on the spot, if it is taken)",
        "Pay seat 1, Banker: 95",
    ]
    table.tap("Paid")
    receipt = table.rule("correct-side", round=1, seat=1, spot="banker")
    assert receipt.message == "Take from seat 1, Banker: 95. Take from seat 1, Player: 100"
    assert_clean(table)


def test_a_bet_that_changes_sides_before_the_result_calls_no_chips(table):
    table.deal("4h")
    table.rule("correct-side", seat=1, spot="player")
    assert calls(table) == []


def test_a_third_card_that_player_was_not_due_is_bankers(table):
    table.deal("6h 2c Kh 3d 2s")
    assert faces(table.view) == {"player": "6h Kh", "banker": "2c 3d 2s"}


def test_no_result_is_called_before_a_third_card_that_is_due(table):
    table.deal("2h 7c 2d Kc")
    assert (table.view.prompt.text, calls(table), beads(table)) == ("Player draws on 4", [], "")
    with pytest.raises(Refusal, match="Player draws on 4"):
        table.answer("paid")


def test_a_card_too_many_that_is_unseen_is_the_next_coups_first(table):
    table.deal(f"{BANKER_WINS} 9h")
    table.tap("Paid")
    assert faces(table.view) == {"player": "9h", "banker": ""}


def test_a_card_too_many_that_was_seen_may_be_burned(table):
    table.deal(f"{BANKER_WINS} 9h")
    table.rule("remove-card", card_id=table.state.held[0].id, how="burned")
    play(table, "", TIE)
    assert beads(table) == "BT"
    assert_clean(table)


@pytest.mark.parametrize("noticed", ["before-paying", "after-paying", "once-dealt"])
def test_a_card_that_was_seen_may_start_a_coup_with_no_bets(table, noticed):
    table.deal(f"{BANKER_WINS} 9h")
    if noticed != "before-paying":
        table.answer("paid", wait=noticed == "after-paying")
    rule(table, "Its round has no bets")
    play(table, "4c Kd 3c")
    table.deal(PLAYER_WINS)
    assert calls(table) == ["Pay seat 1, Player: 100"]
    assert (beads(table), table.state.books.balance("seat:1")) == ("BPP", 0)
    assert_clean(table)


def test_a_coup_in_which_the_shoe_runs_out_is_void(table):
    table.deal("2h 7c")
    with pytest.raises(Refusal, match="its own rule"):
        table.rule("shuffle-discards")
    rule(table, "The shoe ran out")
    assert calls(table) == ["Return to seat 1, Player: 100"]
    table.tap("Done")
    assert (table.view.prompt.kind, beads(table)) == ("shuffle", "")
    assert_clean(table)


def test_a_corrected_card_changes_the_draws_and_the_call(table):
    table.deal(BANKER_WINS)
    table.rule("replace-card", card_id=table.view.hands[1].cards[0].id, card="5c")
    assert (table.view.prompt.text, beads(table)) == ("Banker draws on 5", "")
    table.deal("As")
    assert calls(table) == [
        "Pay seat 1, Player: 100 "
        "(put the 100 back on the spot first, if it is taken and not put back)"
    ]
    table.rule("correct-decision", seat=1, action="void")
    table.tap("Paid")
    assert_clean(table)


def test_the_roads_follow_amendments_and_voids_and_outlast_a_restart(table):
    table.deal(BANKER_WINS)
    first = table.view.hands[0].cards[0].id
    play(table, "", PLAYER_WINS, PLAYER_WINS)
    table.rule("replace-card", round=1, card_id=first, card="6h")
    table.rule("void-round", round=2)
    board = table.view.scoreboard
    table.restart()
    assert (beads(table), table.view.scoreboard) == ("TP", board)
    assert status(table.state, 0).beads == ("green", "blue")
    assert_clean(table)


def test_a_misread_that_is_amended_does_not_stop_the_real_card_later(bare):
    table = bare("baccarat", decks=1)
    table.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
    table.answer("shuffle")
    table.deal(f"Ad Ac {BANKER_WINS}")
    first = table.view.hands[0].cards[0].id
    table.tap("Paid")
    table.rule("replace-card", round=1, card_id=first, card="4s")
    table.deal("4h")
    assert table.view.prompt.text == "Card to Banker"
    table.deal("4s")
    assert table.view.prompt.cause == "copies"


def test_a_dealers_keypad_shows_the_hands_and_collects_the_commission(bare):
    table = bare("baccarat", dealt="face-down", commission_due="shoe-end").open()
    binding = "show-player or show-banker or paid or collected or shuffled"
    check_binding(None, binding, table.game)
    bet(table, 1, banker=100)
    table.send("cut-card")
    table.deal(BANKER_WINS)
    pressed = []
    while action := pick(table.view, None, binding):
        pressed.append(action.label)
        table.press(action)
    assert pressed == ["Show Player's hand", "Show Banker's hand", "Paid", "Collected", "Shuffled"]


def test_a_replay_names_the_hands_the_result_and_the_commission(table):
    bet(table, 2, banker=100)
    play(table, BANKER_WINS)
    last = replay([Source(table.journal)], "T1", 1).steps[-1]
    assert [hand.place for hand in last.hands] == ["Player", "Banker", "Seat 1", "Seat 2"]
    assert last.details == ["Result: Banker, natural", "Commission on seat 2's win: 5"]


def everything_shown(table):
    """To anybody: the tablet, its menu and a preview, the display, the floor and a replay."""
    state = table.state
    steps = replay([Source(table.journal)], "T1", state.rounds).steps
    views = (table.view, for_players(table.view), rulings_menu(state), table.preview("void-round"))
    return msgspec.json.encode((views, status(state, 0), steps))


@pytest.mark.parametrize(
    ("cards", "taps", "shown"),
    [
        ("_ _ _ _", [], {"player": "? ?", "banker": "? ?"}),
        ("2h _ 3h _", ["Show Player"], {"player": "2h 3h", "banker": "? ?"}),
        ("_ 2h _ 3h", ["Show Banker"], {"player": "? ?", "banker": "2h 3h"}),
        # The fifth card depends on both hands. The sixth depends on the fifth, but not on 0 to 2.
        ("2h 5c 3h Kc _", [], {"player": "2h 3h ?", "banker": "5c Kc"}),
        ("2h 2c 3h Kc _ _", [], {"player": "2h 3h ?", "banker": "2c Kc ?"}),
        ("2h 5c 3h Kc 4s _", [], {"player": "2h 3h 4s", "banker": "5c Kc ?"}),
        # No card depends on the rest, so a card too many shows nothing.
        ("9h _ Kh _ _", [], {"player": "9h Kh", "banker": "? ?"}),
        ("2h 7c 3h Kc _ _", [], {"player": "2h 3h ?", "banker": "7c Kc"}),
    ],
)
def test_what_is_face_down_changes_nothing_on_any_screen(face_down, cards, taps, shown):
    rng, seen = random.Random(1), set()
    for _ in range(3):
        table = face_down()
        bet(table, 1, player=100, tie=5)
        table.deal(" ".join(rng.choice(DECK) if card == "_" else card for card in cards.split()))
        for label in taps:
            table.tap(label)
        assert (faces(table.view), beads(table)) == (shown, "")
        seen.add(everything_shown(table))
    assert len(seen) == 1
    assert_clean(table)


def test_a_face_down_coup_is_called_once_its_last_card_is_shown(face_down):
    table = face_down()
    table.deal("2h 2c 3h Kc 4s 9d")
    table.tap("Show Banker's card")
    assert (table.view.prompt.text, beads(table)) == ("Show Player's card", "")
    table.tap("Show Player's card")
    assert (table.view.prompt.text, beads(table)) == ("Player wins, 9 over 1", "P")
    table.tap("Paid")
    assert_clean(table)
