from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from tablemgr.odds.quick_seven import fresh_outcomes, house_edge, variance
from tablemgr.odds.quick_seven.basic import effects_of_removal, outcomes
from tablemgr.odds.quick_seven.best import best_play
from tablemgr.odds.quick_seven.count import count_for
from tablemgr.odds.quick_seven.depths import depths
from tablemgr.odds.quick_seven.hands import DEALER_ENDINGS, ShortShoe
from tablemgr.odds.quick_seven.shoe import VALUE_OF, VALUES, fresh_shoe, without
from tablemgr.odds.quick_seven.trial import house_wins, play_round
from tablemgr.odds.simulation import trial


def shoe_of(cards):
    return tuple([VALUE_OF[card] for card in cards].count(v) for v in VALUES)


def test_six_decks_give_the_published_figures():
    best = best_play(fresh_shoe(6))
    dealer = fresh_outcomes(6).dealer()
    assert f"{float(house_edge(6)):.6%}" == "2.634576%"
    assert f"{float(best.worth('challenge')):+.5f}" == "+0.86975"
    assert f"{float(best.worth('hazard')):+.5f}" == "-1.01078"
    expected = [0.076923, 0.303121, 0.197576, 0.169448, 0.200249, 0.052684]
    assert [round(float(dealer[ending]), 6) for ending in DEALER_ENDINGS] == expected


@pytest.mark.parametrize("cards", ["As 2s 4s 5s 7s 8s Ts", "3s 3h 4s 6s 6h 9s 9h"])
def test_every_order_of_a_small_shoe_through_the_live_rules_gives_the_same_fractions(cards):
    cards = cards.split()
    wins = Counter(play_round(iter(order)) for order in permutations(cards))
    played = {-win: Fraction(times, wins.total()) for win, times in wins.items()}
    assert outcomes(shoe_of(cards)).results() == played


def test_a_simulation_agrees():
    played = trial(Counter(house_wins(fresh_shoe(6), 20_000, seed=1)), float(variance(6)))
    assert played.low < house_edge(6) < played.high
    assert played.high - played.low < 0.05


def test_basic_strategy_is_the_best_with_six_decks_but_not_with_one():
    assert best_play(fresh_shoe(6)).house_edge == house_edge(6)
    one_deck = best_play(fresh_shoe(1))
    assert one_deck.house_edge < house_edge(1)
    assert [(d.cards, d.best) for d in one_deck.decisions if d.best != d.basic] == [((1, 8), "hit")]


def test_hazard_is_right_in_a_shoe_of_high_cards():
    best = best_play((0, 0, 0, 0, 0, 0, 0, 20))
    assert (best.house_edge, best.worth("hazard"), best.worth("challenge")) == (-2, 2, None)


def test_removing_an_unknown_card_changes_nothing():
    shoe = fresh_shoe(2)
    assert sum(shoe[v - 1] * effect for v, effect in effects_of_removal(shoe).items()) == 0


def test_the_count_finds_the_change_in_the_edge_to_within_a_tenth():
    dealt = (7,) * 14 + (8,) * 28 + (1,) * 30 + (2, 3, 4, 5, 6) * 5
    count = count_for(6)
    a_card_of = {value: card for card, value in VALUE_OF.items()}
    estimate = count.edge_after(Counter(a_card_of[value] for value in dealt))
    exact = -outcomes(without(fresh_shoe(6), dealt)).house_edge()
    assert estimate - count.off_the_top == pytest.approx(exact - count.off_the_top, rel=0.1)


@pytest.mark.parametrize("shoe", [(0,) * 8, (9, 0, 0, 0, 0, 0, 0, 0), (0, 0, 0, 0, 0, 0, 1, 0)])
def test_a_shoe_that_could_run_out_is_refused(shoe):
    with pytest.raises(ShortShoe):
        outcomes(shoe)
    with pytest.raises(ShortShoe):
        best_play(shoe)


def test_a_counter_wins_more_the_deeper_the_cut():
    shallow, *_, deep = depths(decks=1, solved=1, seed=1)
    assert shallow.win(100) < 0 < deep.win(100)
    assert shallow.favourable < deep.favourable
