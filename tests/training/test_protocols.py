import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from drivers.shoe.protocols import PROTOCOLS
from hw_sim.deck import NEW_DECK
from hw_sim.faults import SHOE_FAULTS
from tablemgr.cli import main
from tablemgr.journal.entries import play
from tablemgr.journal.reader import Journal
from tests.browser.tables import seat_players

REHEARSALS = Path(__file__).parents[2] / "rehearsals"


def run(*words):
    result = CliRunner().invoke(main, [*map(str, words), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def journaled(folder, kind):
    with Journal(folder) as journal:
        return [entry.data for entry in journal.entries() if isinstance(entry.data, kind)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("name", sorted(path.name for path in REHEARSALS.iterdir()))
def test_the_rules_hold_on_every_protocol(name, protocol):
    rounds = run("rehearse", REHEARSALS / name, "--protocol", protocol)["rounds"]
    assert rounds
    assert all(one["ok"] for one in rounds)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_robot_deals_through_every_fault(tmp_path, protocol):
    faults = ",".join(f"{fault}=2%" for fault in SHOE_FAULTS)
    options = ("--game", "quick-seven", "--rounds", 6, "--protocol", protocol, "--faults", faults)
    assert run("simulate", tmp_path / "t", *options)["rounds"] == 6
    assert journaled(tmp_path / "t", play.Stopped)


def test_the_robot_deals_beside_a_shoe_that_runs_baccarat_and_has_every_fault(tmp_path):
    faults = ",".join(f"{fault}=2%" for fault in SHOE_FAULTS)
    options = ("--game", "baccarat", "--rounds", 10, "--protocol", "angel-eye", "--faults", faults)
    assert run("simulate", tmp_path / "t", *options)["rounds"] == 10
    assert journaled(tmp_path / "t", play.Stopped)
    assert run("audit", tmp_path / "t")["findings"] == []


def test_simulate_deals_from_a_crooked_shoe(tmp_path):
    run(
        "simulate",
        tmp_path / "t",
        "--game",
        "quick-seven",
        "--rounds",
        1,
        "--crooked",
        "unshuffled",
    )
    assert tuple(read.card for read in journaled(tmp_path / "t", play.CardRead))[:3] == NEW_DECK[:3]


def test_a_draw_that_the_table_doubts_returns_with_the_stop_on_the_screen(training):
    rig = training("stud")
    seat_players(rig, {1: 90, 2: 90})
    rig.draw("As")
    rig.draw("As")
    assert rig.view.prompt.text == "The shoe read one card twice running"
