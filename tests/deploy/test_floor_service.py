"""The floor as it is installed: its role in PostgreSQL, its unit's command, nginx, its backup."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from tablemgr.link import client
from tablemgr.link.wire import MAX_BODY_BYTES, PATH
from tests.deploy import box
from tests.deploy.box import DEPLOY, log_lines, run, samples
from tests.deploy.listener import Systemd
from tests.helpers import postgres
from tests.helpers.postgres import until

MANAGER = {"staff": "manager", "pin": "86427531"}


@pytest.fixture(scope="module")
def floor(floor_root, cluster, tmp_path_factory):
    scratch, script = tmp_path_factory.mktemp("floor"), floor_root / "opt/tablemgr/postgresql.sql"
    for _ in range(2):
        run(postgres.programs() / "psql", "-X", "-f", script, cluster.url("postgres"))
    url = cluster.url("tablemgr").replace("//floor@", "//tablemgr@")
    typed = f"{MANAGER['pin']}\n" * 2
    init = ("floor", "init", "--database", url, "--training", "--ask-pin")
    run(*box.TABLEMGR, *init, input=typed, start_new_session=True)
    settings = (floor_root / "etc/tablemgr/floor.env").read_text()
    *command, variable = box.unit_command(floor_root, "tablemgr-floor.service")
    command += [*re.search(f'{variable[1:]}="(.*)"', settings)[1].split(), "--port", "0"]
    log = scratch / "log"
    with (
        closing(Systemd()) as systemd,
        box.running(command, log, TABLEMGR_FLOOR_DATABASE=url, **systemd.environment) as process,
    ):
        assert systemd.next().startswith("READY=1")
        address = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        with box.nginx(floor_root, address, scratch / "nginx") as proxy:
            yield SimpleNamespace(url=url, log=log, pid=process.pid, proxy=proxy)


def metrics(floor):
    return samples(floor.proxy.ask("/metrics").text)


def test_a_table_enrols_and_ships_over_tls(floor, table_root, folder, shoe, tmp_path):
    code = run(*box.TABLEMGR, "floor", "code", "T1", "--database", floor.url).stdout
    client.enrol(folder, client.FloorAddress(floor.proxy.url, floor.proxy.certificate), code)
    with box.table_service(table_root, folder, tmp_path / "log") as table:
        seq = table.open(shoe, {}).view["seq"]
        until(lambda: metrics(floor)["tablemgr_floor_copied_entries T1"] >= seq)
        now = metrics(floor)
    assert now["tablemgr_floor_cut_off T1"] == now["tablemgr_floor_alarms T1"] == 0
    served = {name.split()[0] for name in now}
    assert set(re.findall(r"tablemgr_floor_\w+", (DEPLOY / "alerts.yml").read_text())) <= served
    guide = (DEPLOY.parent / "docs/operations.md").read_text()
    assert all(f"`{name[9:]}" in guide for name in served if "_floor_" in name)


def test_the_largest_batch_gets_past_nginx(floor):
    answer = floor.proxy.ask(f"{PATH}/sync", {"a": "x" * (MAX_BODY_BYTES - 20)})
    assert (answer.status, answer.getheader("Content-Type")) == (400, "application/json")


def test_cookies_are_secure_and_a_wrong_pin_is_logged_with_its_address(floor):
    signed_in = floor.proxy.ask("/api/v1/session", MANAGER, Origin=floor.proxy.url)
    assert "Secure" in signed_in.getheader("Set-Cookie").split("; ")
    assert floor.proxy.ask("/api/v1/session", MANAGER, Origin="https://t7.pit").status == 403
    assert floor.proxy.ask("/api/v1/session", MANAGER | {"pin": "9"}, "127.0.0.9").status == 401
    refused = [
        (line["status"], line["client"]) for line in log_lines(floor.log) if "client" in line
    ]
    assert refused[-2:] == [(403, "127.0.0.1"), (401, "127.0.0.9")]
    assert MANAGER["pin"] not in floor.log.read_text()


def test_every_worker_gives_the_count_of_all_and_a_killed_one_takes_none_away(floor):
    def workers():
        return Path(f"/proc/{floor.pid}/task/{floor.pid}/children").read_text().split()

    def counts():
        return {metrics(floor).get("tablemgr_http_responses_total 404") for _ in range(3)}

    until(lambda: len(workers()) == 4)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: floor.proxy.ask("/nothing").status, range(60))) == {404}
    assert counts() == {60}
    for pid in workers():
        os.kill(int(pid), signal.SIGKILL)
    until(lambda: floor.proxy.ask("/api/v1/health").status == 200)
    assert counts() == {60}
    assert any(line["logger"] == "gunicorn.error" for line in log_lines(floor.log))


def test_a_dump_restores_without_its_sign_ins(floor, floor_root, cluster, tmp_path):
    assert floor.proxy.ask("/api/v1/session", MANAGER).status == 200
    env = os.environ | {"PATH": f"{postgres.programs()}:{os.environ['PATH']}"}
    run(floor_root / "opt/tablemgr/backup", "floor", floor.url, tmp_path, "2", env=env)
    (dump,) = tmp_path.iterdir()
    restored = cluster.create("restored")
    run("pg_restore", "--single-transaction", "--dbname", restored, dump, env=env)
    with psycopg.connect(restored) as db:
        assert db.execute("SELECT id FROM staff").fetchall() == [("manager",)]
        assert db.execute("SELECT * FROM sessions").fetchall() == []


def test_the_metrics_say_when_the_database_is_down(floor, cluster):
    cluster.crash()
    try:
        assert metrics(floor)["tablemgr_floor_database_up"] == 0
    finally:
        cluster.start()
    assert metrics(floor)["tablemgr_floor_database_up"] == 1
