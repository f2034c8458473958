"""A long audit has its seals checked in a child process, which must change no finding."""

import json
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from click.testing import CliRunner

from tablemgr.audit import audit
from tablemgr.cli import main
from tablemgr.journal.reader import FILE_NAME, Journal
from tablemgr.service.workers import seal_process
from tablemgr.service.workers.child import start_child
from tests.audit.records import Rows, chained, played_folder


@pytest.fixture
def folder(tmp_path):
    return played_folder(tmp_path / "table", "quick-seven", 3)


def rows_of(folder):
    with Journal(folder) as journal:
        return list(journal.rows())


def chained_again(rows, at):
    """With a space after one entry, which only the seals can tell."""
    return chained(body + b" " * (seq == at) for seq, body, _ in rows)


def passes_over(rows):
    verdicts = []

    def check(is_signed):
        verdicts.append(audit(Rows(rows), is_signed=is_signed))
        return verdicts[-1]

    assert seal_process.with_seals_aside(check) == audit(Rows(rows))
    return verdicts


def test_an_honest_journal_is_read_once(folder):
    assert [verdict.ok for verdict in passes_over(rows_of(folder))] == [True]


def test_a_false_last_seal_is_found(folder):
    rows = rows_of(folder)
    verdict = passes_over(chained_again(rows, len(rows) - 1))[-1]
    assert [(one.check, one.seq) for one in verdict.findings] == [("seal", len(rows))]


def test_a_child_that_ends_without_a_word_vouches_for_nothing(folder, monkeypatch):
    monkeypatch.setattr(seal_process, "start_child", lambda _: start_child("string"))
    assert passes_over(chained_again(rows_of(folder), 5))[-1].altered


def test_the_command_says_the_same_of_a_long_journal(folder, monkeypatch):
    altered = [(body.decode(), head, seq) for seq, body, head in chained_again(rows_of(folder), 5)]
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        db.executemany("UPDATE entries SET body = ?, hash = ? WHERE seq = ?", altered)
    run = partial(CliRunner().invoke, main, ["audit", str(folder), "--no-warnings", "--json"])
    short = run()
    monkeypatch.setattr("tablemgr.cli.audit.LONG", 0)
    long = run()
    assert (long.exit_code, long.stdout) == (1, short.stdout)
    assert [one["check"] for one in json.loads(long.stdout)["findings"]] == ["seal"]
