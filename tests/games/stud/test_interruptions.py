import pytest

from tablemgr.games.protocol import Choice, Draw, Reveal
from tablemgr.journal.accounts import DRIFT, TIPS
from tablemgr.refusal import Refusal
from tests.games.stud.dealer import table

THREE = "As Ks Qs Ad Kd Qd 9c 2c 7c"  # Seat 2 has the low card, then seat 3.


def seventh_street(stacks, **settings):
    dealer = table(stacks, **settings)
    dealer.go_until(lambda: dealer.play.felt().stage == "Seventh street")
    return dealer


def test_who_may_interrupt():
    dealer = table([200] * 3, THREE)
    dealer.deal()
    assert [(kind.title, kind.needs_supervisor) for kind in dealer.play.interruptions()] == [
        ("Tip from a stack", False),
        ("All-in for another amount", False),
        ("Action out of turn", False),
        ("Dead hand", True),
        ("Void a seat", True),
    ]


def test_a_tip_leaves_the_stack_but_not_its_last_chip():
    dealer = table([200, 200, 16], THREE)
    dealer.do("2 open", "3 tip 3")
    assert dealer.balances()[TIPS] == 300
    assert dealer.labels() == ["Call 5", "All-in 12", "Fold"]
    with pytest.raises(Refusal, match="from 1 to 11"):
        dealer.do("3 tip 12")


@pytest.mark.parametrize(("amount", "to_call"), [(12, 20), (20, 20), (33, 33), (40, 40)])
def test_all_in_on_its_turn_corrects_the_stack_and_acts(amount, to_call):
    dealer = table([200, 200, 26], THREE)
    dealer.do("2 bet 20", f"3 all-in {amount}")
    assert dealer.balances()[DRIFT] == (25 - amount) * 100
    assert (dealer.hand(3).stake, dealer.hand(3).note) == (amount * 100, "All-in")
    assert dealer.play.prompt() == f"Seat 1 to act: {to_call} to call"


def test_all_in_for_more_than_any_wager_only_corrects_the_stack():
    dealer = table([200, 200, 6], THREE)
    dealer.do("2 bet 20", "3 all-in 90")
    assert (dealer.play.need, dealer.labels()) == (Choice(3), ["Call 20", "Raise to 40", "Fold"])


def test_a_seat_believed_all_in_gets_another_turn():
    dealer = table([200, 200, 11], THREE)
    dealer.do("2 bet 20", "3 call")
    with pytest.raises(Refusal, match="from 10 to"):
        dealer.do("3 all-in 9")
    dealer.do("3 all-in 15", "1 call")
    assert (dealer.play.need, dealer.labels()) == (Choice(3), ["All-in 15", "Fold"])


def test_an_opener_with_nothing_left_is_skipped():
    dealer = table([200] * 3, THREE)
    dealer.do("2 all-in 0")
    assert dealer.play.prompt() == "Seat 3 to act: 5 to call"


def test_action_out_of_turn_binds():
    dealer = table([200] * 3, THREE)
    dealer.do("2 open", "1 early-bet 20")
    assert (dealer.hand(1).stake, dealer.hand(1).note) == (0, "Out of turn: bet 20")
    for refused in ("1 early-fold", "3 early-call", "2 early-fold"):
        with pytest.raises(Refusal, match="turn must be still to come"):
            dealer.do(refused)
    dealer.do("3 call")
    assert (dealer.hand(1).stake, dealer.play.need) == (2000, Choice(2))


def test_action_out_of_turn_lapses_after_a_wager():
    dealer = table([200] * 3, THREE)
    dealer.do("2 open", "1 early-fold", "3 raise 20")
    assert dealer.play.need == Choice(1)


def test_action_out_of_turn_outlasts_another_seats_dead_hand():
    dealer = table([200] * 3, THREE)
    dealer.do("1 early-call", "3 dead", "2 open")
    assert dealer.play.felt().stage == "Fourth street"


def test_an_exposed_downcard_becomes_the_upcard():
    dealer = table([200] * 3, "2d Ks Qs Ad Kd Qd 9c 3c 7c")
    dealer.step()
    with pytest.raises(Refusal):
        dealer.interrupt("1 expose-second")
    dealer.interrupt("1 expose-first")
    assert dealer.play.need == Reveal(0)
    with pytest.raises(Refusal, match="one downcard"):
        dealer.interrupt("1 expose-first")
    dealer.deal()
    assert [card.card for card in dealer.hand(1).cards] == ["2d", None, None]
    assert dealer.play.prompt() == "Seat 1 to bring in for 5"
    with pytest.raises(Refusal, match="before the seat's third card"):
        dealer.interrupt("2 expose-first")


def test_an_exposed_seventh_card_is_replaced_after_the_others():
    dealer = seventh_street([200, 200])
    dealer.step()
    dealer.interrupt("1 expose-seventh")
    dealer.step()
    assert dealer.play.need == Draw("seat", 2, face_up=False)
    dealer.deal()
    *_, replacement, exposed = dealer.hand(1).cards
    assert (replacement.id, replacement.card) == (14, None)
    assert (exposed.card, exposed.mark) == (dealer.drawn[12], "discarded")


def test_an_exposed_seventh_card_plays_if_no_betting_remains():
    dealer = seventh_street([200, 3])
    dealer.step()
    dealer.interrupt("1 expose-seventh")
    dealer.deal()
    assert (len(dealer.drawn), dealer.hand(1).cards[-1].card) == (14, dealer.drawn[12])


def test_an_exposed_seventh_card_plays_once_the_stub_is_empty():
    dealer = seventh_street([200] * 7)
    dealer.do(*(f"{seat} expose-seventh" for seat in (1, 2, 3, 4)))
    assert dealer.stub == []
    assert [len(hand.cards) for hand in dealer.play.felt().hands] == [8, 8, 8, 7, 7, 7, 7]
    assert dealer.hand(4).cards[-1].card is not None


def test_a_dead_opener_is_replaced():
    dealer = table([200] * 3, THREE)
    dealer.do("2 dead")
    assert dealer.play.prompt() == "Seat 3 to bring in for 5"


def test_a_dead_hand_gets_no_more_cards_and_leaves_its_chips():
    dealer = table([200] * 3)
    dealer.step()
    dealer.interrupt("2 dead")
    dealer.finish()
    assert (dealer.hand(2).cards, dealer.net(2)) == ((), -100)


def test_chips_that_no_live_seat_matched_go_back():
    dealer = table([11, 200, 200], THREE)
    dealer.do("2 bet 20", "3 call", "1 call", "2 dead", "3 dead")
    assert [dealer.net(seat) for seat in (1, 2, 3)] == [2200, -1100, -1100]


def test_a_void_seat_gets_its_wagers_back_and_a_called_bet_stands():
    dealer = table([200] * 3, THREE)
    dealer.do("2 bet 20", "3 call", "2 void")
    assert (dealer.net(2), dealer.play.prompt()) == (0, "Seat 1 to act: 20 to call")


def test_voiding_the_only_bettor_starts_the_betting_again():
    dealer = table([200] * 3, THREE)
    dealer.do("2 bet 20", "2 void")
    assert dealer.play.prompt() == "Seat 3 to bring in for 5"


def test_once_a_hand_is_over_only_a_ruling_interrupts_it_and_never_the_last_live_seat():
    dealer = table([200] * 2)
    dealer.do("1 dead")
    assert [kind.title for kind in dealer.play.interruptions()] == ["Void a seat"]
    with pytest.raises(Refusal, match="The hand is over"):
        dealer.do("2 tip 1")
    with pytest.raises(Refusal, match="the last live hand"):
        dealer.do("2 void")
