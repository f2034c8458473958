"""With a bad page, a table deals with a clean audit, or says what is wrong and what to do."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from tablemgr.journal import damage
from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service import table_store
from tablemgr.service.running import run_table
from tablemgr.service.settings import read_settings
from tablemgr.staff.database import Staff
from tablemgr.training.rig.full_table import training_settings
from tablemgr.training.rig.in_process_table import InProcessTable
from tablemgr.training.rig.staff import DEALER, MANAGER, PIN, STAFF
from tablemgr.training.robot.dealer import Robot
from tablemgr.web.table.server import table_app
from tests.floor.conftest import scratch_folder
from tests.helpers.casino import tablemgr
from tests.helpers.served import check_audit

PAGE = 4096
ROUNDS = 2


def zeroes(page, luck):
    return bytes(PAGE)


def noise(page, luck):
    return luck.randbytes(PAGE)


def one_bit(page, luck):
    at = luck.choice([at for at, byte in enumerate(page) if byte] or [0])
    return page[:at] + bytes([page[at] ^ 1 << luck.randrange(8)]) + page[at + 1 :]


def spoil(path, number, how=zeroes, seed=0):
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        spoilt = how(file.read(PAGE), random.Random(f"{number} {seed}"))
        file.seek((number - 1) * PAGE)
        file.write(spoilt)


def root_page(path, name):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (name,)).fetchone()[
            0
        ]


def page_holding(path, seq):
    with Journal(path) as journal:
        digest = next(journal.rows(seq, seq))[2]
    return path.read_bytes().index(digest.encode()) // PAGE + 1


@contextmanager
def running(folder):
    with run_table(folder, replace(read_settings(folder), shoe=None), detectors=False) as table:
        yield table


def deal(table):
    table.staff.credentials.sign_in(DEALER, PIN)
    robot = Robot(InProcessTable(table, seed=1), 1, lambda _: None)
    robot.play_round()
    while not table.writer.state.at_rest:  # A card too many was drawn.
        robot.step()


def health(table):
    return table_app(table).test_client().get("/api/v1/health").json


def faults(folder, *options):
    checks = json.loads(tablemgr("doctor", folder, "--json", *options).stdout)["checks"]
    about_files = (one for one in checks if one["subject"] in ("journal", "staff"))
    return [f"{one['found']} {one['fix']}" for one in about_files if one["verdict"] == "fault"]


def restore(source, folder):
    words = ("--manager", MANAGER, "--reason", "A bad page")
    return tablemgr("restore", source, folder, *words, input=f"{PIN}\n")


@pytest.fixture(scope="module")
def sound():
    with scratch_folder() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_store, "SNAPSHOT_EVERY", 20)
        training_settings(scratch / "T1", "quick-seven", "T1")
        with running(scratch / "T1") as table:
            for _ in range(ROUNDS):
                deal(table)
        patch.undo()
        yield scratch / "T1"


@pytest.fixture
def folder(sound):
    with scratch_folder() as scratch:
        yield shutil.copytree(sound, scratch / "T1")


def outcome(sound, name, number, how, seed=0):
    with scratch_folder() as scratch:
        folder = shutil.copytree(sound, scratch / "T1")
        spoil(folder / name, number, how, seed)
        found = faults(folder)
        try:
            with running(folder) as table:
                deal(table)
                assert health(table)["ok"]
        except BadInput as refusal:
            assert name in str(refusal) and "restore" in str(refusal) and found
            return "refused"
        except Refusal as refusal:
            # A hash with another bit is still a hash. A manager resets that PIN.
            assert (name, how, refusal.code) == ("staff.db", one_bit, "signed-out")
            return "a PIN is lost"
        assert check_audit(folder).rounds > check_audit(sound).rounds
        assert faults(folder) == []
        with closing(Staff(folder)) as staff:
            assert len(staff.roster.members()) == len(STAFF)
        return "mended" if found else "harmless"


@pytest.mark.parametrize("how", [zeroes, one_bit])
@pytest.mark.parametrize("name", ["journal.db", "staff.db"])
def test_each_page_in_turn(sound, name, how):
    pages = range(1, (sound / name).stat().st_size // PAGE + 1)
    outcomes = {number: outcome(sound, name, number, how) for number in pages}

    if how is zeroes:
        with closing(sqlite3.connect(sound / name)) as db:
            roots = dict(db.execute("SELECT name, rootpage FROM sqlite_schema"))
        for table, number in roots.items():
            assert outcomes[number] == ("refused" if table in ("entries", "staff") else "mended")
    assert Counter(outcomes.values())["mended"]


@pytest.mark.parametrize("index", ["snapshot", "marked", "marks_by_kind", "commands"])
def test_a_long_journal_is_mended_when_play_meets_the_damage(sound, folder, monkeypatch, index):
    monkeypatch.setattr(damage, "SHORT", 0)
    spoil(folder / "journal.db", root_page(folder / "journal.db", index))

    with running(folder) as table:
        deal(table)

    assert check_audit(folder).rounds > check_audit(sound).rounds
    assert faults(folder) == []


def test_damage_that_play_never_meets_reaches_the_health_route(folder, monkeypatch):
    monkeypatch.setattr(damage, "SHORT", 0)
    spoil(folder / "journal.db", page_holding(folder / "journal.db", 60))

    with running(folder) as table:
        table.files.look()
        told = health(table)

    assert not told["ok"]
    assert "entries in journal.db are damaged" in told["problem"]
    assert "tablemgr floor replace" in told["problem"]
    for command in ("audit", "report"):
        assert tablemgr(command, folder).exit_code == 2


def test_staff_that_are_damaged_under_a_running_table_are_named(folder):
    with running(folder) as table:
        spoil(folder / "staff.db", root_page(folder / "staff.db", "staff"))
        with closing(sqlite3.connect(folder / "staff.db")) as other, other:
            other.execute("UPDATE versions SET players = 1")  # So the table reads the file again.
        with pytest.raises(Refusal, match=r"staff\.db is damaged"):
            table.staff.credentials.sign_in(DEALER, PIN)

        assert "staff.db is damaged: restart" in health(table)["problem"]


def test_the_doctor_mends_an_index_that_is_wrong(folder):
    with closing(sqlite3.connect(folder / "journal.db")) as db, db:
        db.execute("DELETE FROM marked WHERE kind = 'round-finished'")

    assert "--mend" in faults(folder)[0]
    assert faults(folder, "--mend") == []
    check_audit(folder)


def test_entries_that_are_cut_off_are_not_hidden_by_a_rebuild(folder):
    with closing(sqlite3.connect(folder / "journal.db")) as db, db:
        db.execute("DELETE FROM entries WHERE seq > 40")

    with pytest.raises(BadInput, match="lists entries after 40"), running(folder):
        pass


@pytest.mark.parametrize(("part", "status"), [("sessions", 0), ("staff", 1)])
def test_damaged_staff_do_not_prevent_a_backup_or_a_restore(folder, part, status):
    spoil(folder / "staff.db", root_page(folder / "staff.db", part))
    saved = folder.with_name("saved.db")

    made = tablemgr("backup", folder, saved)

    assert (made.exit_code, "damage to staff.db" in made.stderr) == (status, bool(status))
    assert check_audit(saved).head == check_audit(folder).head
    for source in (saved, folder):
        done = restore(source, new := folder.with_name(f"from-{source.name}"))
        assert (done.exit_code, (new / "staff.db").exists()) == (0, not status)


def test_a_backup_whose_staff_are_damaged_still_gives_its_journal(folder):
    tablemgr("backup", folder, saved := folder.with_name("saved.db"))
    with closing(sqlite3.connect(saved)) as db, db:
        db.execute("UPDATE files SET content = randomblob(9000) WHERE name = 'staff.db'")

    done = restore(saved, folder.with_name("new"))

    assert (done.exit_code, "damage to staff.db" in done.stderr) == (0, True)


@pytest.mark.parametrize("how", [zeroes, noise])
def test_the_entries_before_the_damage_can_be_saved_and_restored(sound, folder, how):
    with Journal(folder) as journal:
        last = journal.head()[0]
    spoil(folder / "journal.db", page_holding(folder / "journal.db", last), how)
    saved = folder.with_name("saved.db")

    refused, made = (tablemgr("backup", folder, saved, *more) for more in ((), ("--sound-part",)))

    assert (refused.exit_code, "--sound-part" in refused.stderr) == (2, True)
    assert (made.exit_code, "the entries after the head" in made.stderr) == (1, True)
    assert 0 < check_audit(saved).rounds < check_audit(sound).rounds
    assert restore(saved, folder.with_name("new")).exit_code == 0


@pytest.mark.parametrize(("name", "part"), [("journal.db", "entries"), ("staff.db", "staff")])
def test_serve_refuses_in_one_line(folder, name, part):
    spoil(folder / name, root_page(folder / name, part))

    command = [sys.executable, "-m", "tablemgr", "serve", folder, "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)

    [line] = done.stderr.splitlines()
    assert (done.returncode, name in line, "restore" in line) == (2, True, True)
