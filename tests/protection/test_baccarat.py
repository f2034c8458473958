from functools import partial

import pytest

from tablemgr.journal.entries import lifecycle, play
from tablemgr.odds.registry import odds_for
from tablemgr.protection.run_winners import big_winners
from tablemgr.protection.shown import Finished
from tablemgr.service.workers.detector_runner import _edge_text
from tests.protection import baccarat_tables as tables
from tests.protection import frauds
from tests.protection.test_statistical import only_alert

DEALT = pytest.mark.parametrize("dealt", ["face-up", "face-down"])


@DEALT
def test_an_unshuffled_shoe_is_found_within_15_cards(dealt):
    floor = tables.Table(1, crooked="unshuffled", dealt=dealt)
    _, shown = frauds.unshuffled(1, 3, floor=floor)
    assert (only_alert(floor).detector, shown <= 15) == ("unshuffled", True)


@DEALT
@pytest.mark.parametrize("first", ["player", "banker"])
def test_a_slug_is_found_whichever_hand_was_picked_up_first(dealt, first):
    floor = tables.Table(2, 1, dealt=dealt)
    frauds.slug(2, 1, partial(tables.hand_by_hand, first=first), floor=floor)
    assert "as picked up" in floor.alerts[0].evidence[1]


def test_the_big_winner_on_a_repeated_run_is_named_once_with_whoever_shuffled():
    floor, (alert,) = tables.false_shuffle(1)
    assert floor.alerts[0].text == "The shuffle left a slug"
    assert alert.text == "p1 won big on a run repeated from the last shoe"
    assert alert.people == ("p1", "d1")
    assert alert.evidence[2].startswith("p1 bet ")


def test_a_slug_on_which_nobody_won_big_names_no_player():
    floor, _ = tables.false_shuffle(1, knows=False)
    assert only_alert(floor).people == ("d1",)


@pytest.mark.parametrize(
    ("before", "bet", "won", "named"),
    [
        (10, 200, 200, True),
        (0, 200, 200, True),  # A newcomer.
        (10, 10, 400, False),  # Long odds came up.
        (10, 40, 40, False),
        (10, 200, -200, False),
    ],
)
def test_a_big_winner_both_bet_and_won_far_more_than_is_usual(before, bet, won, named):
    def finished(number, bet, won):
        outcome = play.RoundFinished(number, {1: won, 2: 10}, {1: bet, 2: 10}, 0, 0, False)
        return Finished(outcome, {1: "p1", 2: "p2"})

    winners = big_winners([finished(1, before, 0), finished(2, bet, won)], [2])
    assert [winner.player for winner in winners] == (["p1"] if named else [])


def test_a_counter_of_a_side_bet_is_named_with_the_bet_although_the_limits_keep_changing():
    floor = tables.Counted(0, 1)

    def coup():
        if floor.round % 50 == 0:
            rules = floor.game.to_journal() | {"max_bet": 200_000 + 100 * floor.round}
            floor.add(lifecycle.RulesSet("baccarat", rules))
        floor.deal()

    floor.until_alert(900, coup)
    alert = only_alert(floor)
    assert alert.text == "p1 bets more on Banker seven when the shoe is good"
    assert (alert.detector, alert.people) == ("counting", ("p1",))


def test_a_player_who_is_paid_for_too_many_ties_is_named():
    floor, _ = tables.paid_for_ties(1, share=0.3)
    assert only_alert(floor).text == "p1 wins on Tie more often than luck explains"


def test_honest_play_with_every_side_bet_raises_nothing():
    assert frauds.with_counts(tables.Table(1, 7), 400).alerts == []


def test_the_pit_sees_each_spots_edge():
    edge = odds_for(tables.Table(1).game).shoe.edge({})
    assert _edge_text(edge).startswith("House edge: Player +1.24%, Banker +1.06%, Tie +14.36%, ")
