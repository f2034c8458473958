"""The rules, against the published tables and the second opinion."""

import json
from collections import Counter
from itertools import product

import pytest

from tablemgr.audit import audit
from tablemgr.audit.games import baccarat as second_opinion
from tablemgr.files import Section
from tablemgr.games.baccarat import Baccarat, coup, settle
from tablemgr.games.baccarat.rules import Rules
from tablemgr.games.protocol import Draw, Lineup, Reveal
from tablemgr.journal.entries import pit, play
from tablemgr.refusal import BadInput
from tablemgr.training.rehearse.script import read_rehearsal
from tests.audit.records import forged
from tests.audit.records import play as play_by_robot
from tests.games.baccarat.tables import EVERY_SIDE_BET, bet
from tests.helpers.reference import reference

LIMITS = {"min_bet": 5, "max_bet": 500}


def game(**rules):
    return Baccarat.from_settings(Section(LIMITS | rules, "table.toml", "rules."))


def test_eight_decks_give_the_published_counts():
    """Each coup is dealt by the game itself, and weighed by its ordered six-card sequences."""
    left = dict.fromkeys("A23456789", 32) | {"T": 128}
    baccarat, wins = game(), Counter()

    def deal(ranks, ways):
        dealing = baccarat.start(Lineup((), ()))
        for card_id, rank in enumerate(ranks):
            dealing.take(card_id, f"{rank}s")
        if dealing.need is None:
            for drawn in range(len(ranks), 6):
                ways *= 416 - drawn
            wins[dealing.felt().ending.winner] += ways
            return
        for rank, copies in left.items():
            # A hand's first two cards count alike in either order, so only one is dealt.
            first = ranks[-2] if len(ranks) in (2, 3) else rank
            if first <= rank:
                left[rank] -= 1
                deal(ranks + rank, ways * copies * (1 if first == rank else 2))
                left[rank] += 1

    deal("", 1)
    assert wins == {
        "banker": 2_292_252_566_437_888,
        "player": 2_230_518_282_592_256,
        "tie": 475_627_426_473_216,
    }


def test_the_two_tableaux_agree():
    for banker, third in product(range(8), range(10)):
        assert coup.banker_draws(banker, third) == (second_opinion.TABLEAU[banker][third] == "D")


def test_the_mixed_cases_pass():
    """On the game alone. The file of rules goes through the whole table, on every protocol."""
    for scripted in read_rehearsal(reference("cases/baccarat-mixed.toml")):
        seats = tuple(sorted({wager.seat for wager in scripted.stakes}))
        dealing = scripted.game.start(Lineup(seats, tuple(scripted.stakes.items())))
        cards = list(enumerate(scripted.cards))
        while (need := dealing.need) is not None:
            if isinstance(need, Draw):
                card_id, card = cards.pop(0)
                dealing.take(card_id, card if need.face_up else None)
            elif isinstance(need, Reveal):
                dealing.take(need.card_id, scripted.cards[need.card_id])
            else:
                dealing.move(dealing.options()[0].move)
        won = {stake.wager: stake.result.net for stake in dealing.stakes()}
        assert (won, cards) == (scripted.net_by_spot, []), scripted.name


@pytest.mark.parametrize("rules", Baccarat.examples)
def test_settings_and_journal_give_the_same_rules_back(rules):
    baccarat = game(**rules)
    assert game(**baccarat.to_settings()) == baccarat
    assert Baccarat.from_journal(json.loads(json.dumps(baccarat.to_journal()))) == baccarat


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"seats": [1, 1]}, "rules.seats must list up to 9 different numbers from 1 to 14"),
        ({"seats": list(range(1, 11))}, "rules.seats must list up to 9"),
        ({"seats": [[1]]}, "rules.seats must list"),
        ({"seats": 7}, "rules.seats must be a list"),
        ({"chip": 2}, "rules.min_bet must be a multiple of the chip, 2, not 5"),
        ({"side_min": 600}, "rules.side_max must be at least side_min, 600, not 500"),
        ({"commission_percent": "five"}, "rules.commission_percent must be from 0 to 50"),
        ({"side_bets": {"player-par": 11}}, "Did you mean player-pair?"),
        ({"side_bets": {"banker-six": [12]}}, "with two cards and with three"),
        ({"side_bets": {"banker-seven": [40, 40]}}, "banker-seven must be a whole number"),
    ],
)
def test_a_wrong_setting_is_named(rules, message):
    with pytest.raises(BadInput, match=message):
        game(**rules)


@pytest.mark.parametrize("rules", Baccarat.examples)
def test_a_robots_day_audits_clean(bare, rules):
    table = play_by_robot(bare("baccarat", **rules), 25)
    verdict = audit(table.journal)
    assert (verdict.rounds, verdict.findings) == (25, [])
    assert {one.unexplained for one in table.entries(pit.Counted)} == {0}


def swap_the_pairs(monkeypatch):
    swapped, pays = {"player-pair": "banker-pair", "banker-pair": "player-pair"}, Rules.pays
    monkeypatch.setattr(Rules, "pays", lambda self, spot, c: pays(self, swapped.get(spot, spot), c))


def take_four_percent(monkeypatch):
    monkeypatch.setattr("tablemgr.games.baccarat.rules.HUNDRED_PERCENT", 12_500)


def stand_on_six(monkeypatch):
    monkeypatch.setitem(coup.BANKER_DRAWS_ON, 6, frozenset({6}))


@pytest.mark.parametrize(
    ("plant", "cards", "found"),
    [
        (swap_the_pairs, "4h 9c 4d Kc", ["(on banker-pair)", "(on player-pair)"]),
        (take_four_percent, "4h 9c 4d Kc", ["(on banker)"]),
        (stand_on_six, "Ah 6c Kd Kc 7s", ["it needed another card"]),
    ],
)
def test_the_audit_finds_a_planted_rule(bare, monkeypatch, request, plant, cards, found):
    """The swapped spots cancel within the seat, so only a check of each spot can find them."""
    settle.settle.cache_clear()
    request.addfinalizer(settle.settle.cache_clear)
    plant(monkeypatch)
    table = bare("baccarat", side_bets=EVERY_SIDE_BET).open()
    bet(table, 1, banker=100, player_pair=10, banker_pair=10)
    table.deal(cards)
    table.answer("paid")
    whys = [finding.why for finding in audit(table.journal).findings]
    assert len(whys) == len(found)
    assert all(why.endswith(end) for why, end in zip(whys, found, strict=True))


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"winner": "player"}, "the result is banker, natural, not player, natural"),
        ({"marks": ()}, "the result is banker, natural, not banker"),
        ({"by_wager": (play.WagerResult(1, 10000, 9500, "banker"),)}, "The commission"),
    ],
)
def test_the_audit_finds_forged_totals(bare, changes, why):
    table = bare("baccarat").open()
    bet(table, 1, banker=100)
    table.deal("4h 9c 3d Kc")
    table.answer("paid")
    [finding] = forged(table, play.RoundFinished, changes)
    assert why in finding.why
