"""A floor in this process, and in-process tables whose every call to it is made by the test."""

import os
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime

from click.testing import CliRunner
from sqlalchemy import delete, insert, select

from tablemgr.cli import main
from tablemgr.floor import schema
from tablemgr.floor.copies.branches import copies
from tablemgr.floor.people import staff
from tablemgr.journal.reader import Journal
from tablemgr.link import client
from tablemgr.link.shipper import Shipper
from tablemgr.refusal import Refusal
from tablemgr.service.folder import create_folder
from tablemgr.service.settings import read_settings
from tablemgr.service.table_store import wall_clock
from tablemgr.training.rig.in_process_table import in_process_table
from tablemgr.training.rig.staff import MANAGER, PIN, STAFF, SUPERVISOR
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import TRAY

# Where it is now mid-morning, so that no shift or gaming day ends during a test.
ZONE = f"Etc/GMT{(datetime.now(UTC).hour - 9 + 12) % 24 - 12:+}"


def found_floor(database):
    """A live floor with the training staff. Returns a session's token for each."""
    database.upgrade()
    with database.writing() as db:
        staff.set_up_floor(db, STAFF[MANAGER], PIN, training=False)
        for person in STAFF.values():
            if person.id != MANAGER:
                staff.roster(db).add(person, PIN, MANAGER)
    return {one: staff.credentials_check(database).sign_in(one, PIN)[0] for one in STAFF}


def dump(database):
    with database.reading() as db:
        tables = schema.metadata.sorted_tables
        return {table: [row._asdict() for row in db.execute(select(table))] for table in tables}


def load(database, dumped):
    with database.writing() as db:
        for table, rows in dumped.items():
            db.execute(delete(table))
            if rows:
                db.execute(insert(table), rows)


def tablemgr(*words, **options):
    return CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False, **options)


def run_with_pin(*words, pin=PIN):
    return tablemgr(*words, input=f"{pin}\n")


def sealed_rows(folder):
    with Journal(folder) as journal:
        return list(journal.rows(1, journal.last_seal()[0]))


@contextmanager
def floor_process(where, workers):
    """`tablemgr floor serve`. Yields its URL, and ends it and its workers with SIGKILL."""
    command = [sys.executable, "-m", "tablemgr", "floor", "serve", "--database", where]
    command += ["--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Floor: "), line
            yield line.split()[1].rstrip("/")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Box:
    def __init__(self, folder, clock=wall_clock):
        self.folder = folder
        self.clock = clock
        self.start()

    def start(self):
        self._stack = ExitStack()
        self.rig = self._stack.enter_context(
            in_process_table(self.folder, read_settings(self.folder), seed=1, clock=self.clock)
        )
        self.id, self.table, self.send = self.rig.state.table, self.rig.table, self.rig.send
        self.robot = Robot(self.rig, self.folder.name, lambda _: None)
        self.shipper = self._stack.enter_context(closing(Shipper(self.table)))

    def stop(self):
        self._stack.close()

    def sync(self):
        """Call the floor until there is nothing more to say."""
        for _ in range(100):
            if self.shipper.call():
                return self
        raise AssertionError("The table and the floor never come to rest")

    def open(self):
        self.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
        self.robot.crew.tray = sum(chip * count for chip, count in TRAY.items())
        return self

    def play(self, rounds=1):
        for _ in range(rounds):
            self.robot.play_round()
        while not self.rig.state.at_rest:  # A card too many was drawn.
            self.robot.step()
        return self

    def rows(self):
        return sealed_rows(self.folder)


class Casino:
    def __init__(self, where, app, url, tokens, scratch, stack):
        self.where = where
        self.database = app.extensions["database"]
        self.app = app
        self.url = url
        self.tokens = dict(tokens)
        self.scratch = scratch
        self.clock = wall_clock  # Of the tables that are run from now on.
        self._stack = stack

    def folder(self, table, game="quick-seven", *, training=False, name=None):
        folder = self.scratch / (name or table)
        create_folder(folder, game, table, training=training)
        settings = folder / "table.toml"
        settings.write_text(settings.read_text().replace('"UTC"', f'"{ZONE}"'))
        return folder

    def run(self, folder):
        box = Box(folder, self.clock)
        self._stack.callback(box.stop)
        return box

    def box(self, table, game="quick-seven", *, training=False):
        """A new table, enrolled and running."""
        folder = self.folder(table, game, training=training)
        self.enrol(folder, self.code(table))
        return self.run(folder)

    def code(self, table):
        return self.command("issue-code", table=table)["message"].split()[-1]

    def enrol(self, folder, code):
        return client.enrol(folder, client.FloorAddress(self.url), code)

    def request(self, method, path, by=MANAGER, **options):
        headers = {"Authorization": f"Bearer {self.tokens[by]}"} if by else {}
        client = self.app.test_client()
        return client.open(path, method=method, headers=headers, buffered=True, **options)

    def api(self, method, path, by=MANAGER, body=None):
        response = self.request(method, f"/api/v1{path}", by, json=body)
        if response.status_code != 200:
            raise Refusal(response.json["error"]["message"], response.json["error"]["code"])
        return response.json

    def get(self, path, by=MANAGER):
        return self.api("GET", path, by)

    def command(self, name, /, by=MANAGER, **body):
        return self.api("POST", f"/commands/{name}", by, {"id": secrets.token_hex(8), **body})

    def press(self, action, by, box=None, **answers):
        """As a page does. With `box`, that table calls, and the command's outcome is asked for."""
        body = {"id": secrets.token_hex(8), **action["body"], **answers}
        outcome = self.command(action["command"], by, **body)
        if box:
            assert outcome["state"] == "queued"
            box.sync()
            outcome = self.command(action["command"], by, **body)
        return outcome

    def actions(self, desk, by):
        """By panel and label."""
        return {
            (panel["title"], action["label"]): action
            for panel in self.get(f"/menus/{desk}", by)["panels"]
            for action in panel.get("actions", ())
        }

    def tiles(self, by=MANAGER):
        return {tile["table"]: tile for tile in self.get("/board", by)["tiles"]}

    def notices(self, by=MANAGER, *, clashes=False):
        """`Box.open` gives every table the same dealer and drop box, which the floor raises."""
        listed = [one for one in self.get("/board", by)["notices"] if clashes or not one["also"]]
        return {one["panel"]["title"]: one["panel"] for one in listed}

    def report(self, name, section, terms=""):
        sections = self.get(f"/reports/{name}?{terms}")["sections"]
        return [row["cells"] for one in sections if one["name"] == section for row in one["rows"]]

    def cli(self, command, *words, **options):
        return tablemgr("floor", command, "--database", self.where, *words, **options)

    def rows(self, table, branch=-1):
        return list(copies(self.database, table)[branch].rows())

    def alarms(self):
        with self.database.reading() as db:
            return {(row.table_id, row.kind) for row in db.execute(select(schema.alarms))}
