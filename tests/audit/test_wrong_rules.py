"""A table with a wrong rule signs its journal perfectly. The audit names just the wrong rounds."""

import random

import pytest
from msgspec.structs import replace

from tablemgr.audit import audit
from tablemgr.cards import RANKS
from tablemgr.games.quick_seven import play as quick_seven
from tablemgr.games.stud import pots
from tablemgr.journal.entries import play
from tablemgr.table import settle
from tablemgr.table.work_out import work_out


def deal(table, rounds, choose, card=lambda: None, before_round=lambda: None):
    while len(table.state.held) or table.state.rounds < rounds or table.state.round:
        round_ = table.state.round
        if round_ is None:
            before_round()
        if table.view.prompt.kind in ("pay", "shuffle"):
            table.press(table.view.prompt.actions[0])
        elif round_ and (options := work_out(round_.script).play.options()):
            move = choose(options).move
            table.answer(
                "decide", seat=move.seat, action=move.action, amount=move.amount, card=move.card
            )
        else:
            table.draw(card())


def check(table, monkeypatch):
    """Beside what the table's own rules give, once they are right again."""
    monkeypatch.undo()
    wrong = set()
    for end in table.entries(play.RoundFinished):
        round_ = table.store.finished_round(end.round)
        right = settle.outcome(replace(round_, moved=settle.owed(round_)), play.RoundFinished)
        results = ((seat, owed, end.results[seat]) for seat, owed in right.results.items())
        wrong |= {(end.round, *result) for result in results if result[1] != result[2]}
    verdict = audit(table.journal)
    assert {(one.round, one.seat, one.owed, one.recorded) for one in verdict.findings} == wrong
    assert 0 < len({number for number, *_ in wrong}) < verdict.rounds
    assert not verdict.altered
    assert all((one.table, one.dealer) == ("T1", "11") and one.time for one in verdict.findings)


@pytest.mark.parametrize(("right", "wrong"), [(2, 3), (0, -1)], ids=["challenge-3-1", "ties-lose"])
def test_quick_seven(bare, monkeypatch, right, wrong):
    honest = quick_seven.against_dealer

    def against_dealer(player, dealer):
        result = honest(player, dealer)
        cheated = result.net == right and "Hazard" not in result.why
        return result._replace(net=wrong) if cheated else result

    monkeypatch.setattr(quick_seven, "against_dealer", against_dealer)
    table = bare().open({1: 500, 3: 1000, 4: 2500})
    deal(table, 50, random.Random(1).choice)
    check(table, monkeypatch)


def test_the_odd_chip_goes_to_the_wrong_seat(bare, monkeypatch):
    honest, rng, cards = pots.split, random.Random(1), []
    monkeypatch.setattr(pots, "split", lambda n, sum_, who, chip: honest(n, sum_, who[::-1], chip))

    def stack_the_deck():
        """Seats 1 and 2 get the same ranks, so they split unless seat 3 beats them."""
        twins, third = rng.sample(RANKS, 7), rng.sample(RANKS, 7)
        suits = [("cdh", "dcs")[n % 2] for n in range(7)]
        hands = zip(twins, twins, third, strict=True)
        cards[:] = [
            r + s for both in zip(hands, suits, strict=True) for r, s in zip(*both, strict=True)
        ]

    rules = {"preset": "classic", "rotating_button": False, "ante": 2}
    table = bare("stud", **rules).open({1: 90000, 2: 90000, 3: 90000})
    deal(table, 10, lambda options: options[0], lambda: cards.pop(0), stack_the_deck)
    check(table, monkeypatch)


def test_a_side_pot_goes_to_a_seat_that_is_not_in_it(bare, monkeypatch):
    honest = pots.layers

    def layers(put_in):
        right = honest(put_in)
        return [replace(pot, claimants=right[0].claimants) for pot in right]

    def keep_seat_1_short():
        if table.state.books.balance("seat:1") != 300:
            table.send("correct-stack", seat=1, stack=300)

    monkeypatch.setattr(pots, "layers", layers)
    table = bare("stud", preset="classic").open({1: 300, 2: 90000, 3: 90000})
    deal(table, 12, lambda options: options[0], before_round=keep_seat_1_short)
    check(table, monkeypatch)
