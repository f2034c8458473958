"""init, staff, serve, rehearse, simulate and demo, as a user runs them."""

import json
import re
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablemgr.cli import main
from tablemgr.journal.entries import pit, play
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tablemgr.staff.database import Staff
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import DEALER, PIN
from tests.helpers.reference import reference
from tests.helpers.served import Events

ROUND = """game = "quick-seven"
rules = { min_bet = 2.50, max_bet = 500 }
[[round]]
name = "one"
bets = { 1 = "2.50" }
cards = "7h 6c 10d"
actions = ["!1 hit", "1 challenge"]
net = { 1 = 5 }
"""


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [str(one) for one in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rehearsed(tmp_path, text, status):
    path = tmp_path / "rounds.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return run("rehearse", path, "--json", status=status)


def test_init_makes_a_private_folder_with_one_manager_and_no_default_pin(tmp_path):
    pins = []
    for name in ("pit-1", "pit-2"):
        said = run("init", tmp_path / name, "--game", "quick-seven").stdout
        pins.append(re.search(r"PIN (\d+)", said)[1])
    folder = tmp_path / "pit-1"
    assert pins[0] != pins[1]
    assert not [p for p in (folder, *folder.iterdir()) if stat.S_IMODE(p.stat().st_mode) & 0o077]
    with closing(Staff(folder)) as staff, Journal(folder) as journal:
        assert [member.role for member in staff.roster.members()] == ["manager"]
        assert staff.credentials.check_pin("manager", pins[0])
        assert (journal.created().table, journal.created().training) == ("pit-1", False)
    assert "already holds" in run("init", folder, "--game", "stud", status=2).stderr


def test_staff_are_managed_from_the_command_line(tmp_path):
    run("init", tmp_path, "--game", "stud")
    run("staff", "add", tmp_path, "D7", "--name", "Night dealer", "--role", "dealer")
    run("staff", "role", tmp_path, "d7", "supervisor")
    pin = re.search(r"\d{8}", run("staff", "reset", tmp_path, "d7").stdout)[0]
    with closing(Staff(tmp_path)) as staff:
        assert staff.credentials.check_pin("d7", pin).role == "supervisor"
    run("staff", "disable", tmp_path, "d7")
    assert not json.loads(run("staff", "list", tmp_path, "--json").stdout)["staff"][0]["enabled"]
    assert "Nobody has" in run("staff", "enable", tmp_path, "d8", status=2).stderr


def test_serve_names_what_is_wrong_with_its_folder(tmp_path):
    assert "tablemgr init" in run("serve", tmp_path, status=2).stderr
    run("init", tmp_path, "--game", "quick-seven", "--table", "A")
    settings = tmp_path / "table.toml"
    settings.write_text(settings.read_text().replace('table = "A"', 'table = "B"'))
    assert 'table must stay "A"' in run("serve", tmp_path, status=2).stderr


@pytest.mark.parametrize(("name", "rounds"), [("quick-seven-mixed", 60), ("stud-mixed", 100)])
def test_the_reference_rounds_pass(name, rounds):
    assert f"{rounds} of {rounds}" in run("rehearse", reference(f"cases/{name}.toml")).stdout


def test_a_rehearsal_as_people_type_it(tmp_path):
    typed = ROUND.replace('"7h 6c 10d"', '"""7♥, 6C,\nTD"""').replace(
        "1 challenge", " 1  CHALLENGE"
    )
    result = rehearsed(tmp_path, typed.replace("\n", "\r\n").encode("utf-8-sig"), 0)
    assert json.loads(result.stdout) == {
        "rounds": [{"name": "one", "ok": True, "net": {"1": 500}, "rake": 0, "problem": None}]
    }


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("1 = 5", "1 = 2.50", "seat 1's net is 5, not 2.50"),
        ("!1 hit", "1 hit", 'action 1, "1 hit", was refused: Seat 1 must collect or challenge'),
        ("!1 hit", "!1 collect", "should be refused"),
        (" 10d", "", 'the cards ran out. The table says: "Card to the dealer"'),
        (', "1 challenge"', "", "the actions ran out"),
        ("10d", "10d 2s", "left over: 2♠"),
        ('"2.50"', "1", "A bet must be from 2.50 to 500"),
    ],
)
def test_a_round_that_fails_says_where_and_spoils_no_other(tmp_path, old, new, problem):
    text = ROUND.replace(old, new) + ROUND[ROUND.index("[[round]]") :]
    first, second = json.loads(rehearsed(tmp_path, text, 1).stdout)["rounds"]
    assert (first["ok"], second["ok"]) == (False, True)
    assert first["problem"].startswith("one: ")
    assert problem in first["problem"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7h", "7x", "round[1].cards is wrong: '7x' is not a card"),
        ("1 challenge", "1 double", "the actions of Quick Seven are"),
        ("bets", "stacks", "round[1].stacks is not a setting"),
        ("{ 1 = 5 }", "{ 8 = 5 }", "round[1].net.8"),
        ("[[round]]", "[round]", "each headed [[round]]"),
    ],
)
def test_an_unusable_rehearsal_is_refused_by_key(tmp_path, old, new, message):
    result = rehearsed(tmp_path, ROUND.replace(old, new), 2)
    assert (message in result.stderr, result.stdout) == (True, "")


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_simulate_plays_a_day_from_its_seed_and_carries_on(tmp_path, game):
    def marked(name, kind):
        with Journal(tmp_path / name) as journal:
            return [entry.data for entry in journal.marked(kind)]

    for name, rounds in (("a", 4), ("b", 4), ("a", 2)):
        run("simulate", tmp_path / name, "--game", game, "--rounds", rounds, "--seed", 3)
    finished = marked("a", play.RoundFinished)
    assert [one.round for one in finished] == [1, 2, 3, 4, 5, 6]
    assert finished[:4] == marked("b", play.RoundFinished)
    counts = marked("a", pit.Counted)
    assert [one.count for one in counts] == ["opener", "closer"] * 2
    assert all(one.total == one.expected for one in counts[1:])


def test_simulate_never_touches_a_live_table(tmp_path):
    run("init", tmp_path, "--game", "stud")
    assert "live table" in run("simulate", tmp_path, "--game", "stud", status=2).stderr
    with closing(Staff(tmp_path)) as staff, pytest.raises(Refusal):
        staff.credentials.check_pin(DEALER, PIN)


def test_the_demo_is_ready_to_deal_and_plays_by_itself_on_request(tmp_path):
    command = [sys.executable, "-m", "tablemgr", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            for game in ("quick-seven", "stud", "baccarat"):
                url = re.search(r"http://[\d.:]+", demo.stdout.readline())[0]
                with closing(Client(url)) as client:
                    client.sign_in(DEALER, PIN)
                    view = client.request("GET", "/view")
                    assert (view["sign"]["game"], view["sign"]["training"]) == (game, True)
                    client.request("POST", "/demo/draw", {})
                    assert client.request("GET", "/view")["round"] == 1
                    client.request("POST", "/demo/auto", {"auto": True})
                    with closing(Events(url, client.token)) as events:
                        events.until(
                            lambda later, was=view: (
                                later["shoe"]["dealt"] > was["shoe"]["dealt"] + 1
                            )
                        )
        finally:
            demo.terminate()
        assert demo.wait(60) == 0


def commands(group=main, path=("tablemgr",)):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name), command
        if hasattr(command, "list_commands"):
            yield from commands(command, (*path, name))


def test_every_command_and_option_has_help_and_a_place_in_the_docs():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    for path, command in commands():
        assert command.help, path
        assert " ".join(path) in manual
        for option in command.params:
            assert option.param_type_name == "argument" or option.help, (path, option.name)
