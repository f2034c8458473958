import pytest

from tablemgr.files import Section
from tablemgr.games.blackjack import Blackjack
from tablemgr.refusal import BadInput, Refusal
from tests.games.blackjack.felt import SIDE_BETS


def game(**rules):
    return Blackjack.from_settings(Section({"min_bet": 5, "max_bet": 500} | rules, "table.toml"))


@pytest.mark.parametrize("rules", Blackjack.examples)
def test_the_rules_survive_the_journal_and_the_tablet(rules):
    one = game(**rules)
    assert Blackjack.from_journal(one.to_journal()) == one == game(**one.to_settings())


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"surrender": True, "hole_card": False}, "surrender needs a hole card"),
        ({"blackjack_pays": "2:1"}, "blackjack_pays must be one of 3:2, 6:5"),
        ({"split_hands": 5}, "split_hands must be a whole number from 2 to 4"),
        ({"hit_soft_17": True}, "Did you mean hits_soft_17"),
        ({"side_bets": {"pairs": [6, 12, 25]}}, "side_bets.pairs is not a setting"),
        ({"side_bets": {"pair": [6, 12]}}, "pair must be 3 whole numbers.*mixed pair"),
        ({"side_bets": {"pair": [6, True, 25]}}, "pair must be 3 whole numbers"),
        ({"side_bets": SIDE_BETS, "side_max": 2}, "side_max allows no bet: nothing from 5 to 2"),
        ({"chip": 25, "max_bet": 20}, "max_bet allows no bet.*a multiple of 25"),
    ],
)
def test_a_wrong_setting_is_named(rules, message):
    with pytest.raises(BadInput, match=message):
        game(**rules)


def test_the_display_states_the_houses_rules():
    house = game(blackjack_pays="6:5", hits_soft_17=True, hole_card=False, side_bets=SIDE_BETS)
    said = " ".join(house.notices())
    assert "Blackjack pays 6 to 5" in said
    assert "The dealer hits soft 17" in said
    assert "the dealer's blackjack takes every stake" in said
    assert "mixed pair 6, coloured pair 12, suited pair 25" in said


def test_a_side_bet_has_its_own_limits_and_needs_a_main_bet(bare):
    table = bare("blackjack", side_bets=SIDE_BETS, side_min=1, side_max=25, chip=1).open({1: 500})
    table.answer("bet", seat=1, spot="pair", amount=100)
    for bet, message in (
        ({"seat": 1, "spot": "pair", "amount": 2600}, "A bet on Pair must be from 1 to 25"),
        ({"seat": 2, "spot": "pair", "amount": 100}, "needs one on Bet"),
        ({"seat": 1, "spot": "insurance", "amount": 100}, "no spot 'insurance'"),
        ({"seat": 1, "amount": 750}, "a multiple of 1"),
    ):
        with pytest.raises(Refusal, match=message):
            table.answer("bet", **bet)
