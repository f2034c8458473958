"""Each test gets a floor as it was founded, once on SQLite and once on PostgreSQL."""

import os
import secrets
import tempfile
import threading
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from werkzeug.serving import make_server

from tablemgr.floor import api
from tablemgr.floor.database import Database
from tablemgr.floor.server import floor_app
from tests.helpers.casino import Casino, dump, found_floor, load


@contextmanager
def scratch_folder():
    """In memory if it can be, as these tests cut no power and would wait for each fsync."""
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="tablemgr-", dir=memory) as folder:
        yield Path(folder)


@contextmanager
def shared_floor(where):
    with closing(Database(where)) as database:
        tokens, app = found_floor(database), floor_app(database)
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield dump(database), (where, app, f"http://127.0.0.1:{server.port}", tokens)
        server.shutdown()


@pytest.fixture(scope="session")
def sqlite_floor():
    with scratch_folder() as folder, shared_floor(str(folder / "floor.db")) as shared:
        yield shared


@pytest.fixture(scope="session")
def postgresql_floor(cluster):
    with shared_floor(cluster.create(f"floor_{secrets.token_hex(4)}")) as shared:
        yield shared


@pytest.fixture(params=("sqlite", "postgresql"))
def backend(request):
    return request.param


@pytest.fixture
def floor(request, backend, monkeypatch):
    monkeypatch.setattr(api, "ANSWER_S", 0)  # Here no table calls until the test says so.
    founded, shared = request.getfixturevalue(f"{backend}_floor")
    with scratch_folder() as scratch, ExitStack() as stack:
        casino = Casino(*shared, scratch, stack)
        load(casino.database, founded)
        with casino.database.writing() as db:
            casino.database.mark_in_place(db)  # Or it would know that it has been put back.
        yield casino
