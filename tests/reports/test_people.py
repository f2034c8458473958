"""The cash log, ratings, the search of rounds and exceptions."""

from fractions import Fraction

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.odds.quick_seven import house_edge
from tablemgr.reports.ratings import rake_shares
from tablemgr.table.inputs import DeviceStatus, Note
from tablemgr.training.rig.staff import RELIEF, SUPERVISOR
from tests.helpers.pit_work import (
    cells,
    challenge,
    collect,
    exchange,
    report,
    request,
    robot_days,
    void,
)


def seated(table, player="P1"):
    table.open().send("sit", seat=1, player=player)
    return table


@pytest.mark.parametrize(
    ("amounts", "statuses"),
    [
        ((1_500, 1_499.99), []),
        ((1_500, 1_500), ["Logged"]),
        ((5_000, 5_000), ["Logged"]),
        ((5_000, 5_000.01), ["Report due"]),
        ((6_000, 6_000), ["Report due"]),
    ],
)
def test_cash_thresholds_hold_across_two_tables(bare, amounts, statuses):
    tables = [seated(bare()), seated(bare())]
    for table, amount in zip(tables, amounts, strict=True):
        exchange(table, amount)
    assert cells(report("cash", *tables), "people", "status") == statuses


def test_cash_in_and_out_are_neither_netted_nor_added(bare):
    table = seated(bare("stud"))
    exchange(table, 9_000)
    exchange(table, 8_000, "cash-out")
    keys = ("cash_in", "cash_out", "status")
    assert cells(report("cash", table), "people", *keys) == [(900_000, 800_000, "Logged")]
    exchange(table, 2_000)
    assert cells(report("cash", table), "people", *keys) == [(1_100_000, 800_000, "Report due")]


def test_cash_is_by_the_gaming_day_and_leaves_markers_out(bare):
    table = seated(bare())
    exchange(table, 6_000)
    exchange(table, 6_000, "marker")
    table.clock.wait(18 * 3600)
    exchange(table, 6_000)
    assert cells(report("cash", table, span="month"), "people", "day", "cash_in", "status") == [
        ("2026-03-02", 600_000, "Logged"),
        ("2026-03-03", 600_000, "Logged"),
    ]


def test_an_unnamed_players_cash_follows_a_merge_made_days_later(bare):
    one, other = seated(bare()), seated(bare(), None)
    exchange(one, 6_000)
    exchange(other, 6_000)
    assert cells(report("cash", one, other), "people", "status") == ["Logged", "Logged"]
    other.clock.wait(5 * 24 * 3600)
    other.send("identify", seat=1, player="P1", player_name="Guest")
    made = report("cash", one, other, day="2026-03-02")
    assert cells(made, "people", "player", "name", "status") == [("P1", "Guest", "Report due")]


def test_a_rating_uses_the_edge_of_the_rules_then_in_force_and_follows_a_merge(bare):
    table = bare().open({1: 10_000})
    collect(table)
    table.send("identify", seat=1, player="P7", player_name="Guest")
    table.send("change-rules", by=SUPERVISOR, rules={"decks": 1, "min_bet": 5, "max_bet": 500})
    table.answer("shuffle")
    table.draw("2c")
    table.answer("bet", seat=1, amount=30_000)
    table.clock.wait(60)
    challenge(table, wins=False)
    table.clock.wait(3600)
    table.deal("3s")
    table.rule("void-round")
    table.answer("paid")
    loss = round(10_000 * house_edge(6) + 30_000 * house_edge(1))
    assert Fraction(loss, 40_000) != house_edge(6)
    keys = ("player", "minutes", "rounds", "average", "result", "theoretical", "rake")
    assert cells(report("ratings", table), "players", *keys) == [
        ("P7", 2, 2, 20_000, -20_000, loss, None)
    ]


def test_poker_players_share_the_whole_rake(bare):
    table = robot_days(bare("stud", rake_percent=5), 12)
    total = report("ratings", table).section("players").total
    assert total["rake"] == -total["result"] == report("rake", table).section("days").total["rake"]
    assert total["rake"] > 0
    assert total["theoretical"] is None
    assert rake_shares(100, {1: 100, 2: 100, 3: 400}) == {1: 17, 2: 17, 3: 66}


@pytest.mark.parametrize(
    ("terms", "rounds"),
    [
        ({}, [1, 2, 3]),
        ({"rounds": "2-3"}, [2, 3]),
        ({"since": "23:00", "until": "1:30"}, [2, 3]),
        ({"since": "00:30"}, [3]),
        ({"until": "23:59"}, [1, 2]),
        ({"since": "12:01", "until": "12:01"}, [1]),
        ({"seat": 1}, [1, 2, 3]),
        ({"seat": 2}, []),
        ({"player": "p2"}, [2, 3]),
        ({"player": "second"}, [2, 3]),
        ({"dealer": RELIEF}, [3]),
        ({"dealer": "training"}, [1, 2]),
        ({"least": 50, "most": 50}, [3]),
        ({"most": 10}, [1]),
    ],
)
def test_rounds_are_searched(bare, terms, rounds):
    table = bare().open({1: 1000})
    table.clock.wait(45)
    collect(table)
    table.send("leave", seat=1)
    table.send("sit", seat=1, player="P2", player_name="Second guest")
    table.answer("bet", seat=1, amount=2500)
    table.clock.wait(11.5 * 3600)
    collect(table)
    table.send("relieve", by=RELIEF)
    table.draw("2c")
    table.clock.wait(1.5 * 3600)
    challenge(table, wins=True)
    assert cells(report("rounds", table, **terms), "rounds", "round") == rounds


def test_exceptions_name_the_act_the_actor_and_the_approver(bare):
    table = bare().open({1: 1000})
    table.happen(Note(lifecycle.StaffEvent("sign-in-failed", "11")))
    table.happen(DeviceStatus("shoe", up=False, detail="Unplugged"))
    void(table, request(table, "fill", 100))
    table.deal("? 7c")
    table.answer("key-in", card="7h")
    table.answer("correct-bet", seat=1, amount=1500)
    table.rule("correct-bet", seat=1, amount=90_000)
    table.answer("decide", seat=1, action="collect")
    table.answer("decide", seat=0, action="turn-up")
    table.answer("paid")
    table.rule("mispay", "Dealer's error", round=1, seat=1, what="underpaid", amount=500)
    kinds = "device sign-in device void keyed-card correction override mispay"
    assert " ".join(cells(report("exceptions", table), "exceptions", "kind")) == kinds
    keys = ("round", "reason", "by", "approver")
    assert cells(report("exceptions", table, kind="mispay"), "exceptions", *keys) == [
        (1, "Dealer's error", "Training dealer (11)", SUPERVISOR)
    ]


def test_an_all_in_that_overrides_a_stack_is_an_override(bare):
    table = bare("stud").open({1: 20_000, 2: 20_000})
    table.deal("As Ks Ah Kh 2c 9d")
    table.answer("decide", seat=1, action="all-in", amount=300)
    robot_days(table, 1)
    (what,) = cells(report("exceptions", table, kind="override"), "exceptions", "what")
    assert what == "Seat 1 was all-in with 196 less than its stack"
