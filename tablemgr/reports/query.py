"""What is asked of a report. Pages, the API and the command line all give it as text."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import date
from typing import Any, Literal, get_args

from msgspec import Struct

from tablemgr.games.registry import GAMES
from tablemgr.money import parse_amount
from tablemgr.refusal import BadInput

By = Literal["day", "shift", "month", "year", "table", "game", "dealer", "hour"]
SPANS = ("month", "year", "all")
KINDS = (
    "void",
    "correction",
    "keyed-card",
    "override",
    "mispay",
    "ruling",
    "stop",
    "device",
    "sign-in",
    "alert",
    "difference",
    "marker",
    "coupon",
    "cards-looked",
)
CHOICES: dict[str, Collection[str]] = {
    "span": SPANS,
    "by": get_args(By),
    "game": GAMES.keys(),  # A view, which follows the registry.
    "kind": KINDS,
}


class Query(Struct, frozen=True, omit_defaults=True):
    """With no days, it is the last gaming day with play. `span` reaches back from the last day."""

    first: date | None = None
    last: date | None = None
    span: str = ""
    table: str = ""
    game: str = ""
    by: By = "day"
    shift: str = ""
    kind: str = ""
    rounds: tuple[int, int] | None = None
    since: str = ""  # Local HH:MM.
    until: str = ""
    seat: int = 0
    player: str = ""
    dealer: str = ""
    least: int | None = None
    most: int | None = None


def read_query(terms: Mapping[str, str]) -> Query:
    """Empty terms are left out, as a form sends them."""
    fields: dict[str, Any] = {}
    given = {key: text.strip() for key, text in terms.items() if text.strip()}
    for key, text in given.items():
        if key not in TERMS:
            raise BadInput(f"{key[:30]!r} is not a term of a report: use {', '.join(TERMS)}")
        try:
            if len(text) > 80 or not text.isprintable():
                raise BadInput("write at most 80 characters, on one line")
            if key in CHOICES and text not in CHOICES[key]:
                raise BadInput(f"{text!r} is not one of {', '.join(CHOICES[key])}")
            fields[key] = TERMS[key](text)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None
    for one, other in (("day", "from"), ("day", "to"), ("span", "from")):
        if one in given and other in given:
            raise BadInput(f"Give {one} or {other}, not both")
    day = fields.pop("day", None)
    first = fields.pop("from", None if "span" in given else day)
    query = Query(first, fields.pop("to", day), **fields)
    if query.first and query.last and query.first > query.last:
        raise BadInput(f"from: {query.first} is after the last day, {query.last}")
    if query.least is not None and query.most is not None and query.least > query.most:
        raise BadInput("least: it is above most")
    return query


def parse_day(text: str) -> date:
    try:
        if re.fullmatch(r"(19[7-9]|2[0-9]{2})[0-9]-[0-9]{2}-[0-9]{2}", text):
            return date.fromisoformat(text)
    except ValueError:
        pass
    raise BadInput(f"{text!r} is not a day: write it like 2026-03-31")


def _clock(text: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
        raise BadInput(f"{text!r} is not a time of day: write it like 21:30")
    return text.zfill(5)


def _rounds(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,12})(?: *[-–] *([0-9]{1,12}))?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise BadInput(f"{text!r} is not a round or a run of them: write it like 120 or 120-150")
    return int(match[1]), int(match[2] or match[1])


def _seat(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]?", text):
        raise BadInput(f"{text!r} is not a seat's number")
    return int(text)


def _amount(text: str) -> int:
    if (amount := parse_amount(text)) < 0:
        raise BadInput("write the amount with no sign: wins and losses both match")
    return amount


TERMS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("day", "from", "to"), parse_day),
    **dict.fromkeys((*CHOICES, "table", "shift", "player", "dealer"), str),
    **dict.fromkeys(("since", "until"), _clock),
    **dict.fromkeys(("least", "most"), _amount),
    "rounds": _rounds,
    "seat": _seat,
}
