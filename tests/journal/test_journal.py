import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.writer import StorageError, rebuild_file
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service.folder import KEY_NAME, create_key
from tablemgr.training.robot.dealer import Robot


@pytest.fixture
def table(bare, monkeypatch):
    monkeypatch.setattr("tablemgr.service.table_store.SNAPSHOT_EVERY", 100)
    played = bare()
    robot = Robot(played, 1, played.clock.wait)
    for _ in range(8):
        robot.play_round()
    return played


def altered(table, *statements):
    table.close()
    with closing(sqlite3.connect(table.folder / "journal.db")) as db, db:
        for statement in statements:
            db.execute(statement)


def test_entries_are_gapless_chained_and_sealed_at_each_rounds_end(table):
    previous, kinds, key = chain.GENESIS, [], table.state.public_key
    for expected_seq, (seq, body, digest) in enumerate(table.journal.rows(), 1):
        assert (seq, digest) == (expected_seq, hashlib.sha256(previous.encode() + body).hexdigest())
        entry = json.loads(body)
        assert list(entry) == ["time", "actor", "kind", "data"]
        if entry["kind"] == "seal":
            assert chain.is_signed(key, previous, entry["data"]["signature"])
        previous = digest
        kinds.append(entry["kind"])
    # A card drawn before "Paid" is the next round's secret, so that round's seal covers both.
    told = " ".join(kinds)
    sealed = told.count("round-finished accepted seal")
    assert sealed == 8 - told.count("round-finished round-started") > 5


@pytest.mark.parametrize(
    "damage",
    [
        "SELECT 1",
        "DROP TABLE snapshot",
        "DROP TABLE marked",
        "DROP TABLE commands",
        "UPDATE snapshot SET state = substr(state, 2)",
    ],
)
def test_all_but_the_entries_can_be_rebuilt(table, damage):
    before, rounds = table.state, table.journal.round_entries(3)
    altered(table, damage)
    table.restart()
    assert (table.state.books, table.state.shoe) == (before.books, before.shoe)
    assert table.journal.round_entries(3) == rounds
    assert table.journal.accepted("c1")


def test_a_start_reads_only_what_follows_the_snapshot(table):
    altered(table, "UPDATE entries SET body = 'unreadable' WHERE seq = 20")
    table.restart()
    assert table.state.rounds == 8


def test_a_broken_chain_is_refused_at_start(table):
    altered(table, "DELETE FROM snapshot", "UPDATE entries SET body = body || ' ' WHERE seq = 20")
    with pytest.raises(BadInput, match="chain breaks at entry 20"):
        table.restart()


def test_another_key_is_refused_at_start(table):
    (table.folder / KEY_NAME).unlink()
    create_key(table.folder)
    with pytest.raises(BadInput, match="another key"):
        table.restart()


def test_a_later_format_is_refused_by_name(table):
    altered(table, "UPDATE entries SET body = json_set(body, '$.data.format', 99) WHERE seq = 1")
    with pytest.raises(BadInput, match="format 99"):
        table.restart()


def test_on_a_full_disk_no_part_of_a_commit_is_stored(table):
    table.journal.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="full"):
        while True:
            before = table.state
            table.send("exchange", seat=1, amount=100)
    assert table.state == before
    assert table.journal.head()[0] == before.seq


def test_a_rebuild_that_meets_a_full_disk_is_finished_once_there_is_room(table):
    table.journal.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="full"):
        table.journal.rebuild()
    table.journal.db.execute("PRAGMA max_page_count = 100000")
    table.send("exchange", seat=1, amount=100)
    assert not rebuild_file(table.journal.path).exists()


def test_a_retry_gets_the_first_answer_and_a_reused_id_is_refused(bare):
    table = bare().open()
    buy_in = {"id": "once", "seat": 1, "amount": 300_000}
    first = table.send("exchange", **buy_in)
    table.restart()
    assert table.send("exchange", **buy_in) == first
    assert "cash log" in first.message
    assert table.state.books.balance("drop") == 300_000
    with pytest.raises(Refusal, match="had this id"):
        table.send("exchange", **buy_in | {"amount": 100})


def test_a_finished_round_is_read_back_without_its_rules(table, monkeypatch):
    monkeypatch.delattr("tablemgr.games.quick_seven.QuickSeven.start")
    recalled = table.store.finished_round(2)
    assert recalled.players.keys() == table.entries(play.RoundFinished)[1].results.keys()
    assert all(dealt.id in recalled.placed for dealt in recalled.script.cards)
    assert table.entries(lifecycle.TableCreated)[0].training
