"""The demo's background tables. They play by themselves, and leave some work to the desks."""

import logging
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

from tablemgr.files import Section
from tablemgr.games.registry import DEMO_PIT, GAMES
from tablemgr.journal.entries.pit import SlipKind
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.service.devices.wiring import SHOE
from tablemgr.service.folder import create_folder
from tablemgr.service.settings import read_settings
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import DeviceStatus
from tablemgr.training.rig import staff
from tablemgr.training.rig.in_process_table import InProcessTable, in_process_table
from tablemgr.training.robot.croupier import robot_for
from tablemgr.training.robot.pit_crew import PitCrew

BIG_SPENDER = "P100"
BUY_INS = (10, 20, 20, 20, 40)  # In least bets, as in a real pit.
STAGED_S = 150  # Before the clock has caught up, so that it is there when the page opens.
CALL_CHANCE, CALL_ENDS_CHANCE = 0.02, 0.25  # In a round.

log = logging.getLogger(__name__)


class LateClock:
    """It starts in the past, and waiting costs no time until it has caught up."""

    def __init__(self, behind_s: float) -> None:
        self.behind_s = behind_s
        self.halt = threading.Event()

    def __call__(self) -> datetime:
        return datetime.now(UTC) - timedelta(seconds=self.behind_s)

    def wait(self, seconds: float) -> None:
        skipped = min(seconds, self.behind_s)
        self.behind_s -= skipped
        if self.halt.wait(seconds - skipped):
            raise Refusal("The demo is ending")


class IdleCage(PitCrew):
    """Signs at the table only. The cage and the count room are for whoever watches the demo."""

    def keep_tray_stocked(self) -> None:
        if not self.rig.state.books.open_slips:
            super().keep_tray_stocked()

    def finish_paperwork(self) -> None:
        for serial, slip in self.rig.state.books.open_slips.items():
            at_table = [one for one in slip.due if one in ("dealer", "supervisor")]
            for capacity in at_table:
                signer = staff.SUPERVISOR if capacity == "supervisor" else None
                self.rig.send("sign-slip", by=signer, serial=serial, capacity=capacity)
            if at_table:
                self._move_chips(slip.request)

    def ask_for(self, slip: SlipKind, amount: int) -> None:
        self._request(slip, amount)

    def _count_box(self, pulled: int, amount: int) -> None:
        pass


class BackgroundTable:
    def __init__(
        self, rig: InProcessTable, number: int, clock: LateClock, seed: int | None
    ) -> None:
        self.rig = rig
        self.number = number
        self.clock = clock
        self.rng = random.Random(None if seed is None else f"{seed} {number}")
        self.robot = robot_for(rig, self.rng.random(), clock.wait)
        self.crew = self.robot.crew = self.robot.crowd.crew = IdleCage(rig)
        self.robot.crowd.buy_ins = BUY_INS
        # Buy-ins would soon empty the usual tray while the cage is idle.
        self.crew.tray = self.crew.par = self.crew.par * 3
        for staff_id, post in ((staff.DEALER, "Dealer"), (staff.RELIEF, "Relief")):
            own_id = f"{staff_id}{number:03}"  # Or one dealer would be at every table.
            rig.people[staff_id] = rig.people[own_id] = Person(own_id, f"{post} {number}", "dealer")

    def play(self) -> None:
        rig, staged = self.rig, False
        while not self.clock.halt.is_set():
            try:
                self.robot.play_round()
                if not (staged or self.clock.behind_s > STAGED_S or rig.state.held):
                    staged = True
                    if self._stage():
                        return
                elif not self.clock.behind_s:
                    calling = rig.state.floor_called
                    if self.rng.random() < (CALL_ENDS_CHANCE if calling else CALL_CHANCE):
                        rig.send("call-floor", calling=not calling)
            except Refusal as refusal:
                log.debug("The robot at table %d waits: %s", self.number, refusal)
                self.clock.halt.wait(1)

    def _stage(self) -> bool:
        """Something for each of the floor's pages to show. True if it closes the table."""
        rig, number = self.rig, self.number
        if number in (6, 7):  # Neither table alone sees enough for a report.
            seat = min(rig.state.seats)
            rig.send("leave", seat=seat)
            rig.send("sit", seat=seat, player=BIG_SPENDER, player_name=f"Guest {BIG_SPENDER}")
            self.crew.buy_in(seat, 600_000)
            if rig.state.game.banked:
                self.robot.crowd.place_bet(seat)
        elif number % 24 == 8:
            rig.send("call-floor")
        elif number % 24 == 9 and not rig.state.books.open_slips:
            self.crew.ask_for("fill", 500_000)
        elif number % 24 == 12:
            self.robot.close()
            return True
        return False


@contextmanager
def background_table(
    folder: Path, number: int, behind_s: float, seed: int | None
) -> Iterator[BackgroundTable]:
    games = [*GAMES, *islice(cycle(DEMO_PIT), number)][:number]
    game, clock = games[-1], LateClock(behind_s)
    create_folder(folder, game, f"T{number}", training=True, now=clock())
    settings = read_settings(folder)
    examples = GAMES[game].examples
    rules = dict(examples[(games.count(game) - 1) % len(examples)])
    settings = replace(settings, game=GAMES[game].from_settings(Section(rules, "the demo")))
    with in_process_table(folder, settings, None if seed is None else seed + number, clock) as rig:
        if settings.shoe:
            rig.table.writer.note(Happening(f"@{SHOE}", DeviceStatus(SHOE, up=True)))
        yield BackgroundTable(rig, number, clock, seed)
