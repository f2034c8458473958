"""An in-process training table: the real rules, journal and writer, with no pty and no pages."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hw_sim.deck import Stack
from tablemgr.cards import Card
from tablemgr.journal.writer import JournalWriter
from tablemgr.service.devices.wiring import SHOE
from tablemgr.service.folder import load_key
from tablemgr.service.running import Table
from tablemgr.service.settings import Settings
from tablemgr.service.table_store import Clock, TableStore, wall_clock
from tablemgr.service.writer import Writer
from tablemgr.staff.database import Staff
from tablemgr.table.decide import Happening, Request
from tablemgr.table.inputs import ShoeReport, ShoeReports, Start
from tablemgr.table.screen import Receipt
from tablemgr.training.rig.base import RunningRig, decode_command


class InProcessTable(RunningRig):
    shoe: Stack

    def __init__(self, table: Table, seed: int | None) -> None:
        super().__init__(table)
        self.shoe = Stack(table.settings.game.decks or 1, seed)

    def post(self, by: str, command: str, body: Mapping[str, Any], approver: str | None) -> Receipt:
        decoded = decode_command(command, {"id": secrets.token_hex(8), **body})
        second = self.people[approver] if approver else None
        return self.table.writer.command(
            self.table.informed(Request(decoded, self.people[by], second))
        )

    def _draw(self, card: Card | None) -> tuple[Card, ...]:
        drawn = self.shoe.draw(card)
        read = ShoeReports((ShoeReport(SHOE, "card", drawn),))
        self.table.writer.note(Happening(f"@{SHOE}", read))
        return (drawn,)


@contextmanager
def in_process_table(
    folder: Path, settings: Settings, seed: int | None = None, clock: Clock = wall_clock
) -> Iterator[InProcessTable]:
    with ExitStack() as stack:
        journal = stack.enter_context(closing(JournalWriter(folder, load_key(folder))))
        journal.db.execute("PRAGMA synchronous = OFF")  # A hundred of these share one disk.
        store = TableStore(journal, clock)
        start = Start(version("tablemgr"), settings.game, settings.house)
        store.happen(Happening("@table", start))
        staff = stack.enter_context(closing(Staff(folder)))
        writer = Writer(store)
        stack.callback(writer.stop)
        yield InProcessTable(Table(folder, settings, writer, staff), seed)
