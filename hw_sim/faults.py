"""The ways in which the simulated hardware can fail, and when it does."""

import random
from collections import deque
from collections.abc import Mapping

SHOE_FAULTS = {
    "unreadable": "The card leaves, and the shoe says that it could not read it.",
    "late-value": "The value comes in a report after the draw's (angel-eye only).",
    "wrong-card": "The shoe reports another card than the one that left.",
    "double-read": "One card is reported twice.",
    "lost-frame": "The card's report never arrives.",
    "flipped-bit": "One bit of the report is changed on the line.",
    "noise": "One to eight random bytes come before the report.",
    "split-frames": "The report arrives a few bytes at a time.",
    "lost-ack": "The shoe misses the host's acknowledgement, and sends again (ssi only).",
    "unplug": "The cable is out while the card is drawn, and is then plugged in again.",
    "power-cycle": "The shoe loses power part of the way through the report, and starts again.",
    "overdraw": "A second card comes out behind the one that was wanted.",
}
BACCARAT_FAULTS = {
    "wrong-result": "The shoe gives this coup to the wrong side (--baccarat only).",
    "exposed-overdraw": "A card too many follows this coup, and is withdrawn (--baccarat only).",
}
BUTTON_FAULTS = {
    "bounce": "The contact makes and breaks several times in one press.",
    "stuck-button": "The button stays down, and repeats, until it is released.",
}
MAX_INJECTED = 64


class Faults:
    """At most one fault each time. Those injected come first, in order, and then those by rate."""

    def __init__(
        self, known: Mapping[str, str], rates: Mapping[str, float] | None, rng: random.Random
    ) -> None:
        self._known = known
        self._rng = rng
        self._injected: deque[str] = deque()
        self._rates: dict[str, float] = {}
        for name, rate in (rates or {}).items():
            self.set_rate(name, rate)

    def inject(self, name: str) -> None:
        if len(self._injected) >= MAX_INJECTED:
            raise ValueError(f"{MAX_INJECTED} faults are already waiting to happen.")
        self._injected.append(self._checked(name))

    def set_rate(self, name: str, rate: float) -> None:
        rates = self._rates | {self._checked(name): rate}
        if not 0 <= rate <= 1 or sum(rates.values()) > 1 + 1e-9:
            raise ValueError("Fault rates are from 0 to 1, and add up to 1 at most.")
        self._rates = rates

    def next(self) -> str | None:
        if self._injected:
            return self._injected.popleft()
        roll = self._rng.random()
        for name, rate in self._rates.items():
            roll -= rate
            if roll < 0:
                return name
        return None

    def _checked(self, name: str) -> str:
        if name not in self._known:
            raise ValueError(f"The fault must be one of {', '.join(self._known)}, not {name!r}.")
        return name


def parse_rates(text: str) -> dict[str, float]:
    """Reads "noise=0.01,unreadable=2%"."""
    rates = {}
    for item in filter(str.strip, text.lower().split(",")):
        name, _, rate = (part.strip() for part in item.partition("="))
        try:
            rates[name] = float(rate[:-1]) / 100 if rate.endswith("%") else float(rate)
        except ValueError:
            raise ValueError(f"Write a fault as NAME=RATE, like noise=2%, not {item!r}.") from None
    return rates
