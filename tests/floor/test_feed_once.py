"""A consumer gets each event once, whatever is killed, restored or run at the same time."""

import json
import random
import re
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tablemgr.floor.feed import publishing
from tablemgr.journal.entries import pit, play
from tablemgr.training.rig.staff import MANAGER
from tests.floor.following import Consumer, entries
from tests.floor.restoring import backed_up, replaced, restored
from tests.helpers.casino import dump, load
from tests.helpers.pit_work import exchange

MANUAL = (Path(__file__).parents[2] / "docs/feed.md").read_text()
# Runs the manual's consumer. It is killed at its nth line, and ends where it would wait.
RUNNER = """
import itertools, os, signal, sys, time
lines, time.sleep = itertools.count(1), lambda _: sys.exit()
def trace(frame, event, _):
    if event == "line" and next(lines) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    return trace
sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename == "consumer" else None)
exec(compile(sys.argv[1], "consumer", "exec"), {})
"""


def consume(floor, token, killed_at):
    [code] = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    command = [sys.executable, "-IS", "-c", RUNNER, code, str(killed_at)]
    env = {"FLOOR": floor.url, "TOKEN": token}
    return subprocess.run(command, cwd=floor.scratch, env=env, check=False).returncode


def happened(box):
    """From the table's own journal, in order."""
    return [
        (one.time, one.data.amount if isinstance(one.data, pit.Exchanged) else one.data.round)
        for one in entries(box, play.RoundFinished, pit.Exchanged)
    ]


def heard(events, table):
    return [
        (one["time"], one["buy_in"]["amount"] if "buy_in" in one else one["round"]["number"])
        for one in events
        if one["table"] == table and one["kind"] in ("buy-in", "round-finished")
    ]


def test_a_consumer_that_is_killed_at_random_gets_each_event_once(floor, backend):
    luck, token = random.Random(backend), Consumer(floor).token
    boxes = {table: floor.box(table).sync().open() for table in ("T1", "T2")}
    truth, ends = {table: {} for table in boxes}, []
    for step in range(6):
        for table, box in boxes.items():
            exchange(box.play(), 100 + step)
            truth[table] |= dict.fromkeys(happened(box.sync()))
        if step == 0:
            backup = backed_up(floor, boxes["T1"])
        if step in (2, 3, 4):
            boxes["T1"].stop()
            boxes["T1"] = (replaced(floor, "T1") if step == 3 else restored(floor, backup)).open()
        ends.append(consume(floor, token, killed_at=luck.randrange(12, 34)))
    assert consume(floor, token, killed_at=0) == 0
    with closing(sqlite3.connect(floor.scratch / "events.db")) as db:
        events = [json.loads(body) for (body,) in db.execute("SELECT body FROM events")]
    assert ends.count(-signal.SIGKILL) >= 4
    assert {table: heard(events, table) for table in truth} == {t: list(truth[t]) for t in truth}
    assert events == Consumer(floor, "video").news()
    rounds = [one for one in events if (one["table"], one["kind"]) == ("T1", "round-finished")]
    assert len({one["subject"] for one in rounds}) > len({one["round"]["number"] for one in rounds})


def test_consumers_that_race_with_tables_and_each_other_get_one_order(floor, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_ENTRIES", 19)
    boxes = [floor.box(f"T{number}").sync().open() for number in range(3)]
    consumers = [Consumer(floor, f"c{number}") for number in range(3)]

    def work(box, consumer):
        for amount in range(100, 104):
            exchange(box, amount)
            box.sync()
            consumer.news(limit=2)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, boxes, consumers))
    for consumer in consumers:
        consumer.news()
        assert consumer.events == consumers[0].events
        assert [heard(consumer.events, box.id) for box in boxes] == list(map(happened, boxes))


def test_a_shipment_that_commits_late_is_not_passed_over(floor):
    early, late = (floor.box(table).sync().open() for table in ("T1", "T2"))
    consumer = Consumer(floor)
    exchange(early, 100)
    exchange(late, 200)
    late.sync()
    overtaken = publishing.work_out(floor.database)
    assert [one["table"] for one in consumer.news()] == ["T2"]
    early.sync()
    assert not publishing.store(floor.database, overtaken)
    assert [one["table"] for one in consumer.news()] == ["T1"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_restored_floor_drops_tokens_refuses_a_lost_cursor_and_keeps_the_ids(floor):
    boxes, consumer = [floor.box(table).sync().open() for table in ("T1", "T2")], Consumer(floor)
    backup = dump(floor.database)

    def ship(in_order):
        for box in in_order:
            box.sync()
            consumer.news()

    for box in boxes:
        exchange(box, 100)
    ship(boxes)
    lost, ids = consumer.cursor, [one["id"] for one in consumer.events]
    load(floor.database, backup)
    floor.cli("restored")
    assert consumer.ask().status_code == 401
    floor.cli("confirm", "T1", "T2", "--manager", MANAGER)
    consumer = Consumer(floor)
    ship(reversed(boxes))
    refused = consumer.ask(after=lost)
    assert (refused.status_code, refused.json["error"]["code"]) == (409, "stale")
    assert [one["id"] for one in consumer.events] == ids[::-1]
