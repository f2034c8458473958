"""A table, started as its unit starts it, behind the installed nginx configuration."""

import json
import re
import secrets
import subprocess
from types import SimpleNamespace

import pytest

from hw_sim.shoe import SimShoe
from tablemgr.training.rig.staff import DEALER, PIN, SUPERVISOR
from tests.deploy.box import DEPLOY, log_lines, need, nginx, samples, table_service
from tests.helpers.bare import TRAY
from tests.helpers.postgres import until
from tests.helpers.served import wired_folder

SESSION, HOLE = "/api/v1/session", "Qs"
ELSEWHERE = "127.0.0.9"  # On loopback, but not an address that may read the metrics.


@pytest.fixture(scope="module")
def box(table_root, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("service")
    with SimShoe(seed=1) as shoe:
        folder, log = wired_folder(scratch / "table", shoe), scratch / "log"
        settings = folder / "table.toml"
        settings.write_text(settings.read_text().replace("hosts = []", 'hosts = ["t7.pit"]'))
        with (
            table_service(table_root, folder, log) as table,
            nginx(table_root, table.url, scratch / "nginx") as proxy,
        ):
            yield SimpleNamespace(shoe=shoe, log=log, table=table, proxy=proxy)


def test_a_round_is_dealt_over_tls_and_http2_and_its_hole_card_stays_secret(box):
    proxy, shoe = box.proxy, box.shoe
    signed_in = proxy.ask(SESSION, {"staff": DEALER, "pin": PIN}, Origin=proxy.url)
    cookie, *marks = signed_in.getheader("Set-Cookie").split("; ")
    assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(marks)
    curl = [need("curl"), "-siN", "--http2", "--noproxy", "*", "--cacert", proxy.certificate]
    curl += ["-b", cookie, f"{proxy.url}/api/v1/stream"]

    def next_view():
        views = (line[6:] for line in stream.stdout if line.startswith('data: {"'))
        return json.loads(next(views))

    def send(command, **body):
        body["id"] = secrets.token_hex(8)
        sent = proxy.ask(f"/api/v1/commands/{command}", body, Cookie=cookie, Origin=proxy.url)
        assert sent.status == 200, sent.text
        return next_view()

    def draw(card):
        shoe.draw(card)
        return next_view()

    # Each step waits for its own view, so a proxy that buffered would never get past the first.
    with subprocess.Popen(curl, stdout=subprocess.PIPE, text=True) as stream:
        try:
            assert stream.stdout.readline().startswith("HTTP/2 200")
            next_view()
            approval = {"staff": SUPERVISOR, "pin": PIN}
            view = send("count", count="opener", chips=TRAY, box="1", approval=approval)
            send("shuffle", prompt=view["prompt"]["id"])
            send("bet", prompt=draw("2c")["prompt"]["id"], seat=1, amount=1000)
            before = samples(proxy.ask("/metrics").text)
            for card in ("4h", HOLE, "3d"):
                view = draw(card)
            assert view["prompt"]["text"] == "Turn up the hole card"
            assert HOLE not in json.dumps(view)
            in_play, action = proxy.ask("/metrics").text, None
            while action is None or action["command"] != "paid":
                action = next(iter(view["prompt"]["actions"]), None)
                view = send(action["command"], **action["body"]) if action else draw(None)
        finally:
            stream.kill()

    after = samples(proxy.ask("/metrics").text)
    assert (before["tablemgr_rounds_total"], after["tablemgr_rounds_total"]) == (0, 1)
    assert after["tablemgr_input_seconds_count"] >= before["tablemgr_input_seconds_count"] + 3
    assert after["tablemgr_open"] == after["tablemgr_device_up shoe"] == 1
    assert after["process_resident_memory_bytes"] < 100e6
    assert samples(in_play).keys() == before.keys()  # No card makes a series.
    assert not re.search(rf"{HOLE}|Q♠|QS|edge|alert", in_play + box.log.read_text())


def test_the_guards_see_the_browsers_own_host_and_origin(box):
    def status(**headers):
        return box.proxy.ask("/api/v1/health", **headers).status

    assert status(Host="t7.pit", Origin="https://t7.pit") == 200
    assert status(Host="t7.pit:8443", Origin="https://t7.pit:8443") == 200
    assert status(Host="t7.pit", Origin="https://t8.pit") == 403
    assert status(Host="t8.pit") == 400


def test_a_wrong_pin_is_logged_with_the_true_address_and_nothing_typed(box):
    typed, claimed = {"staff": "97531864", "pin": "86427531"}, {"X-Forwarded-For": "127.0.0.5"}
    assert box.proxy.ask(SESSION, typed, ELSEWHERE, **claimed).status == 401
    line = next(line for line in log_lines(box.log) if line.get("status") == 401)
    assert (line["client"], line["route"]) == (ELSEWHERE, f"POST {SESSION}")
    said = box.log.read_text() + box.proxy.ask("/metrics").text
    assert not any(secret in said for secret in typed.values())


def test_only_a_listed_scraper_reads_the_metrics(box):
    assert box.proxy.ask("/api/v1/health", source=ELSEWHERE).status == 200
    for path in ("/metrics", "//metrics", "/%6detrics", "/metrics?a"):
        assert box.proxy.ask(path, source=ELSEWHERE).status == 403, path


def test_a_shoe_that_goes_and_comes_shows_in_the_log_and_the_metrics(box):
    def changes():
        return [line["level"] for line in log_lines(box.log) if line.get("device") == "shoe"]

    box.shoe.unplug()
    until(lambda: changes() == ["info", "warning"])
    assert samples(box.proxy.ask("/metrics").text)["tablemgr_device_up shoe"] == 0
    box.shoe.plug()
    until(lambda: changes() == ["info", "warning", "info"])


def test_the_guide_and_the_alerts_name_the_metrics_that_there_are(box):
    served = {name.split()[0] for name in samples(box.proxy.ask("/metrics").text)}
    alerts = set(re.findall(r"tablemgr_(?!floor_)\w+", (DEPLOY / "alerts.yml").read_text()))
    assert alerts <= served
    guide = (DEPLOY.parent / "docs/operations.md").read_text()
    for name in served:
        short = re.sub(r"^tablemgr_|_(bucket|count|created|sum)$", "", name)
        assert name.startswith("process_") or f"`{short}" in guide, name
