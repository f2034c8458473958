"""What format 2's release stored still opens, and what it offered is still there.

Never change the files here. `kept.json` has the figures that the release itself gave for them.
The five tables are training tables, whose key is 32 zero bytes. Those with cards end in mid-round.
"""

import json
import shutil
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from hw_sim.cli import main as hw_sim
from tablemgr.cli import main
from tablemgr.floor.database import Database
from tablemgr.floor.server import floor_app
from tests.helpers.casino import tablemgr
from tests.released.breaks import breaks
from tests.released.test_interfaces import served, words

HERE = Path(__file__).parent
KEPT = json.loads((HERE / "kept.json").read_text())
TABLES, FLOOR = KEPT["tables"], KEPT["floor"]
MANAGER, PIN = "61", "1234"


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(HERE, tmp_path / "stored"))


def printed(*words):
    result = tablemgr(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def headlines(report, labels):
    return {one["label"]: one["value"] for one in report["headlines"] if one["label"] in labels}


@pytest.mark.parametrize("game", TABLES)
def test_a_journal_audits_and_reports_the_same_money(stored, game):
    kept = TABLES[game]
    assert printed("audit", stored / game, "--head", kept["head"])["rounds"] == kept["rounds"]
    master = printed("report", "master", stored / game, "--span", "all")
    assert headlines(master, ("Win", "Drop")) == kept["money"]


@pytest.mark.parametrize("game", TABLES)
def test_a_table_plays_on_from_its_folder(stored, game):
    folder, kept = stored / game, TABLES[game]
    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "table.key").write_bytes(pem)
    printed("simulate", folder, "--game", game, "--days" if game == "other" else "--rounds", 1)
    verdict = printed("audit", folder, "--head", kept["head"])
    assert verdict["sources"][0]["head"] != kept["head"]
    assert verdict["rounds"] > kept["rounds"] or game == "other"


@pytest.mark.parametrize("game", ["quick-seven", "stud", "baccarat", "blackjack"])
def test_an_evidence_file_verifies_alone(game):
    file = HERE / f"{game}-round.json"
    assert printed("audit", file, "--fingerprint", KEPT["fingerprint"])["rounds"] == 1


def test_a_backup_restores(stored):
    command = ("restore", stored / "backup.db", stored / "new", "--manager", MANAGER)
    head = TABLES["blackjack"]["head"]
    result = tablemgr(*command, "--reason", "Test", "--head", head, input=f"{PIN}\n")
    assert result.exit_code == 0, result.output
    assert printed("report", "rounds", stored / "new", "--span", "all")["tables"] == ["T4"]


def test_a_floors_database_keeps_its_copies_its_markers_and_its_feeds_cursors(stored):
    where = ("--database", stored / "floor.db")
    assert printed("floor", "audit", *where)["rounds"] == FLOOR["rounds"]
    master = printed("floor", "report", "master", "--span", "all", *where)
    assert headlines(master, ("Win", "Drop")) == FLOOR["money"]

    client = floor_app(Database(str(stored / "floor.db"))).test_client()
    # A floor that has been moved drops its tokens.
    issued = tablemgr("floor", "feed", "issue", "video", *where).stdout.strip()
    consumer = {"Authorization": f"Bearer {issued}"}
    events = client.get(f"/api/v1/feed?after={FLOOR['cursor']}", headers=consumer).json["events"]
    for now, then in zip(events, FLOOR["events"], strict=True):
        assert now.items() >= then.items()

    token = client.post("/api/v1/session", json={"staff": MANAGER, "pin": PIN}).json["token"]
    markers = client.get("/api/v1/register/markers", headers={"Authorization": f"Bearer {token}"})
    assert headlines(markers.json, FLOOR["markers"]) == FLOOR["markers"]


def test_neither_api_has_lost_anything(training, tmp_path):
    apps = {"table": training().app, "floor": floor_app(Database(str(tmp_path / "floor.db")))}
    for name, app in apps.items():
        assert breaks(json.loads((HERE / f"{name}-api.json").read_text()), served(app)) == []


def test_the_commands_have_lost_nothing():
    before = set((HERE / "commands.txt").read_text().splitlines())
    now = {*words(main, "tablemgr"), *words(hw_sim, "hw-sim")}
    assert {line.removesuffix(" (required)") for line in before - now} <= now
    newly_required = {line for line in now - before if line.endswith("(required)")}
    assert {line for line in newly_required if line.partition(" --")[0] in before} == set()
