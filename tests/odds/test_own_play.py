"""Blackjack's ratings, from rounds dealt at a real table."""

import pytest

from tablemgr.journal.entries import play
from tablemgr.training.rig.staff import SUPERVISOR
from tests.games.blackjack.felt import taps
from tests.helpers.pit_work import cells, report

BET = 50_000
FLAT = 0.0040287 * BET


def finish(table, dealers_draws=""):
    table.tap("Turn up")
    table.deal(dealers_draws)
    table.answer("paid")


def rated(table):
    ratings = report("ratings", table)
    (row,) = cells(ratings, "players", "theoretical", "own_theoretical", "decisions", "mistakes")
    names = [section.name for section in ratings.sections]
    return row, cells(ratings, "habits", "habit", "times", "cost") if "habits" in names else []


@pytest.fixture
def table(bare):
    return bare("blackjack").open({1: BET})


def test_the_best_play_costs_nothing(table):
    table.deal("Th Kc 6h 9c")
    table.tap("Hit")
    table.deal("5s")
    finish(table)
    assert rated(table) == ((round(FLAT), round(FLAT), 1, 0), [])


def test_mistakes_are_added_to_the_flat_figure_and_listed_with_the_costliest_first(table):
    for cards in ("Th Kc 6h 9c", "Td Qc 6d 9d"):
        table.deal(cards)
        table.tap("Stand")
        finish(table)
    table.deal("6s 6c 5h Tc")
    table.tap("Hit")
    table.deal("Ts")
    finish(table, "2d")
    stood, hit = 2 * (0.540954 - 0.534676) * BET, 0.682665 / 2 * BET
    assert rated(table) == (
        (round(3 * FLAT), round(3 * FLAT + stood + hit), 3, 3),
        [
            ("Hits hard 11 against 6; the best play is to double", 1, round(hit)),
            ("Stands on hard 16 against 10; the best play is to hit", 2, round(stood)),
        ],
    )


def test_each_hand_of_a_split_is_priced_by_its_own_cards(table):
    table.deal("8h Kc 8d 9c")
    table.tap("Split")
    table.deal("Th")
    table.tap("Stand")
    table.deal("4h")
    table.tap("Stand")
    finish(table)
    (*_, decisions, mistakes), habits = rated(table)
    assert (decisions, mistakes) == (3, 1)
    assert habits[0][0] == "Stands on hard 12 against 10; the best play is to hit"


def test_doubling_for_less_and_insuring_are_priced_by_their_amounts(table):
    table.deal("6s 6c 5h Tc")
    table.answer("decide", seat=1, action="double", amount=BET // 2)
    table.deal("Ts")
    finish(table, "2d")
    table.deal("9h Ac Th 7c")
    table.answer("decide", seat=1, action="insure", amount=10_000)
    taps(table, "Close insurance", "Stand")
    finish(table)
    table.deal("Ah Ad Kh 7d")
    table.answer("decide", seat=1, action="even-money")
    table.tap("Close insurance")
    finish(table)
    assert rated(table)[1] == [
        ("Doubles hard 11 against 6 for less than the bet", 1, round(0.682665 / 4 * BET)),
        ("Takes even money", 1, round((1.5 * (1 - 95 / 309) - 1) * BET)),
        ("Takes insurance", 1, round((1 - 3 * 95 / 309) * 10_000)),
    ]


def test_a_tap_that_was_undone_is_not_the_players_mistake(table):
    table.deal("Th 6c Kh 9c")
    table.tap("Hit")
    table.answer("undo")
    table.tap("Stand")
    finish(table, "5d")
    assert rated(table)[0][2:] == (1, 0)


def test_a_round_is_priced_as_it_stands_after_an_amendment(table):
    table.deal("Th Kc 6h 9c")
    table.tap("Stand")
    finish(table)
    assert rated(table)[0][2:] == (1, 1)
    (six,) = [one for one in table.entries(play.CardPlaced) if one.card == "6h"]
    body = {"round": 1, "card_id": six.card_id, "card": "8h", "reason": "Misread"}
    table.send("replace-card", approver=SUPERVISOR, **body)
    assert rated(table)[0][2:] == (1, 0)


def test_the_stand_of_a_seat_that_was_passed_over_is_not_its_own(table):
    table.deal("5h Kc 4h 9c")
    table.tap("Stand")
    table.rule("correct-decision", seat=1, action="passed-over")
    table.tap("Hit")
    table.deal("Ts")
    table.tap("Stand")
    finish(table)
    assert rated(table)[0][2:] == (2, 0)
