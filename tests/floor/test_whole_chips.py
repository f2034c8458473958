"""A house that counts in won, with trays of a million million."""

import io
import re

import pytest
from openpyxl import load_workbook

from tablemgr.floor import schema
from tablemgr.floor.pit import running_totals
from tablemgr.money import MAX_AMOUNT
from tablemgr.reports.output.exports import as_xlsx
from tablemgr.reports.sheet import Report, Row, Section, columns, shown
from tablemgr.training.rig.staff import AUDITOR, SUPERVISOR
from tests.helpers.pit_work import count_box
from tests.helpers.served import check_audit

BILLION = 10**9 * 100
TRAY = {BILLION: 1_000, 100_000: 1}


def won_table(floor, name, game="other"):
    folder = floor.folder(name, game)
    path = folder / "table.toml"
    text = path.read_text().replace('"USD"', '"KRW"')
    path.write_text(re.sub(r"chips = .*", "chips = [1000, 1000000, 1000000000]", text))
    floor.enrol(folder, floor.code(name))
    box = floor.run(folder)
    box.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box=name)
    return box


def test_a_tray_of_a_million_million_is_exact_everywhere_and_has_no_cents(floor):
    box = won_table(floor, "R1")
    box.send("exchange", seat=1, amount=300 * BILLION)
    box.send("open-rating", by=SUPERVISOR, seat=1, average_bet=100_100)
    box.send("request-slip", by=SUPERVISOR, slip="fill", chips={BILLION: 2})
    (serial,) = box.rig.state.books.open_slips
    box.send("count", approver=SUPERVISOR, count="closer", chips={BILLION: 950})
    count_box(box.rig, 300 * 10**9)
    box.sync()
    check_audit(box.folder)
    assert "300,000,000,000 in" in str(floor.notices())
    (row,) = floor.report("master", "shifts")
    assert (row["opener"], row["win"]) == (10**14 + 100_000, 250 * BILLION - 100_000)

    def get(path):
        return floor.request("GET", path, AUDITOR)

    for path, figure in (
        ("/reports/master", ">1,000,000,001,000<"),
        ("/reports/master/csv", ",1000000001000,"),
        (f"/slips/{serial}", ">2,000,000,000<"),
    ):
        assert figure in get(path).text
        assert not re.search(r"[0-9]\.00[<,]", get(path).text)
    assert "1,000,000,001,000  " in floor.cli("report", "master").stdout
    sheet = load_workbook(io.BytesIO(get("/reports/master/xlsx").data)).active
    assert {cell.number_format for cell in sheet[5] if cell.value == 10**12 + 1000} == {"#,##0"}


def test_a_sum_that_no_column_holds_stops_nothing(floor):
    key = {"day": "2026-03-02", "table_id": "T1"}
    with floor.database.writing() as db:
        for _ in range(2):
            running_totals.add_to(db, schema.days, key, win=-5000 * MAX_AMOUNT, rounds=1)
        assert db.execute(schema.days.select()).one()[2:] == (2, -running_totals.LARGEST)


@pytest.mark.parametrize(("amount", "text"), [(150_000, "1,500"), (-750, "−7.50")])
def test_a_real_fraction_is_never_hidden(amount, text):
    assert shown("money", amount, whole_chips=True) == text


def test_a_workbook_never_rounds():
    rows = [Row({"win": amount}) for amount in (750, 10**17, 10**17 + 100)]
    section = Section("wins", "Wins", columns("money", win="Win"), rows)
    sheet = load_workbook(io.BytesIO(as_xlsx(Report(sections=[section], whole_chips=True)))).active
    assert [cell.value for cell in sheet["A"][4:]] == [7.5, 10**15, "1,000,000,000,000,001.00"]
    assert sheet["A5"].number_format == "#,##0.00"
