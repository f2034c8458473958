import json
from itertools import cycle
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tablemgr.cli import odds as command
from tablemgr.odds import simulation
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
        (["--game", "baccarat", "--shoe", "1,2,3"], "13 whole numbers"),
        (["--game", "baccarat", "--shoe", "5,0,0,0,0,0,0,0,0,0"], "could run out"),
        (["--game", "baccarat", "--decks", "1", "--seen", "Kh Kh"], "more of the K♥"),
        (["--game", "baccarat", "--card", "card.html"], "has no strategy card"),
        (["--game", "baccarat", "--counting"], "not worked out for Baccarat"),
        (["--game", "blackjack", "--shoe", "4,4,4,4,4,0,0,0,0,0"], "could run out"),
        (["--game", "blackjack", "--decks", "1", "--seen", "A A A A A"], "more of the A"),
        (["--rules", "table.toml", "--decks", "2"], "not both"),
        (["--rules", "no/such.toml"], "cannot be read"),
        (["--card", "no/such/folder/card.html"], "cannot be written"),
    ],
)
def test_unusable_input_is_explained(args, message):
    with pytest.raises(BadInput, match=message):
        run(*args)


def found(*args):
    return json.loads(run(*args, "--json").stdout)


def test_baccarat_has_eight_decks_and_every_spot_unless_told_otherwise():
    figures = found("--game", "baccarat")
    assert figures["sequences"] == 4_998_398_275_503_360
    assert figures["wins"] == {
        "banker": 2_292_252_566_437_888,
        "player": 2_230_518_282_592_256,
        "tie": 475_627_426_473_216,
    }
    assert (len(figures["edges"]), round(figures["edges"]["banker"], 8)) == (8, 0.01057906)


def test_a_remaining_shoe_of_baccarat_by_cards_by_ranks_or_by_values():
    seen = found("--game", "baccarat", "--decks", 1, "--seen", "K Kh 10 8")
    by_rank = found("--game", "baccarat", "--shoe", "4,4,4,4,4,4,4,3,4,3,4,4,2")
    by_value = ("--game", "baccarat", "--shoe", "4,4,4,4,4,4,4,3,4,13")
    assert seen == by_rank
    assert found(*by_value)["edges"] == {k: v for k, v in seen["edges"].items() if "pair" not in k}
    assert "The pairs are left out" in run(*by_value).stdout


def test_rules_come_from_a_file_that_may_name_its_game_and_need_not_have_limits(tmp_path):
    file = tmp_path / "rules.toml"
    file.write_text('game = "baccarat"\n[rules]\nbanker_pays = "six-pays-half"\nchip = 25\n')
    edges = found("--rules", file)["edges"]
    assert (list(edges), round(edges["banker"], 8)) == (["player", "banker", "tie"], 0.01458104)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('game = "baccarat"\n[rules]', "has the rules of baccarat, not of blackjack"),
        ('game = "stud"\n[rules]', "game must be one of quick-seven"),
        ("decks = 2", r"has no \[rules\]"),
        ("[rules]\nsurender = true", "rules.surender is not a setting. Did you mean surrender"),
    ],
)
def test_a_file_of_the_wrong_rules_is_explained(tmp_path, text, message):
    (file := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        run("--game", "blackjack", "--rules", file)


def test_blackjack_gives_its_edges_and_writes_its_card(tmp_path):
    figures = found("--game", "blackjack", "--card", card := tmp_path / "card.html")
    assert round(figures["house_edge"], 6) == 0.004029
    assert round(figures["edges"]["pair"], 8) == 0.06109325
    assert figures["strategy"]["hard"]["16"]["10"] == "H"
    assert "the house keeps 0.40%" in card.read_text(encoding="utf-8")


def test_blackjack_from_a_shoe_that_lacks_most_values():
    text = run("--game", "blackjack", "--shoe", "0,0,0,0,0,0,0,0,0,30").stdout
    assert "Main bet, best play" in text
    assert "The side bets are left out" in text
    assert found("--game", "blackjack", "--shoe", "0,0,0,0,0,0,0,0,0,30")["house_edge"] == 0


@pytest.mark.parametrize("game", ["baccarat", "blackjack"])
def test_each_spot_is_simulated_and_a_table_that_pays_wrongly_disagrees(game, monkeypatch):
    assert run("--game", game, "--simulate", 300).exit_code == 0
    monkeypatch.setattr(simulation, "shuffled", lambda cards, rng: cycle(["9h", "9d", "Kh", "9c"]))
    result = run("--game", game, "--simulate", 300)
    assert (result.exit_code, "DISAGREES" in result.stdout) == (1, True)
