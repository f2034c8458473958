"""What happens every night needs no supervisor, and has a plain way through."""

import pytest

from tablemgr.audit import audit
from tablemgr.cards import DECK
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table.inputs import DeviceStatus
from tablemgr.table.menus.rulings import rulings_menu
from tablemgr.table.menus.seat import seat_menu
from tests.audit.records import forged
from tests.table.test_corrections import card_id, cards, guided

WIN = "4h 5c 3d 9s"
THIRD_STREET = "As Ad Ah Ks Kd Kh 2s 3c 9d"


@pytest.fixture
def stud(bare):
    table = bare("stud").open({1: 20000, 2: 20000, 3: 20000})
    table.deal(THIRD_STREET)
    table.tap("Bring")
    return table


def tool(table, label):
    return next(action for action in table.view.tools if action.label.startswith(label))


def test_a_card_drawn_before_paid_starts_the_next_round_with_that_tap(bare):
    table = bare().open({1: 1000})
    table.deal(f"{WIN} 6d")
    assert table.view.prompt.text == "Pay seat 1: 10"
    table.tap("Paid")
    assert (table.view.round, cards(table, 1)) == (2, ["6d"])
    assert audit(table.journal).findings == []


def test_it_can_wait_for_bets_that_changed(bare):
    table = bare().open({2: 1000})
    table.deal(f"{WIN} 6d")
    table.tap("Paid, and wait")
    table.answer("bet", seat=1, amount=50000)
    table.deal("2h")
    table.tap("Deal")
    assert (cards(table, 1), cards(table, 2)) == (["6d"], ["2h"])


def test_a_whole_third_street_may_be_dealt_before_the_last_fold_is_tapped(stud):
    stud.tap("Fold")
    stud.deal(THIRD_STREET)
    stud.tap("Fold")
    stud.tap("Paid")
    assert (stud.view.round, stud.view.prompt.text) == (2, "Seat 1 to bring in for 5")


def test_eight_seats_may_be_a_street_ahead(bare):
    table = bare("stud").open(dict.fromkeys(range(1, 9), 20000))
    table.deal(" ".join(DECK[:33]))
    for _ in range(8):
        table.press(table.view.prompt.actions[0])
    assert (table.view.stage, table.view.held) == ("Fourth street", 0)


def test_a_first_card_drawn_while_the_shoe_was_down_is_laid_out_before_the_check(bare):
    table = bare().open({1: 1000})
    for up in (False, True):
        table.happen(DeviceStatus("shoe", up, reads_cards=True))
    guided(table, "A card was missed", card="4h")
    assert (cards(table, 1), table.view.held) == (["4h"], 0)
    table.tap("The felt matches")
    assert table.view.prompt.text == "Hole card to the dealer, face down"
    assert audit(table.journal).findings == []


def test_a_hand_can_be_ruled_dead_after_the_last_show(stud):
    for label in ("Call", "Fold"):
        stud.tap(label)
    for street in ("4s 5d 6h", "4h 7s 8c", "4d 9c Th", "5s Qd 7c"):
        stud.deal(street)
        stud.tap("Check")
        stud.tap("Check")
    stud.tap("Show")
    stud.tap("Show")
    assert stud.view.prompt.text == "Pay seat 1: 13"
    guided(stud, "Dead hand", ["Seat 1"])
    assert stud.view.prompt.detail == (
        "Withdrawn for seat 1 (put the 13 back in the pot, if it is paid). Pay seat 2: 13"
    )
    stud.tap("Paid")
    assert audit(stud.journal).findings == []


def test_a_folded_player_buys_in_or_leaves_and_a_winner_tips_at_the_payout(stud):
    stud.tap("Fold")
    guided(stud, "Buy-in", menu=seat_menu(stud.state, 2), amount=10000)
    assert stud.view.seats[1].stack == 29900
    guided(stud, "Leave", ["left"], seat_menu(stud.state, 2))
    with pytest.raises(Refusal, match="free once that is paid"):
        stud.send("sit", seat=2, stack=5000)
    with pytest.raises(Refusal, match="in the round"):
        stud.send("leave", seat=3)
    stud.tap("Fold")
    guided(stud, "Tip", menu=seat_menu(stud.state, 1), amount=100)
    assert stud.view.seats[0].stack == 20100
    stud.rule("void-round")
    assert "Return to the player who left seat 2: 1" in stud.view.prompt.detail
    stud.tap("Done")
    assert stud.state.books.balance("seat:2") == 0
    assert audit(stud.journal).findings == []


def test_sitting_out_shows_at_once(stud):
    stud.send("sit-out", seat=3)
    assert [seat.seat for seat in stud.view.seats if seat.sitting_out] == [3]


def test_the_button_stays_after_a_misdeal(bare):
    table = bare("stud", preset="classic").open({2: 10000, 5: 10000})
    table.deal("As")
    table.rule("void-round")
    table.tap("Done")
    table.deal("As")
    assert [started.button for started in table.entries(play.RoundStarted)] == [5, 5]
    assert audit(table.journal).findings == []


def test_a_street_dealt_too_soon_goes_back_with_one_approval(stud):
    stud.deal("4s 5d 6h 7c")
    effects = guided(stud, "Dealt before the betting ended")
    assert "Put the 3 cards back and shuffle the stub" in effects[1]
    stud.tap("Call")
    stud.tap("Call")
    stud.deal("7c 6h 5d")
    assert (stud.view.stage, stud.view.prompt.kind) == ("Fourth street", "choice")


def test_an_all_in_for_another_amount_says_which_amount_and_confirms(stud):
    actions = seat_menu(stud.state, 2).panels[0].actions
    all_in = next(action for action in actions if action.label.startswith("All-in"))
    assert all_in.fields[0].label.startswith("Seat 2's whole bet on this street")
    effects = guided(stud, "All-in", menu=seat_menu(stud.state, 2), amount=300)
    assert effects[:2] == ("Seat 2 is all-in for 3", "That is 196 less than the screen's stack")


def test_the_dealer_takes_back_a_cut_card_but_not_the_shoes(bare):
    table = bare().open({1: 1000})
    table.press(tool(table, "Cut card"))
    assert table.view.prompt.kind == "shuffle"
    table.press(tool(table, "Cut card is out"))
    assert table.view.prompt.kind == "ready"
    table.report("cut-card")
    table.send("cut-card")
    with pytest.raises(Refusal, match="another reason than a tap"):
        table.send("cut-card", out=False)


def test_the_dealer_keys_a_card_again_until_play_goes_on(bare):
    table = bare().open({1: 1000})
    table.deal("?")
    table.answer("key-in", card="4d")
    table.press(tool(table, "Undo"), card="4h")
    assert cards(table, 1) == ["4h"]
    assert audit(table.journal).findings == []
    findings = forged(table, play.Ruling, {"what": "undo"})
    assert "needs a supervisor" in findings[0].why
    table.deal("5c")
    with pytest.raises(Refusal, match="until play goes on"):
        table.answer("rekey", card="7h")


def test_a_card_keyed_as_dealt_is_taken_back(bare):
    table = bare().open({1: 1000})
    table.rule("set-keying", on=True)
    table.answer("key-card", card="4h")
    table.answer("key-card")
    table.press(tool(table, "Undo"))
    assert table.view.prompt.text == "Hole card to the dealer, face down"
    assert audit(table.journal).findings == []


def test_an_approval_for_a_finished_round_draws_that_rounds_felt(bare):
    table = bare().open({1: 1000})
    table.deal(WIN)
    wrong = card_id(table, 1, 1)
    table.tap("Paid")
    table.deal("6d")
    shown = table.preview("replace-card", round=1, card_id=wrong, card="3s").view
    assert (shown.round, [one.card for one in shown.seats[0].cards]) == (1, ["4h", "3s"])
    assert rulings_menu(table.state).panels[-1].actions[0].label == "Round 1"
