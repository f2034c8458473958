import json
import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tablemgr.audit import Head, audit, parse_head
from tablemgr.audit.findings import ALTERED
from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, encode, lifecycle, pit, play
from tablemgr.journal.reader import Journal
from tests.audit.records import Rows, chained, played_folder


@pytest.fixture(scope="module")
def journals(tmp_path_factory):
    folder, journals = tmp_path_factory.mktemp("journals"), []
    for game, rounds in (("quick-seven", 3), ("stud", 1)):
        with Journal(played_folder(folder / game, game, rounds)) as journal:
            journals.append(list(journal.rows()))
    return journals


def edited(rng, body):
    """One byte, or one value swapped for another of any type."""
    entry = json.loads(body)
    if rng.random() < 0.5 and entry["data"]:
        key = rng.choice(list(entry["data"]))
        others = [one for one in (0, 1, -7, 10**30, "x", None, {}) if one != entry["data"][key]]
        entry["data"][key] = rng.choice(others)
        return json.dumps(entry, separators=(",", ":")).encode()
    at = rng.randrange(len(body))
    return body[:at] + bytes([body[at] ^ rng.choice([1, 2, 4, 32])]) + body[at + 1 :]


def alter(rng, rows, how):
    """The altered rows, numbered afresh or not, and the first seq that differs."""
    altered, at = list(rows), rng.randrange(len(rows) - 1)
    if how == "edit":
        altered[at] = (at + 1, edited(rng, rows[at][1]), rows[at][2])
    elif how == "delete":
        del altered[at]
    elif how == "insert":
        altered.insert(at, rng.choice([row for row in rows if row[1] != rows[at][1]]))
    else:
        other = rng.choice([n for n, row in enumerate(rows) if row[1] != rows[at][1]])
        altered[at], altered[other] = rows[other], rows[at]
    if how != "delete" or rng.random() < 0.5:
        altered = [(seq, body, digest) for seq, (_, body, digest) in enumerate(altered, 1)]
    return altered, next(old[0] for old, new in zip(rows, altered, strict=False) if old != new)


def first_seal(rows, seq):
    seals = (
        row for row in rows if row[0] >= seq and b'"kind":"seal","data":{"signature":"' in row[1]
    )
    return next(seals)[0]


def first_false_seal(altered, rows):
    """A seal that keeps its signature and its place is still true, whatever else was done to it."""
    at = next(old[0] for old, new in zip(rows, altered, strict=False) if old != new)
    signature = json.loads(rows[at - 1][1])["data"].get("signature")
    still_true = signature and signature.encode() in altered[at - 1][1].lower()
    return first_seal(altered, at + bool(still_true and at < len(altered)))


def test_a_thousand_alterations_are_each_found_where_they_are(journals):
    simple, tried = ["edit", "delete", "insert", "reorder"], Counter()
    for seed in range(1000):
        rng = random.Random(seed)
        rows, how, heads = rng.choice(journals), rng.choice([*simple, "re-chain", "cut"]), []
        if how == "cut":
            at = rng.randrange(2, len(rows) + 1)
            altered, heads = rows[: at - 1], [Head(rng.choice([None, len(rows)]), rows[-1][2])]
        else:
            altered, at = alter(rng, rows, rng.choice(simple) if how == "re-chain" else how)
        if how == "re-chain":
            altered = chained(body for _, body, _ in altered)
        found = [one for one in audit(Rows(altered), heads=heads).findings if one.check in ALTERED]
        if how == "re-chain" and found and found[0].check == "seal":
            at = first_false_seal(altered, rows)
        assert found, (seed, how)
        assert found[0].seq == at, (seed, how)
        tried[how] += 1
    assert min(tried.values()) > 120


def test_cutting_off_at_a_seal_is_found_only_with_a_known_head(journals):
    rows = journals[0]
    cut = Rows(rows[: first_seal(rows, 100)])
    assert audit(cut).ok
    assert [one.check for one in audit(cut, heads=[Head(None, rows[-1][2])]).findings] == ["head"]
    noted = parse_head(f"{len(cut.all)}: {cut.all[-1][2][:8].upper()} {cut.all[-1][2][8:20]}")
    assert audit(Rows(rows), heads=[noted]).ok
    assert not audit(Rows(rows), heads=[noted._replace(seq=7)]).ok


def test_a_journal_under_another_key_is_found_by_its_fingerprint(journals):
    ours, theirs = (audit(Rows(rows)).fingerprints for rows in journals)
    assert audit(Rows(journals[0]), fingerprints=ours).ok
    assert [one.check for one in audit(Rows(journals[0]), fingerprints=theirs).findings] == ["key"]


def test_the_last_seals_own_bytes_cannot_change(journals):
    bodies = [body for _, body, _ in journals[0]]
    bodies[-1] = bodies[-1].replace(b"2026", b"2027", 1)
    assert [one.check for one in audit(Rows(chained(bodies))).findings] == ["seal"]


def with_tail(rows, *tail):
    more = [encode(Entry(0, "2026-03-03T00:00:00.000Z", "11", data)) for data in tail]
    return audit(Rows(chained([*(body for _, body, _ in rows), *more])))


@pytest.mark.parametrize(
    "tail",
    [
        [lifecycle.FloorCalled(True)],
        [play.CardRead("As")],  # A closed table holds no card.
        [pit.Tipped(500, "11"), play.Transfer("players", "tips", 500, "tip")],
    ],
)
def test_a_tail_that_a_table_would_have_sealed_is_found(journals, tail):
    assert [one.check for one in with_tail(journals[0], *tail).findings] == ["tail"]


def test_a_card_in_play_does_not_hide_what_was_added_to_the_tail(bare):
    table = bare().open({1: 500})
    rows, card = list(table.journal.rows()), play.CardRead("As")
    command = [lifecycle.FloorCalled(True), lifecycle.Accepted("x", "call-floor", "0")]
    assert [one.check for one in with_tail(rows, *command, card).findings] == ["tail"]
    table.deal("2c 9d")
    rows, win = list(table.journal.rows()), play.Transfer("tray", "seat:1", 900, "win", 1, 1)
    assert "no seal vouches" in with_tail(rows).notes[0]
    assert [(one.check, one.seat) for one in with_tail(rows, win).findings] == [("payout", 1)]


def test_removing_the_seals_does_not_pass(journals):
    bodies = [body for seq, body, _ in journals[0] if seq < 200 or b'"seal"' not in body]
    assert "tail" in [one.check for one in audit(Rows(chained(bodies))).findings]


@pytest.mark.parametrize(
    ("sql", "checks"),
    [
        ("DROP TABLE marked", []),
        ("DELETE FROM marked WHERE kind = 'exchanged'", ["index"]),
        ("UPDATE marked SET time = '2020' WHERE kind = 'round-finished'", ["index"]),
        ("UPDATE marked SET round = 9 WHERE round = 1", ["index"]),
        ("INSERT INTO marked VALUES (99999, 'tipped', '2026', NULL)", ["index"]),
        ("UPDATE entries SET body = replace(body, '2026', '2025') WHERE seq = 3", ["chain"]),
        ("INSERT INTO entries VALUES (-1, '', '')", ["sequence", "entry", "sequence"]),
    ],
)
def test_changes_to_the_file(tmp_path, sql, checks):
    folder = played_folder(tmp_path / "table", "quick-seven", 1)
    with closing(sqlite3.connect(folder / "journal.db")) as db, db:
        db.execute(sql)
    with Journal(folder) as journal:
        assert [one.check for one in audit(journal).findings] == checks


def test_an_epoch_under_an_unknown_key_cannot_take_a_journal_over(journals, bare):
    rows, key = journals[0], bare().journal.key
    started = lifecycle.EpochStarted(2, rows[-1][2], chain.public_hex(key), "Mine now")
    bodies = [*(body for _, body, _ in rows), encode(Entry(0, "t", "61", started))]
    seal = lifecycle.Seal(chain.sign(key, chained(bodies)[-1][2]))
    taken = Rows(chained([*bodies, encode(Entry(0, "t", "@table", seal))]))
    old, new = audit(taken).fingerprints
    for given in ([], [old]):
        assert [one.check for one in audit(taken, fingerprints=given).findings] == ["key"]
    assert audit(taken, fingerprints=[new]).ok
