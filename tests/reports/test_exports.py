"""Files, refusals, and what a report reads."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from msgspec.structs import replace

from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import BadInput
from tablemgr.reports.catalogue import REPORTS
from tablemgr.reports.output.exports import as_csv, as_xlsx
from tests.helpers.pit_work import collect, report, robot_days

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "{=1+1}", "a;=1+1", "http://localhost/"]


def rated(bare, name):
    table = bare().open()
    table.send("sit", seat=1, player="P1", player_name=name)
    table.answer("bet", seat=1, amount=1250)
    collect(table)
    return report("ratings", table)


@pytest.mark.parametrize("name", FORMULAS)
def test_peoples_text_is_never_a_formula_and_amounts_are_numbers(bare, name):
    made = rated(bare, name)
    (row,) = csv.DictReader(io.StringIO(as_csv(made).decode("utf-8-sig")))
    assert not any(part.startswith(tuple("=+-@")) for part in row["Name"].split(";"))
    assert (row["Name"].replace("'", ""), row["Result"]) == (name, "12.50")
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx(made))).active
    line = {head.value: cell for head, cell in zip(sheet[4], sheet[5], strict=True)}
    assert (line["Name"].value, line["Name"].data_type, line["Name"].hyperlink) == (name, "s", None)
    assert (line["Result"].value, line["Result"].data_type) == (12.5, "n")


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_every_export_is_marked_as_training(bare, game):
    table = robot_days(bare(game), 5)
    for name in REPORTS:
        made = report(name, table)
        assert all(line.endswith(b",TRAINING") for line in as_csv(made).splitlines()), name
        book = openpyxl.load_workbook(io.BytesIO(as_xlsx(made)))
        assert all(sheet["A1"].value.startswith("TRAINING") for sheet in book), name
    shifts = openpyxl.load_workbook(io.BytesIO(as_xlsx(report("master", table)))).active
    assert shifts["A5"].value == datetime.fromisoformat("2026-03-02")


def test_training_never_adds_up_with_live_play_nor_one_currency_with_another(bare, monkeypatch):
    training, live = bare(), bare()
    created = replace(live.journal.created(), table="T2", training=False)
    monkeypatch.setattr(live.journal, "created", lambda: created)
    with pytest.raises(BadInput, match=r"Training tables \(T1\) never add up with live"):
        report("master", training, live)
    assert b"TRAINING" not in as_csv(report("master", training, live, table="T2"))
    with pytest.raises(BadInput, match="EUR and USD"):
        report("master", training, bare(house=House(currency="EUR")))


def test_no_report_reads_the_cards(bare, monkeypatch):
    table = robot_days(bare(), 20)
    rows, runs = table.journal.rows, []

    def watched(first=1, last=2**62):
        runs.append(last - first + 1)
        return rows(first, last)

    monkeypatch.setattr(table.journal, "rows", watched)
    for name in REPORTS.keys() - {"packet"}:  # Its audit must read them.
        report(name, table)
    assert set(runs) == {1}
