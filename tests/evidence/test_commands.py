"""Making evidence and reading it, as an auditor does."""

import json
import shutil

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.training.rig.full_table import training_settings
from tablemgr.training.rig.staff import AUDITOR, DEALER, MANAGER, PIN
from tablemgr.training.sim_table import open_table
from tests.evidence.making import audited, fingerprint, win
from tests.helpers.casino import run_with_pin
from tests.helpers.pit_work import misdeal


def looks(folder):
    with Journal(folder) as journal:
        return [(one.actor, one.data.round) for one in journal.marked(lifecycle.CardsLooked)]


@pytest.fixture
def table(bare):
    """Round 2 never showed the 9♠. Round 3 showed all, and was amended."""
    table = bare().open({1: 1000})
    misdeal(table)
    misdeal(table)
    table.answer("clear-bets")
    table.answer("bet", seat=2, amount=2500)
    win(table)
    table.rule("correct-bet", "It was 10", round=3, seat=2, amount=1000)
    table.key = fingerprint(table.journal)
    table.close()
    training_settings(table.folder, "quick-seven", "T1")  # For its staff.
    return table


@pytest.fixture
def file(table, tmp_path):
    assert (
        run_with_pin("evidence", table.folder, "--round", 3, "-o", tmp_path / "3.json").exit_code
        == 0
    )
    return tmp_path / "3.json"


def test_unshown_cards_need_an_auditor_whose_look_is_journaled(table, tmp_path):
    words = ("evidence", table.folder, "--round", 2, "-o", file := tmp_path / "2.json")
    for who, pin in (([], PIN), (["--auditor", DEALER], PIN), (["--auditor", AUDITOR], "0000")):
        assert run_with_pin(*words, *who, pin=pin).exit_code == 2
        assert (file.exists(), looks(table.folder)) == (False, [])
    assert "It holds 1 unshown card" in run_with_pin(*words, "--auditor", AUDITOR).stdout
    assert "exists" in run_with_pin(*words, "--auditor", AUDITOR).stderr
    assert looks(table.folder) == [(AUDITOR, 2)]
    assert run_with_pin("audit", table.folder).exit_code == 0
    assert "never shown: 1" in run_with_pin("audit", file, "--fingerprint", table.key).stdout
    assert "9s" in file.read_text()
    assert "argon2" not in file.read_text()
    assert "9♠" not in run_with_pin("audit", file, "--statement").stdout


def test_the_statement_has_the_result_the_amendment_the_head_and_the_key(table, file):
    assert looks(table.folder) == []
    printed = run_with_pin("audit", file, "--fingerprint", table.key, "--statement")
    fields = json.loads(file.read_text())
    assert printed.exit_code == 0
    for text in ("TRAINING: Statement of round 3", "7♠", "It was 10", table.key, fields["as_of"]):
        assert text in printed.stdout
    assert "2 Unnamed 10 20" in " ".join(printed.stdout.split())
    heads = [line.split()[1] for line in printed.stdout.splitlines() if line.startswith("  Head")]
    assert run_with_pin("audit", table.folder, *(f"--head={head}" for head in heads)).exit_code == 0
    wrong = run_with_pin("audit", file, "--fingerprint", "0" * 32, "--statement")
    assert (wrong.exit_code, "7♠" in wrong.stdout) == (1, False)
    assert "No statement" in wrong.stdout


def test_a_days_file_from_a_bare_copy_is_unsigned(table, tmp_path):
    copy, file = shutil.copy(table.folder / "journal.db", tmp_path), tmp_path / "day"
    result = run_with_pin("evidence", copy, "--day", "2026-03-02", "-o", file, "--json")
    assert "nobody is checked" in result.stderr
    told = json.loads(result.stdout)
    assert (told["signed"], told["fingerprints"]) == (False, [table.key])
    assert (
        json.loads(run_with_pin("audit", file, "--head", told["digest"], "--json").stdout)["rounds"]
        == 3
    )
    assert "10 20 amended" in " ".join(run_with_pin("audit", file, "--statement").stdout.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_still_verifies(file, encoding):
    text = json.dumps(json.loads(file.read_text()), indent=4, sort_keys=True)
    file.write_text(f"\n{text}", encoding, newline="\r\n")
    assert run_with_pin("audit", file).exit_code == 0


def test_bad_questions_and_bad_files_are_named(table, file):
    questions = {
        "either --round": [],
        "Give either": ["--round", 1, "--day", "2026-03-02"],
        "has no round 9": ["--round", 9],
        f"has no round {10**30}": ["--round", 10**30],
        "is not a day": ["--day", "2 March"],
        "Its latest is 2026-03-02": ["--day", "2026-03-09"],
    }
    for message, words in questions.items():
        result = run_with_pin("evidence", table.folder, *words, "-o", file.with_name("new"))
        assert (result.exit_code, message in result.stderr) == (2, True), message
    text = file.read_text()
    files = {
        "not whole JSON": text[:-50],
        "not a file of tablemgr evidence": "{}",
        "upgrade tablemgr": text.replace('"format": 2', '"format": 3'),
        "given twice": text.replace('"round": 3', '"round": 4, "round": 3'),
        "unknown field": text.replace('"round": 3', '"paid": 4, "round": 3'),
        "is damaged": text.replace("@table", "\\ud800"),
    }
    for message, content in files.items():
        file.write_text(content)
        result = run_with_pin("audit", file)
        assert (result.exit_code, message in result.stderr) == (2, True), message


def test_beside_a_running_table_and_from_its_replay_page(tmp_path):
    with open_table(tmp_path / "T1") as table:
        table.bet(1, 1000)
        misdeal(rig := table._rig)
        file = tmp_path / "1.json"
        assert (
            run_with_pin(
                "evidence", table.folder, "--round", 1, "-o", file, "--auditor", 51
            ).exit_code
            == 0
        )
        assert rig.wait_for(lambda _: looks(table.folder) == [(AUDITOR, 1)])
        client = rig.app.test_client()
        for staff in (MANAGER, AUDITOR):
            client.post("/api/v1/session", json={"staff": staff, "pin": PIN})
            assert ("Save as evidence" in client.get("/rounds/T1/1").text) == (staff == AUDITOR)
        saved = client.post("/rounds/T1/1/evidence")
        assert "evidence_T1_round-1.json" in saved.headers["Content-Disposition"]
        assert (audited(saved.json).ok, saved.json["made_by"]) == (True, AUDITOR)
        assert saved.json["signature"]
        assert looks(table.folder) == [(AUDITOR, 1)] * 2
        assert client.post("/rounds/T1/2/evidence").status_code == 404
