"""What the dealer is told to do with chips."""

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import play
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.table.menus.rulings import finished_menu
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import RELIEF, SUPERVISOR
from tests.audit.records import forged
from tests.evidence.making import audited, made
from tests.helpers.bare import TRAY
from tests.table.test_corrections import card_id, guided

WIN = "4h 5c 3d 9s"  # Seat 1's seven against the dealer's five.


def told(table):
    return table.view.prompt.text, table.view.prompt.detail


def late(table):
    return [call.text for call in table.view.calls if call.of_round]


def with_bet_for_dealer(bare, bet, **options):
    table = bare(**options).open({1: bet})
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    return table


def test_the_players_win_and_the_dealers_are_never_added_up(bare):
    table = with_bet_for_dealer(bare, 2500)
    table.deal(WIN)
    assert told(table) == ("Pay seat 1: 25 · the dealer's bet at seat 1: 5", "")
    assert for_players(table.view).prompt.text == table.view.prompt.text


def test_both_are_called_at_once(bare):
    table = with_bet_for_dealer(bare, 1000)
    table.deal("7h 5c")
    table.tap("Collect")
    assert told(table)[1] == "At once: Pay seat 1: 10. Pay the dealer's bet at seat 1: 5"


def test_a_quick_seven_collected_while_a_card_is_held_is_called(bare):
    table = bare().open({1: 1000, 2: 2500, 3: 2000})
    table.deal("4h 5s 7c 6d 3h 2s 9s")
    table.tap("Collect")
    assert told(table) == ("Pay seat 1: 10 · seat 2: 25 · seat 3: 20", "")


def test_a_corrected_bet_calls_the_total_and_the_difference(bare):
    table = bare().open({1: 1000, 2: 2500, 3: 500})
    table.deal("7h 9c 2d 5c")
    table.tap("Collect")
    table.deal("6s")
    table.tap("Hit")
    table.deal("5d")
    table.answer("correct-bet", seat=1, amount=3000)
    table.answer("correct-bet", seat=2, amount=500)
    assert told(table)[1] == (
        "At once: Take from seat 2: 5 in all (give 20 back, if the 25 is taken). "
        "Only if not done yet: Pay seat 1: 30 in all (20 more, if the 10 is paid)"
    )


def test_a_supervisor_reads_that_a_settled_hand_stands(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    effects = guided(table, "Void the round")
    assert effects[1:3] == ("Return to seat 2: 20", "Seat 1: what was settled stands")


def test_a_bust_that_becomes_a_win_gets_its_stake_back(bare):
    table = bare().open({1: 1000})
    table.deal("9c 5c 6s")
    table.tap("Hit")
    table.deal("5d")
    table.rule("replace-card", card_id=card_id(table, 1, 2), card="Ad")
    assert (
        told(table)[1]
        == "At once: Withdrawn for seat 1 (put the 10 back on the spot, if it is taken)"
    )
    table.deal("9s")
    assert told(table) == (
        "A call has changed",
        "Pay seat 1: 10 (put the 10 back on the spot first, if it is taken and not put back)",
    )


def test_a_win_that_becomes_a_bust_at_the_payout_is_called_and_the_others_stay_due(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("9c 4h 5c 6s")
    table.tap("Hit")
    table.deal("Ad 3d 9s")
    table.rule("replace-card", card_id=card_id(table, 1, 2), card="5d")
    assert told(table)[1] == (
        "Take from seat 1: 10 (take the 10 back first, if it is paid). "
        "Only if not done yet: Pay seat 2: 20"
    )


def test_a_collect_corrected_to_a_winning_challenge_calls_the_rest(bare):
    table = bare().open({1: 1000, 2: 500})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    table.deal("3d 9s")
    guided(table, "A wrong decision", ["Challenge"])
    assert told(table) == (
        "Pay seat 1: 20 in all (10 more, if the 10 is paid)",
        "Only if not done yet: Pay seat 2: 5",
    )


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("void-round", {}),
        ("correct-bet", {"seat": 1, "amount": 0}),
        ("correct-decision", {"seat": 1, "action": "void"}),
    ],
)
def test_a_bet_for_the_dealer_goes_back_with_the_players(bare, command, body):
    table = with_bet_for_dealer(bare, 1000)
    table.answer("bet", seat=2, amount=500)
    table.deal("4h")
    table.rule(command, **body)
    assert "Return to seat 1: 10. Return the dealer's bet at seat 1: 5" in told(table)[1]


def test_an_amendment_calls_the_bet_for_the_dealer_and_follows_the_player(bare):
    table = with_bet_for_dealer(bare, 1000)
    table.deal(WIN)
    table.tap("Paid")
    table.send("move-seat", seat=1, to=4)
    receipt = table.rule("void-round", round=1)
    table.restart()
    assert late(table) == [
        "Take from seat 4 (who was at seat 1): 10",
        "Take from the tips, for the dealer's bet at seat 4 (who was at seat 1): 5",
        "Return the dealer's bet at seat 4 (who was at seat 1): 5, from the tips",
    ]
    assert receipt.message == ". ".join(late(table))
    table.press(table.view.late_calls_done)
    assert late(table) == []


def test_a_bet_for_the_dealer_moves_with_its_player(bare):
    table = with_bet_for_dealer(bare, 1000)
    table.send("sit", seat=1)
    table.send("move-seat", seat=1, to=4)
    assert [(seat.seat, seat.dealer_bet) for seat in table.view.seats if seat.stake] == [(4, 500)]


def test_a_call_steps_back_once_the_dealer_goes_on_or_is_relieved(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    table.send("relieve", by=RELIEF)
    assert told(table)[1] == ""
    table.deal("3d 9s")
    assert told(table) == ("Pay seat 2: 20", "Called earlier: Pay seat 1: 10")
    table.send("relieve", by=SUPERVISOR)
    assert told(table)[0] == "Pay seat 2: 20"


def test_a_push_is_listed_once(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 2s")
    assert told(table) == ("Seat 1 pushes", "")


@pytest.mark.parametrize(("amount", "payable"), [(501, False), (550, True), (750, True)])
def test_a_bet_must_be_one_that_chips_can_make(bare, amount, payable):
    table = bare().open()
    if payable:
        table.answer("bet", seat=1, amount=amount)
        assert table.view.seats[0].stake == amount
    else:
        with pytest.raises(Refusal, match=r"No chips make 5\.01"):
            table.answer("bet", seat=1, amount=amount)


def test_a_multiple_of_what_the_chips_share_may_still_be_beyond_them(bare):
    table = bare(house=House(chips=(400, 2500, 10000))).open()
    table.answer("bet", seat=1, amount=2900)
    with pytest.raises(Refusal, match="No chips make 27"):
        table.answer("bet", seat=1, amount=2700)


def test_a_mispay_is_entered_once_leaves_a_trace_and_calls_its_recovery(bare):
    table = bare().open({1: 1000})
    table.deal(WIN)
    table.tap("Paid")
    mispay = {"round": 1, "seat": 1, "amount": 4000}
    with pytest.raises(Refusal, match="overpaid by 0 in round 1, so 40 cannot be recovered"):
        table.rule("mispay", what="recovered", **mispay)
    table.rule("mispay", what="overpaid", **mispay)
    with pytest.raises(Refusal, match="already recorded"):
        table.rule("mispay", what="overpaid", **mispay)
    menu = finished_menu(table.state, table.store.finished_round(1))
    assert "Seat 1: 40 overpaid" in menu.panels[1].lines
    guided(table, "Recover", menu=menu, amount=4000)
    assert late(table) == ["Take from seat 1: 40"]


@pytest.fixture
def showdown(bare):
    """Seat 1's aces beat seat 2's kings, for 82 less a rake of 6."""
    table = bare("stud", rake_percent=10, rake_cap=6).open({1: 20000, 2: 20000})
    table.deal("As Ks Ad Kd 2c 9h")
    for label in ("Bet", "Raise", "Call"):
        table.tap(label)
    for street in ("3s 4d Th", "3h 6s Jc", "3d 8c 4h", "5s Qd 7c"):
        table.deal(street)
        table.tap("Check")
        table.tap("Check")
    return table


def show_down(table):
    table.tap("Show")
    table.tap("Show")
    assert told(table) == ("Pay seat 1: 76", "Rake: 6")


def test_a_void_seat_gets_its_chips_back(showdown):
    showdown.rule("correct-decision", seat=2, action="void")
    assert "Return to seat 2: 41" in " ".join(told(showdown))


def test_the_rake_of_a_paid_hand_that_is_voided_comes_from_the_tray(showdown):
    show_down(showdown)
    showdown.tap("Paid")
    showdown.rule("void-round", round=1)
    assert late(showdown) == [
        "Take from seat 1: 35",
        "Take from the tray, for the rake: 6",
        "Pay seat 2: 41",
    ]
    chips = TRAY | {2500: 399, 100: 19}
    receipt = showdown.send("count", approver=SUPERVISOR, count="closer", chips=chips)
    assert "as expected" in receipt.message
    assert showdown.entries(play.RoundAmended)[0].rake_refund == 600
    master = run_report("master", [showdown.journal], Query(span="all"))
    assert master.section("explained").total["unexplained"] == 0
    assert audit(showdown.journal).findings == []


@pytest.mark.parametrize("moves", [True, False])
def test_a_late_ruling_follows_the_winner(showdown, moves):
    show_down(showdown)
    showdown.tap("Paid")
    showdown.send("identify", seat=1, player="P7")
    showdown.send("move-seat", seat=1, to=5) if moves else showdown.send("leave", seat=1)
    showdown.send("sit", seat=1, stack=5000)
    showdown.rule("correct-decision", round=1, seat=1, action="dead")
    who = "seat 5 (who was at seat 1)" if moves else "player P7, who left seat 1"
    assert late(showdown) == [f"Take from {who}: 76", "Pay seat 2: 76"]
    stacks = {seat.seat: seat.stack for seat in showdown.view.seats if seat.stack}
    assert stacks == {1: 5000, 2: 23500} | ({5: 15900} if moves else {})
    assert audit(showdown.journal).findings == []
    if moves:
        elsewhere = {"source": "players"}
        findings = forged(showdown, play.Transfer, elsewhere, lambda one: one.reason == "amendment")
        assert [finding.seat for finding in findings] == [5]


def test_a_late_call_for_a_first_hand_does_not_read_as_the_seats_total(bare):
    table = bare("blackjack").open({1: 1000})
    table.deal("9s 6d 9h Ts")
    table.tap("Split")
    for card in ("Tc", "Td"):
        table.deal(card)
        table.tap("Stand")
    table.deal("2h")
    last = table.state.round.script.cards[-1].id
    table.tap("Paid")
    receipt = table.rule("replace-card", round=1, card_id=last, card="5h")
    assert late(table) == ["Take from seat 1, hand 1: 20", "Take from seat 1, hand 2: 20"]
    assert receipt.message == ". ".join(late(table))


def test_a_call_that_comes_again_allows_for_its_withdrawal(bare):
    table = bare().open({1: 1000})
    table.deal("9c 5c 6s")
    table.tap("Hit")
    table.deal("5d")
    table.rule("replace-card", card_id=card_id(table, 1, 2), card="Ad")
    table.rule("replace-card", card_id=card_id(table, 1, 2), card="5d")
    assert "(nothing more, if the 10 is taken and not put back)" in " ".join(told(table))


def test_new_limits_name_the_seats_whose_bets_are_cleared(bare):
    table = bare().open({1: 1000, 2: 2500, 3: 500})
    receipt = table.send("set-limits", by=SUPERVISOR, min_bet=2500)
    assert receipt.message.endswith("Bets that no longer fit will not repeat: seats 1, 3.")


def test_a_late_ruling_says_when_a_stack_no_longer_covers_it(showdown):
    show_down(showdown)
    showdown.tap("Paid")
    showdown.send("exchange", seat=1, tender="cash-out", amount=23000)
    receipt = showdown.rule("void-round", round=1)
    assert receipt.message.endswith(
        "Seat 1's stack is 30 short: the player owes that from off the table"
    )
    assert [call.why for call in showdown.view.calls if call.why] == [
        "Seat 1's stack is used up: the player owes the rest, if any, from off the table"
    ]


def test_a_late_ruling_finds_a_player_whose_wrong_card_was_put_right(bare):
    table = bare("stud").open({2: 20000})
    table.send("sit", seat=1, player="P1", stack=20000)
    table.deal("As Ks Ad Kd 2c 9h")
    for label in ("Bet", "Fold", "Paid"):
        table.tap(label)
    visit = table.state.books.people.seated[1]
    table.send("correct-player", visit=visit, player="P2", reason="Typo", approver=SUPERVISOR)
    table.send("sit", seat=3, player="P1", stack=20000)  # The card's real holder.
    table.restart()
    table.rule("void-round", round=1)
    assert late(table) == ["Take from seat 1: 1", "Pay seat 2: 1"]
    assert [seat.stack for seat in table.view.seats[:3]] == [20000] * 3
    assert not audit(table.journal).findings


def test_a_call_that_takes_part_of_a_stake_says_where_the_rest_goes(bare):
    table = bare("blackjack", hole_card=False, dealer_blackjack_takes="one-bet").open({1: 2500})
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    table.deal("5h Kd 6s")
    table.tap("Double")
    table.deal("9c As")
    assert [call.text for call in table.view.calls] == [
        "Take from seat 1: 25 (the other 25 goes back)",
        "Take from the dealer's bet at seat 1: 5 (the other 5 goes to the tips)",
    ]
    table.tap("Paid")
    tipped = [one.amount for one in table.entries(play.Transfer) if one.destination == "tips"]
    assert tipped == [500]


def test_a_surrender_says_that_half_goes_back(bare):
    table = bare("blackjack", surrender=True).open({1: 1000, 2: 1000})
    table.deal("Th 9c 9d 6s 9h Kc")
    table.tap("Surrender")
    assert told(table)[1] == "At once: Take from seat 1: 5 (the other 5 goes back)"


def test_a_stop_calls_no_chips_from_the_card_that_it_doubts(bare):
    table = bare(decks=1).open({1: 1000})
    table.deal("4h 5c 3d 4h")
    assert table.view.prompt.cause == "copies"
    assert told(table)[1] == "Move no chips. Call the floor."
    assert (table.view.calls, table.view.payouts, for_players(table.view).calls) == ((), (), ())
    table.rule("replace-card", card_id=table.state.round.script.cards[-1].id, card="2s")
    assert told(table) == ("Seat 1 pushes", "")


def test_a_call_from_before_a_stop_stays_until_a_correction_changes_it(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    table.restart()
    assert told(table)[1].endswith("before the stop: do not do it twice. Pay seat 1: 10")
    table.tap("The felt matches")
    assert told(table)[1] == "At once: Pay seat 1: 10. Do not repeat what you did before the stop"

    table.restart()
    table.rule("correct-bet", seat=1, amount=2000)
    assert (told(table)[1][:14], table.view.calls) == ("Move no chips.", ())
    table.tap("The felt matches")
    assert told(table)[1] == "At once: Pay seat 1: 20 in all (10 more, if the 10 is paid)"


def test_a_void_sets_a_call_that_is_on_the_screen_apart_from_its_own(bare):
    table = bare("blackjack").open({1: 10_000, 2: 2500})
    table.deal("Ah 9d 6d Qs 9c Ks")
    assert told(table)[1] == "At once: Pay seat 1: 150"
    table.rule("void-round")
    assert told(table)[1].startswith("Return to seat 2: 25. Only if not done yet: Pay seat 1: 150")


def test_a_correction_at_the_payout_sets_the_calls_that_stand_apart(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("4h 4d 5c 3d 3h 9s")
    assert told(table) == ("Pay seat 1: 10 · seat 2: 20", "")
    table.answer("correct-bet", seat=2, amount=2500)
    assert told(table) == (
        "Pay seat 2: 25 in all (5 more, if the 20 is paid)",
        "Only if not done yet: Pay seat 1: 10",
    )
    table.rule("replace-card", card_id=card_id(table, 1, 0), card="4s")
    assert told(table) == (
        "Finish the payout",
        "Only if not done yet: Pay seat 1: 10. Pay seat 2: 25 in all (5 more, if the 20 is paid)",
    )
    assert [call.repeated for call in for_players(table.view).calls] == [False, False]


def test_a_call_that_was_withdrawn_is_not_taken_back_a_second_time(bare):
    table = bare().open({1: 1000, 2: 2000})
    table.deal("7h 4h 5c")
    table.tap("Collect")
    table.answer("undo")
    assert told(table)[1] == "At once: Withdrawn for seat 1 (take the 10 back, if it is paid)"
    table.rule("void-round")
    assert "take the 10 back first, if it is paid and not taken back" in told(table)[1]


def test_a_void_hand_of_stud_has_no_winner(bare):
    table = bare("stud").open({1: 9000, 2: 9000})
    table.deal("As Kd Ah Kh 2c 9d")
    table.answer("decide", seat=1, action="open")
    table.answer("decide", seat=2, action="fold")
    assert table.view.seats[0].note == "Wins unseen"
    table.rule("void-round")
    assert table.view.seats[0].note == ""


def test_a_void_under_a_stop_keeps_only_what_was_called(bare):
    table = bare(decks=1).open({1: 1000, 2: 2500, 3: 1500})
    table.deal("7h 9s 4h 5c")
    table.tap("Collect")
    table.deal("6d")
    table.tap("Hit")
    table.deal("9s")
    assert table.view.prompt.cause == "copies"
    table.rule("void-round")
    assert told(table)[1] == (
        "Return to seat 2: 25. Return to seat 3: 15. Seat 1: what was settled stands. "
        "Called earlier: Pay seat 1: 10"
    )
    table.answer("paid")
    assert audit(table.journal).findings == []
    assert audited(made(table.journal, 1)).findings == []
    nothing = {"standing": (), "wagers": ()}
    assert "must stand" in str(forged(table, play.RoundVoided, nothing))


@pytest.mark.parametrize(("answer", "upcard"), [("No card", []), ("One card", ["Kh"])])
def test_a_downcard_that_is_read_twice_from_one_deck_is_not_shown(bare, answer, upcard):
    table = bare("stud").open({1: 9000, 2: 9000})
    table.deal("As Kd Ah Kh")
    table.report("card", "Kh")
    assert table.view.prompt.text == "The shoe read one card twice running"
    assert "Kh" not in repr(table.view)
    table.tap(answer)
    assert [one.card for one in table.view.seats[0].cards if one.card] == upcard


def test_the_next_hands_first_card_may_equal_the_last_one_read(bare):
    table = bare("stud").open({1: 9000, 2: 9000})
    table.deal("As Kd Ah Kh 2c 9d 9d")
    assert (table.view.prompt.kind, table.view.held) == ("choice", 1)
