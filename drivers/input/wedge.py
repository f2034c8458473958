"""Scanners that type their codes as a US keyboard would, or as Alt and keypad numbers."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from drivers.input.events import DOWN, EV_KEY, UP, Abilities, Decoder, DeviceState, Event, Heard
from drivers.shoe.codec import CUT_OFF
from drivers.shoe.reports import Report
from drivers.shoe.scans import DOUBLE_READ_MS, NO_ENDING, Scans, UnmappedScans, without_aim_prefix

MAX_CHARS = 256
ENTER = 28
# Enter, the keypad's Enter, Tab, and Down, which some scanners press for a line feed.
CONTROL_KEYS = {ENTER: "\r", 96: "\r", 15: "\t", 108: "\n"}
STX, ENDINGS = "\x02", ("\r", "\n", "\t", "\x03")
CTRLS, ALTS = frozenset({29, 97}), frozenset({56, 100})
KEYPAD = range(71, 84)
MAX_ALT_DIGITS = 4
SHIFTS = frozenset({42, 54})
MODIFIERS = SHIFTS | CTRLS | ALTS
LOCKS = (58, 69)  # Some scanners set Caps Lock and Num Lock before they type.
# Key codes run along the rows of the keyboard: a row's first code, its keys, and with Shift.
ROWS = (
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (55, "*", "*"),
    (57, " ", " "),
    (71, "789-456+1230.", "789-456+1230."),
    (98, "/", "/"),
)
CHARACTERS = {
    first + n: pair
    for first, plain, shifted in ROWS
    for n, pair in enumerate(zip(plain, shifted, strict=True))
}


ODD_KEY = (
    "The scanner pressed a key that is in no code, so a scan was lost. "
    "Set its keyboard country to US, with no prefix and Enter as its suffix."
)


@dataclass(frozen=True, slots=True)
class Badge:
    """A credential, so it stays out of the repr."""

    code: str = field(repr=False)


class Keyboard:
    """From keys to characters. None stands for a key that types nothing that we know."""

    def __init__(self, keys_down: frozenset[int] = frozenset()) -> None:
        self._held = MODIFIERS & keys_down
        self.alt_digits = ""

    def feed(self, key: int, value: int) -> list[str | None]:
        if key in MODIFIERS:
            self._held = self._held - {key} if value == UP else self._held | {key}
            return self._alt_code() if value == UP and key in ALTS else []
        if value != DOWN or key in LOCKS:
            return []
        if key in CONTROL_KEYS or key not in CHARACTERS:
            return [CONTROL_KEYS.get(key)]
        plain, shifted = CHARACTERS[key]
        if self._held & ALTS:
            if key not in KEYPAD or not plain.isdigit() or len(self.alt_digits) == MAX_ALT_DIGITS:
                return [None]
            self.alt_digits += plain
            return []
        if self._held & CTRLS:
            # Ctrl+A is character 1, so Ctrl+J is a line feed and Ctrl+M a carriage return.
            return [chr(ord(plain) - ord("a") + 1) if plain.isalpha() else None]
        return [shifted if self._held & SHIFTS else plain]

    def _alt_code(self) -> list[str | None]:
        digits, self.alt_digits = self.alt_digits, ""
        return [chr(int(digits))] if digits else []


class Wedge(Decoder[Heard]):
    def __init__(self) -> None:
        self._keyboard = Keyboard()
        self._typed = ""
        self._damage: str | None = None  # Why what is being typed cannot be trusted.

    @property
    def mid_frame(self) -> bool:
        return bool(self._typed or self._damage or self._keyboard.alt_digits)

    def suits(self, abilities: Abilities) -> bool:
        return ENTER in abilities.keys

    def reset(self, state: DeviceState) -> None:
        self._keyboard = Keyboard(state.keys_down)

    def feed(self, event: Event) -> list[Heard]:
        typed = self._keyboard.feed(event.code, event.value) if event.type == EV_KEY else []
        return [heard for character in typed for heard in self._type(character, event.at_s)]

    def _type(self, character: str | None, at_s: float) -> list[Heard]:
        if character == STX or (character in ENDINGS and self._damage):
            return self.cut_off()
        if character in ENDINGS:
            typed, self._typed = self._typed, ""
            return self._scanned(typed, at_s) if typed else []
        if character and " " <= character <= "~" and len(self._typed) < MAX_CHARS:
            self._typed += character
        else:
            self._typed = self._typed or "?"
            self._damage = self._damage or ODD_KEY
        return []

    def cut_off(self) -> list[Heard]:
        typed, damage = self._typed + self._keyboard.alt_digits, self._damage
        self._typed, self._keyboard.alt_digits, self._damage = "", "", None
        return self._lost(damage or NO_ENDING) if typed else []

    def overflowed(self) -> list[Heard]:
        # What follows at once may be only the end of a code.
        self._typed, self._damage = "", CUT_OFF.detail
        return self._lost(CUT_OFF.detail)

    @abstractmethod
    def _scanned(self, code: str, at_s: float) -> list[Heard]: ...

    @abstractmethod
    def _lost(self, why: str) -> list[Heard]: ...


class CardWedge(Wedge[Report]):
    """Reports what a `line` shoe would."""

    def __init__(
        self,
        code_map: Mapping[str, str],
        double_read_ms: float = DOUBLE_READ_MS,
        suppress_ms: float = 0,
    ) -> None:
        super().__init__()
        self._scans = Scans(code_map, double_read_ms, suppress_ms)

    def _scanned(self, code: str, at_s: float) -> list[Report]:
        return self._scans.read(code.encode(), at_s)

    def _lost(self, why: str) -> list[Report]:
        return [Report("doubt", detail=why)]


class UnmappedWedge(CardWedge):
    """For commissioning, before there is a map: a report's `card` is the code itself."""

    def __init__(self) -> None:
        super().__init__({})
        self._scans = UnmappedScans()


class BadgeWedge(Wedge[Badge]):
    """A damaged scan is dropped: its owner sees nothing happen, and scans again."""

    def _scanned(self, code: str, at_s: float) -> list[Badge]:
        return [Badge(without_aim_prefix(code))]

    def _lost(self, why: str) -> list[Badge]:
        return []
