"""A training floor for the demo, with its staff, players and tables."""

import resource
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tablemgr.floor import commands, server
from tablemgr.floor.database import Database
from tablemgr.floor.link import enrolment
from tablemgr.floor.people import players, staff
from tablemgr.link import client
from tablemgr.link.shipper import Shipper, shipping
from tablemgr.service.running import Table
from tablemgr.service.workers.child import start_child
from tablemgr.training.demo.background_tables import BIG_SPENDER, BackgroundTable, background_table
from tablemgr.training.rig.staff import MANAGER, PIN, STAFF, SUPERVISOR
from tablemgr.training.robot.crowd import REGULARS

CREDIT_LIMIT = 10_000_000

PLAY_BEFORE_S = 20_000  # Shared among the tables, so that the pit has figures from the start.


class DemoFloor:
    def __init__(self, scratch: Path, database: Database, url: str, stack: ExitStack) -> None:
        self.url = url
        self._scratch = scratch
        self._database = database
        self._stack = stack
        self._shippers: list[Shipper] = []

    def join(self, table: Table) -> None:
        with self._database.writing() as db:
            code = enrolment.issue_code(db, table.settings.table, MANAGER)
        client.enrol(table.folder, client.FloorAddress(self.url), code)
        self._shippers.append(self._stack.enter_context(shipping(table)))

    def add_background_tables(
        self, numbers: range, seed: int | None, stop: threading.Event
    ) -> None:
        tables: list[BackgroundTable] = []
        behind_s = min(PLAY_BEFORE_S / max(len(numbers), 1), 1800)
        for number in numbers:
            if stop.is_set():
                return
            made = background_table(self._scratch / f"T{number}", number, behind_s, seed)
            tables.append(self._stack.enter_context(made))
            self.join(tables[-1].rig.table)
        threads = [threading.Thread(target=table.play, daemon=True) for table in tables]

        def halt() -> None:
            for table in tables:
                table.clock.halt.set()
            for thread in threads:
                thread.join()
            for shipper in self._shippers:  # All at once, and not each in its turn.
                shipper.stop()

        for thread in threads:
            thread.start()
        self._stack.callback(halt)


@contextmanager
def demo_floor(scratch: Path, port: int) -> Iterator[DemoFloor]:
    with suppress(ValueError, OSError):  # Each table keeps about eight files open.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 8192)), hard))
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(str(scratch / "floor.db"))))
        database.upgrade()
        _populate(database)
        listener, url = server.listen("127.0.0.1", port)
        with listener:
            module, socket = f"{__package__}.floor_process", listener.fileno()
            process = start_child(module, database.name, socket, pass_fds=[socket])
        stack.enter_context(process)
        yield DemoFloor(scratch, database, url, stack)


def _populate(database: Database) -> None:
    cards = [*(f"P{number:03}" for number in range(REGULARS + 3)), BIG_SPENDER]
    with database.writing() as db:
        staff.set_up_floor(db, STAFF[MANAGER], PIN, training=True)
        for person in STAFF.values():
            if person.id != MANAGER:
                staff.roster(db).add(person, PIN, MANAGER)
        guests = [players.Listing(card, f"Guest {card}", None, CREDIT_LIMIT) for card in cards]
        players.put(db, guests, MANAGER)
    for card in cards[REGULARS:-1]:
        commands.run(database, commands.JoinWaiting(id=card, who=card), STAFF[SUPERVISOR])
