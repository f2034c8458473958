"""The demo's simulated buttons: one at each seat, for the first choice on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from hw_sim.faults import BUTTON_FAULTS
from hw_sim.inputs import SimButtons
from tablemgr.games.protocol import Game
from tablemgr.refusal import Refusal
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.table.screen import Prompt

FREE = "free-the-button"
STUCK_MS = 1000  # Sooner than at a real table, as someone is waiting to see it.


class SeatButtons:
    def __init__(self, sim: SimButtons, game: Game) -> None:
        self._sim = sim
        self._stuck: str | None = None
        anything = " or ".join(game.actions)
        keys = {f"KEY_{seat}": f"{seat} {anything}" for seat in game.seats[:9]}
        self.settings = InputSettings(
            "button box", "buttons", sim.device, keys=keys, stuck_ms=STUCK_MS
        )

    def faults(self) -> list[str]:
        return [FREE] if self._stuck else list(BUTTON_FAULTS)

    def inject(self, fault: str, prompt: Prompt) -> None:
        """The seat whose turn it is presses its button, which misbehaves."""
        if self._stuck:
            self._sim.release(self._stuck)
            self._stuck = None
            return
        if prompt.kind != "choice" or not prompt.seat:
            raise Refusal("This presses a seat's button: deal until a seat has to decide")
        key = f"KEY_{prompt.seat}"
        self._sim.inject(fault)
        self._sim.press(key)
        self._stuck = key if fault == "stuck-button" else None


@contextmanager
def seat_buttons(game: Game) -> Iterator[SeatButtons | None]:
    """None on a system without evdev, where the demo runs without them."""
    if find_spec("evdev") is None or not game.actions:
        yield None
        return
    with SimButtons() as sim:
        yield SeatButtons(sim, game)
