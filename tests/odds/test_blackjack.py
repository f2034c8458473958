import random
from collections import Counter
from functools import partial

import pytest

from tablemgr.cards import DECK, parse_cards
from tablemgr.games.protocol import Lineup
from tablemgr.odds.blackjack.analysis import Analysis, fresh_analysis
from tablemgr.odds.blackjack.calculator import best_move, situation
from tablemgr.odds.blackjack.chart import chart
from tablemgr.odds.blackjack.hands import Situation
from tablemgr.odds.blackjack.table_rules import play_rules, shoe_of
from tablemgr.odds.blackjack.turns import turns
from tablemgr.odds.registry import odds_for
from tablemgr.odds.remaining import unseen
from tablemgr.odds.simulation import BET, play_out
from tests.games.blackjack.felt import SIDE_BETS
from tests.protection import blackjack_tables
from tests.protection.fast_table import game_named

# From Eric Farmer's combinatorial analyzer. Each takes seconds, so bench_odds checks the rest.
PUBLISHED = [
    ({}, 0.4029),
    ({"decks": 2, "hits_soft_17": True, "double_on": "10-11", "double_after_split": False}, 0.7397),
    ({"hits_soft_17": True}, 0.6154),
    ({"resplit_aces": True, "surrender": True}, 0.2614),
    ({"decks": 8, "hits_soft_17": True, "blackjack_pays": "6:5"}, 2.0025),
]


def blackjack(**rules):
    return game_named("blackjack", side_bets=SIDE_BETS, **rules)


def usual():
    return fresh_analysis(play_rules(blackjack()), 6)


@pytest.mark.parametrize(("rules", "percent"), PUBLISHED[:2])
def test_the_published_house_edge(rules, percent):
    assert round(100 * float(odds_for(blackjack(**rules)).house_edge("main")), 4) == percent


@pytest.mark.parametrize(("rules", "percent"), PUBLISHED)
def test_the_detectors_estimate_is_near_it(rules, percent):
    edge = odds_for(blackjack(**rules)).shoe.edge({})
    assert (100 * edge.house_edge, edge.exact) == (pytest.approx(percent, abs=0.04), False)


@pytest.mark.parametrize(("spot", "percent"), [("pair", 6.109325), ("three-card", 4.620970)])
def test_the_published_side_bets(spot, percent):
    assert round(100 * float(odds_for(blackjack()).house_edge(spot)), 6) == percent


@pytest.mark.parametrize(
    ("cards", "upcard", "action", "worth"),
    [
        ((10, 6), 10, "stand", -0.540954),
        ((10, 6), 10, "hit", -0.534676),
        ((6, 5), 6, "double", 0.682665),
        ((8, 8), 10, "split", -0.474894),
    ],
)
def test_the_published_worth_of_a_play(cards, upcard, action, worth):
    assert round(usual().plays(Situation(cards, upcard))[action], 6) == worth


def test_the_chart_is_the_usual_basic_strategy():
    found = {
        f"{section} {label}": " ".join(cells.values())
        for section, rows in chart(usual()).items()
        for label, cells in rows.items()
    }
    assert found["hard 11"] == "D D D D D D D D D H"
    assert found["hard 12"] == "H H S S S H H H H H"
    assert found["soft 18"] == "S Ds Ds Ds Ds S S H H H"
    assert found["pairs 4"] == "H H H P P H H H H H"
    assert found["pairs 9"] == "P P P P P S P P S S"


def dealt_every_way(game, analysis, left, dealt=()):
    """What the seat wins on average, through the table's own rules."""
    try:
        play = play_out(game.start(Lineup.of({1: BET})), iter(dealt), partial(best_move, analysis))
    except StopIteration:
        worths = (
            count * dealt_every_way(game, analysis, left - Counter([card]), (*dealt, card))
            for card, count in left.items()
        )
        return sum(worths) / left.total()
    return sum(stake.result.net for stake in play.felt().stakes) / BET


@pytest.mark.parametrize(
    "rules",
    [
        {"surrender": True, "hits_soft_17": True, "blackjack_pays": "6:5"},
        {"hole_card": False, "double_on": "9-11"},
        {"hole_card": False, "dealer_blackjack_takes": "one-bet", "hit_split_aces": True},
    ],
)
def test_every_deal_of_a_small_shoe_through_the_tables_rules_gives_the_same_edge(rules):
    game = blackjack(split_hands=2, **rules)
    left = Counter({"Ah": 2, "6h": 2, "8h": 3, "Th": 9})
    analysis = Analysis(play_rules(game), shoe_of(left))
    assert -dealt_every_way(game, analysis, left) == pytest.approx(analysis.house_edge, abs=2e-5)


def test_resplit_aces_are_worth_nearly_what_the_tables_rules_give():
    game, dealt = blackjack(resplit_aces=True), ("Ah", "9h", "Ah")
    shoe = Counter({"Ah": 24, "7h": 72, "9h": 48, "Th": 96})
    analysis = Analysis(play_rules(game), shoe_of(shoe))
    played = dealt_every_way(game, analysis, shoe - Counter(dealt), dealt)
    assert played == pytest.approx(analysis.plays(Situation((1, 1), 9))["split"], abs=1e-4)
    once = Analysis(play_rules(blackjack()), shoe_of(shoe)).plays(Situation((1, 1), 9))["split"]
    assert played > once + 0.05


def test_the_count_has_the_known_effects_of_removal():
    perfect, hi_lo = (count for _, count in odds_for(blackjack()).shoe.watched())
    tags = [perfect.tags[card] for card in parse_cards("5h 4h 2h 7h 8h 9h Th")]
    assert tags == sorted(tags, reverse=True)
    # A point of the true count is worth about half a per cent.
    assert hi_lo.edge_after({"5h": 6}) - hi_lo.off_the_top == pytest.approx(0.005, abs=0.0005)
    shown = Counter(random.Random(3).sample(DECK * 6, 150))
    estimate = odds_for(blackjack()).shoe.edge(shown)
    assert -estimate.house_edge == pytest.approx(perfect.edge_after(shown), abs=0.004)
    assert odds_for(blackjack()).shoe.edge(unseen(6, {"Ah": 6})) is None


@pytest.mark.parametrize("rules", [{"resplit_aces": True, "surrender": True}, {"hole_card": False}])
def test_each_decision_is_matched_to_the_hand_that_the_table_asked_about(rules):
    asked = []

    def splitter(table, now):
        legal = [option.move.action for option in table.play.options()]
        asked.append(
            (situation(table.play), "split" if "split" in legal else table.rng.choice(legal))
        )
        return asked[-1][1]

    table = blackjack_tables.Table(1, 7, **rules)
    table.plays = dict.fromkeys(table.plays, splitter)
    table.finish = lambda wagers, results: None
    found = []
    for _ in range(150):
        table.deal()
        seen = table.pipeline.context.seen_round()
        found += [
            turn[:2] for seat in range(1, 8) for turn in turns(table.estimate.rules, seen, seat)
        ]
    assert found == asked
    assert {now.hands for now, _ in asked} == {1, 2, 3, 4}
