"""Dealer keypads and seat buttons: keys to actions."""

import difflib
import re
from collections.abc import Mapping

from drivers.input.events import (
    DEBOUNCE_MS,
    DOWN,
    EV_KEY,
    UP,
    Abilities,
    Decoder,
    DeviceState,
    Event,
    Press,
)

BINDING = re.compile(r"(?:(?:seat\s*)?([1-9][0-9]?)\s+)?([a-z].*)")
KEY_CODES = range(1, 0x300)


def parse_binding(text: str, seat: int | None = None) -> tuple[int | None, str]:
    """Reads "hit", which is for `seat`, or "3 hit"."""
    binding = BINDING.fullmatch(" ".join(text.lower().split()))
    if not binding:
        raise ValueError(f'A binding is an action, like "hit" or "3 hit" for seat 3, not {text!r}.')
    return int(binding[1]) if binding[1] else seat, binding[2]


def binding_words(seat: int | None, action: str) -> str:
    return f'"{action}"' if seat is None else f'"{action}" at seat {seat}'


def key_code(name: str) -> int:
    """A name such as BTN_TRIGGER or KEY_KP1, in any case, or the number of a key that has none."""
    if name.isdecimal() and int(name) in KEY_CODES:
        return int(name)
    codes = _named_keys()
    if name.upper() not in codes:
        near = difflib.get_close_matches(name.upper(), codes, n=1)
        guess = f" Did you mean {near[0]}?" if near else ""
        raise ValueError(f"{name} is not a key, such as BTN_TRIGGER or KEY_KP1.{guess}")
    return codes[name.upper()]


def key_name(code: int) -> str:
    from evdev import ecodes

    names = ecodes.keys.get(code, str(code))
    if isinstance(names, str):
        return names
    # The first key of a group shares its code with the group's name.
    groups = ("BTN_MISC", "BTN_MOUSE", "BTN_JOYSTICK", "BTN_GAMEPAD", "BTN_DIGI", "BTN_WHEEL")
    return max(name for name in names if name not in groups)


def _named_keys() -> dict[str, int]:
    from evdev import ecodes

    return {name: code for name, code in ecodes.ecodes.items() if name[:4] in ("KEY_", "BTN_")}


class Buttons(Decoder[Press]):
    """A press counts at once, but only if its key has been up for `debounce_ms`.

    So bounce on the way down, bounce on the way up, repeats and a stuck key all give one press.
    """

    def __init__(
        self, keys: Mapping[str, str], seat: int | None = None, debounce_ms: float = DEBOUNCE_MS
    ) -> None:
        self.bindings: dict[int, tuple[int | None, str]] = {}
        for name, binding in keys.items():
            if key_code(name) in self.bindings:
                raise ValueError(f"{name} is bound twice, under two names for one key.")
            self.bindings[key_code(name)] = parse_binding(binding, seat)
        if not keys:
            raise ValueError('Buttons need keys, such as { BTN_TRIGGER = "hit" }.')
        self._debounce_s = debounce_ms / 1000
        self._down: set[int] = set()
        self._released_s: dict[int, float] = {}

    @property
    def held(self) -> list[str]:
        return [binding_words(*self.bindings[code]) for code in self._down & set(self.bindings)]

    def suits(self, abilities: Abilities) -> bool:
        return any(code in abilities.keys for code in self.bindings)

    def reset(self, state: DeviceState) -> None:
        self._down = set(state.keys_down)
        self._released_s.clear()

    def feed(self, event: Event) -> list[Press]:
        if event.type != EV_KEY or event.code not in self.bindings:
            return []
        if event.value == UP:
            self._down.discard(event.code)
            self._released_s[event.code] = event.at_s
        elif event.value == DOWN and event.code not in self._down:
            self._down.add(event.code)
            if event.at_s - self._released_s.get(event.code, float("-inf")) >= self._debounce_s:
                return [Press(*self.bindings[event.code], event.at_s)]
        return []
