import random
from collections import Counter
from math import exp

import pytest
from msgspec.structs import replace

from hw_sim import players
from tablemgr.cards import DECK, card_name
from tablemgr.journal.entries import Entry, lifecycle, pit, play
from tablemgr.odds.registry import ODDS
from tablemgr.protection.audit_warnings import AuditWarnings
from tablemgr.protection.cases import MOST_CASES, QUIET_ROUNDS, Cases, log_ratio
from tablemgr.protection.counting import Counting
from tablemgr.protection.missing import log_ratios
from tablemgr.protection.pipeline import Pipeline
from tablemgr.protection.table_context import Moment
from tests.protection import frauds
from tests.protection.fast_table import TIME, UNIT, Floor, game_named


def only_alert(floor):
    (alert,) = floor.alerts
    return alert


def absent(floor):
    copies = Counter(floor.stack.cards + floor.stack.dealt)
    return min(DECK, key=copies.__getitem__)


@pytest.mark.parametrize(("game", "most"), [("stud", 80), ("quick-seven", 1_500)])
def test_a_missing_card_is_named(game, most):
    floor, _ = frauds.wrong_cards(1, 7, "card-missing", game, most)
    assert only_alert(floor).text == f"One {card_name(absent(floor))} may be missing"


def test_a_card_missing_from_one_of_two_decks_that_take_turns():
    floor = frauds.seated(1, 7, game="stud", crooked="card-missing")
    other = frauds.seated(2, 7, game="stud").stack

    def hand():
        nonlocal other
        floor.stack, other = other, floor.stack
        floor.deal()

    floor.until_alert(200, hand)
    assert "every other one" in only_alert(floor).evidence[2]


def test_the_ratios_for_a_wrong_card_average_one_in_an_honest_deck():
    few, many = log_ratios(1, 13)
    assert 0.75 * exp(few[0]) + 0.25 * exp(few[1]) == pytest.approx(1)
    assert 0.75 * exp(many[0]) + 0.25 * exp(many[1]) < 1  # The rest is both copies showing.


@pytest.mark.parametrize("player", [players.counter, players.back_counter])
def test_a_counter_is_caught_within_200_rounds_and_the_alert_lists_big_bets(player):
    floor, _ = frauds.counting(1, 7, player)
    alert = only_alert(floor)
    assert (alert.detector, alert.people) == ("counting", ("p1",))
    assert any("bet 50 with the players' edge at" in line for line in alert.evidence)


@pytest.mark.parametrize(
    ("seats", "result", "text"),
    [((1,), 1, "p1 is winning"), ((1,), -1, "p1 is losing"), ((1, 2, 3), -1, "table is winning")],
)
def test_a_streak_like_the_golden_nuggets_is_caught_before_its_41st_round(seats, result, text):
    floor, _ = frauds.rigged(1, 1, seats, result, most=40)
    assert text in only_alert(floor).text


def test_a_table_that_loses_to_ever_new_players_is_caught():
    floor = frauds.Rigged(1, (players.flat,))
    floor.share = 1

    def stranger():
        floor.players[1] = f"~{floor.round}"
        floor.deal()

    floor.until_alert(40, stranger)
    assert only_alert(floor).text == "The table is losing more than luck explains"


@pytest.mark.parametrize(
    "fraud",
    [lambda: frauds.counting(1, 7), lambda: frauds.rigged(1, 1), lambda: frauds.late_bets(1)],
    ids=["counting", "results", "corrections"],
)
def test_both_formats_of_the_journal_give_the_same_alert(fraud, monkeypatch):
    second, _ = fraud()
    monkeypatch.setattr(Floor, "format", 1)
    first, _ = fraud()
    assert only_alert(first) == only_alert(second)


def test_a_game_without_odds_borrows_no_others(monkeypatch):
    monkeypatch.delitem(ODDS, "quick-seven")
    assert frauds.counting(1, 7)[0].alerts == []
    assert frauds.rigged(1, 1, most=60)[0].alerts == []
    assert "p1" in only_alert(frauds.late_bets(1)[0]).people


@pytest.mark.parametrize("other", [{"for_dealer": True}, {"spot": "side"}])
def test_bets_for_the_dealer_and_spots_without_odds_are_not_weighed(other):
    class Lucky(Floor):
        def add(self, data):
            if isinstance(data, play.RoundFinished):
                won = play.WagerResult(1, UNIT, 8 * UNIT, **other)
                data = replace(data, by_wager=(*data.by_wager, won))
            return super().add(data)

    assert Lucky(1, (players.flat,)).run(60) == []


@pytest.mark.parametrize(("game", "decks"), [("faro", 6), ("quick-seven", 10**9), ("stud", 1)])
def test_rules_that_cannot_be_read_are_noted_by_the_audit(game, decks):
    rules = game_named("quick-seven").to_journal() | {"decks": decks}
    audit = AuditWarnings()
    audit.see(Entry(1, TIME, "m1", lifecycle.RulesSet(game, rules)))
    assert audit.notes() == ["Entries that the fraud detectors could not follow: 1"]


def test_the_worst_of_players_is_no_fraud():
    floor = Floor(1, (players.flat,))
    floor.choose = lambda options: options[-1].move
    assert floor.run(600) == []


def test_short_counts_single_out_the_dealer_among_those_who_shared_them():
    floor, _ = frauds.stealing(1, Floor.count_tray, 10_000)
    assert (only_alert(floor).detector, only_alert(floor).people) == ("short-tray", ("d1",))


def test_short_counts_single_out_the_dealers_friend():
    floor, _ = frauds.stealing(1, Floor.count_tray, 10_000, friend=True)
    assert only_alert(floor).people == ("d1", "p1")


def test_two_dealers_who_shared_every_short_count_are_both_named():
    floor = Floor(1)

    def interval():
        for floor.dealer in ("d1", "d2"):
            floor.deal()
        floor.count_tray(-10_000)

    floor.until_alert(12, interval)
    assert only_alert(floor).people == ("d1", "d2")


def test_skimmed_rake_shows_in_the_drop_boxes():
    floor, _ = frauds.stealing(1, Floor.count_box, 10_000, game="stud")
    assert (only_alert(floor).detector, only_alert(floor).people) == ("short-drop", ("d1",))


def test_late_bets_name_the_player():
    floor, _ = frauds.late_bets(1)
    assert "p1" in only_alert(floor).people


def test_friendly_rulings_name_the_approver():
    floor, _ = frauds.friendly_rulings(1)
    assert only_alert(floor).people == ("s9",)


@pytest.mark.parametrize(("cards", "alerts"), [(["2s", "Th"], 1), (["3s", "4h"], 0)])
def test_voiding_a_hand_is_a_favour_only_if_it_is_weak(cards, alerts):
    floor = Floor(1)
    for number in range(1, 21):
        floor.add(play.Shuffled())
        floor.add(play.RoundStarted(number, 2, floor.seq, "d1", {1: UNIT}, {1: "p1"}))
        for card in cards:
            floor.add(play.CardPlaced(floor.seq, "seat", number, 1, True, card))
        floor.add(play.Ruling("correct-decision", "", number, 1, "s1"))
        floor.add(play.Decided(number, 1, "void", 2))
        floor.accept()
    assert [alert.people for alert in floor.alerts] == [("p1", "s1")] * alerts


def test_evidence_follows_an_unnamed_player_who_gets_a_name():
    floor = frauds.Rigged(1, (players.flat,) * 3)
    floor.share, floor.players[1] = 1, "~1"
    floor.run(20)
    floor.add(pit.PlayersMerged("~1", "p7", "Pat"))
    floor.players[1] = "p7"
    floor.run(15)
    assert only_alert(floor).text.startswith("Pat (p7) is winning")


def test_a_fraud_that_goes_on_is_raised_again_only_after_a_while():
    floor = frauds.Rigged(1, (players.flat,))
    floor.share = 1
    alerts = [alert for alert in floor.run(QUIET_ROUNDS + 50) if alert.people]
    assert [alert.rounds[-1] - alerts[0].rounds[-1] for alert in alerts] == [0, QUIET_ROUNDS]


@pytest.mark.parametrize(
    ("game", "seats", "rounds", "sloppy"),
    [("quick-seven", 7, 1_500, 0.1), ("quick-seven", 1, 2_000, 0), ("stud", 6, 200, 0.4)],
)
def test_honest_play_raises_nothing(game, seats, rounds, sloppy):
    assert frauds.honest(2, seats, rounds, game, sloppy).alerts == []


def test_honest_ways_of_betting_look_like_counting_less_often_than_the_stated_chance(monkeypatch):
    monkeypatch.setattr(Counting, "limit", 0.1)
    monkeypatch.setattr("tablemgr.protection.cases.QUIET_ROUNDS", 0)
    floor = Floor(1, players.HONEST, pipeline=Pipeline([Counting]))
    assert 0 < len(floor.run(1_500)) < 150


def test_looking_after_every_toss_of_a_fair_coin_alarms_less_often_than_the_limit():
    rng, cases, alarms = random.Random(1), Cases(limit=0.01), 0
    for look in range(20_000):
        now = Moment(look, "", look * QUIET_ROUNDS)
        cases.weigh((), now, [log_ratio(rng.random() < 0.5, 0.8, 0.5)], ())
        alarms += cases.strongest([()], now) is not None
    assert 0 < alarms < 200


def test_memory_is_bounded_however_many_people_come():
    cases = Cases(limit=0.01)
    for number in range(MOST_CASES + 10):
        cases.weigh((str(number),), Moment(number, "", 1), [0.1], ())
    assert len(cases.by_people) == MOST_CASES
