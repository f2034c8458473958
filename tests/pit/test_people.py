"""Unnamed players are people, and a wrong card comes off."""

import re
from datetime import timedelta

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.pit.people import Identities, Join
from tablemgr.protection.cases import Cases
from tablemgr.protection.table_context import Moment
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay
from tablemgr.table.inputs import Note
from tablemgr.table.menus.cash_log import cash_log_menu
from tablemgr.table.menus.seat import seat_menu
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import DEALER, STAFF, SUPERVISOR
from tests.helpers.books import cash_log, check_audit, correct
from tests.helpers.pit_work import cells, collect, exchange, report


def desk(table):
    return {
        one.title.split(" · ")[1]: one
        for one in cash_log_menu(table.state, STAFF[SUPERVISOR]).panels
    }


def action(menu, label):
    panels = getattr(menu, "panels", [menu])
    return next(one for panel in panels for one in panel.actions if one.label.startswith(label))


def ratings(table):
    return dict(cells(report("ratings", table), "players", "player", "rounds"))


def test_a_held_seat_shows_it_and_a_stranger_does_not_inherit_its_cash(bare):
    table = bare().open()
    exchange(table, 6000)
    assert table.view.seats[0].player == "Unnamed"
    table.press(action(seat_menu(table.state, 1), "Describe"), player_name="red cap")
    assert (table.view.seats[0].player, for_players(table.view).seats[0].player) == (
        "red cap",
        "",
    )
    buy_in = action(seat_menu(table.state, 1), "Buy-in")
    same, new = buy_in.fields[0].picks
    assert (same.label, new.label) == ("Unnamed, red cap, here since 12:00", "Someone new")
    table.press(buy_in, amount=600_000, **new.body)
    assert cells(report("cash", table), "people", "name", "status") == [
        ("red cap", "Logged"),
        ("Unnamed", "Logged"),
    ]


def test_an_unnamed_player_who_left_and_came_back_is_joined_and_parted_from_the_cash_log(bare):
    table = bare().open({1: 1000})
    exchange(table, 6000)
    first = table.state.seats[1].player
    collect(table)
    table.send("leave", seat=1)
    exchange(table, 6000, seat=2)
    table.send("identify", seat=2, player="P7", player_name="Guest")
    apart = [("P7", 6000, "Logged"), (first, 6000, "Logged")]
    assert cash_log(table) == apart

    join = action(desk(table)[f"Unnamed ({first})"], "Is someone else")
    (who,) = join.fields[0].picks
    assert who.label == "Guest (P7): 6,000 in, at T1"
    with pytest.raises(Refusal, match="supervisor must approve"):
        table.send(join.command, reason="Seen", **join.body | who.body)
    told = table.send(join.command, by=SUPERVISOR, reason="Seen", **join.body | who.body).message
    assert told.endswith(". This player's cash in is 12,000 today, so a report is due.")
    assert cells(report("exceptions", table, kind="correction"), "exceptions", "approver") == [""]
    assert (cash_log(table), ratings(table)) == ([("P7", 12_000, "Report due")], {"P7": 1})
    assert (
        desk(table)["Guest (P7)"].lines[0]
        == "Cash: 12,000 in, at T1. Over the threshold for a report."
    )

    part = action(desk(table)["Guest (P7)"], f"Is not Unnamed ({first})")
    correct(table, part.command, by=SUPERVISOR, approver=DEALER, **part.body)
    assert (cash_log(table), ratings(table)) == (apart, {first: 1})
    listed = cells(report("exceptions", table, kind="correction"), "exceptions", "what")
    assert listed[:2] == [f"Unnamed player {first} is P7", f"Unnamed player {first} is not P7"]
    check_audit(table)


def test_the_log_tells_unnamed_players_apart_by_time_and_seat(bare):
    table = bare().open()
    for seat in (1, 2):
        exchange(table, 200, seat=seat)
    panel = desk(table)[f"Unnamed ({table.state.seats[1].player})"]
    assert re.fullmatch(r"First cash: \d\d:\d\d \S+, at seat 1", panel.lines[1])
    (who,) = action(panel, "Is someone else").fields[0].picks
    assert re.search(r"200 in, at T1\. First cash: \d\d:\d\d \S+, at seat 2$", who.label)


def test_two_unnamed_players_are_one_and_a_card_then_names_both(bare):
    table = bare().open()
    for seat in (1, 2):
        exchange(table, 6000, seat=seat)
    one, two = (table.state.seats[seat].player for seat in (1, 2))
    join = {"by": SUPERVISOR, "reason": "Seen", "unnamed": one}
    table.send("join-players", player=two, **join)
    assert cash_log(table) == [(two, 12_000, "Report due: identify this player")]
    table.send("identify", seat=1, player="P7")
    assert cash_log(table) == [("P7", 12_000, "Report due")]
    for wrong, why in (
        ({"player": "P8"}, "is already Player P7"),
        ({"player": two}, "one person in the cash log already"),
        ({"player": "P8", "unnamed": "~T2-9"}, "not an unnamed player of table T1"),
        ({"player": "P8", "unnamed": "P7"}, "not an unnamed player"),
    ):
        with pytest.raises(Refusal, match=why):
            table.send("join-players", **join | wrong)


def test_joins_made_apart_neither_loop_nor_make_two_cards_one():
    joins = [Join("~a", "~b"), Join("~b", "~a"), Join("~a", "P1"), Join("~b", "P2")]
    assert [Identities(joins).of(one) for one in ("~a", "~b", "P2")] == ["P1", "P1", "P2"]


@pytest.mark.parametrize("how", ["sit", "identify"])
@pytest.mark.parametrize("left", [False, True], ids=["seated", "left"])
@pytest.mark.parametrize("right", ["P9", None], ids=["another card", "no card"])
def test_a_wrong_card_takes_only_its_own_visit_with_it(bare, how, left, right):
    table = bare().open()
    table.send("sit", seat=5, player="P7", player_name="Guest")
    exchange(table, 3000, seat=5)
    table.send("sit", seat=2, player="P7" if how == "sit" else None)
    exchange(table, 4000, seat=2)
    if how == "identify":
        table.send("identify", seat=2, player="P7")
    table.send("move-seat", seat=2, to=1)
    exchange(table, 4000)
    table.answer("bet", seat=1, amount=1000)
    collect(table)
    assert cash_log(table) == [("P7", 11_000, "Report due")]
    wrong = action(seat_menu(table.state, 1), "Wrong card" if right else "Take the card off")
    if left:
        table.send("leave", seat=1)
    correct(table, wrong.command, **wrong.body, player=right)
    (_, kept, _), (other, moved, _) = cash_log(table)
    assert (kept, moved, ratings(table)) == (3000, 8000, {other: 1})
    assert other == right or (right is None and other.startswith("~"))
    assert table.state.books.cash_totals("2026-03-02") == {
        ("P7", "in"): 300_000,
        (other, "in"): 800_000,
    }
    assert left or table.state.seats[1].player == other
    assert replay([Source(table.journal)], "T1", 1).seats[0].player == (right or "Unnamed")
    check_audit(table)


def test_evidence_follows_a_corrected_card_unless_it_is_of_two_people():
    cases = Cases(1e-6)
    for people, seq in ((("P1",), 5), (("11", "P1"), 50)):
        cases.weigh(people, Moment(seq, "", 1), [3.0], [1])
    cases.reassign("P1", "P2", since=40)
    assert list(cases.by_people) == [("11", "P2")]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (lifecycle.StaffRenamed("replaced", DEALER, "Second", old="First"), ["First", "Second"]),
        (lifecycle.StaffRenamed("renamed", DEALER, "Second", old="First"), ["Second", "Second"]),
    ],
)
def test_a_staff_name_is_right_for_the_time_of_each_round(bare, change, names):
    table = bare()
    table.happen(Note(lifecycle.StaffEvent("added", DEALER, "First", "dealer")))
    collect(table.open({1: 1000}))
    table.happen(Note(change))
    table.clock.now += timedelta(minutes=5)
    collect(table)
    assert cells(report("rounds", table), "rounds", "dealer") == [f"{one} (11)" for one in names]
