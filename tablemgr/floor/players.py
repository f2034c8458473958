"""The players' cards and names, which every table gets."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Row, delete, insert, or_, select

from drivers.shoe.code_map import REFORMATTED
from tablemgr.files import read_text
from tablemgr.floor import logbook, versions
from tablemgr.floor.schema import players
from tablemgr.journal.entries import timestamp
from tablemgr.refusal import BadInput, Refusal
from tablemgr.staff.copies import FormerHolder, Player

PAGE = 500
_CARD = re.compile(r"[A-Z0-9][A-Z0-9._-]{0,39}")


def checked(card: str, name: str) -> Player:
    card, name = card.strip().upper(), " ".join(name.split())
    if not _CARD.fullmatch(card):
        raise Refusal("A card number is 1 to 40 letters, digits, dots or dashes", "invalid")
    if len(name) > 80 or not name.isprintable():
        raise Refusal("A name is up to 80 printable characters", "invalid")
    return Player(card, name)


def read_list(path: Path) -> list[Player]:
    """From CSV as a spreadsheet saves it: any separator, title rows, more columns."""
    text = read_text(path)
    for separator in ",;\t|":
        lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = ([cell.strip() for cell in cells] for cells in lines)
            lowered = ([cell.lower() for cell in cells] for cells in rows)
            if head := next((row for row in lowered if {"card", "name"} <= set(row)), None):
                return list(_listed(filter(any, rows), head))
        except (Refusal, csv.Error) as error:
            raise BadInput(f"{path}: line {lines.line_num}: {error}") from None
    raise BadInput(f"{path}: has no line with the headings card and name")


def _listed(rows: Iterable[list[str]], head: list[str]) -> Iterator[Player]:
    card_at, name_at = head.index("card"), head.index("name")
    names: dict[str, str] = {}
    for cells in rows:
        if len(cells) <= max(card_at, name_at) or any(cells[len(head) :]):
            raise Refusal(f"has {len(cells)} cells, not {len(head)}")
        if [cell.lower() for cell in cells] == head:
            continue
        if REFORMATTED.fullmatch(cells[card_at]):
            raise Refusal(f"a spreadsheet has made a number of {cells[card_at]}: format it as text")
        player = checked(cells[card_at], cells[name_at])
        if not player.name:  # It would remove them.
            raise Refusal(f"card {player.card} has no name")
        if names.setdefault(player.card, player.name) != player.name:
            raise Refusal(f"card {player.card} has another name above")
        yield player


def put(db: Connection, listed: Sequence[Player], by: str, note: str = "") -> None:
    """Add or rename. A removal stays as an empty name, so that it reaches the tables too."""
    names = {player.card: player.name for player in listed}
    first = versions.advance(db, "players_version", len(names))
    numbered, now = list(enumerate(names, first)), timestamp(datetime.now(UTC))
    changes = []
    for at in range(0, len(numbered), PAGE):
        page = numbered[at : at + PAGE]
        theirs = delete(players).where(players.c.card.in_([card for _, card in page]))
        before = {row.card: _player(row) for row in db.execute(theirs.returning(players))}
        rows = []
        for version, card in page:
            old, name = before.get(card, Player(card, "")), names[card]
            if old.name and not name:
                old = replace(old, former=(*old.former, FormerHolder(old.name, now)))
            if old.name not in ("", name):
                changes.append(f"card {card} is {name or 'removed'}, and was {old.name}")
            rows.append({"card": card, "name": name, "version": version, "former": old.former_json})
        db.execute(insert(players), rows)
    which = f"player {listed[0].card}" if len(names) == 1 else f"{len(names)} players"
    logbook.note(db, by, f"Changed {which}")
    for change in changes:
        logbook.note(db, by, f"On the players' list, {change}{note}")


def _player(row: Row[Any]) -> Player:
    return Player.stored(row.card, row.name, row.former or "[]")


def find(db: Connection, card: str) -> Player | None:
    row = db.execute(select(players).filter_by(card=card)).first()
    return _player(row) if row else None


def since(db: Connection, version: int) -> tuple[tuple[Player, ...], int]:
    """The next changes, and the version that they bring a copy to."""
    later = select(players).where(players.c.version > version)
    rows = db.execute(later.order_by(players.c.version).limit(PAGE)).all()
    return tuple(map(_player, rows)), rows[-1].version if rows else version


def search(db: Connection, words: str, most: int) -> list[Player]:
    """The last to change come first."""
    columns = (players.c.card, players.c.name)
    matches = or_(*(column.icontains(words, autoescape=True) for column in columns))
    found = select(*columns).where(matches, players.c.name != "")
    return [
        Player(*row) for row in db.execute(found.order_by(players.c.version.desc()).limit(most))
    ]


def name_of(db: Connection, card: str) -> str:
    return db.scalar(select(players.c.name).filter_by(card=card.upper())) or ""
