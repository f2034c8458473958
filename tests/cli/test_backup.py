import json
import sqlite3
from contextlib import closing

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import lifecycle, pit
from tablemgr.journal.reader import Journal
from tablemgr.ops.restore import restore_folder
from tablemgr.staff.database import Staff
from tablemgr.training.rig.staff import DEALER, MANAGER, PIN, STAFF
from tests.audit.records import Rows, play
from tests.helpers.casino import run_with_pin


def restore(source, folder, *more, manager=MANAGER, pin=PIN):
    return run_with_pin(
        "restore", source, folder, "--manager", manager, "--reason", "Disk died", *more, pin=pin
    )


def document(result):
    return json.loads(result.stdout)


@pytest.fixture
def table(bare):
    """One round is finished, and the queen of spades is face down in the next."""
    table = bare().open({1: 500})
    table.send("request-slip", by="21", slip="fill", chips={2500: 4})
    table.deal("7h 2d")
    table.tap("Collect")
    table.tap("Turn up")
    table.answer("paid")
    table.deal("3c Qs")
    with closing(Staff(table.folder)) as staff:
        for person in (MANAGER, DEALER):
            staff.roster.add(STAFF[person], PIN, "@console")
    return table


@pytest.fixture
def saved(table, tmp_path):
    assert run_with_pin("backup", table.folder, tmp_path / "saved.db").exit_code == 0
    return tmp_path / "saved.db"


def test_a_backup_ends_at_the_last_seal_and_holds_no_secret(table, saved):
    stored, (seal, _) = saved.read_bytes(), table.journal.last_seal()
    assert b'"7h"' in stored
    for _, body, digest in table.journal.rows(seal + 1):
        assert body not in stored
        assert digest.encode() not in stored
    assert b'"Qs"' not in stored
    assert b"PRIVATE KEY" not in stored
    assert saved.stat().st_mode & 0o777 == 0o600
    [source] = document(run_with_pin("audit", saved, "--json"))["sources"]
    assert (source["ok"], source["rounds"], source["entries"]) == (True, 1, seal)


def test_a_timer_can_name_one_folder_again_and_again(table, tmp_path):
    made = [
        document(run_with_pin("backup", table.folder, f"{tmp_path}/all/", "--json"))
        for _ in range(2)
    ]
    assert sorted(map(str, (tmp_path / "all").iterdir())) == [one["path"] for one in made]


def test_a_backup_that_fails_leaves_nothing(table, tmp_path):
    table.journal.db.execute("UPDATE entries SET hash = 'x' WHERE seq = 9")
    result = run_with_pin("backup", table.folder, f"{tmp_path}/all/")
    assert (result.exit_code, list((tmp_path / "all").iterdir())) == (2, [])
    assert "chain is broken" in result.stderr


def test_a_restore_with_the_key_deals_on_in_a_new_epoch(table, tmp_path):
    settings = table.folder / "table.toml"
    settings.write_text(settings.read_text().replace('# code_map = "', 'code_map = "maps/', 1))
    (table.folder / "maps").mkdir()
    (table.folder / "maps/codes.csv").write_text("codes")
    with closing(Staff(table.folder)) as staff:
        token, _ = staff.credentials.sign_in(DEALER, PIN)
    assert run_with_pin("backup", table.folder, tmp_path / "saved.db", "--with-key").stderr == ""
    done = document(restore(tmp_path / "saved.db", new := tmp_path / "new", "--json"))
    assert (done["epoch"], done["new_key"], done["rounds"]) == (2, False, 1)
    for name in ("table.toml", "maps/codes.csv", "table.key"):
        assert (new / name).read_bytes() == (table.folder / name).read_bytes()
    with closing(Staff(new)) as staff:
        assert (len(staff.roster.members()), staff.credentials.signed_in(token)) == (2, None)
    table.folder = new
    table.restart()
    assert (table.state.epoch, table.state.books.status) == (2, "closed")
    table.send("count", approver="21", count="opener", chips={10000: 200}, box="2")
    table.send("request-slip", by="21", slip="fill", chips={2500: 4})
    play(table, 3)
    assert [slip.serial for slip in table.entries(pit.SlipRequested)][:2] == ["T1-1-1", "T1-2-1"]
    [started] = table.journal.marked(lifecycle.EpochStarted)
    assert (started.actor, started.data.reason) == (MANAGER, "Disk died")
    assert audit(table.journal).findings == []


def test_a_new_key_is_reported_until_its_fingerprint_is_given(saved, tmp_path):
    done = document(restore(saved, new := tmp_path / "new", "--json"))
    known = ("--fingerprint", done["fingerprint"])
    assert done["new_key"]
    assert [one["check"] for one in document(run_with_pin("audit", new, "--json"))["findings"]] == [
        "key"
    ]
    assert run_with_pin("audit", new, *known).exit_code == 0
    assert restore(new, tmp_path / "again").exit_code == 1
    assert "must be later" in restore(new, tmp_path / "again", *known, "--epoch", 2).stderr
    assert document(restore(new, tmp_path / "again", *known, "--json"))["epoch"] == 3


def test_a_restore_needs_a_manager_and_a_reason(saved, tmp_path):
    new = tmp_path / "new"
    assert "needs a manager" in restore(saved, new, manager=DEALER).stderr
    assert "PIN is wrong" in restore(saved, new, pin="0000").stderr
    assert "needs a reason" in restore(saved, new, "--reason", " ").stderr
    assert not new.exists()


def test_nothing_is_overwritten(table, saved):
    before = saved.read_bytes(), table.journal.head()
    for result in (run_with_pin("backup", table.folder, saved), restore(saved, table.folder)):
        assert result.exit_code == 2
        assert "already exists" in result.stderr
    assert (saved.read_bytes(), table.journal.head()) == before


@pytest.mark.parametrize(
    ("sql", "status"),
    [
        ("UPDATE entries SET body = replace(body, '7h', '8h')", 1),
        ("DELETE FROM entries WHERE seq = 9", 1),
        ("DELETE FROM entries", 2),
        ("INSERT INTO files VALUES ('../beside', x'00')", 2),
    ],
)
def test_an_altered_backup_is_not_restored(saved, tmp_path, sql, status):
    with closing(sqlite3.connect(saved)) as db, db:
        db.execute(sql)
    assert restore(saved, tmp_path / "boxes" / "new").exit_code == status
    assert list((tmp_path / "boxes").iterdir()) == []


def test_any_record_can_be_restored(table, tmp_path):
    record = Rows(list(table.journal.rows()))
    done = restore_folder(record, tmp_path / "new", manager=MANAGER, reason="Dead box", files={})
    with Journal(tmp_path / "new") as journal:
        verdict = audit(journal, fingerprints=[done.fingerprint])
    assert (verdict.findings, verdict.rounds, verdict.unsealed) == ([], 1, 0)
    assert 'table = "T1"' in (tmp_path / "new" / "table.toml").read_text()
