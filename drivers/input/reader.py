"""Reads one input device through a decoder."""

import time
from collections.abc import Callable

from drivers.device_thread import SILENCE_S, DeviceThread, Heard
from drivers.input.devices import Device, find, open_device, why_not_open
from drivers.input.events import EV_SYN, STUCK_MS, SYN_DROPPED, SYN_REPORT, Decoder


class InputReader(DeviceThread[Heard]):
    """Give `device`, a path, or `phys`, the physical path that tells identical devices apart.
    `node` chooses among the devices of one `phys`.

    While a button has been down for `stuck_ms` the link is reported down. The others still work.
    """

    def __init__(
        self,
        decoder: Decoder[Heard],
        on_inputs: Callable[[list[Heard]], bool],
        on_link: Callable[[bool, str], None],
        *,
        device: str | None = None,
        phys: str | None = None,
        node: int | None = None,
        grab: bool = True,
        silence_s: float = SILENCE_S,
        stuck_ms: float = STUCK_MS,
    ) -> None:
        if bool(device) == bool(phys):
            raise ValueError("An input needs either device or phys, and not both.")
        super().__init__(str(device or phys), on_inputs, on_link)
        self._decoder = decoder
        self._device, self._node, self._grab = device, node, grab
        self._silence_s = silence_s
        self._stuck_s = stuck_ms / 1000
        self._held_since_s: dict[str, float] = {}
        self._dropping = False
        self._state_at_s = 0.0

    def _connect(self) -> None:
        try:
            path = self._device or find(self._name, self._node, self._decoder.suits)
            device = open_device(path, self._grab)
        except OSError as error:
            self._link(False, why_not_open(self._name, error))
            return
        try:
            self._listen(device)
        finally:
            device.close()
        self._deliver(self._decoder.cut_off())
        self._held_since_s = {}
        self._up = None  # It may be down already, but for a stuck button.
        self._link(False, f"{self._name} was unplugged.")

    def _listen(self, device: Device) -> None:
        try:
            self._ask_state(device)
        except OSError:
            return
        while not self._stop.asked:
            heard: list[Heard] = []
            until_stuck_s = self._report_link()
            if self._stop.until_readable(
                device, self._silence_s if self._decoder.mid_frame else until_stuck_s
            ):
                try:
                    self._read(device, heard)
                except OSError:
                    self._deliver(heard)
                    return
            else:
                heard = self._decoder.cut_off()
            self._deliver(heard)

    def _report_link(self) -> float | None:
        """Returns how soon a button that is down now would count as stuck."""
        now_s, known = time.monotonic(), self._held_since_s
        self._held_since_s = {button: known.get(button, now_s) for button in self._decoder.held}
        left_s = {b: since_s + self._stuck_s - now_s for b, since_s in self._held_since_s.items()}
        if stuck := [button for button, left in left_s.items() if left <= 0]:
            self._link(False, f"The button for {stuck[0]} is stuck down.")
        elif fault := self._decoder.fault:
            self._link(False, fault)
        else:
            self._link(True, f"{self._name} is open.")
        return min((left for left in left_s.values() if left > 0), default=None)

    def _read(self, device: Device, heard: list[Heard]) -> None:
        for event in device.read():
            if (event.type, event.code) == (EV_SYN, SYN_DROPPED):
                self._dropping = True
                heard += self._decoder.overflowed()
            elif self._dropping:
                if (event.type, event.code) == (EV_SYN, SYN_REPORT):
                    self._ask_state(device)
            # Events older than the state are part of it. As presses they would come too late.
            elif event.at_s >= self._state_at_s:
                heard += self._decoder.feed(event)

    def _ask_state(self, device: Device) -> None:
        state = device.state()
        self._decoder.reset(state)
        self._dropping, self._state_at_s = False, state.at_s
