import json
import tomllib
from decimal import Decimal

import pytest

from tablemgr.games.protocol import Draw, Lineup
from tablemgr.games.stud import Stud
from tablemgr.refusal import BadInput, Refusal
from tests.games.stud.dealer import LIMIT, game

SPREAD = {"bring_in": 1, "spread": [[2, 10]] * 4 + [[2, 20]]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (LIMIT | {"bring_in": 21}, "bring_in must be at most third street's smallest bet, 20"),
        (LIMIT | {"bring_in": 0}, "bring_in must be at least 1"),
        (LIMIT | {"chip": 5}, "ante must be a multiple of the chip, 5"),
        (LIMIT | {"chip": 0}, "chip must be at least 0.01"),
        (LIMIT | {"ante": -1}, "ante must be at least 0"),
        (LIMIT | {"rake_cap": "2.50"}, "rake_cap must be a multiple"),
        (LIMIT | {"big_bet": 10}, "big_bet must be at least 20"),
        (LIMIT | {"seats": 9}, "seats must be a whole number from 2 to 8"),
        (LIMIT | {"max_raises": -1}, "max_raises must be a whole number"),
        (LIMIT | {"preset": "vegas"}, "preset must be one of classic, cardroom, tournament"),
        (LIMIT | {"burns": "yes"}, "burns must be true or false"),
        (LIMIT | {"bringin": 5}, "bringin is not a setting. Did you mean bring_in"),
        (LIMIT | {"rake_percent": 101}, "rake_percent must be from 0 to 100"),
        (LIMIT | {"rake_percent": Decimal("2.125")}, "rake_percent must be from 0 to 100"),
        (LIMIT | SPREAD, "spread cannot be given with small_bet"),
        ({"bring_in": 5}, "small_bet is missing"),
        ({"small_bet": 20, "big_bet": 40}, "bring_in is missing"),
        (SPREAD | {"bring_in": 3}, "bring_in must be at most"),
        (SPREAD | {"spread": [[2, 10]] * 4}, "spread must be five"),
        (SPREAD | {"spread": [2, 4, 6, 8, 10]}, "spread must be five"),
        (SPREAD | {"spread": [[10, 2]] * 5}, "spread must give the least first"),
        (SPREAD | {"spread": [[2, "9.50"]] * 5}, "spread must be a multiple"),
    ],
)
def test_impossible_settings_are_refused_by_name(settings, message):
    with pytest.raises(BadInput, match=f"^table.toml: {message}"):
        game(**settings)


@pytest.mark.parametrize(
    "settings",
    [
        tomllib.loads(Stud.template),
        SPREAD | {"preset": "tournament", "rake_percent": Decimal("4.25"), "rake_cap": 0},
        {"opening": "high-card", "small_bet": 1000, "big_bet": "2000.50", "chip": "0.25"},
        LIMIT | {"preset": "cardroom", "muck": False, "opening": "high-card", "seats": 6},
    ],
)
def test_rules_survive_the_journal_and_the_settings_form(settings):
    stud = game(**settings)
    stored = json.loads(json.dumps(stud.to_journal()))
    assert stored == stud.to_journal()
    assert Stud.from_journal(stored) == stud
    assert game(**stud.to_settings()) == stud


def test_the_stored_format():
    assert game(**LIMIT, preset="cardroom", rake_percent="2.5", rake_cap=5).to_journal() == {
        "seats": 8,
        "chip": 100,
        "ante": 100,
        "opening": "bring-in",
        "bring_in": 500,
        "small_bet": 2000,
        "big_bet": 4000,
        "spread": [],
        "rake_basis_points": 250,
        "rake_cap": 500,
        "rotating_button": False,
        "burns": True,
        "opening_tie": "suit",
        "board_tie": "position",
        "odd_chip": "suit",
        "max_raises": 3,
        "heads_up_uncapped": True,
        "open_pair": True,
        "community_leads": True,
        "muck": True,
    }
    with pytest.raises(BadInput, match="stud rules cannot be read"):
        Stud.from_journal({"seats": 8})


def test_the_sign():
    stud = game(**LIMIT, rake_percent=5, rake_cap=4)
    assert (stud.limits(), game(**SPREAD).limits()) == ("Limit 20/40", "Spread limit 2 to 20")
    assert stud.chip == 100
    assert stud.notices() == [
        "Ante 1",
        "Low card brings in for 5",
        "A bet and 3 raises",
        "Rake 5%, at most 4",
    ]


def test_the_button_moves_to_the_next_seat_in_play():
    assert [game(**LIMIT).next_button([2, 5, 7], at) for at in (None, 2, 3, 7)] == [7, 5, 5, 2]
    assert game(**LIMIT, preset="cardroom").next_button([2, 5], 2) is None


def test_the_deal_starts_left_of_a_button_that_is_not_dealt_in():
    play = game(**LIMIT).start(Lineup.of({1: 900, 4: 0, 6: 900}, 3))
    assert play.need == Draw("seat", 6, face_up=False)
    assert [hand.seat for hand in play.felt().hands] == [1, 6]
    with pytest.raises(Refusal, match="from 2 to 8 seats with chips"):
        game(**LIMIT).start(Lineup.of({1: 900, 4: 0}, 1))
