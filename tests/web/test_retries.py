"""A retry gets the first answer, also while the first is still under way."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.training.rig.staff import MANAGER, PIN
from tablemgr.web.table.server import table_app

NEW = {"id": "once", "staff": "77", "staff_name": "New", "role": "dealer", "pin": "97531864"}


@pytest.fixture
def table(training):
    return training().table


@pytest.fixture
def add(table):
    app, (token, _) = table_app(table), table.staff.credentials.sign_in(MANAGER, PIN)
    headers = {"Authorization": f"Bearer {token}"}
    return lambda: app.test_client().post("/api/v1/commands/add-staff", json=NEW, headers=headers)


def times_added(table):
    with Journal(table.folder) as journal:
        return sum(one.data.staff == "77" for one in journal.marked(lifecycle.StaffEvent))


def test_overlapping_retries_of_add_staff_all_get_one_receipt(table, add):
    together = threading.Barrier(4)

    def send(_):
        together.wait()
        return add()

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(send, range(4)))

    assert {(one.status_code, one.text) for one in answers} == {(200, answers[0].text)}
    assert times_added(table) == 1


def test_a_retry_works_after_the_journal_refused_the_first(table, add):
    def set_read_only(value):
        table.writer.read(lambda store: store.journal.db.execute(f"PRAGMA query_only = {value}"))

    set_read_only(1)
    assert add().status_code == 503
    set_read_only(0)

    assert add().status_code == 200
    assert times_added(table) == 1
