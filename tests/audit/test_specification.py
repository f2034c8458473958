"""docs/journal.md is enough to write a verifier. The one here uses nothing of tablemgr."""

import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec.structs import fields

from tablemgr.audit import audit
from tablemgr.games.registry import GAMES
from tablemgr.journal import accounts
from tablemgr.journal.entries import KINDS, play
from tablemgr.journal.reader import Journal
from tablemgr.ops.restore import restore_folder
from tests.audit.records import chained, played_folder

DOC = (Path(__file__).parents[2] / "docs/journal.md").read_text("utf-8")
RELEASED = Path(__file__).parents[1] / "released"
LISTS = {
    "bets": play.Bet,
    "by_wager": play.WagerResult,
    "wagers": play.Standing,
    "movements": play.Movement,
    "openings": play.Opening,
    "calls": play.LateCall,
}
PLAIN_SEAL = '{"time":"%s","actor":"@table","kind":"seal","data":{"signature":"%s"}}'


def read(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        select = "SELECT seq, CAST(body AS BLOB), hash FROM entries ORDER BY seq"
        return db.execute(select).fetchall()


def verify(rows):
    """The head, and each key's fingerprint."""
    previous, time, epoch, sealed, keys = "0" * 64, "", 1, 0, []
    for due, (seq, body, digest) in enumerate(rows, 1):
        assert seq == due, "sequence"
        assert hashlib.sha256(previous.encode("ascii") + body).hexdigest() == digest, "chain"
        entry = json.loads(body)
        kind, data = entry["kind"], entry["data"]
        assert (kind == "table-created" and data["format"] in (1, 2)) == (seq == 1), "key"
        assert kind != "format-raised" or data["format"] <= 2, "format"
        if kind == "epoch-started":
            assert (sealed, data["parent_hash"]) == (seq - 1, previous), "epoch"
            assert data["epoch"] > epoch, "epoch"
            epoch = data["epoch"]
        if kind in ("table-created", "epoch-started"):
            keys.append(bytes.fromhex(data["public_key"]))
        if kind == "seal":
            key, signature = Ed25519PublicKey.from_public_bytes(keys[-1]), data["signature"]
            key.verify(bytes.fromhex(signature), f"tablemgr seal\n{previous}".encode("ascii"))
            sealed, head = seq, f"{seq}:{digest}"
            plain = body.decode() == PLAIN_SEAL % (time, signature.lower())
        previous, time = digest, entry["time"]
    assert plain, "last seal"
    return head, [hashlib.sha256(key).hexdigest()[:32] for key in keys]


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    """A journal in its second epoch, under its second key."""
    folder = tmp_path_factory.mktemp("specified")
    with Journal(played_folder(folder / "old", "quick-seven", 3)) as journal:
        restore_folder(journal, folder / "new", manager="61", reason="Défaut de disque", files={})
    return folder / "new/journal.db"


def test_the_steps_give_the_audits_head_and_fingerprints(restored):
    with Journal(restored) as journal:
        verdict = audit(journal)
    assert verify(read(restored)) == (verdict.head, verdict.fingerprints)
    assert len(verdict.fingerprints) == 2


def test_the_steps_refuse_an_edit_with_or_without_a_new_chain(restored):
    rows = read(restored)
    rows[0] = (1, rows[0][1].replace(b'"training":true', b'"training":false'), rows[0][2])
    with pytest.raises(AssertionError, match="chain"):
        verify(rows)
    with pytest.raises(InvalidSignature):
        verify(chained(body for _, body, _ in rows))


def test_the_vector_verifies():
    first, first_hash, seal, seal_hash = re.search(r"```text\n(.*?)```", DOC, re.S)[1].split()
    _, [fingerprint] = verify([(1, first.encode(), first_hash), (2, seal.encode(), seal_hash)])
    assert f"`{fingerprint}`" in DOC


def test_the_steps_verify_format_1_and_stop_at_a_later_format(restored, tmp_path):
    head, _ = verify(read(Path(shutil.copy(RELEASED / "stud/journal.db", tmp_path))))
    assert head.startswith("420:7b103695f5afe2f7")
    created, raised = (body for _, body, _ in read(restored)[:2])
    with pytest.raises(AssertionError, match="format"):
        verify(chained([created, raised.replace(b'"format":2', b'"format":3')]))


def between(start, end):
    return DOC[DOC.index(start) : DOC.index(end)]


def test_every_kind_and_list_is_given_with_just_its_fields():
    tables = between("## Kinds of entry", "## Accounts")
    listed = {
        name: [re.findall(r"`(\w+)`", part) for part in cell.partition(";")[::2]]
        for name, cell in re.findall(r"^\| `([a-z_-]+)`[^|]*\|(.*?)\|", tables, re.M)
    }
    assert listed == {
        kind: [[one.name for one in fields(data) if one.required == must] for must in (True, False)]
        for kind, data in (KINDS | LISTS).items()
    }


def test_every_account_is_listed():
    names = [value for name, value in vars(accounts).items() if name.isupper()]
    assert [name for name in names if f"`{name}`" not in DOC.partition("## Accounts")[2]] == []


@pytest.mark.parametrize("game", GAMES)
def test_the_reasons_of_a_days_transfers_are_listed_for_both_formats(tmp_path, game):
    cells = re.findall(r"^\| (`.*?) \|", between("## Reasons", "## Working a payout"), re.M)
    listed = set(re.findall(r"`([a-z-]+)`", " ".join(cells)))
    journals = [played_folder(tmp_path / game, game, 15) / "journal.db"]
    for path in RELEASED.glob(f"{game}/journal.db"):
        journals.append(Path(shutil.copy(path, tmp_path)))
    entries = (json.loads(body) for path in journals for _, body, _ in read(path))
    reasons = {entry["data"]["reason"] for entry in entries if entry["kind"] == "transfer"}
    assert ("cash" if game == "other" else "bet") in reasons
    assert reasons - listed == set()
