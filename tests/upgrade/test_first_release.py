"""The first release and this one, side by side."""

import json
import os
import shutil
from contextlib import ExitStack
from queue import SimpleQueue
from unittest.mock import patch

import pytest
from flask import request_finished

from tablemgr.floor.copies.branches import copies
from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tablemgr.training.rig.full_table import training_settings
from tests.floor.conftest import shared_floor
from tests.helpers.casino import Box, Casino, floor_process, sealed_rows, tablemgr
from tests.helpers.served import check_audit, served

ROUNDS = 2


@pytest.fixture(scope="module")
def played(first_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("played") / "T1"
    first_release.run("simulate", folder, "--game", "quick-seven", "--rounds", ROUNDS, "--seed", 1)
    return folder


@pytest.fixture
def old_table(played, tmp_path, shoe):
    """The folder of a table that the first release made, dealt at and closed."""
    folder = shutil.copytree(played, tmp_path / "T1")
    settings = folder / "table.toml"
    settings.write_text(settings.read_text().replace("/dev/ttyUSB0", shoe.port))
    return folder


def dealt_here(folder):
    """This release opens the table and deals a round."""
    box = Box(folder)
    box.open().play().stop()
    return folder


@pytest.fixture
def new_table(tmp_path):
    training_settings(tmp_path / "T2", "quick-seven", "T2")
    return dealt_here(tmp_path / "T2")


def all_rows(folder):
    with Journal(folder) as journal:
        return list(journal.rows())


def question(view):
    """What the prompt asks, and of whom. Its wording may change from one release to the next."""
    prompt = view["prompt"]
    return prompt["kind"], prompt["seat"], [one["body"]["action"] for one in prompt["actions"]]


def test_a_table_upgraded_in_mid_round_deals_on_and_knows_a_retry(first_release, old_table, shoe):
    with served(old_table, **first_release.environment) as table:
        table.open(shoe, {1: 1000})
        table.answer("bet", seat=1, amount=500, for_dealer=True)
        bet = {"id": "before", "prompt": table.view["prompt"]["id"], "seat": 2, "amount": 2500}
        first_answer = table.send("bet", **bet)
        for card in ("7h", "7d", "5s"):
            table.draw(shoe, card)
        table.answer("decide", seat=1, action="challenge")
        before = table.view
    stored = all_rows(old_table)

    with served(old_table) as table:
        assert table.send("bet", **bet) == first_answer
        assert table.view["prompt"]["cause"] == "check"
        while table.view["prompt"]["kind"] == "stopped":
            assert table.step(shoe) == "resume"
        assert question(table.view) == question(before)
        table.answer("decide", seat=2, action="collect")
        table.draw(shoe, "Th")
        table.answer("paid")
        while table.step(shoe) != "paid":
            pass

    assert all_rows(old_table)[: len(stored)] == stored
    with Journal(old_table) as journal:
        [raised] = journal.marked(lifecycle.FormatRaised)
        upgraded = list(journal.marked(play.RoundFinished))[ROUNDS].data
    assert raised.seq == len(stored) + 1
    assert (upgraded.results, upgraded.house) == ({1: 2000, 2: 2500}, -5500)
    assert check_audit(old_table).rounds == ROUNDS + 2


def test_its_table_ships_to_this_floor(first_release, old_table, shoe, tmp_path):
    with shared_floor(str(tmp_path / "floor.db")) as (_, shared):
        floor, calls = Casino(*shared, tmp_path, None), SimpleQueue()
        with (
            request_finished.connected_to(lambda *_, **__: calls.put(None), floor.app),
            served(old_table, **first_release.environment) as table,
        ):
            table.open(shoe, {1: 1000})
            while table.step(shoe) != "paid":
                pass
            sealed = sealed_rows(old_table)
            # Not before the round, as the floor's staff list signs the dealer out.
            joining = ("--floor", floor.url, "--code", floor.code("T1"))
            first_release.run("floor", "enrol", old_table, *joining)
            while not copies(floor.database, "T1") or len(floor.rows("T1")) < len(sealed):
                calls.get(timeout=60)
        assert floor.rows("T1")[: len(sealed)] == sealed
        assert floor.alarms() == set()
        assert "T1" in floor.tiles()
        verdict = json.loads(floor.cli("audit", "--json").stdout)
        assert (verdict["ok"], verdict["rounds"]) == (True, ROUNDS + 1)


def test_it_refuses_a_new_journal_by_its_format(first_release, old_table, new_table):
    shutil.copy(old_table / "table.toml", new_table)  # It would refuse newer settings first.
    for words in (["audit"], ["report"], ["serve", "--port", "0"]):
        done = first_release.attempt(*words, new_table)
        assert done.returncode == 2
        assert "has format 2, and this release reads up to 1" in done.stderr


def test_it_refuses_an_upgraded_journal_and_leaves_it_as_it_is(first_release, old_table):
    stored = all_rows(dealt_here(old_table))
    with Journal(old_table) as journal:
        [raised] = journal.marked(lifecycle.FormatRaised)

    # Its table goes first: an index that it rebuilt would let its reports through.
    assert first_release.attempt("serve", old_table, "--port", "0").returncode != 0
    reported = first_release.attempt("report", old_table, "--span", "all")
    assert (reported.returncode, reported.stdout) == (2, "")
    audited = first_release.attempt("audit", old_table)
    assert audited.returncode == 1
    assert f"entry {raised.seq}: This is not an entry that this release can read" in audited.stdout

    assert all_rows(old_table) == stored
    check_audit(old_table)


def test_its_floor_takes_nothing_of_format_2(first_release, old_table, new_table, tmp_path):
    where = str(tmp_path / "floor.db")
    first_release.run("floor", "init", "--database", where)
    with ExitStack() as stack:
        with patch.dict(os.environ, first_release.environment):
            url = stack.enter_context(floor_process(where, workers=1))

        def enrol(folder):
            code = first_release.run("floor", "code", folder.name, "--database", where).strip()
            return tablemgr("floor", "enrol", folder, "--floor", url, "--code", code)

        assert "upgrade the floor first" in enrol(new_table).output
        assert enrol(old_table).exit_code == 0
        box = Box(old_table)
        stack.callback(box.stop)
        with pytest.raises(Refusal, match="from a later release"):
            box.sync()
