"""A real `tablemgr serve`, killed, starved of disk, and started twice."""

import os
import random
import resource
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from http.client import HTTPException

import pytest

from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tests.helpers.served import check_audit, served, wired_folder


@pytest.fixture
def folder(tmp_path, shoe):
    return wired_folder(tmp_path / "table", shoe)


def test_after_kill_9_the_round_is_back_and_the_felt_is_checked(folder, shoe):
    with served(folder) as table:
        table.open(shoe, {1: 1000, 2: 2500})
        for card in ("7h", "4d", "5c"):
            table.draw(shoe, card)
        collect = {
            "id": "tap",
            "prompt": table.view["prompt"]["id"],
            "seat": 1,
            "action": "collect",
        }
        receipt, before, token = table.send("decide", **collect), table.view, table.dealer.token
    with served(folder) as table:
        table.dealer.token = token
        after = table.view
        assert after["prompt"]["cause"] == "check"
        assert table.send("decide", **collect) == receipt
        table.send("resume", **after["prompt"]["actions"][0]["body"])
        before["prompt"]["detail"] += ". Do not repeat what you did before the stop"
        for part in ("round", "prompt", "seats", "middle", "payouts", "shoe"):
            assert table.view[part] == before[part]


def test_nothing_acknowledged_is_lost_whenever_the_kill_comes(folder, shoe):
    """Five kills, or as many as KILLS says."""
    rng, receipts, shown = random.Random(7), [], 0
    with served(folder) as table:
        table.open(shoe, {1: 1000, 2: 2500, 3: 500})
    for _ in range(int(os.environ.get("KILLS", 5))):
        with served(folder) as table:
            assert table.view["seq"] > shown
            killer = threading.Timer(rng.uniform(0.05, 0.3), table.process.kill)
            killer.start()
            with suppress(OSError, HTTPException, TypeError, ValueError):
                while True:
                    table.step(shoe)
            killer.join()
            assert table.process.wait() == -signal.SIGKILL
        receipts, shown = receipts + table.receipts, max(shown, table.shown)
        with Journal(folder) as journal:
            assert journal.head()[0] >= shown
    with Journal(folder) as journal:
        for receipt in receipts:
            accepted = journal.entry(receipt["seq"]).data
            assert isinstance(accepted, lifecycle.Accepted)
            assert accepted.id == receipt["id"]
    assert receipts
    print(f"{check_audit(folder).rounds} rounds, {len(receipts)} receipts")


def test_when_a_write_fails_play_stops_and_nothing_unstored_is_shown(folder, shoe):
    with served(folder) as table:
        table.open(shoe, {1: 1000})
        stored = table.draw(shoe, "4h")
        # No file of the process may grow or change: to SQLite, a disk that has failed.
        resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        shoe.draw("5c")
        stopped = table.events.until(lambda view: view["prompt"]["cause"] == "storage")
        assert stopped["prompt"]["text"] == "The journal cannot be written"
        assert (stopped["seq"], stopped["middle"]) == (stored["seq"], stored["middle"])
        with pytest.raises(Refusal, match="nothing changed"):
            table.send("cut-card")
        assert not table.dealer.request("GET", "/health")["ok"]
        shoe.draw("3d")

        resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        check = table.events.until(lambda view: view["held"] == 2)["prompt"]
        table.send("resume", **check["actions"][0]["body"])
        assert table.view["prompt"]["text"] == "Turn up the hole card"
    with Journal(folder) as journal:
        reads = [one.data.card for one in journal.entries() if isinstance(one.data, play.CardRead)]
    assert reads[1:] == ["4h", "5c", "3d"]


def test_a_second_serve_on_the_folder_is_refused(folder):
    with served(folder) as table:
        command = [sys.executable, "-m", "tablemgr", "serve", folder, "--port", "0"]
        second = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert second.returncode == 2
        assert "already running" in second.stderr
        assert table.dealer.request("GET", "/health")["ok"]


def test_sigterm_ends_the_streams_and_the_process(folder):
    with served(folder) as table:
        table.process.terminate()
        while table.events.raw():
            pass
        said = table.process.stdout.read()
        assert table.process.wait(60) == 0, said
        assert "Traceback" not in said
