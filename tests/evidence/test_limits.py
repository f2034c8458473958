"""What a file proves and what it does not, and that the audit says which."""

import json
from contextlib import closing

import pytest

from tablemgr.audit import parse_head
from tablemgr.audit.evidence.gather import gather
from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.journal.writer import JournalWriter
from tablemgr.ops.restore import restore_folder
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service.folder import load_key
from tablemgr.training.rig.staff import SUPERVISOR
from tests.evidence import specified
from tests.evidence.making import audited, fingerprint, made, redigested, win
from tests.helpers.pit_work import count


@pytest.fixture
def table(bare):
    table = bare().open({2: 2500})
    for _ in range(3):
        win(table)
    return table


def notes(table, file):
    verdict = audited(file, fingerprint(table.journal))
    assert verdict.findings == []
    return " ".join(verdict.notes)


def test_a_left_out_amendment_is_found_by_the_signature_or_the_digest_and_else_owned_up_to(table):
    table.rule("correct-bet", round=1, seat=2, amount=1000)
    file, key = made(table.journal, 1), fingerprint(table.journal)
    assert "amendments or mispays of round 1" in notes(table, file)
    assert "no amendment is left out up to the head" in notes(table, file)
    cut = redigested(file | {"stretches": file["stretches"][:-1]})
    assert audited(cut, key).altered
    stripped = cut | {"signature": ""}
    assert "only the file's maker says that no amendment is left out" in notes(table, stripped)
    assert audited(stripped, key, heads=[parse_head(file["digest"])]).altered
    assert audited(file, key, heads=[parse_head(file["digest"]), parse_head(file["as_of"])]).ok


def test_an_earlier_amendment_cannot_be_left_out_nor_a_mispay_doubled_even_unsigned(table):
    table.rule("correct-bet", round=1, seat=2, amount=1000)
    win(table)
    table.rule("correct-bet", round=1, seat=2, amount=1500)
    win(table)
    table.rule("mispay", round=1, seat=2, what="overpaid", amount=500)
    win(table)
    file, key = made(table.journal, 1, signed=False), fingerprint(table.journal)
    *start, first, second, mispay = file["stretches"]
    assert not audited(redigested(file | {"stretches": [*start, second, mispay]}), key).ok
    again = mispay | {"first": mispay["first"] + 10}
    assert audited(
        redigested(file | {"stretches": [*start, first, second, mispay, again]}), key
    ).altered


def test_rules_that_only_the_maker_places_are_pointed_out(table):
    assert "only the maker puts" not in notes(table, made(table.journal, 3, signed=False))
    table.send("change-rules", by=SUPERVISOR, rules=table.game.to_settings() | {"max_bet": "400"})
    for _ in range(3):
        win(table)
    assert "only the maker puts them at entry" in notes(table, made(table.journal, 6, signed=False))
    assert "only the maker" not in notes(table, made(table.journal, 6))


def test_a_round_cannot_be_moved_in_an_unsigned_file(table):
    for shift in (-3, -2, -1, 1, 2, 3):
        file = made(table.journal, 2, signed=False)
        file["stretches"][-1]["first"] += shift
        assert audited(redigested(file)).altered


def test_rounds_drawn_ahead_stay_out_of_a_signed_file_and_are_named_in_an_unsigned_one(table):
    win(table, drawn_ahead="7h")
    for _ in range(3):
        win(table, "5c", drawn_ahead="7c")
    with pytest.raises(Refusal, match="Round 4 is not sealed yet"):
        made(table.journal, 4)
    win(table, "5h")
    signed, unsigned = (made(table.journal, 5, signed=signed) for signed in (True, False))
    assert "part of rounds 4, 6, 7, 8," in notes(table, unsigned)
    assert "part of rounds 4, 6," in notes(table, signed)
    assert "rests on the file's signature" in notes(table, signed)
    assert '\\"round\\":7' not in json.dumps(signed)
    for file in (signed, unsigned):
        assert specified.verify(json.dumps(file), [fingerprint(table.journal)]) == {5: {2: 5000}}
    assert audited(signed | {"signature": ""}).altered


def test_nothing_after_the_last_seal_leaves_and_a_ruling_there_is_waited_for(table):
    table.deal("7d 5c")
    # With both quotes, as a hash may end in the same two characters.
    card = r"\"5c\""
    assert card not in json.dumps(made(table.journal, day="2026-03-02"))
    table.rule("correct-bet", round=1, seat=2, amount=1000)
    with pytest.raises(Refusal, match="A ruling on round 1 is not sealed yet"):
        made(table.journal, 1)
    win(table, "")
    assert card in json.dumps(made(table.journal, day="2026-03-02"))
    assert "amendments or mispays of round 1" in notes(table, made(table.journal, 1))


def test_a_day_ends_at_the_next_days_count_and_says_so(table):
    assert "stops before the day's end" in notes(table, made(table.journal, day="2026-03-02"))
    table.clock.wait(24 * 3600)
    count(table, "shift", 19_850, box="2")
    win(table)
    first, second = (made(table.journal, day=f"2026-03-0{n}") for n in (2, 3))
    assert (audited(first).rounds, audited(second).rounds) == (3, 1)
    assert "to the next day's count" in notes(table, first)


def test_every_key_must_be_trusted_after_a_restore(table, tmp_path):
    with Journal(table.folder) as journal:
        restore_folder(journal, tmp_path / "new", manager="61", reason="Défaut de disque", files={})
    with closing(JournalWriter(tmp_path / "new", load_key(tmp_path / "new"))) as journal:
        file = made(journal, 1)
        keys = fingerprint(journal), chain.fingerprint(chain.public_hex(journal.key))
    assert audited(file, *keys).ok
    assert specified.verify(json.dumps(file), keys) == {1: {2: 5000}}
    assert [audited(file, *some).altered for some in ([], keys[:1], keys[1:])] == [True] * 3


def test_a_sealed_wrong_payout_is_made_into_evidence_and_found(table):
    journal, time = table.journal, "2026-03-02T13:00:00.000Z"
    wrong = [
        play.Ruling("correct-bet", "A favour", 1, 2, SUPERVISOR, "None"),
        play.Transfer("tray", "seat:2", 2500, "win", 1, 2),
        play.RoundAmended(1, {2: 7500}, {2: 2500}, -7500, 0, False),
        lifecycle.Accepted("x", "correct-bet", ""),
    ]
    journal.append(
        [Entry(journal.seq + n, time, "11", one) for n, one in enumerate(wrong, 1)], seal=True
    )
    verdict = audited(made(journal, 1))
    assert not verdict.altered
    assert [(one.check, one.owed, one.recorded) for one in verdict.findings] == [
        ("payout", 5000, 7500)
    ]


def test_an_altered_journal_gets_no_signature(table):
    table.journal.db.execute("UPDATE entries SET body = replace(body, ':5000', ':9000')")
    with pytest.raises(BadInput, match="not as the table sealed it"):
        gather(table.journal, number=1, public_key=chain.public_hex(table.journal.key))
