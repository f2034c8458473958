"""The `sim_table` fixture. tests/installed.sh runs its example against the wheel too."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablemgr.cli import main
from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.refusal import BadInput, Refusal
from tablemgr.training.rehearse.script import read_rehearsal, rules_rehearsal
from tablemgr.training.sim_table import SimTable, open_table

ROOT = Path(__file__).parents[2]
DOC = (ROOT / "docs/sim-table.md").read_text("utf-8")
UNUSED = """
import sys

def test_nothing_of_the_table_is_loaded():
    loaded = {name for name in sys.modules if name.startswith(("tablemgr", "flask", "msgspec"))}
    assert loaded == {"tablemgr", "tablemgr.pytest_plugin", "tablemgr.refusal"}
"""
INDIRECT = """
@pytest.mark.parametrize("sim_table", ["stud"], indirect=True)
def test_indirect(sim_table):
    assert sim_table.view["sign"]["game"] == "stud"
"""


def test_the_docs_example_passes_and_a_test_that_does_not_ask_loads_nothing(tmp_path):
    (tmp_path / "test_1.py").write_text(UNUSED)
    (tmp_path / "test_2.py").write_text(re.search(r"```python\n(.*?)```", DOC, re.S)[1] + INDIRECT)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tablemgr.pytest_plugin", "--strict-markers"],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert "6 passed" in run.stdout, run.stdout + run.stderr


def test_faults_rulings_and_slips_of_the_pen(tmp_path):
    with open_table(tmp_path, rules={"min_bet": 2.5}) as table:
        members = {name for name in (*vars(SimTable), *vars(table)) if name[0] != "_"}
        listed = " ".join(re.findall(r"^\| (`.*?) \|", DOC.partition("## The table")[2], re.M))
        assert members == set(re.findall(r"`(\w+)", listed))
        table.bet(2, 250)
        with pytest.raises(Refusal, match="nothing to pay"):
            table.pay()
        table.deal("7s 5d")
        with pytest.raises(Refusal, match="Seat 3 has no button to hit"):
            table.press(3, "hit")
        table.command("void-round", approver="21", reason="A misdeal")
        with pytest.raises(Refusal, match="Nobody is due the 9♣"):
            table.deal("9c")
        assert table.pay() == {2: 0}
        assert table.get("/reports/rounds/T1/1", by="51")["voided"]
        table.shoe.inject("unreadable")
        table.shoe.draw("8h")
        table.wait_for(lambda view: view["prompt"]["kind"] == "key-in")
        assert CliRunner().invoke(main, ["audit", str(table.folder)]).exit_code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [({"game": "craps"}, "must be one of"), ({"rules": {"deks": 1}}, "Did you mean decks")],
)
def test_a_wrong_marker_is_named(tmp_path, options, message):
    with pytest.raises(BadInput, match=message), open_table(tmp_path, **options):
        pass


def test_each_game_ships_a_rehearsal_and_the_command_asks_for_one():
    games = games_with_rounds()
    assert set(GAMES) - set(games) == {"other"}
    assert [read_rehearsal(rules_rehearsal(game))[0].game.name for game in games] == games
    assert "a game with --rules" in CliRunner().invoke(main, ["rehearse"]).stderr
