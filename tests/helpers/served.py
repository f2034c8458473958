"""`tablemgr serve` as a process of its own, on a simulated shoe."""

import http.client
import json
import os
import re
import secrets
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from tablemgr.audit import audit
from tablemgr.journal.reader import Journal
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.full_table import training_settings
from tablemgr.training.rig.staff import DEALER, PIN, SUPERVISOR
from tests.helpers.bare import TRAY


def wired_folder(folder, shoe, game="quick-seven"):
    """A training table's folder whose table.toml names the shoe's port."""
    training_settings(folder, game, "T1")
    settings = folder / "table.toml"
    settings.write_text(settings.read_text().replace("/dev/ttyUSB0", shoe.port))
    return folder


class Events:
    """An open event stream."""

    def __init__(self, url, token="", path="/api/v1/stream", **headers):
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.connection.request(
            "GET", path, headers={"Authorization": f"Bearer {token}", **headers}
        )
        self.response = self.connection.getresponse()

    def close(self):
        self.response.close()
        self.connection.close()

    def raw(self):
        """The next view's bytes, or None at the stream's end."""
        while line := self.response.readline():
            if line.startswith(b"data: ") and line != b"data: {}\n":
                return line[6:]
        return None

    def until(self, wanted):
        while not wanted(view := json.loads(self.raw())):
            pass
        return view


class Served:
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        assert "http://" in line, line + process.stdout.read()
        self.url = re.search(r"http://[\d.:]+", line)[0]
        self.dealer = Client(self.url)
        self.events = None
        self.receipts, self.shown = [], 0  # What `step` has had acknowledged.
        self.sign_in_again()

    def sign_in_again(self):
        if self.events:
            self.events.close()
        self.dealer.sign_in(DEALER, PIN)
        self.events = Events(self.url, self.dealer.token)
        self.events.until(lambda view: any(one["up"] for one in view["devices"]))

    def close(self):
        self.events.close()
        self.dealer.close()

    @property
    def view(self):
        return self.dealer.request("GET", "/view")

    def send(self, command, **body):
        body = {"id": secrets.token_hex(8), **body}
        return self.dealer.request("POST", f"/commands/{command}", body)

    def answer(self, command, **body):
        return self.send(command, prompt=self.view["prompt"]["id"], **body)

    def draw(self, shoe, card=None):
        """The view with the card, or with the stop if it cannot be stored."""
        before = self.view
        shoe.draw(card)
        return self.events.until(
            lambda view: (
                (view["seq"] > before["seq"] and view["shoe"] != before["shoe"])
                or (view["seq"] >= before["seq"] and view["prompt"]["cause"] == "storage")
            )
        )

    def step(self, shoe):
        """Take the prompt's first action, or draw. Returns the command, if there was one."""
        prompt = (view := self.view)["prompt"]
        self.shown = view["seq"]
        if not prompt["actions"]:
            self.shown = self.draw(shoe)["seq"]
            return None
        if prompt["kind"] == "shuffle":
            shoe.shuffle()
        action = prompt["actions"][0]
        self.receipts.append(self.send(action["command"], **action["body"]))
        return action["command"]

    def open(self, shoe, stakes):
        approval = {"staff": SUPERVISOR, "pin": PIN}
        self.send("count", count="opener", chips=TRAY, box="1", approval=approval)
        if self.view["prompt"]["kind"] == "seats":
            for seat, stack in stakes.items():
                self.send("sit", seat=seat, stack=stack)
            return self
        self.answer("shuffle")
        self.draw(shoe)
        for seat, amount in stakes.items():
            self.answer("bet", seat=seat, amount=amount)
        return self


@contextmanager
def served(folder, *launcher, **environment):
    command = [*launcher, sys.executable, "-m", "tablemgr", "serve", str(folder), "--port", "0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, **output) as process:
        try:
            with closing(Served(process)) as table:
                yield table
        finally:
            process.kill()


def check_audit(folder):
    with Journal(folder) as journal:
        verdict = audit(journal)
    assert verdict.findings == []
    return verdict
