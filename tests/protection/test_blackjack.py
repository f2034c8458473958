from math import exp

import pytest

from tablemgr.cards import parse_cards
from tablemgr.journal.entries import play
from tablemgr.odds.base import SeenRound
from tablemgr.odds.blackjack import analysis, strategy_card
from tablemgr.odds.blackjack.hands import VALUE_OF
from tablemgr.odds.registry import odds_for
from tablemgr.protection.pipeline import unavailable
from tablemgr.training.rig.full_table import PATIENCE_S
from tablemgr.training.rig.staff import MANAGER
from tests.games.blackjack.felt import taps
from tests.protection import blackjack_tables as tables
from tests.protection import frauds
from tests.protection.fast_table import game_named
from tests.protection.test_live import pit_text, running, warnings
from tests.protection.test_statistical import only_alert


def test_a_hi_lo_counter_is_named_once_and_not_for_the_hole_card():
    floor, _ = tables.counting(3, 3, most=200)
    floor.run(200)
    assert only_alert(floor).text == "p1 bets more when the shoe is good"


def test_a_shuffling_machine_leaves_nothing_to_count():
    assert unavailable(odds_for(game_named("blackjack", continuous=True))) == ["counting"]


@pytest.mark.parametrize("way", [tables.knows_the_hole_card, tables.knows_but_is_discreet])
def test_a_player_who_knows_the_hole_card_is_named(way):
    floor, _ = tables.hole_carding(1, way, most=200)
    alert = only_alert(floor)
    assert (alert.detector, alert.people) == ("hole-card", ("p1",))
    assert any("in the hole; dealt by Dee (d1)" in line for line in alert.evidence)


@pytest.mark.parametrize(
    ("upcard", "cards", "actions"),
    [
        ("9s", "Th 4h", "stand"),
        ("Ts", "Th 8h 2d", "hit stand"),
        ("6s", "8h 8d 3c Tc 9h", "split double stand"),
        ("As", "Th 9h", "insure stand"),
        ("As", "Th 2h", "stand"),
    ],
)
def test_whatever_is_played_the_ratio_averages_one_over_the_hole_cards_left(upcard, cards, actions):
    decisions = odds_for(game_named("blackjack", decks=1)).decisions
    own, ratios = parse_cards(cards), []
    # Under an ace the insurance is weighed before the seat draws, so no card may be drawn there.
    for hole in set(VALUE_OF) - {upcard, *own}:
        values = {VALUE_OF[upcard], VALUE_OF[hole]}
        if values == {1, 10} and upcard != "As":
            continue
        played = [one for one in actions.split() if values != {1, 10} or one == "insure"]
        moves = [play.Decided(1, 1, action, 0) for action in played]
        seen = SeenRound({0: [upcard, hole], 1: own}, {1: moves})
        shown = dict.fromkeys((upcard, hole, *own), 1)
        ratios.append(
            [exp(one) for one in decisions.tells(seen, {"p": [1]}, shown)["p"].log_ratios]
        )
    for each_hole in zip(*ratios, strict=True):
        assert max(each_hole) > 1.01
        assert sum(each_hole) / len(each_hole) == pytest.approx(1)


@pytest.mark.parametrize("continuous", [False, True])
def test_the_hole_card_player_is_found_in_a_real_tables_journal(bare, continuous):
    table = bare("blackjack", continuous=continuous).open({1: 1000})
    for cards in ("Th 9c 3h 7c", "Td 9d 4d 6d", "Ks 8s 2s 8h", "Qc Jh 5c 5s") * 4:
        table.deal(cards)
        taps(table, "Stand", "Turn up")
        table.deal(("9s", "9h", "7s", "7h")[table.state.rounds % 4])
        table.answer("paid")
    (alert,) = [one for one in warnings(table.journal.entries()) if one.detector == "hole-card"]
    assert alert.text.endswith("plays as if the hole card were known")
    assert "stands on hard 13 against 9, with a 7 in the hole" in " ".join(alert.evidence)


def test_a_slug_is_found_although_busts_were_picked_up_at_once():
    for seed in range(3):
        floor, _ = frauds.slug(seed, 5, tables.as_picked_up, floor=tables.Table(seed, 5))
        assert "as picked up" in floor.alerts[0].evidence[1]


@pytest.mark.parametrize(
    ("cards", "weak"), [("Th 6h", True), ("Th 9h", False), ("Ah 5h", False), ("8h 8d Th", None)]
)
def test_a_void_is_a_favour_to_a_stiff_hand(cards, weak):
    assert odds_for(game_named("blackjack")).hands.is_weak(parse_cards(cards)) is weak


@pytest.mark.parametrize("rules", [{}, {"hole_card": False, "continuous": True}])
def test_honest_play_good_and_bad_raises_nothing(rules):
    assert frauds.with_counts(tables.Table(1, 7, **rules), 300).alerts == []


def test_the_card_is_made_outside_the_tables_process(tmp_path, monkeypatch):
    monkeypatch.delattr(strategy_card, "fresh_analysis")
    monkeypatch.delattr(analysis, "ExactDraws")
    with running(tmp_path, "blackjack") as rig:
        assert rig.table.detectors.catch_up(PATIENCE_S)
        assert '"/strategy"' in pit_text(rig, MANAGER)
        assert "the house keeps 0.40%" in rig.app.test_client().get("/strategy").text
        rig.app.extensions["archive"].worker.close()
        assert rig.app.test_client().get("/strategy").status_code == 200
