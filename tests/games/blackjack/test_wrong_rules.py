"""A table with a wrong rule signs its journal perfectly. The audit names the wager and the hand."""

from fractions import Fraction

import pytest

from tablemgr.audit import audit
from tablemgr.games.blackjack import choices, hand, play, rules, settle, side_bets
from tablemgr.games.protocol import Result
from tests.games.blackjack.felt import SIDE_BETS, taps


def findings(table):
    table.answer("paid")
    verdict = audit(table.journal)
    assert not verdict.altered
    return [(one.seat, one.owed, one.recorded, one.why) for one in verdict.findings]


def test_six_to_five_for_three_to_two(bare, monkeypatch):
    monkeypatch.setitem(rules.BLACKJACK_ODDS, "3:2", Fraction(6, 5))
    table = bare("blackjack").open({1: 1000, 2: 1000})
    table.deal("Ah Th 7c Kd 9s Qc")
    taps(table, "Stand", "Turn up")
    assert findings(table) == [(1, 1500, 1200, "A blackjack, at 3:2")]


@pytest.mark.parametrize(
    ("hits", "draws", "why"),
    [(False, "3s", "was over before its last card"), (True, "", "it needed another card")],
)
def test_soft_17(bare, monkeypatch, hits, draws, why):
    def dealer_draws(_, cards):
        return cards.total < 17 or (cards.total == 17 and cards.soft and not hits)

    monkeypatch.setattr(play, "dealer_draws", dealer_draws)
    table = bare("blackjack", hits_soft_17=hits).open({1: 1000})
    table.deal("Th 6c 9d As")
    taps(table, "Stand", "Turn up")
    table.deal(draws)
    [(*_, found)] = findings(table)
    assert why in found


def test_a_split_21_paid_as_blackjack(bare, monkeypatch):
    honest = settle._against_dealer

    def against_dealer(layout, seat, cards, bet, stake):
        if (cards.total, len(cards.cards)) == (21, 2):
            return Result(bet * 3 // 2, "Blackjack")
        return honest(layout, seat, cards, bet, stake)

    monkeypatch.setattr(settle, "_against_dealer", against_dealer)
    table = bare("blackjack").open({1: 1000})
    table.deal("Ah 7c As Td")
    table.tap("Split")
    table.deal("9c Kc")
    table.tap("Turn up")
    assert findings(table) == [(1, 1000, 1500, "A total of 21 against 17 (hand 2)")]


def test_two_errors_on_one_seats_hands_do_not_cancel(bare, monkeypatch):
    honest = settle._against_dealer
    monkeypatch.setattr(settle, "_against_dealer", lambda *all_: Result(-honest(*all_).net, ""))
    table = bare("blackjack").open({1: 1000})
    table.deal("Ah 7c As Td")
    table.tap("Split")
    table.deal("9c 2c")
    table.tap("Turn up")
    assert [found[:3] for found in findings(table)] == [(1, 1000, -1000), (1, -1000, 1000)]


def test_a_straight_round_the_corner(bare, monkeypatch):
    monkeypatch.setattr(side_bets, "STRAIGHTS", {*side_bets.STRAIGHTS, frozenset("KA2")})
    table = bare("blackjack", side_bets=SIDE_BETS).open({1: 1000})
    table.answer("bet", seat=1, spot="three-card", amount=500)
    table.deal("Ah Kc 2s Td")
    taps(table, "Stand", "Turn up")
    assert findings(table) == [(1, -500, 5000, "A side bet that makes no line (on three-card)")]


def test_a_double_that_the_house_does_not_allow(bare, monkeypatch):
    monkeypatch.setitem(hand.DOUBLING_TOTALS, "10-11", range(9, 12))
    table = bare("blackjack", double_on="10-11").open({1: 1000})
    table.deal("5h 7c 4s Td")
    table.tap("Double")
    table.deal("Kc")
    table.tap("Turn up")
    assert findings(table) == [(None, None, None, "Seat 1 could only hit or stand")]


def test_insurance_for_more_than_half(bare, monkeypatch):
    monkeypatch.setattr(choices, "full_insurance", lambda _, seat: seat.bet)
    table = bare("blackjack").open({1: 1000})
    table.deal("5h Ac 4s Td")
    taps(table, "Insure", "Close", "Turn up")
    assert findings(table) == [
        (1, 1000, 2000, "Insurance against a blackjack (on insurance)"),
    ]
