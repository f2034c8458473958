"""Migrations, the commands that make a floor, and many workers on one database."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import inspect, select

from tablemgr.floor import schema
from tablemgr.floor.database import MIGRATIONS, Database
from tablemgr.floor.people import staff
from tablemgr.link import shipper
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import MANAGER, PIN
from tests.helpers.casino import floor_process, tablemgr


def test_init_makes_one_floor_whose_tables_are_the_schemas(request, backend, tmp_path):
    where = str(tmp_path / "floor.db")
    if backend == "postgresql":
        where = request.getfixturevalue("cluster").create("empty")
    pin = re.search(r"PIN (\d+)", tablemgr("floor", "init", "--database", where).stdout)[1]
    assert "already holds a floor" in tablemgr("floor", "init", "--database", where).stderr
    with closing(Database(where)) as database:
        assert staff.credentials_check(database).check_pin("manager", pin).role == "manager"
        with database.writing() as db:
            assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
            for name, table in schema.metadata.tables.items():
                key = inspect(db).get_pk_constraint(name)["constrained_columns"]
                assert key == table.primary_key.columns.keys()
            db.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    assert "a later release" in tablemgr("floor", "tables", "--database", where).stderr


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("{}/missing.db", "there is no floor here"),
        ("{}/notes.txt", "cannot be used"),
        ("mysql://floor:secret@/floor", "a URL like postgresql"),
        ("postgresql://floor:secret@/floor?host={}", "cannot be used"),
        ("postgresql://floor@/floor?host={}&password=secret", "cannot be used"),
    ],
)
def test_an_unusable_database_is_named_without_its_password(tmp_path, where, cause):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    done = tablemgr("floor", "tables", "--database", where.format(tmp_path))
    assert (done.exit_code, cause in done.stderr, "secret" in done.stderr) == (2, True, False)


def test_workers_and_hosts_share_everything_through_the_database(floor, monkeypatch):
    monkeypatch.setattr(shipper, "BATCH", 10)
    here = floor.url

    def ship(box):
        while not box.shipper.call():
            box.shipper._connection.close()  # So any worker may get the next call.
            box.shipper._connection = None

    with floor_process(floor.where, workers=3) as there, closing(Client(there)) as client:
        boxes = []
        for number in range(4):
            floor.url = there if number else here
            boxes.append(floor.box(f"T{number}").play(2))
        with ThreadPoolExecutor() as pool:
            list(pool.map(ship, boxes))
        client.sign_in(MANAGER, PIN)
        floor.tokens[MANAGER] = client.token
        assert client.request("GET", "/board")["totals"] == floor.get("/board")["totals"]
    assert floor.get("/board")["totals"]["rounds"] == 8
    assert [floor.rows(box.id) for box in boxes] == [box.rows() for box in boxes]
    assert floor.alarms() == set()


def test_the_first_releases_branches_each_follow_the_one_before(request, backend, tmp_path):
    where = str(tmp_path / "floor.db")
    if backend == "postgresql":
        where = request.getfixturevalue("cluster").create("first_release")
    with closing(Database(where)) as database:
        with database.writing() as db:
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.upgrade(config, "001")
            db.exec_driver_sql(
                "INSERT INTO branches VALUES"
                " (1, 'T1', 1, 90), (2, 'T2', 1, NULL), (3, 'T1', 50, 70), (4, 'T1', 60, NULL)"
            )

        database.upgrade()

        with database.reading() as db:
            parents = db.scalars(select(schema.branches.c.parent).order_by("id")).all()
    assert parents == [None, None, 1, 3]
