import random
from collections import Counter
from fractions import Fraction
from itertools import permutations
from statistics import fmean, pstdev

import pytest

from tablemgr.cards import DECK, parse_cards
from tablemgr.odds.baccarat.spots import payouts
from tablemgr.odds.registry import odds_for
from tablemgr.odds.remaining import unseen
from tablemgr.odds.simulation import BET, first_option, house_wins_by_spot
from tests.games.baccarat.tables import BANKER_WINS, EVERY_SIDE_BET, bet
from tests.helpers.pit_work import cells, report
from tests.protection.fast_table import game_named


def baccarat(**rules):
    return game_named("baccarat", side_bets=EVERY_SIDE_BET, **rules)


@pytest.mark.parametrize(
    ("rules", "spot", "percent"),
    [
        ({}, "player", 1.235081),
        ({}, "banker", 1.057906),
        ({"banker_pays": "six-pays-half"}, "banker", 1.458104),
        ({"banker_pays": "seven-pushes"}, "banker", 1.018301),
        ({}, "tie", 14.359629),
        ({}, "player-pair", 10.361446),
        ({}, "banker-pair", 10.361446),
        ({}, "banker-six", 16.683572),
        ({}, "banker-seven", 7.611334),
        ({}, "player-eight", 10.187632),
    ],
)
def test_the_published_edges_for_eight_decks(rules, spot, percent):
    assert round(100 * float(odds_for(baccarat(**rules)).house_edge(spot)), 6) == percent


@pytest.mark.parametrize("rules", [{}, {"banker_pays": "seven-pushes", "dealt": "face-down"}])
def test_every_order_of_a_small_shoe_through_the_tables_rules_gives_the_same_fractions(rules):
    game, cards = baccarat(**rules), parse_cards("Kh Kd As 2s 3c 4s")
    spots = [spot.name for spot in game.spots]
    wins = house_wins_by_spot(game, spots, map(iter, permutations(cards)), first_option)
    for spot, paid in payouts(game, Counter(cards)).items():
        assert paid.win_chance() > 0
        assert Fraction(sum(wins[spot].elements()), BET * 720) == paid.house_edge()


def test_each_side_bets_count_follows_its_exact_edge_and_moves_as_far_as_it_says():
    game, rng = baccarat(), random.Random(1)
    shoes = [Counter(rng.sample(DECK * 8, 150)) for _ in range(300)]
    exact = [payouts(game, unseen(8, shown)) for shown in shoes[:5]]
    watched = odds_for(game).shoe.watched()
    assert {spot for spot, _ in watched} == {"tie", *EVERY_SIDE_BET}
    for spot, count in watched:
        edges, drift = [count.edge_after(shown) for shown in shoes], count.drift(0, 150)
        errors = [abs(e + paid[spot].house_edge()) for e, paid in zip(edges, exact, strict=False)]
        assert fmean(errors) < drift / 2
        assert pstdev(edges) == pytest.approx(drift, rel=0.15)


def test_a_rating_prices_each_spot_at_its_own_edge(bare):
    table = bare("baccarat", side_bets=EVERY_SIDE_BET).open()
    bet(table, 1, banker=1000, tie=100, banker_seven=50)
    table.deal(BANKER_WINS)
    table.answer("paid")
    ratings = report("ratings", table)
    loss = round(100_000 * 0.01057906 + 10_000 * 0.14359629 + 5_000 * 0.07611334)
    assert cells(ratings, "players", "wagers", "theoretical", "own_theoretical") == [
        (115_000, loss, None)
    ]
    assert ratings.notes == []
