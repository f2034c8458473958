"""Do reports cost what their period costs? Each is timed beside a tenth of the history.

A floor's tables are copies of one table's year, made in SQL. Times are CPU seconds, the best of
several runs, with those of PostgreSQL's own process added. Exits with 1 if a target is missed.
"""

import argparse
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from sqlalchemy import insert, literal, select, text

from tablemgr.floor import schema
from tablemgr.floor.copies.archive import records
from tablemgr.floor.database import Database, Timeouts, insert_many
from tablemgr.floor.link.intake import new_branch
from tablemgr.journal.entries import pit
from tablemgr.journal.reader import Journal
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.reports.reading.journals import opened
from tests.bench.big_journal import big_journal
from tests.bench.long_history import DAYS, day, year_journal
from tests.helpers.casino import found_floor
from tests.helpers.postgres import cluster

MOST_FOR_HISTORY, MOST_FOR_DAYS, MOST_TO_DATE_S = 1.5, 12, 3
PATIENT = Timeouts(lock_s=60, statement_s=3600)
missed = []


def on_folder(folder, name, query):
    began = time.process_time()
    with opened([folder]) as journals:
        check(run_report(name, journals, query))
    return time.process_time() - began


def on_floor(database, name, query):
    began = time.process_time() + server_s(database)
    check(run_report(name, records(database), query))
    return time.process_time() + server_s(database) - began


def server_s(database):
    """One thread always gets the pool's one connection."""
    if database.is_sqlite:
        return 0
    with database.reading() as db:
        pid = db.scalar(text("SELECT pg_backend_pid()"))
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def check(report):
    if not report.sections or any(head.problem for head in report.heads):
        raise SystemExit(f"The {report.name} report is not sound: {report.notes}")


def compare(what, long, short, most, runs):
    long_s, short_s = map(min, zip(*((long(), short()) for _ in range(runs)), strict=True))
    print(f"  {what}: {long_s:.3f} s against {short_s:.3f} s, {long_s / short_s:.2f}x", flush=True)
    if most and long_s / short_s > most:
        missed.append(what)


def measure(whole, tenth, last, early, tenfold, runs):
    """`whole` and `tenth` run a report. `last` and `early` are their last days."""

    def one_day(run, name, when):
        return partial(run, name, Query(when, when))

    for name in ("master", "packet"):
        pair = one_day(whole, name, last), one_day(tenth, name, early)
        compare(f"The last day's {name}", *pair, MOST_FOR_HISTORY, runs)
    pair = one_day(whole, "master", early), one_day(tenth, "master", early)
    compare("An early day's master, with nine tenths after it", *pair, MOST_FOR_HISTORY, runs)
    first_s, *later = (one_day(whole, "to-date", last)() for _ in range(runs + 1))
    print(f"  To date: {min(later):.2f} s, and {first_s:.2f} s with no summaries", flush=True)
    if min(later) >= MOST_TO_DATE_S:
        missed.append("To date")
    for name in ("master", "revenue"):
        pair = (partial(whole, name, query) for query in tenfold)
        compare(f"Ten times the days, {name}", *pair, MOST_FOR_DAYS, runs)


def cut_after(folder, last_day, to):
    """A copy that ends with the last seal before the next day's opener."""
    shutil.copytree(folder, to)
    (to / "table.toml").touch()
    with Journal(to) as journal:
        opener = next(one for one in journal.marked(pit.Counted) if one.data.day > str(last_day))
        rows = journal.rows(opener.seq - 500, opener.seq)
        last = max(one.seq for one in journal.decoded(rows) if one.data.kind == "seal")
    with closing(sqlite3.connect(to / "journal.db")) as db, db:
        for table in ("entries", "marked"):
            db.execute(f"DELETE FROM {table} WHERE seq > ?", (last,))
    return to


def one_table(scratch, runs):
    with Journal(big_journal()) as journal:
        days = sorted({date.fromisoformat(one.data.day) for one in journal.marked(pit.Counted)})
    last, some = days[-2], len(days) // 10  # The very last is not a whole day.
    whole = cut_after(big_journal(), last, scratch / "whole")
    tenth = cut_after(big_journal(), days[some - 1], scratch / "tenth")
    print(f"One table, a million entries, {len(days)} days")
    tenfold = Query(days[0], days[some * 10 - 1]), Query(days[0], days[some - 1])
    for folder, when in ((whole, last), (tenth, days[some - 1])):
        on_folder(folder, "packet", Query(when, when))  # Leaves its checkpoints.
    runners = (partial(on_folder, one) for one in (whole, tenth))
    measure(*runners, last, days[some - 1], tenfold, runs)


def fill(database, folder, count):
    found_floor(database)
    with Journal(folder) as journal:
        last, digest = journal.last_seal()
        stored = journal.db.execute(
            "SELECT seq, hash, body, kind, time, round FROM entries LEFT JOIN marked USING (seq)"
            " WHERE seq <= ?",
            (last,),
        ).fetchall()
    blank = {one.name: one.type.python_type() for one in schema.tables.c if not one.nullable}
    with database.writing() as db:
        training = db.scalar(select(schema.floor.c.training))
        for index in schema.entries.indexes:
            index.drop(db)
        branches = [new_branch(db, f"T{number}", 1) for number in range(count)]
        rows = [(branches[0], seq, bytes.fromhex(link), *rest) for seq, link, *rest in stored]
        insert_many(db, schema.entries, rows)
        for number, branch in enumerate(branches):
            row = {"id": f"T{number}", "training": training, "branch": branch}
            db.execute(insert(schema.tables).values(blank | row | {"seq": last, "hash": digest}))
            if number:
                copy(db, schema.entries, branches[0], branch)
        for index in schema.entries.indexes:
            index.create(db)
        if not database.is_sqlite:
            db.execute(text("ANALYZE"))  # As its autovacuum would have.
    return last * count


def copy(db, table, old, new):
    """The rows that have one value in the first column, under another."""
    key, *others = table.c
    rows = select(literal(new), *others).where(key == old)
    db.execute(insert(table).from_select(list(table.c), rows))


def audit_once(database, when, count):
    """Leaves the checkpoints that yesterday's packet would have. All the tables' are alike."""
    run_report("packet", records(database, "T0"), Query(when, when))
    with database.writing() as db:
        for number in range(1, count):
            copy(db, schema.checkpoints, "T0", f"T{number}")


def floor(title, place, scratch, count, runs):
    early, last = day(DAYS // 10), day(DAYS)
    short = cut_after(year_journal(), early, scratch / f"{title}-tenth")
    with (
        closing(Database(place("whole"), PATIENT)) as whole,
        closing(Database(place("tenth"), PATIENT)) as tenth,
    ):
        sizes = fill(whole, year_journal(), count), fill(tenth, short, count)
        print(f"{title}, {count} tables: {sizes[0]:,} entries against {sizes[1]:,}", flush=True)
        audit_once(whole, last, count)
        audit_once(tenth, early, count)
        tenfold = Query(day(41), day(140)), Query(day(41), day(50))
        measure(partial(on_floor, whole), partial(on_floor, tenth), last, early, tenfold, runs)


def main():
    kinds = ("table", "sqlite", "postgresql")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=kinds)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, size = Path(name), (given.tables, given.runs)
        if given.only in (None, "table"):
            one_table(scratch, given.runs)
        if given.only in (None, "sqlite"):
            floor("SQLite", lambda name: str(scratch / f"{name}.db"), scratch, *size)
        if given.only in (None, "postgresql"):
            with cluster() as postgres:
                floor("PostgreSQL", postgres.create, scratch, *size)
    print("Missed:", "; ".join(missed) or "nothing")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
