"""The to-date report's summaries, in the floor's database."""

import json
from datetime import date

from sqlalchemy import select, update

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
