"""The to-date report's summaries, in the floor's database."""

import json
import re
from datetime import date

import pytest
from sqlalchemy import select, update

from tablemgr.floor.copies import entry_queries
from tablemgr.floor.copies.archive import records
from tablemgr.floor.schema import summaries
from tablemgr.reports.bookkeeping.summaries import Day, _decoded, _encoded
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query


def test_the_floor_keeps_a_summary_and_its_audit_checks_it(floor):
    floor.box("T1").open().play(1).sync()

    def to_date():
        last = date(2020, 6, 1)  # Before the table's life, so every day is finished.
        return run_report("to-date", records(floor.database), Query(last, last)).headlines

    assert to_date() == to_date()
    assert json.loads(floor.cli("audit", "--json").stdout)["ok"]
    with floor.database.writing() as db:
        summary = _decoded(db.execute(select(summaries.c.content)).scalar_one())
        summary.days.append(Day("2020-05-01", {"day": (1,)}))
        db.execute(update(summaries).values(content=_encoded(summary)))
    [finding] = json.loads(floor.cli("audit", "--json").stdout)["findings"]
    assert finding["why"].startswith("The summary of 2020-05-01 is not what the entries give")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_search_for_several_kinds_goes_straight_to_each_in_the_index(floor):
    terms = {"branch": 1, "kinds": ["counted", "mispaid"], "first": 1, "last": 9}
    for search in (entry_queries.BY_TIME, entry_queries.BY_SEQ):
        query = search.one_page.params(terms | {"since": "2026", "until": "2027"})
        with floor.database.reading() as db:
            sql = query.compile(db, compile_kwargs={"literal_binds": True})
            plan = db.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}").all()
        assert re.search(r"kind=\? AND (time|seq)>\?", str(plan))
