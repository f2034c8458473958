import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tablemgr.cli import odds as command
from tablemgr.odds.quick_seven import calculator
from tablemgr.refusal import BadInput


def run(*args):
    return CliRunner().invoke(command.odds, [str(arg) for arg in args], catch_exceptions=False)


def test_json_has_the_edge_as_a_fraction_of_the_bet():
    found = json.loads(run("--decks", 6, "--json").stdout)
    assert round(found["house_edge"], 8) == 0.02634576
    assert sum(found["player"].values()) == pytest.approx(1)
    assert found["effects_of_removal"]["7"] > 0 > found["effects_of_removal"]["5"]


def test_the_game_is_found_by_name_and_one_without_odds_is_refused():
    assert run("--game", "quick-seven", "--decks", 1).stdout == run("--decks", 1).stdout
    refused = run("--game", "stud")
    assert refused.exit_code == 2
    assert "quick-seven" in refused.stderr


def test_text_names_the_hands_where_basic_strategy_is_wrong():
    assert "With 1 8, total 1: hit" in run("--decks", 1).stdout


def test_seen_cards_and_counts_describe_the_same_shoe():
    seen = run("--decks", 1, "--seen", "7, 7h k 10♠", "--json")
    counts = run("--shoe", "15,4,4,4,4,4,2,4,4,3", "--json")
    assert json.loads(seen.stdout)["cards"] == 48
    assert seen.stdout == counts.stdout


def test_a_simulation_that_agrees_exits_with_0():
    result = run("--decks", 1, "--simulate", 2000)
    assert (result.exit_code, "That agrees" in result.stdout) == (0, True)


def test_a_simulation_that_disagrees_exits_with_1(monkeypatch):
    monkeypatch.setattr(calculator, "house_wins", lambda shoe, rounds, seed: [1] * rounds)
    result = run("--decks", 1, "--simulate", 100)
    assert (result.exit_code, "DISAGREES" in result.stdout) == (1, True)


def test_the_card_and_the_chart_are_written(tmp_path):
    card, chart = tmp_path / "card.html", tmp_path / "chart.svg"
    result = run("--decks", 1, "--card", card, "--chart", chart, "--samples", 1, "--json")
    assert json.loads(result.stdout)["depths"][-1]["percent"] == 70
    assert "2.91%" in card.read_text(encoding="utf-8")
    assert len(ElementTree.parse(chart).findall("{*}polyline")) == 4


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--shoe", "1,2,3"], "ten whole numbers"),
        (["--shoe", ""], "ten whole numbers"),
        (["--shoe", "16,4,4,4,4,4,4,4,4,-4"], "ten whole numbers"),
        (["--shoe", "1,1,0,0,0,0,0,0,0,0"], "could run out"),
        (["--decks", "1", "--seen", "7 7 7 7 7"], "more cards of 7"),
        (["--seen", "joker"], "is not a card"),
        (["--counting", "--seen", "7"], "for a whole shoe"),
        (["--counting", "--simulate", "7"], "not both"),
        (["--card", "no/such/folder/card.html"], "cannot be written"),
    ],
)
def test_unusable_input_is_explained(args, message):
    with pytest.raises(BadInput, match=message):
        run(*args)
