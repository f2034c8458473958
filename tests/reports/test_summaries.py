"""The to-date report is the same with its summaries as without, whatever happens after them."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import msgspec
import pytest

from tablemgr.journal.entries import lifecycle, pit
from tablemgr.pit import entered
from tablemgr.reports.bookkeeping import summaries
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.table.inputs import Note
from tablemgr.training.rig.staff import AUDITOR, CASHIER, STAFF
from tests.helpers.books import correct, last, sign_day
from tests.helpers.casino import tablemgr
from tests.helpers.pit_work import chips, collect, count, exchange, report, request, sign

DAY_S = 24 * 3600


def next_day(table, wait_s=DAY_S):
    table.clock.wait(wait_s)
    count(table, "opener", 20_000, box=f"B{table.state.seq}")
    exchange(table, 100)
    count(table, "closer", 19_900)


def count_first_box(table, amount=770):
    pulled = min(table.state.books.pulled_boxes)
    table.send("count-box", by=CASHIER, approver=AUDITOR, pulled=pulled, amount=amount * 100)
    return pulled


@pytest.fixture
def table(bare):
    """March 2 has a round, a fill and a buy-in, and two days follow it. No box is counted."""
    table = bare().open({1: 2500})
    (table.folder / "table.toml").touch()
    exchange(table, 775)
    table.bought = last(table)
    table.serial = request(table, "fill", 800)
    sign(table, table.serial, "cashier", "runner", "dealer", "supervisor")
    collect(table)
    count(table, "closer", 20_000)
    table.closer = last(table, entered.Count)
    next_day(table)
    next_day(table)
    return table


def to_date(table, *, blind=False, day=None):
    return run_report("to-date", [table.journal], Query(day, day), blind=blind)


def figures(table, **terms):
    made = to_date(table, **terms)
    return made.headlines, made.sections, made.charts, made.notes


def checked(table):
    """What both kinds of reader get, which must be what they get with no summary."""
    with_them = [figures(table, blind=blind) for blind in (False, True)]
    for blind, found in zip((False, True), with_them, strict=True):
        shutil.rmtree(table.folder / "summaries", ignore_errors=True)
        assert found == figures(table, blind=blind)
    year = report("revenue", table, span="year").section("revenue").total
    assert to_date(table).section("year").total == year
    return with_them


def recount(table):
    pulled = count_first_box(table)
    to_date(table)
    correct(table, "recount-box", by=CASHIER, approver=AUDITOR, pulled=pulled, amount=70_000)


def mispay(table):
    count(table, "opener", 19_900, box="M")
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
    count(table, "closer", 19_900)


CHANGES = {
    "box": count_first_box,
    "recount": recount,
    "buy-in": lambda table: correct(table, "correct-exchange", entry=table.bought, amount=500),
    "count": lambda table: correct(table, "correct-count", entry=table.closer, chips=chips(19_000)),
    "slip": lambda table: correct(
        table, "correct-slip", by=CASHIER, serial=table.serial, chips=chips(900)
    ),
    "mispay": mispay,
    "clock": lambda table: next_day(table, -2 * DAY_S),
}


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_a_later_entry_about_an_earlier_day_is_never_missed(table, change, signed):
    if signed:
        sign_day(table)
    before = checked(table)
    assert (table.folder / "summaries" / "2026").is_file()
    CHANGES[change](table)
    assert checked(table) != before
    next_day(table, 5 * DAY_S)
    checked(table)


def test_a_summed_day_is_not_read_again_and_an_earlier_day_can_still_be_asked(table, monkeypatch):
    early = figures(table, day=date(2026, 3, 3))
    to_date(table)
    periods, books = [], summaries.Books
    monkeypatch.setattr(summaries, "Books", lambda *on: periods.append(on[1].days()) or books(*on))
    to_date(table)
    assert figures(table, day=date(2026, 3, 3)) == early
    assert periods == [["2026-03-04"], ["2026-03-03"]]


def forged(table, **changes):
    path = table.folder / "summaries" / "2026"
    summary = summaries._decoded(path.read_bytes())
    summary.days[0].shifts["day"] = (99, *summary.days[0].shifts["day"][1:])
    path.write_bytes(summaries._encoded(msgspec.structs.replace(summary, **changes)))


@pytest.mark.parametrize("other", [{"hash": "0" * 64}, {"seq": 10**6}, {"made_by": "0.0"}])
def test_a_summary_of_another_journal_or_release_is_not_used(table, other):
    true = figures(table)
    forged(table, **other)
    assert figures(table) == true


def test_a_damaged_summary_is_made_again(table):
    true, path = figures(table), table.folder / "summaries" / "2026"
    whole = path.read_bytes()
    for damaged in (b"", whole[:-9], whole.replace(b"77500", b"77600")):
        assert damaged != whole
        path.write_bytes(damaged)
        assert (figures(table), path.read_bytes()) == (true, whole)


def test_the_audit_finds_a_forged_summary(table):
    to_date(table)
    assert json.loads(tablemgr("audit", table.folder, "--json").stdout)["ok"]
    forged(table)
    [finding] = json.loads(tablemgr("audit", table.folder, "--json").stdout)["findings"]
    assert finding["why"].startswith("The summary of 2026-03-02 is not what the entries give")
    assert finding["why"].endswith(f"delete {table.folder / 'summaries'}")


def test_entries_that_do_not_verify_are_not_summed_up(table):
    seq = next(table.journal.marked(pit.Exchanged)).seq
    with closing(sqlite3.connect(table.folder / "journal.db")) as db, db:
        db.execute("UPDATE entries SET body = replace(body, '77500', '100') WHERE seq = ?", (seq,))
    assert "does not verify" in to_date(table).notes[0]
    assert not (table.folder / "summaries").exists()


@pytest.mark.parametrize("name", ["master", "unexplained", "slips"])
def test_a_days_report_reads_no_more_as_the_days_around_it_grow(table, name, monkeypatch):
    def work(days):
        for _ in range(days):
            next_day(table)
            while table.state.books.pulled_boxes:
                count_first_box(table, 100)
            for day in table.state.books.unsigned_days:
                sign_day(table, day)

    def entries_read(day):
        read, decoded = set(), table.journal.decoded
        with monkeypatch.context() as patch:
            patch.setattr(
                table.journal,
                "decoded",
                lambda rows: decoded(read.add(row[0]) or row for row in rows),
            )
            run_report(name, [table.journal], Query(day, day), blind=True)
        return len(read)

    for person in STAFF.values():
        table.happen(Note(lifecycle.StaffEvent("added", person.id, person.name, person.role)))
    work(7)
    read = entries_read(date(2026, 3, 8))
    work(12)
    assert entries_read(date(2026, 3, 8)) == entries_read(date(2026, 3, 20)) == read
