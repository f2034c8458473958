"""Each thing that goes wrong at a table, and its correction."""

import pytest

from tablemgr.journal.entries import play
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import Refusal
from tablemgr.table.menus.rulings import finished_menu, rulings_menu
from tablemgr.table.menus.seat import seat_menu
from tablemgr.training.rig.staff import CASHIER, DEALER


def cards(table, seat):
    return [one.card for one in table.view.seats[seat - 1].cards]


def card_id(table, seat, index=0):
    return table.view.seats[seat - 1].cards[index].id


def guided(table, label, pick=None, menu=None, **answers):
    """Go through one of the menu's guided steps. Returns the effects that it showed first."""
    panels = (menu or rulings_menu(table.state)).panels
    action = next(one for panel in panels for one in panel.actions if one.label.startswith(label))
    for field, wanted in zip([f for f in action.fields if f.picks], pick or (), strict=False):
        answers |= next(one.body for one in field.picks if wanted in one.label)
    effects = ()
    if action.preview:
        answers |= {"reason": "Test"} if action.signer else {}
        seq = table.state.seq
        effects = table.preview(action.command, **action.body, **answers).effects
        assert table.state.seq == seq
    table.press(action, **answers)
    return effects


def test_undo_takes_back_a_tap_and_its_money(bare):
    table = bare().open({1: 1000})
    table.deal("7h 6c")
    table.tap("Collect")
    table.press(table.view.tools[0])
    assert table.view.prompt.text.startswith("Seat 1 has a Quick Seven")
    assert table.state.books.balance("seat:1") == -1000
    assert [one.reverses for one in table.entries(play.Transfer)[-2:]] == [True, True]


def test_undo_is_gone_once_a_card_is_placed(bare):
    table = bare().open({1: 1000})
    table.deal("9h 5c 2d")
    table.tap("Hit")
    table.deal("Ah")
    assert "Undo" not in [tool.label for tool in table.view.tools]
    with pytest.raises(Refusal, match="until a card is placed"):
        table.answer("undo")


def test_a_bet_is_corrected_until_paid_and_then_repeats(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    table.press(table.view.seats[0].tap, amount=2500)
    assert table.view.prompt.text == "Pay seat 1: 25 in all (15 more, if the 10 is paid)"
    table.tap("Paid")
    assert table.entries(play.BetCorrected)[0].old == 1000
    assert table.view.seats[0].stake == 2500


def test_small_rises_of_a_bet_cannot_add_up_to_one_that_needs_a_supervisor(bare):
    table = bare().open({1: 1000})
    table.deal("4h")
    table.answer("correct-bet", seat=1, amount=3500)
    with pytest.raises(Refusal) as refusal:
        table.answer("correct-bet", seat=1, amount=3600)
    assert refusal.value.code == "needs-approval"


def test_a_bet_outside_the_limits_is_settled_in_full(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    effects = guided(table, "A bet differs", ["Seat 1"], amount=60000)
    assert "outside the limits" in effects[0]
    assert table.view.prompt.text == "Pay seat 1: 600 in all (590 more, if the 10 is paid)"


@pytest.mark.parametrize(
    ("approver", "why"), [(None, "must approve"), (DEALER, "own act"), (CASHIER, "not a cashier")]
)
def test_a_ruling_needs_a_supervisor_other_than_the_dealer(bare, approver, why):
    table = bare().open({1: 1000})
    table.deal("4h")
    with pytest.raises(Refusal, match=why):
        table.answer("void-round", reason="Misdeal", approver=approver)


def test_an_unread_hole_card_is_keyed_in_only_when_it_is_turned_up(bare):
    table = bare().open({1: 1000})
    table.deal("4h ? 3d")
    with pytest.raises(Refusal, match="No card is waiting"):
        table.answer("key-in", card="5c")
    table.deal("9s")
    table.answer("key-in", card="5c")
    assert table.view.prompt.text == "Pay seat 1: 10"


def test_a_wrong_read_is_replaced_and_the_money_follows(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    effects = guided(table, "Wrong read", ["9♠"], card="2s")
    assert effects[1] == "Seat 1 pushes (take the 10 back, if it is paid)"
    assert table.state.books.balance("seat:1") == 0


def test_a_missed_card_moves_the_later_ones_along(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("3h")
    guided(table, "A card was missed", ["Before seat 1"], card="2d")
    assert (cards(table, 1), cards(table, 2)) == (["2d"], ["3h"])


def test_a_strike_does_not_show_the_hole_card_until_the_dealer_says_it_is_up(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("2h 2h 6d")
    preview = table.preview("remove-card", card_id=card_id(table, 2), how="struck")
    table.rule("remove-card", card_id=card_id(table, 2), how="struck")
    assert "6d" not in repr((preview, table.view))
    table.tap("It is face up")
    assert cards(table, 2) == ["6d"]


def test_play_resumes_at_the_first_decision_that_is_no_longer_legal(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("9h 9d 5c 2d")
    table.tap("Stand")
    table.deal("3s")
    table.tap("Stand")
    effects = guided(table, "A wrong decision", ["Seat 1 stands → Hit"])
    assert "No longer stands: Seat 2 stands" in effects
    assert cards(table, 1) == ["9h", "2d", "3s"]
    assert table.view.prompt.text == "Seat 1 has 5: stand or hit?"


def test_a_missed_seat_is_taken_out(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("3h")
    guided(table, "A seat was missed", ["Seat 1"])
    assert (cards(table, 1), cards(table, 2)) == ([], ["3h"])
    assert table.state.books.balance("seat:1") == 0


def test_a_card_dealt_to_a_seat_with_no_bet_is_dead(bare):
    table = bare().open({1: 1000, 3: 1000})
    table.deal("3h 4h")
    guided(table, "A dead card", ["4♥"])
    assert table.view.prompt.text == "Card to seat 3"


def test_one_seat_is_voided_and_the_others_play_on(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("2h 4h 5c")
    guided(table, "Void a seat", ["Seat 1"])
    table.deal("3d 9s")
    table.tap("Paid")
    assert table.entries(play.RoundFinished)[0].results == {1: 0, 2: 2000}


@pytest.mark.parametrize(
    ("stand", "movements", "first"),
    [
        (
            True,
            "Return to seat 2: 20. Only if not done yet: Pay seat 1: 10. "
            "Seat 1: what was settled stands",
            1000,
        ),
        (
            False,
            "Return to seat 1: 10 (take the 10 back first, if it is paid). Return to seat 2: 20",
            0,
        ),
    ],
)
def test_a_void_lists_each_movement_and_settled_hands_stand_or_not(bare, stand, movements, first):
    table = bare(house=House(settled_hands_stand=stand)).open({1: 1000, 2: 2000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    guided(table, "Void the round")
    assert table.view.prompt.detail == movements
    assert table.view.middle.cards[0].card is None
    table.tap("Done")
    assert table.entries(play.RoundFinished)[0].results == {1: first, 2: 0}


def test_the_discards_are_shuffled_when_the_shoe_runs_out(bare):
    table = bare(decks=1).open({1: 1000})
    table.deal("4h 5c 3d 9s")
    table.tap("Paid")
    table.deal("4d 5d")
    guided(table, "The shoe ran out")
    table.deal("3d 9s")
    table.tap("Paid")
    assert table.view.prompt.kind == "shuffle"


def test_a_round_is_keyed_while_the_shoe_is_broken(bare):
    table = bare().open({1: 1000})
    guided(table, "The shoe is broken")
    table.answer("key-card", card="4h")
    with pytest.raises(Refusal, match="face down"):
        table.answer("key-card", card="5c")
    table.tap("Dealt face down")
    table.answer("key-card", card="3d")
    table.tap("Turn up")
    table.answer("key-in", card="5c")
    table.answer("key-card", card="9s")
    assert table.view.prompt.text == "Pay seat 1: 10"
    assert [one.keyed for one in table.entries(play.CardReplaced)] == [True] * 4


def test_a_settled_round_is_corrected_by_new_transfers_while_another_is_in_play(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    table.tap("Paid")
    table.deal("2h")
    before, journal = table.view, list(table.journal.rows())
    menu = finished_menu(table.state, table.store.finished_round(1))
    effects = guided(table, "Wrong read", ["9♠"], menu, card="2s")
    assert effects[-1] == "Take from seat 1: 10"
    assert list(table.journal.rows())[: len(journal)] == journal
    assert (table.view.prompt, table.view.seats) == (before.prompt, before.seats)
    assert table.entries(play.RoundAmended)[0].results == {1: 0}
    assert table.rule("correct-bet", round=1, seat=1, amount=5000).message == "No chips move"


def test_a_settled_round_cannot_be_corrected_into_one_that_never_ended(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    nine = table.view.middle.cards[1].id
    table.tap("Paid")
    with pytest.raises(Refusal, match="void the seat or the round"):
        table.rule("replace-card", round=1, card_id=nine, card="As")
    assert table.rule("void-round", round=1).message == "Take from seat 1: 10"


def test_a_mispay_and_its_recovery_move_the_expected_tray(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    table.tap("Paid")
    tray, menu = (
        table.state.books.balance("tray"),
        finished_menu(table.state, table.store.finished_round(1)),
    )
    guided(table, "Wrong amount", ["Seat 1", "Paid too much"], menu, amount=2500)
    assert table.state.books.balance("tray") == tray - 2500
    menu = finished_menu(table.state, table.store.finished_round(1))
    guided(table, "Recover", menu=menu, amount=2500)
    assert table.state.books.balance("tray") == tray


@pytest.fixture
def stud(bare):
    return bare("stud").open({1: 20000, 2: 20000, 3: 20000})


def test_an_exposed_downcard_becomes_the_upcard(stud):
    stud.deal("As Ad Ah Ks")
    stud.rule("correct-decision", seat=1, action="expose-first")
    stud.tap("It is face up")
    stud.deal("Kd Kh 2s 3c 9d")
    assert sorted(cards(stud, 1), key=str) == ["As", None, None]


def test_a_card_dealt_before_the_betting_ended_goes_back_and_the_burn_stays(stud):
    stud.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    stud.tap("Bring")
    stud.tap("Call")
    stud.deal("4d 5d")
    guided(stud, "Dealt before the betting ended", ["Held card 2"])
    stud.tap("Call")
    stud.deal("5d")
    assert cards(stud, 1)[-1] == "5d"
    assert not stud.state.stops


def test_a_stack_that_differs_is_overridden_in_mid_hand_and_logged(stud):
    stud.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    stud.tap("Bring")
    guided(stud, "All-in", menu=seat_menu(stud.state, 2), amount=300)
    assert stud.view.seats[1].stack == 0
    assert stud.state.books.balance("drift") == 19600


def test_a_void_hand_gives_back_the_antes_too(stud):
    stud.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    stud.tap("Bring")
    stud.rule("void-round")
    assert [(one.seat, one.amount) for one in stud.view.payouts] == [(1, 600), (2, 100), (3, 100)]
    assert [seat.stack for seat in stud.view.seats[:3]] == [20000] * 3


def test_a_dead_hand_is_not_paid(stud):
    stud.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    for seat in (3, 2):
        stud.rule("correct-decision", seat=seat, action="dead")
    assert stud.view.prompt.text == "Pay seat 1: 3"


def test_an_amended_hand_leaves_a_newcomers_stack_alone(stud):
    stud.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    for label in ("Bring", "Fold", "Fold", "Paid"):
        stud.tap(label)
    stud.send("leave", seat=2)
    stud.send("sit", seat=2, stack=7000)
    stud.rule("void-round", round=1)
    assert [seat.stack for seat in stud.view.seats[:3]] == [20000, 7000, 20000]


def test_a_held_card_that_a_correction_calls_for_waits_to_be_turned_up(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s 2c")
    table.rule("replace-card", card_id=table.view.middle.cards[1].id, card="Ac")
    assert "2c" not in str(table.view)
    table.tap("It is face up")
    assert [one.card for one in table.view.middle.cards] == ["5c", "Ac", "2c"]
    assert table.view.held == 0


def test_a_card_keeps_its_capital_in_the_middle_of_a_label(bare):
    table = bare().open({1: 1000})
    table.deal("Kd")
    effects = guided(table, "A card was missed", ["Before seat 1's card 1 (K♦)"], card="2c")
    assert effects[0].startswith("The 2♣ was missed")
