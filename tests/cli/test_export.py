import json
from contextlib import closing

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.service.folder import locked
from tablemgr.staff.database import Staff
from tablemgr.training.rig.staff import AUDITOR, DEALER, PIN, STAFF
from tests.helpers.casino import run_with_pin


@pytest.fixture
def folder(bare):
    """Two hands won unseen, and a third in play."""
    table = bare("stud").open({1: 9000, 2: 9000})
    for _ in range(2):
        table.deal("As Kd Ah Kh 2c 9d")
        table.answer("decide", seat=1, action="open")
        table.answer("decide", seat=2, action="fold")
        table.answer("paid")
    table.deal("Qs Js")
    table.close()
    with closing(Staff(table.folder)) as staff:
        for person in (AUDITOR, DEALER):
            staff.roster.add(STAFF[person], PIN, "@console")
    return table.folder


def looks(folder):
    with Journal(folder) as journal:
        return [(entry.actor, entry.data.round) for entry in journal.marked(lifecycle.CardsLooked)]


def test_finished_hands_are_written_without_their_unshown_cards(folder, tmp_path):
    text = run_with_pin("export", folder).stdout
    assert (
        text.count('["d dh p1 ????2c", "d dh p2 ????9d", "p1 pb", "p2 f"]')
        == text.count("F7S")
        == 2
    )
    assert "[1]" not in run_with_pin("export", folder, "--rounds", "2-9").stdout
    for output in (tmp_path / "all.phhs", tmp_path / "hands"):
        assert (
            json.loads(run_with_pin("export", folder, "-o", output, "--json").stdout)["hands"] == 2
        )
        report = json.loads(run_with_pin("audit", output, "--json").stdout)
        assert (report["ok"], report["rounds"]) == (True, 2)
        assert "exists" in run_with_pin("export", folder, "-o", output).stderr


def test_unshown_cards_need_an_auditor_and_the_look_is_journaled(folder):
    for who, pin in (([], PIN), (["--auditor", DEALER], PIN), (["--auditor", AUDITOR], "0000")):
        refused = run_with_pin("export", folder, "--unshown", *who, pin=pin)
        assert (refused.exit_code, refused.stdout.strip(), looks(folder)) == (2, "", [])
    text = run_with_pin("export", folder, "--unshown", "--auditor", AUDITOR).stdout
    assert "AsAh2c" in text
    assert "Qs" not in text
    assert looks(folder) == [(AUDITOR, 1), (AUDITOR, 2)]
    assert run_with_pin("audit", folder).exit_code == 0


def test_beside_a_running_table_the_look_is_left_to_its_writer(folder):
    with locked(folder):
        assert run_with_pin("export", folder, "--unshown", "--auditor", AUDITOR).exit_code == 0
    assert looks(folder) == []
    with closing(Staff(folder)) as staff:
        assert [(look.auditor, look.round) for look in staff.looks()] == [
            (AUDITOR, 1),
            (AUDITOR, 2),
        ]


def test_unusable_requests_are_refused(folder, bare, tmp_path):
    for words, message in (
        ([bare().folder], "hand histories are of stud"),
        ([folder, "--rounds", "x"], "a number or a range"),
        ([folder, "--rounds", "3"], "no finished hand"),
        ([folder, "-o", tmp_path / "one.phh"], "holds one hand"),
    ):
        result = run_with_pin("export", *words)
        assert result.exit_code == 2
        assert message in result.stderr


def play_to_the_end(table, cards):
    """Everyone calls and shows. A supervisor lets play go on after a card too many."""
    cards = iter(cards.split())
    table.deal(next(cards))
    while table.state.round:
        prompt = table.view.prompt
        if prompt.cause == "copies":
            table.rule("play-on", stop=next(iter(table.state.stops)))
        elif prompt.actions:
            wanted = ("Open", "Bring", "Check", "Call", "Show", "Turn", "Paid")
            table.press(next(one for one in prompt.actions if one.label.startswith(wanted)))
        else:
            table.deal(next(cards))


def test_a_hand_with_one_card_twice_stops_no_other(bare, tmp_path):
    table = bare("stud", preset="tournament", burns=False).open({1: 9000, 2: 9000})
    for twice in ("3s 4s", "As 4s", "3s As"):
        play_to_the_end(table, f"As Kd Ah Kh 2c 9d 5h 6h 7c 8c Jd Qd {twice}")
    table.close()
    result = run_with_pin("export", table.folder, "-o", tmp_path / "all.phhs", "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["hands"]) == (0, 2)
    assert [[one["round"] for one in document[key]] for key in ("left_out", "nonstandard")] == [
        [2],
        [3],
    ]
    assert "Left out 1 hand (2): Seat 1 holds one card twice" in result.stderr
    assert "# Round 2 is left out" in (tmp_path / "all.phhs").read_text()
    assert "2 hands: 1 finding" in run_with_pin("audit", tmp_path / "all.phhs").stdout
    alone = run_with_pin("export", table.folder, "--rounds", "2", "-o", tmp_path / "2.phh")
    assert (alone.exit_code, (tmp_path / "2.phh").exists()) == (2, False)


def test_an_export_that_other_tools_cannot_read_says_so(bare):
    table = bare("stud", opening="high-card").open({1: 9000, 2: 9000})
    table.deal("As Kd Ah Kh 2c 9d")
    table.answer("decide", seat=2, action="open")
    table.answer("decide", seat=1, action="fold")
    table.answer("paid")
    result = run_with_pin("export", table.folder)
    assert "PokerKit, may refuse 1 hand (1): the high card opens" in result.stderr
    assert '_nonstandard = "the high card opens' in result.stdout
