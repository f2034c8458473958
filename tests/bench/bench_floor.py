"""The floor on a durable PostgreSQL: a backlog beside plain inserts, then many tables, live.

Each simulated table signs its own copy of a journal that the real table code played at a human
pace, and calls as the real shipper does. Exits with 1 if a target is missed.
"""

import argparse
import random
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tablemgr.floor.database import Database
from tablemgr.link.shipper import BATCH
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import MANAGER, PIN
from tests.bench.floor_tables import Recording, Replayer
from tests.helpers.casino import floor_process, found_floor
from tests.helpers.postgres import cluster

PAGE_S = 0.5  # The pit page's pause between two requests.
SENDERS = 4
BACKLOG_TABLES = 12
PLAIN = (
    "INSERT INTO plain SELECT %s, %s + place, %s, body"
    " FROM unnest(%b::text[]) WITH ORDINALITY AS batch (body, place)"
)
LEAST_RATE, MOST_BEHIND_S = 10_000, 2.0


def plain_inserts(postgres, tables):
    """Entries a second, for the same bodies in a table with the same indexes."""

    def insert(branch):
        bodies = tables[branch].bodies
        with postgres.connect("floor") as db:
            for at in range(0, len(bodies), BATCH):
                db.execute(PLAIN, (branch, at, bytes(32), bodies[at : at + BATCH]))
        return len(bodies)

    with postgres.connect("floor") as db:
        db.execute("CREATE TABLE plain (LIKE entries INCLUDING ALL)")
    return rate(insert, range(len(tables)))


def rate(work, items):
    started = time.monotonic()
    with ThreadPoolExecutor(SENDERS) as pool:
        return sum(pool.map(work, items)) / (time.monotonic() - started)


def backlog(postgres, database, url, recording):
    """Also gives the storage, which is that of these entries with their indexes."""

    def stored():
        with postgres.connect("floor") as db:
            return db.execute("SELECT pg_total_relation_size('entries')").fetchone()[0]

    names = (f"{recording.game}-{number}" for number in range(BACKLOG_TABLES))
    tables = [Replayer(name, recording, len(recording.bodies), database, url) for name in names]
    before, theirs = stored(), plain_inserts(postgres, tables)
    ours = rate(lambda table: table.ship(len(table.bodies)), tables)
    with postgres.connect("floor") as db:
        db.execute("DROP TABLE plain")
    each = (stored() - before) / BACKLOG_TABLES
    print(
        f"{recording.game}, backlog: {ours:,.0f} entries a second, plain inserts {theirs:,.0f}\n"
        f"{recording.game}, storage: {each / len(recording.bodies):.0f} bytes an entry, "
        f"{each / recording.rounds / 1e3:.1f} kB a round, "
        f"at {recording.rounds * 3600 / recording.news[-1].at_s:.0f} rounds an hour"
    )
    for table in tables:
        table.close()
    return ours


def watch(url, looks, ended):
    """As the pit page does. Each look is its time, and how far each table's tile has come."""
    with closing(Client(url)) as page:
        page.sign_in(MANAGER, PIN)
        while not ended.is_set():
            tiles = page.request("GET", "/board")["tiles"]
            looks.append((time.monotonic(), {tile["table"]: tile["seq"] for tile in tiles}))
            time.sleep(PAGE_S)


def live(database, url, recordings, count, seconds):
    """From the moment when a table has news until the pit page has it."""
    luck, tables, calls = random.Random(1), [], []
    for number in range(count):
        recording, from_s = recordings[number % 4 == 3], luck.uniform(60, 360)
        due = [one for one in recording.news if one.at_s <= from_s + seconds]
        table = Replayer(f"T{number}", recording, due[-1].seq, database, url)
        table.ship(max(one.seq for one in due if one.at_s <= from_s))
        tables.append(table)
        calls += [(one.at_s - from_s, number, one.seq) for one in due if one.at_s > from_s]
    news, idle_s = sorted(calls), tables[-1].interval_s
    # Every table also calls with nothing to say, which is a little more than real ones do.
    for number in range(count):
        first_s = luck.uniform(0, idle_s)
        calls += [(first_s + n * idle_s, number, 0) for n in range(int(seconds / idle_s) + 1)]
    calls = sorted(call for call in calls if call[0] <= seconds)

    looks, ended = [], threading.Event()
    watcher = threading.Thread(target=watch, args=(url, looks, ended))
    watcher.start()
    started, sent = time.monotonic(), []
    try:
        with ThreadPoolExecutor(64) as pool:
            for at_s, number, seq in calls:
                time.sleep(max(started + at_s - time.monotonic(), 0))
                sent.append(pool.submit(tables[number].ship, seq))
        entries, looked = sum(one.result() for one in sent), len(looks)
        while len(looks) < looked + 2 and watcher.is_alive():
            time.sleep(PAGE_S)
    finally:
        ended.set()
        watcher.join()
    behind = [
        next(at for at, seen in looks if seen[f"T{number}"] >= seq) - started - at_s
        for at_s, number, seq in news
    ]
    print(
        f"{count:,} tables for {seconds} s: {len(calls) / seconds:.0f} calls and "
        f"{entries / seconds:,.0f} entries a second. The pit page is behind by "
        f"{statistics.median(behind):.2f} s in the median, and {max(behind):.2f} s at most"
    )
    return max(behind)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        recordings = [Recording(Path(scratch, game), game) for game in ("quick-seven", "stud")]
    with cluster(durable=True) as postgres:
        where = postgres.create("floor")
        with closing(Database(where)) as database:
            found_floor(database)
            with floor_process(where, given.workers) as url:
                rates = [backlog(postgres, database, url, one) for one in recordings]
                behind_s = live(database, url, recordings, given.tables, given.seconds)
    return 0 if min(rates) >= LEAST_RATE and behind_s < MOST_BEHIND_S else 1


if __name__ == "__main__":
    sys.exit(main())
