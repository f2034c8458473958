"""A database that is locked or hangs gets a 503 that says so, and the floor recovers by itself."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import text

from tablemgr.floor.database import POOL, Database, Timeouts, Unavailable
from tablemgr.floor.server import floor_app
from tablemgr.floor.side_file import SideFile
from tablemgr.refusal import Refusal
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import MANAGER, PIN

QUICK = Timeouts(lock_s=0.2, statement_s=0.4)
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


@pytest.fixture
def quick(floor):
    """The same floor, with less patience."""
    with closing(Database(floor.where, QUICK)) as database:
        floor.app, floor.database = floor_app(database), database
        yield floor


@contextmanager
def locked(floor):
    if "://" in floor.where:
        with psycopg.connect(floor.where) as other:
            other.execute("LOCK TABLE waiting")
            yield
    else:
        with closing(sqlite3.connect(floor.where)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield


def join_waiting(floor):
    body = {"id": "once", "who": "Guest"}
    return floor.request("POST", "/api/v1/commands/join-waiting", json=body)


def test_a_lock_is_named_and_the_command_works_afterwards(quick):
    with locked(quick):
        refused = join_waiting(quick)

    assert refused.status_code == 503
    assert "locked by another program" in refused.json["error"]["message"]
    assert join_waiting(quick).status_code == 200


@on_postgresql
def test_health_sees_a_lock_on_any_table(quick):
    with locked(quick), pytest.raises(Refusal, match="locked by another program"):
        quick.get("/health")
    assert quick.get("/health")["ok"]


@on_postgresql
def test_a_slow_statement_is_ended(quick):
    with pytest.raises(Unavailable, match="too long"), quick.database.reading() as db:
        db.execute(text("SELECT pg_sleep(60)"))


@on_postgresql
def test_a_server_that_hangs_is_given_up(quick):
    with pytest.raises(Unavailable, match="does not answer"), quick.database.reading() as db:
        pid = db.scalar(text("SELECT pg_backend_pid()"))  # Of the tests' own cluster.
        os.kill(pid, signal.SIGSTOP)
        try:
            db.execute(text("SELECT 1"))
        finally:
            os.kill(pid, signal.SIGCONT)
    assert quick.get("/health")["ok"]


@on_postgresql
def test_while_it_fails_nobody_queues_for_a_connection(floor):
    with closing(Database(floor.where, Timeouts(lock_s=0.1, statement_s=600))) as database:
        floor.app, taken, done = floor_app(database), threading.Barrier(POOL + 1), threading.Event()

        def hang():
            with database.reading():
                taken.wait()
                done.wait()

        with locked(floor):
            assert join_waiting(floor).status_code == 503
        with ThreadPoolExecutor(POOL) as pool:
            for _ in range(POOL):
                pool.submit(hang)
            taken.wait()
            refused, page = join_waiting(floor), floor.request("GET", "/pit")
            done.set()

        assert "locked by another program" in refused.json["error"]["message"]
        assert (page.status_code, join_waiting(floor).status_code) == (200, 200)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_file_has_one_writer_at_a_time_and_one_worker(quick):
    with SideFile(Path(quick.where)).turn(1):
        assert "locked by another program" in join_waiting(quick).json["error"]["message"]

    command = [sys.executable, "-m", "tablemgr", "floor", "serve", "--database", quick.where]
    command += ["--port", "0", "--workers", "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with closing(Client(process.stdout.readline().split()[1].rstrip("/"))) as client:
                client.sign_in(MANAGER, PIN)
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        finally:
            process.terminate()
    assert len(workers) == 1


def test_a_retry_of_add_staff_that_overlaps_the_first_gets_its_answer(floor):
    body = {"id": "once", "staff": "77", "staff_name": "New", "role": "dealer", "pin": "97531864"}

    def add(_):
        return floor.request("POST", "/api/v1/commands/add-staff", json=body).status_code

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add, range(4))) == [200] * 4
    assert str(floor.get("/menus/log")).count("Added dealer 77") == 1
