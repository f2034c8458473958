"""What format 1 stored still opens, whole. Never change the files here: add a later format's.

Between them the two journals hold every kind of entry, and each ends in mid-round. They are
training tables', whose key is 32 zero bytes.
"""

import json
import shutil
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tablemgr.rehearsal.rig import MANAGER, PIN
from tablemgr.rehearsal.robot import Robot
from tablemgr.rehearsal.training import training_settings, training_table
from tests.floor.casino import tablemgr

# Finished rounds, the last seal, and the win by the master report.
KEPT = {
    "quick-seven": (11, "1069:dff7e6b5e1dbb6f35895721d20c7784d", 18200),
    "stud": (4, "420:7b103695f5afe2f7112216ce50150e3d", 400),
}


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(Path(__file__).parent, tmp_path / "stored"))


def printed(*words):
    result = tablemgr(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def win(report):
    return next(one["value"] for one in report["headlines"] if one["label"] == "Win")


@pytest.mark.parametrize("game", KEPT)
def test_a_journal_audits_and_reports_the_same_money(stored, game):
    rounds, head, won = KEPT[game]
    assert printed("audit", stored / game, "--head", head)["rounds"] == rounds
    assert win(printed("report", "master", stored / game, "--span", "all")) == won


@pytest.mark.parametrize("game", KEPT)
def test_a_table_starts_from_its_folder_and_finishes_its_round(stored, game):
    folder, (rounds, head, _) = stored / game, KEPT[game]
    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "table.key").write_bytes(pem)
    with training_table(folder, training_settings(folder, game, "T1"), seed=1) as table:
        assert (table.view.round, table.view.prompt.cause) == (rounds + 1, "check")
        Robot(table, 1, lambda _: None).play_round()
    assert printed("audit", folder, "--head", head)["rounds"] == rounds + 1


def test_a_backup_restores(stored):
    words = ("restore", stored / "backup.db", stored / "new", "--manager", MANAGER)
    result = tablemgr(*words, "--reason", "Test", "--head", KEPT["stud"][1], input=f"{PIN}\n")
    assert result.exit_code == 0, result.output
    assert printed("report", "rounds", stored / "new", "--span", "all")["tables"] == ["T2"]


def test_exported_hands_audit(stored):
    assert printed("audit", stored / "stud.phhs")["rounds"] == 1


def test_a_floors_database_opens_with_both_copies(stored):
    where = ("--database", stored / "floor.db")
    assert printed("floor", "audit", *where)["rounds"] == sum(one[0] for one in KEPT.values())
    report = printed("floor", "report", "master", "--span", "all", *where)
    assert win(report) == sum(one[2] for one in KEPT.values())
