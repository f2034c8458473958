"""Text and TOML as people save them, with errors that name the file, key and what is allowed."""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from tablemgr.money import money, parse_amount
from tablemgr.refusal import BadInput

MAX_FILE_BYTES = 16 * 1024 * 1024
# The first that fits is taken, because a file of a few names is too short to guess from.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
MAX_DEPTH, MAX_DIGITS = 16, 40
# tomllib takes time and memory by the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){64}""")
Word = TypeVar("Word", bound=str)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(raw) > most:
        raise BadInput(f"{path}: is larger than {most >> 20} MiB")
    return raw


def read_text(path: Path, kind: str = "text") -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, with any line ends."""
    raw = read_bytes(path, MAX_FILE_BYTES)
    text = _decoded(raw)
    if "\0" in text:
        raise BadInput(f"{path}: is not a text file: save it as {kind}, in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(raw: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return raw.decode("utf-8-sig")
    from charset_normalizer import from_bytes  # It takes 2 MB, which a table seldom needs.

    readings = from_bytes(raw, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))


def read_toml(path: Path) -> dict[str, Any]:
    """Fractions come back as Decimal, so that money never passes through a float."""
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, where: str, lines_above: int = 0) -> dict[str, Any]:
    """`text` may be a part of a file, with `lines_above` it."""
    try:
        if _LONG_KEY.search(text):
            raise RecursionError
        values = tomllib.loads(text, parse_float=Decimal)
        _check_size(values, MAX_DEPTH)
    except RecursionError:
        raise BadInput(f"{where}: is nested more than {MAX_DEPTH} deep") from None
    except tomllib.TOMLDecodeError as error:
        hint = ' Use straight quotes ("), not curly ones.' if set(text) & set("“”‘’") else ""
        hint += " It has a no-break space: type a plain one." if "\xa0" in text else ""
        why = re.sub(r"(?<=\(at line )\d+", lambda n: str(int(n[0]) + lines_above), str(error))
        raise BadInput(f"{where}: is not valid TOML: {why}.{hint}") from None
    except (ValueError, ArithmeticError):
        raise BadInput(f"{where}: has a number of more than {MAX_DIGITS} digits") from None
    return values


def _check_size(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if not depth:
            raise RecursionError
        for part in value.values() if isinstance(value, dict) else value:
            _check_size(part, depth - 1)
    elif (isinstance(value, int) and abs(value) >= 10**MAX_DIGITS) or (
        isinstance(value, Decimal) and abs(value.adjusted()) >= MAX_DIGITS
    ):
        raise OverflowError


class Section:
    """One TOML table, read key by key. Keys and fixed words match in any letter case.

    A getter without a `default` makes its key required.
    """

    def __init__(self, values: Mapping[str, Any], where: str, prefix: str = "") -> None:
        self.where = where
        self.prefix = prefix
        self.values: dict[str, Any] = {}
        for key, value in values.items():
            if key.lower() in self.values:
                raise self.wrong(key, "is given twice")
            self.values[key.lower()] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def wrong(self, key: str, problem: str) -> BadInput:
        return BadInput(f"{self.where}: {self.prefix}{key} {problem}")

    def only(self, *keys: str) -> "Section":
        """Call this first, so that a misspelt key is named rather than missed."""
        for key in self.values:
            if key not in keys:
                near = difflib.get_close_matches(key, keys, n=1)
                guess = f" Did you mean {near[0]}?" if near else ""
                raise self.wrong(key, f"is not a setting.{guess} Allowed: {', '.join(keys)}")
        return self

    def integer(self, key: str, least: int, most: int, default: int | None = None) -> int:
        allowed = f"a whole number from {least} to {most}"
        value = self._get(key, allowed, default)
        if type(value) is not int or not least <= value <= most:
            raise self._must_be(key, allowed)
        return value

    def amount(self, key: str, least: int = 0, default: int | None = None) -> int:
        """Major units in the file; minor units in `least`, `default` and the result."""
        if key not in self and default is not None:
            return default
        return self.to_amount(key, self._get(key, "an amount, like 10 or 2.50", None), least)

    def to_amount(self, key: str, value: object, least: int = 0) -> int:
        """For an amount inside the list or table at `key`."""
        try:
            amount = parse_amount(value)
        except BadInput as error:
            raise self.wrong(key, f"is wrong: {error}") from None
        if amount < least:
            raise self.wrong(key, f"must be at least {money(least)}, not {money(amount)}")
        return amount

    def in_chips(self, key: str, amount: int, chip: int) -> int:
        """An amount that was read at `key`, if it is a whole number of chips."""
        if amount % chip:
            problem = f"must be a multiple of the chip, {money(chip)}, not {money(amount)}"
            raise self.wrong(key, problem)
        return amount

    def basis_points(self, key: str, most: int, default: int | None = None) -> int:
        """A percentage in the file; its hundredths in `most`, `default` and the result."""
        if key not in self and default is not None:
            return default
        allowed = f"from 0 to {money(most)}, with two decimals at most"
        value = self._get(key, allowed, None)
        # A percentage is written as money is, so this gives its hundredths.
        with suppress(BadInput):
            if 0 <= (hundredths := parse_amount(value)) <= most:
                return hundredths
        raise self._must_be(key, allowed)

    def flag(self, key: str, default: bool) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            raise self._must_be(key, "true or false")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        value = self._get(key, "text in quotes", default)
        if not isinstance(value, str):
            raise self._must_be(key, "text in quotes")
        return value.strip()

    def choice(self, key: str, words: Sequence[Word], default: Word | None = None) -> Word:
        allowed = "one of " + ", ".join(words)
        value = self._get(key, allowed, default)
        for word in words:
            if isinstance(value, str) and value.strip().lower() == word.lower():
                return word
        raise self._must_be(key, allowed)

    def items(self, key: str, default: Sequence[Any] | None = None) -> list[Any]:
        value = self._get(key, "a list in square brackets", default)
        if not isinstance(value, list | tuple):
            raise self._must_be(key, "a list in square brackets")
        return list(value)

    def section(self, key: str) -> "Section":
        """A table that is absent reads as empty."""
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self._must_be(key, f"a table, [{self.prefix}{key}]")
        return Section(value, self.where, f"{self.prefix}{key}.")

    def sections(self, key: str) -> list["Section"]:
        """The tables of `[[key]]`."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
            raise self._must_be(key, f"tables, each headed [[{self.prefix}{key}]]")
        return [
            Section(one, self.where, f"{self.prefix}{key}[{number}].")
            for number, one in enumerate(tables, 1)
        ]

    def _get(self, key: str, allowed: str, default: object) -> Any:
        if key not in self and default is None:
            raise self.wrong(key, f"is missing: it must be {allowed}")
        return self.values.get(key, default)

    def _must_be(self, key: str, allowed: str) -> BadInput:
        value = self.values[key]
        shown = f'"{value}"' if isinstance(value, str) else str(value)
        return self.wrong(key, f"must be {allowed}, not {shown[:60]}")
