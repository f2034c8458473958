import json
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from click.testing import CliRunner

from tablemgr.cli import main
from tablemgr.reports.catalogue import REPORTS
from tests.helpers.pit_work import collect, count, exchange


@pytest.fixture
def folder(bare):
    table = bare().open()
    table.send("sit", seat=1, player="P1", player_name="[bold]Guest")
    table.answer("bet", seat=1, amount=1000)
    exchange(table, 4_000)
    collect(table)
    count(table, "closer", 15_990)
    return table.folder


def run(*words):
    return CliRunner().invoke(main, ["report", *map(str, words)])


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_prints_and_is_one_json_document(folder, name):
    assert run(name, folder).stdout.startswith(f"{REPORTS[name].title}  TRAINING")
    document = json.loads(run(name, folder, "--json").stdout)
    assert (document["name"], document["training"]) == (name, True)


def test_the_master_report_is_the_default_and_text_stays_text(folder):
    assert "Drop: 4,000.00   Win: −10.00   Hold: −0.25%" in run(folder / "journal.db").stdout
    assert "[bold]Guest" in run("cash", folder).stdout


def test_it_writes_files(folder, tmp_path):
    assert run(folder, "--xlsx", tmp_path / "day.xlsx").stdout == ""
    assert "Shifts" in openpyxl.load_workbook(tmp_path / "day.xlsx").sheetnames
    assert ",-10.00," in run(folder, "--csv", "-", "--section", "explained").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("master", "Name a table's folder"),
        ("mastr {0}", "none of the reports"),
        ("{0}/nothing", "there is no journal here"),
        ("{0}/table.toml", "cannot be opened as a journal"),
        ("{0} {0}", "would count twice"),
        ("{0} --day 2026-02-30", "day: '2026-02-30' is not a day"),
        ("{0} --day 0001-01-01", "is not a day"),
        ("{0} --from 2026-03-02 --to 2026-03-01", "is after the last day"),
        ("{0} --seat 3", "the master report does not take it"),
        ("{0} --shift night", "not one of day, swing, grave"),
        ("{0} --table T9", "The tables here are: T1"),
        ("rounds {0} --least 1,000", "least: '1,000' is not an amount"),
        ("rounds {0} --since 25:00", "not a time of day"),
        ("{0} --csv - --section none", "the master report has shifts"),
        ("{0} --csv - --json", "Only one"),
        ("{0} --csv {0}/journal.db", "ends in .csv"),
        ("{0} --xlsx {0}/no/day.xlsx", "cannot be written"),
    ],
)
def test_bad_input_is_named(folder, words, cause):
    result = run(*words.format(folder).split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_journal_without_its_index_is_named(folder):
    with closing(sqlite3.connect(folder / "journal.db")) as db:
        db.execute("DROP TABLE marked")
    result = run(folder)
    assert (result.exit_code, "run tablemgr doctor" in result.stderr) == (2, True)
