"""A training table: the whole stack, with a simulated shoe on a pty and the API on loopback."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from flask import Flask

from hw_sim.codes import CODE_MAP
from hw_sim.game_shoe import GameShoe
from hw_sim.shoe import SimShoe
from tablemgr.cards import Card
from tablemgr.games.protocol import Game
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.reader import FILE_NAME, Journal
from tablemgr.refusal import BadInput
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.service.devices.shoe_settings import ShoeSettings
from tablemgr.service.devices.wiring import SHOE
from tablemgr.service.folder import create_folder
from tablemgr.service.running import Table, run_table
from tablemgr.service.settings import Settings, WebSettings, read_settings
from tablemgr.service.table_store import Clock, wall_clock
from tablemgr.staff.database import Staff
from tablemgr.table import stops
from tablemgr.table.screen import Receipt, View
from tablemgr.training.rig.base import RunningRig
from tablemgr.training.rig.client import Client
from tablemgr.training.rig.staff import PIN, STAFF
from tablemgr.web.shared.routes import Route
from tablemgr.web.table.server import serving, table_app

PATIENCE_S = 30.0


class TrainingTable(RunningRig):
    shoe: SimShoe

    def __init__(self, table: Table, shoe: SimShoe, app: Flask) -> None:
        super().__init__(table)
        self.shoe = shoe
        self.app = app
        self.url = ""
        self.lock = threading.RLock()  # A person and the robot may both work the table.
        self._clients: dict[str, Client] = {}

    def client(self, staff: str) -> Client:
        if staff not in self._clients or not self.table.staff.credentials.signed_in(
            self._clients[staff].token
        ):
            self._clients.setdefault(staff, Client(self.url)).sign_in(staff, PIN)
        return self._clients[staff]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def post(self, by: str, command: str, body: Mapping[str, Any], approver: str | None) -> Receipt:
        approval = {"approval": {"staff": approver, "pin": PIN}} if approver else {}
        sent = {"id": secrets.token_hex(8), **approval, **body}
        with self.lock:
            answer = self.client(by).request("POST", f"/commands/{command}", sent)
        self._let_detectors_look()
        return msgspec.convert(answer, Receipt)

    def _let_detectors_look(self) -> None:
        """Flat out, their stop would land some steps later, and at another step in each run."""
        if self.table.detectors and self.shoe.crooked:
            self.table.detectors.catch_up(PATIENCE_S)

    def wait_for(self, happened: Callable[[View], object], timeout_s: float = PATIENCE_S) -> bool:
        feed, ends_s = self.table.writer.feed, time.monotonic() + timeout_s
        while not happened((frame := feed.latest).view):
            if feed.closed or (left_s := ends_s - time.monotonic()) <= 0:
                return False
            feed.after(frame.number, left_s)
        return True

    def wait_for_shoe(self, up: bool = True) -> None:
        if not self.wait_for(lambda view: (SHOE, up) in ((d.name, d.up) for d in view.devices)):
            raise TimeoutError("The table did not notice the simulated shoe")

    def draw(self, card: Card | None = None) -> tuple[Card, ...]:
        with self.lock:
            left = super().draw(card)
        self._let_detectors_look()
        return left

    def _draw(self, card: Card | None) -> tuple[Card, ...]:
        before, link = self.view, self.state.devices.get(SHOE)
        doubts = stops.of(self.state, "doubt")
        self.shoe.draw(card)
        if not self.shoe.plugged:
            return self.shoe.last_cards
        one_report = self.shoe.last_fault is None and not isinstance(self.shoe, GameShoe)
        if one_report and not before.shoe.keying:
            if not self.wait_for(partial(self._took_or_doubted, before, doubts)):
                raise TimeoutError(f"The table did not take the card. {self.table.writer.problem}")
        elif self.shoe.last_fault == "unplug":
            self.wait_for(lambda _: self.state.devices.get(SHOE) is not link)
            self.wait_for(lambda view: view.seq == self.state.seq)
            self.wait_for_shoe()
        else:
            # A fault may give any number of reports, or none. The bytes tell when all have come.
            self.wait_until_read()
        return self.shoe.last_cards

    def _took_or_doubted(self, before: View, doubts: list[int], view: View) -> bool:
        state = self.state
        doubted = view.seq == state.seq and stops.of(state, "doubt") != doubts
        return doubted or view.shoe.dealt != before.shoe.dealt

    def wait_until_read(self) -> None:
        self.shoe.settle()
        reader = self.table.devices.shoe
        if not (reader and reader.wait_until_read(self.shoe.bytes_sent, PATIENCE_S)):
            raise TimeoutError(f"The table did not read the shoe. {self.table.writer.problem}")

    def reset_shoe(self) -> None:
        if isinstance(self.shoe, GameShoe) and self.shoe.plugged:
            self.shoe.force_end()
            self.wait_until_read()


def training_settings(folder: Path, game: str, table: str, now: datetime | None = None) -> Settings:
    """Create a training table's folder, or carry on with one. A live table's is refused."""
    if not (folder / FILE_NAME).exists():
        create_folder(folder, game, table, training=True, now=now)
    with Journal(folder) as journal:
        created = journal.created()
    if not created.training:
        raise BadInput(
            f"{folder}: is a live table, and simulated play must never enter its journal"
        )
    if created.game != game:
        raise BadInput(f"{folder}: is a table of {created.game}, not {game}")
    with closing(Staff(folder)) as staff:
        known = {member.id for member in staff.roster.members()}
        for person in STAFF.values():
            if person.id not in known:
                staff.roster.add(person, PIN, by="@table")
    return replace(read_settings(folder), web=WebSettings(port=0))


def shoe_for(game: Game, protocol: str) -> Callable[..., SimShoe]:
    """The simulated shoe runs the game itself where the real one would."""
    if protocol == GameShoe.protocol and game.procedure(House()).follows_shoe:
        return GameShoe
    return partial(SimShoe, protocol)


@contextmanager
def training_table(
    folder: Path,
    settings: Settings,
    *,
    protocol: str = "beetek",
    seed: int | None = None,
    faults: Mapping[str, float] | None = None,
    crooked: str | None = None,
    double_read_ms: int = 0,
    inputs: Sequence[InputSettings] = (),
    clock: Clock = wall_clock,
    routes: Iterable[Route] = (),
    detectors: bool = False,
) -> Iterator[TrainingTable]:
    """`routes` are added to the table's app. `detectors` would stop a shoe stacked on purpose."""
    with ExitStack() as stack:
        make = shoe_for(settings.game, protocol)
        has_cards = settings.game.procedure(settings.house).has_rounds
        decks = settings.game.decks if has_cards else 1  # That shoe is plugged into nothing.
        shoe = stack.enter_context(make(decks, seed, faults=faults, crooked=crooked))
        # Cards come flat out here, so by default two equal ones in a moment are no double read.
        wired = ShoeSettings(shoe.port, protocol, code_map=CODE_MAP, double_read_ms=double_read_ms)
        # Any real devices that table.toml names are left alone.
        settings = replace(settings, shoe=wired if has_cards else None, inputs=tuple(inputs))
        table = stack.enter_context(run_table(folder, settings, clock, detectors=detectors))
        rig = TrainingTable(table, shoe, table_app(table, routes))
        rig.url = stack.enter_context(serving(rig.app))
        stack.callback(rig.close)
        if has_cards:
            rig.wait_for_shoe()
        yield rig
