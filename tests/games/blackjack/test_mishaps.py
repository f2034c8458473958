"""What goes wrong at a blackjack table, and the shoe."""

import pytest

from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table.menus.rulings import rulings_menu
from tablemgr.training.rig.staff import RELIEF, SUPERVISOR
from tests.games.blackjack.felt import clean, due, hands, offered, paid, taps


def dealt(bare, hole="9s", **rules):
    """Seat 1 has 18 and seat 2 has 12, against a seven."""
    table = bare("blackjack", **rules).open({1: 1000, 2: 2000})
    table.deal(f"Th 9c 7s 8h 3c {hole}")
    return table


def rule_on_held_card(table):
    action = offered(rulings_menu(table.state), "Drawn in error and exposed")
    table.press(action, card_id=table.state.held[0].id, reason="Dealer's error")
    return action.note


def test_a_card_too_many_that_nobody_saw_is_the_next_card(bare):
    table = dealt(bare)
    table.deal("8d")
    taps(table, "Stand", "Hit", "Stand")
    table.deal("2c Ac")
    assert hands(table, 2) == ["9c 3c 8d"]
    assert paid(table) == {1: 0, 2: 2000}
    assert hands(table, 1) == ["Ac"]
    assert table.entries(play.Ruling) == []


def test_one_that_was_seen_is_burned(bare):
    table = dealt(bare)
    table.deal("8d")
    assert rule_on_held_card(table) == "It is burned"
    taps(table, "Stand", "Hit")
    table.deal("5d")
    assert hands(table, 2) == ["9c 3c 5d"]
    clean(table)


def test_or_goes_to_the_next_hand_that_draws_which_may_be_the_dealers(bare):
    table = dealt(bare, exposed_card="next-hand")
    table.deal("8d")
    assert rule_on_held_card(table) == "It goes to the next hand that draws"
    taps(table, "Stand", "Stand", "Turn up")
    assert hands(table, 0) == ["7s 9s 8d"]
    assert paid(table) == {1: 1000, 2: 2000}


def test_but_never_to_the_next_round_whose_bets_it_would_guide(bare):
    table = dealt(bare, "Ks", exposed_card="next-hand")
    table.deal("Ad")
    rule_on_held_card(table)
    taps(table, "Stand", "Stand", "Turn up")
    assert table.view.prompt.text == "A card is left over"
    with pytest.raises(Refusal, match="burn them"):
        table.rule("carry-cards")
    table.rule("burn-held")
    assert paid(table) == {1: 1000, 2: -2000}


@pytest.mark.parametrize("setting", ["burn", "next-hand"])
def test_a_card_that_the_dealer_draws_on_17_is_burned_and_the_total_stands(bare, setting):
    table = dealt(bare, "Ks", exposed_card=setting)
    taps(table, "Stand", "Stand")
    table.deal("4d")
    assert (hands(table, 0), table.view.middle.note) == (["7s Ks"], "17")
    assert "Drawn in error" in [action.label for action in table.view.prompt.actions]
    assert rule_on_held_card(table) == "It is burned"
    assert paid(table) == {1: 1000, 2: -2000}


def test_no_result_is_called_while_the_dealer_is_short_of_17(bare):
    table = dealt(bare)
    taps(table, "Stand", "Stand", "Turn up")
    assert (table.view.calls, table.view.payouts) == ((), ())
    with pytest.raises(Refusal, match=r"not over.+Card to the dealer"):
        table.answer("paid")


def pass_over_seat_1(bare):
    """Seat 1 has 11. The dealer went to seat 2, and tapped Stand to get there."""
    table = bare("blackjack").open({1: 1000, 2: 2000})
    table.deal("5h 9c 7s 6h 3c 9s")
    taps(table, "Stand", "Hit")
    table.deal("8d")
    return table


def test_a_seat_that_was_passed_over_plays_when_a_supervisor_says_and_no_card_moves(bare):
    table = pass_over_seat_1(bare)
    with pytest.raises(Refusal, match="A supervisor must rule"):
        table.answer("decide", seat=1, action="passed-over")
    action = offered(rulings_menu(table.state), "A seat was passed over")
    [seat_1] = action.fields[0].picks
    table.press(action, **seat_1.body, reason="Dealer's error")
    table.tap("Double")
    table.deal("Kd")
    assert (hands(table, 1), hands(table, 2)) == (["5h 6h Kd"], ["9c 3c 8d"])
    assert table.view.prompt.text == "Seat 2 has 20"
    table.tap("Stand")
    table.deal("4c")
    assert paid(table) == {1: 2000, 2: 0}


def test_it_may_play_once_the_hole_card_is_up_but_not_once_the_dealer_has_drawn(bare):
    table = pass_over_seat_1(bare)
    taps(table, "Stand", "Turn up")
    table.rule("correct-decision", seat=1, action="passed-over")
    table.tap("Stand")
    table.deal("4c")
    with pytest.raises(Refusal, match="only before the dealer draws"):
        table.rule("correct-decision", seat=1, action="passed-over")
    assert paid(table) == {1: -1000, 2: 0}


def test_an_exposed_hole_card_is_recorded_by_the_dealer_and_play_goes_on(bare):
    table = dealt(bare)
    action = offered(rulings_menu(table.state), "A face-down card was exposed")
    table.press(action, **action.fields[0].picks[0].body)
    [ruling] = table.entries(play.Ruling)
    assert (ruling.text, ruling.approver) == ("The dealer's card 2 was exposed", None)
    assert hands(table, 0) == ["7s ?"]
    taps(table, "Stand", "Stand")
    table.deal("Qd")
    assert due(table) == ["Pay seat 1: 10", "Pay seat 2: 20"]
    assert paid(table) == {1: 1000, 2: 2000}


def test_a_cut_card_ends_the_shoe_after_the_round_or_at_once_before_it(bare):
    table = dealt(bare, "Ks")
    table.send("cut-card")
    taps(table, "Stand", "Stand", "Turn up", "Paid", "Shuffled")
    assert table.view.prompt.text == "Burn a card"
    table.deal("2d")
    table.send("cut-card")
    assert table.view.prompt.kind == "shuffle"


def test_a_continuous_shuffler_deals_every_round_from_a_full_shoe_with_no_burn(bare):
    table = dealt(bare, "Ks", continuous=True, decks=1)
    for _ in range(2):
        assert table.view.tools == ()
        taps(table, "Stand", "Stand", "Turn up")
        assert paid(table) == {1: 1000, 2: -2000}
        table.send("relieve", by=RELIEF if table.state.dealer != RELIEF else "11")
        assert (table.view.prompt.kind, table.view.shoe.dealt) == ("ready", 0)
        table.deal("Th 9c 7s 8h 3c Ks")


@pytest.mark.parametrize("continuous", [True, False])
def test_a_change_to_or_from_the_machine_needs_a_shuffle(bare, continuous):
    table = dealt(bare, "Ks", continuous=continuous)
    rules = table.game.to_settings() | {"continuous": not continuous}
    table.send("change-rules", by=SUPERVISOR, rules=rules)
    taps(table, "Stand", "Stand", "Turn up", "Paid", "Shuffled")
    assert table.view.prompt.kind == ("burn" if continuous else "ready")
    clean(table)


def test_the_dealer_is_told_of_each_stake_that_follows_a_corrected_bet(bare):
    table = bare("blackjack").open({1: 3000})
    table.deal("6h Ad 5s 8c")
    taps(table, "Insure 15", "Close", "Double")
    assert table.answer("correct-bet", seat=1, amount=4000).message == (
        "The stake to insure is now 20, not 15. The stake to double is now 40, not 30."
    )


def test_insurance_for_less_does_not_follow_a_corrected_bet(bare):
    table = bare("blackjack").open({1: 3000})
    table.deal("6h Ad 5s 8c")
    table.answer("decide", seat=1, action="insure", amount=1500)
    assert table.answer("correct-bet", seat=1, amount=4000).message == ""
    assert table.view.seats[0].stake == 5500
