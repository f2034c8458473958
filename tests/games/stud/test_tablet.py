"""Prompts, buttons, refusals and the felt."""

import pytest

from tablemgr.games.protocol import DEALER, Amounts, Choice, Move, Pot
from tablemgr.refusal import Refusal
from tests.games.stud.dealer import table

THREE = "As Ks Qs Ad Kd Qd 9c 2c 7c"  # Seat 2 has the low card.
TO_THE_END = THREE + " 3h 5d 3d 4h 7h Th 6s 9s 2s 8d 9d 5c"
SIDE_POT = ("2 bet 20", "3 call", "1 call")


def test_prompts_and_labels_carry_the_amounts():
    dealer = table([200, 200, 36], THREE, preset="cardroom")
    assert dealer.play.prompt() == "Card to seat 1, face down"
    dealer.deal()
    assert dealer.play.prompt() == "Seat 2 to bring in for 5"
    assert dealer.labels() == ["Bring in 5", "Bet 20"]
    dealer.do("2 open")
    assert dealer.labels() == ["Call 5", "Complete to 20", "Fold"]
    dealer.do("3 call", "1 raise 20")
    assert dealer.play.prompt() == "Seat 2 to act: 15 more to call 20"
    assert dealer.labels() == ["Call 20", "Raise to 40", "Fold"]
    assert [(hand.note, hand.stake) for hand in dealer.play.felt().hands] == [
        ("Complete", 2000),
        ("Bring-in", 500),
        ("Call", 500),
    ]
    dealer.do("2 call")
    assert dealer.labels() == ["Call 20", "All-in 35", "Fold"]
    dealer.play.move(Move(3, "call"))
    assert dealer.play.prompt() == "Burn a card"


def test_spread_limit_offers_both_ends_and_a_range():
    dealer = table([200] * 3, THREE, bring_in=1, spread=[[2, 10]] * 5)
    dealer.do("2 open", "3 raise 6")
    assert dealer.labels() == ["Call 6", "Raise to 12", "Raise to 16", "Raise to…", "Fold"]
    assert dealer.play.options()[3].amounts == Amounts(1200, 1600, 100)
    with pytest.raises(Refusal, match="call 6, raise to between 12 and 16 in steps of 1 or fold"):
        dealer.do("1 raise 10")


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (Move(1, "call"), "It is seat 3's turn: it must call 5, complete to 20 or fold"),
        (Move(3, "check"), "Seat 3 must call 5, complete to 20 or fold"),
        (Move(3, "call", 500), "Seat 3 must call 5"),
        (Move(3, "raise"), "Seat 3 must call 5"),
        (Move(3, "hit"), "Seat 3 must call 5"),
        (Move(3, "call", card="As"), "names a card"),
        (Move(7, "dead"), "the seats dealt in are 1, 2, 3"),
        (Move(1, "dead", 100), 'Expected "Seat 1"'),
        (Move(1, "tip", 150), "from 1 to 198 in steps of 1"),
    ],
)
def test_refusals_say_what_is_expected(move, message):
    dealer = table([200] * 3, THREE)
    dealer.do("2 open")
    with pytest.raises(Refusal, match=message):
        dealer.play.move(move)


def test_a_showdown_names_marks_and_pays():
    dealer = table([11, 200, 200], TO_THE_END, rake_percent=10, rake_cap=4)
    dealer.do(*SIDE_POT)
    assert dealer.play.felt().pots == (
        Pot("Main pot", 3300, (1, 2, 3)),
        Pot("Side pot 1", 2000, (2, 3)),
    )
    dealer.finish()
    assert dealer.hand(2).note == "Two pair, kings and nines"
    best = {card.card for card in dealer.hand(2).cards if card.mark == "best"}
    assert best == {"Ks", "Kd", "9s", "9d", "7h"}
    assert [(p.seat, p.verb, p.amount, p.why) for p in dealer.play.felt().payouts] == [
        (DEALER, "rake", 400, "Rake"),
        (2, "pay", 3000, "Main pot: Two pair, kings and nines"),
        (2, "pay", 1900, "Side pot 1: Two pair, kings and nines"),
    ]


def test_side_pot_seats_show_first_and_the_last_claimant_cannot_muck():
    dealer = table([11, 200, 200], TO_THE_END, muck=True)
    dealer.do(*SIDE_POT)
    dealer.go_until(lambda: dealer.play.felt().stage == "Showdown")
    assert dealer.play.prompt() == "Seat 3 to show or muck"
    dealer.do("3 muck")
    assert (dealer.play.need, dealer.labels()) == (Choice(2), ["Show"])
    with pytest.raises(Refusal, match="Seat 2 must show"):
        dealer.do("2 muck")
    dealer.finish()
    assert [card.card for card in dealer.hand(3).cards] == [
        None,
        None,
        "7c",
        "3d",
        "Th",
        "2s",
        None,
    ]


def test_the_last_to_bet_shows_first_and_a_muck_leaves_the_other_unseen():
    dealer = table([200, 200], "As Ks Ad Kd 9c 2c Ah 3d", muck=True)
    dealer.go_until(lambda: dealer.play.felt().stage == "Seventh street")
    dealer.do("1 check", "2 bet 40", "1 call", "2 muck")
    assert (dealer.play.need, dealer.revealed, dealer.hand(1).note) == (None, [], "Wins unseen")


@pytest.mark.parametrize(
    ("seats", "reshuffled", "community"), [(6, False, False), (7, True, False), (8, True, True)]
)
def test_the_burns_come_back_when_the_deck_runs_short(seats, reshuffled, community):
    dealer = table([200] * seats, preset="cardroom")
    dealer.go_until(lambda: dealer.play.felt().stage == "Seventh street")
    assert (dealer.play.need == Choice(DEALER)) == reshuffled
    assert not dealer.play.returned
    dealer.stub += ["As"] * 3
    dealer.finish()
    burns = [3 * seats + street * (seats + 1) for street in range(3)]
    assert list(dealer.play.returned) == (burns if reshuffled else [])
    assert (dealer.play.felt().hands[-1].seat == 0) == community


@pytest.mark.parametrize(("community", "mark"), [("Ac", "best"), ("2d", "")])
def test_the_community_card_is_marked_if_the_winner_plays_it(community, mark):
    dealer = table([200] * 8)
    rest = [card for card in dealer.stub if card[0] != "A" and card != "2d"]
    winning = ["As", "Ad", "Ah", "Ks", "Kd", "Qs"]
    rest = [card for card in rest if card not in winning]
    dealer.stub = [winning[n // 8] if n % 8 == 0 else rest.pop() for n in range(48)] + [community]
    dealer.finish()
    assert dealer.net(1) > 0
    assert [(card.card, card.mark) for card in dealer.play.felt().hands[-1].cards] == [
        (community, mark)
    ]
