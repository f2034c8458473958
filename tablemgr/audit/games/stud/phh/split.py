"""Cuts a file into its hands before any is parsed.

So a slip in one hand spoils no other, and only one hand at a time is held as parsed TOML, which can
take a hundred times the memory of its text.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tablemgr.files import Section, parse_toml, read_text
from tablemgr.refusal import BadInput

# More than a file of the largest size can hold, if each has the fields that PHH requires.
MAX_HANDS = 200_000
MAX_HAND_CHARS = 256 * 1024
# A string of many lines is matched too, so that nothing inside it is taken for a heading.
HEADING = re.compile(
    r"""^[ \t]*+\[[ \t]*+(?P<name>[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\][ \t]*+(?:#.*)?$"""
    r"""|=[ \t]*+("{3}|'{3})(?s:.{0,4096}?)\2""",
    re.MULTILINE,
)


class Piece(NamedTuple):
    """One hand's fields, or why it has none."""

    number: int
    fields: Section | BadInput


def split_hands(path: Path) -> Iterator[Piece]:
    text = read_text(path)
    starts = list(islice(_hand_starts(text), MAX_HANDS + 1))
    if len(starts) > MAX_HANDS:
        raise BadInput(f"{path}: holds more than {MAX_HANDS:,} hands: split it")
    count, lines_above, seen = 0, 0, set()
    for start, end in pairwise(chain([0], starts, [len(text)])):
        part = text[start:end]
        for name, fields in _hands_in(part, path, lines_above):
            count += 1
            number = int(name) if re.fullmatch(r"[0-9]{1,15}", name) else count
            if name and name in seen:
                yield Piece(number, BadInput(f"{path}: hand {number}: its heading is used twice"))
            else:
                yield Piece(number, _section(fields, f"{path}: hand {number}"))
            seen.add(name)
        lines_above += part.count("\n")
    if not count:
        raise BadInput(f"{path}: is empty: it holds no hand")


def _hand_starts(text: str) -> Iterator[int]:
    headings = (match for match in HEADING.finditer(text) if match["name"])
    if (first := next(headings, None)) is None:
        return
    # A hand with no heading may have tables of its own, such as [_rules]. Numbers are still hands.
    unheaded = re.search(r"(?im)^[ \t]*+variant[ \t]*+=", text[: first.start()])
    for heading in chain([first], headings):
        if not unheaded or heading["name"].isdecimal():
            yield heading.start()


def _hands_in(
    part: str, path: Path, lines_above: int
) -> Iterator[tuple[str, dict[str, Any] | BadInput]]:
    """By name, which is empty where there is no heading."""
    heading = HEADING.match(part)
    name = (heading["name"] or "").strip("\"'") if heading else ""
    where = f"{path}: hand {name[:20]}" if name else str(path)
    try:
        if len(part) > MAX_HAND_CHARS:
            part = re.sub(r"(?m)^[ \t]*+#.*", "", part).rstrip()
        if len(part) > MAX_HAND_CHARS:
            raise BadInput(f"{where}: is longer than {MAX_HAND_CHARS >> 10} KiB, as no hand is")
        tables = parse_toml(part, where, lines_above)
    except BadInput as refusal:
        yield name, refusal
        return
    loose = [key for key, value in tables.items() if not isinstance(value, dict)]
    if not loose:
        yield from tables.items()
    elif path.suffix.lower() == ".phhs" and "variant" not in map(str.lower, loose):
        why = f"{path}: {loose[0][:40]} is outside any hand. Hands are headed [1], [2] and on"
        yield "", BadInput(why)
    else:
        yield "", tables


def _section(fields: dict[str, Any] | BadInput, where: str) -> Section | BadInput:
    try:
        return fields if isinstance(fields, BadInput) else Section(fields, where)
    except BadInput as refusal:
        return refusal
