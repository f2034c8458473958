"""The demo: training tables that are ready to deal, with a panel that works the simulated shoe."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from flask import current_app
from msgspec import Struct

from hw_sim.deck import CROOKED
from hw_sim.faults import SHOE_FAULTS
from tablemgr.pit.roles import EVERYONE, Person
from tablemgr.refusal import Refusal
from tablemgr.service.settings import WebSettings
from tablemgr.table.commands.base import CardValue, Word
from tablemgr.table.screen import Link
from tablemgr.training.demo.seat_buttons import SeatButtons, seat_buttons
from tablemgr.training.rig.full_table import TrainingTable, training_settings, training_table
from tablemgr.training.rig.staff import PIN, STAFF
from tablemgr.training.robot.croupier import robot_for
from tablemgr.web.shared.routes import API, OPEN, Routes

PACE = 0.4  # Of a real dealer's time.
LONGEST_PAUSE_S = 2.5
ROUNDS_A_DAY = 60
HONEST = "honest-shoe"

log = logging.getLogger(__name__)
routes = Routes()


class Demo:
    def __init__(self, rig: TrainingTable, seed: int | None, buttons: SeatButtons | None) -> None:
        self.rig = rig
        self.buttons = buttons
        self.tables: list[Link] = []
        self._seed = seed
        self._halt = threading.Event()
        self._thread: threading.Thread | None = None
        self._switch = threading.Lock()

    @property
    def auto(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def make_ready(self) -> None:
        """Open the table, shuffle, and seat some players."""
        robot = robot_for(self.rig, self._seed, wait=lambda _: None)
        while self.rig.view.prompt.kind not in ("ready", "open"):
            robot.step()

    def faults(self) -> list[str]:
        # The demo's shoe speaks beetek, which has no acknowledgements and no late values.
        faults = [fault for fault in SHOE_FAULTS if fault not in ("late-value", "lost-ack")]
        faults += [*CROOKED, HONEST] if self.rig.shoe.crooked else CROOKED
        return faults + (self.buttons.faults() if self.buttons else [])

    def inject(self, fault: str) -> None:
        if fault not in self.faults():
            raise ValueError(f"The fault must be one of {', '.join(self.faults())}.")
        if fault in SHOE_FAULTS:
            self.rig.shoe.inject(fault)
        elif fault in (*CROOKED, HONEST):
            self.rig.shoe.set_crooked(None if fault == HONEST else fault)
        elif self.buttons:
            with self.rig.lock:
                self.buttons.inject(fault, self.rig.view.prompt)

    def set_auto(self, auto: bool) -> None:
        with self._switch:
            if auto and not self.auto:
                self._halt.clear()
                self._thread = threading.Thread(target=self._play, name="robot", daemon=True)
                self._thread.start()
            elif not auto and self._thread:
                self._halt.set()
                self._thread.join()

    def _play(self) -> None:
        robot = robot_for(self.rig, f"{self._seed} {self.rig.state.seq}", self._pause)
        rounds = count(self.rig.state.rounds + 1)
        while not self._halt.is_set():
            try:
                if robot.step() and next(rounds) % ROUNDS_A_DAY == 0:
                    robot.close()
                    self._halt.wait(LONGEST_PAUSE_S * 2)
            except (Refusal, OSError) as error:  # Someone else is working the table, too.
                log.debug("The robot waits: %s", error)
                self._halt.wait(1)

    def _pause(self, seconds: float) -> None:
        self._halt.wait(min(seconds * PACE, LONGEST_PAUSE_S))
        if self._halt.is_set() or not self.rig.shoe.plugged:
            raise Refusal("The robot is off, or the shoe is unplugged")


@contextmanager
def demo_table(folder: Path, game: str, table: str, port: int, seed: int | None) -> Iterator[Demo]:
    settings = replace(training_settings(folder, game, table), web=WebSettings(port=port))
    with ExitStack() as stack:
        buttons = stack.enter_context(seat_buttons(settings.game))
        inputs = [buttons.settings] if buttons else []
        rig = stack.enter_context(
            training_table(
                folder, settings, seed=seed, inputs=inputs, routes=routes, detectors=True
            )
        )
        demo = rig.app.extensions["demo"] = Demo(rig, seed, buttons)
        demo.make_ready()
        try:
            yield demo
        finally:
            demo.set_auto(False)


class Trainee(Person, frozen=True):
    pin: str


class Simulator(Struct):
    staff: list[Trainee]
    tables: list[Link]
    faults: list[str]
    plugged: bool
    auto: bool
    has_shoe: bool


class DrawCard(Struct, forbid_unknown_fields=True):
    card: CardValue | None = None


class InjectFault(Struct, forbid_unknown_fields=True):
    fault: Word


class Plug(Struct, forbid_unknown_fields=True):
    plugged: bool


class Auto(Struct, forbid_unknown_fields=True):
    auto: bool


def _demo() -> Demo:
    if "demo" not in current_app.extensions:
        raise Refusal("The demo is starting", "busy")
    demo: Demo = current_app.extensions["demo"]
    return demo


def _with_shoe() -> Demo:
    if not _demo().rig.state.procedure.has_rounds:
        raise Refusal("This table has no shoe")
    return _demo()


@routes.add("GET", f"{API}/demo", OPEN, answer=Simulator)
def simulator() -> Simulator:
    """Only in the demo: the training staff, and the simulated shoe."""
    demo = _demo()
    staff = [Trainee(person.id, person.name, person.role, PIN) for person in STAFF.values()]
    shoe = (demo.faults(), demo.rig.shoe.plugged)
    return Simulator(staff, demo.tables, *shoe, demo.auto, demo.rig.state.procedure.has_rounds)


@routes.add("POST", f"{API}/demo/draw", EVERYONE, body=DrawCard, answer=Simulator)
def draw(body: DrawCard) -> Simulator:
    """Only in the demo: draw from the simulated shoe. The answer does not say which card."""
    with suppress(TimeoutError):  # The screen says why the card did not arrive.
        _with_shoe().rig.draw(body.card)
    return simulator()


@routes.add("POST", f"{API}/demo/fault", EVERYONE, body=InjectFault, answer=Simulator)
def fault(body: InjectFault) -> Simulator:
    """Only in the demo: spoil the next draw, the next shuffle, or a press of a seat's button."""
    try:
        _with_shoe().inject(body.fault)
    except ValueError as error:
        raise Refusal(str(error), "invalid") from None
    return simulator()


@routes.add("POST", f"{API}/demo/plug", EVERYONE, body=Plug, answer=Simulator)
def plug(body: Plug) -> Simulator:
    """Only in the demo: pull the shoe's cable out, or plug it in."""
    rig = _with_shoe().rig
    with rig.lock:
        if body.plugged != rig.shoe.plugged:
            (rig.shoe.plug if body.plugged else rig.shoe.unplug)()
            rig.wait_for_shoe(body.plugged)
    return simulator()


@routes.add("POST", f"{API}/demo/auto", EVERYONE, body=Auto, answer=Simulator)
def auto(body: Auto) -> Simulator:
    """Only in the demo: let the table play by itself, or stop it."""
    _demo().set_auto(body.auto)
    return simulator()
