"""The players' cards, names, tiers, credit limits and exclusions, which every table gets."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, Row, delete, insert, or_, select

from tablemgr.floor import logbook
from tablemgr.floor.link import versions
from tablemgr.floor.register import clashes, lines
from tablemgr.floor.schema import players
from tablemgr.journal.entries import timestamp
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.staff.players import FormerHolder, Player

PAGE = 500
_NOBODY: dict[str, Any] = dict.fromkeys(players.c.keys()) | {"name": "", "former": "[]"}
_CARD = re.compile(r"[A-Z0-9][A-Z0-9._-]{0,39}")


def checked(card: str, name: str) -> Player:
    card, name = card.strip().upper(), " ".join(name.split())
    if not _CARD.fullmatch(card):
        raise Refusal("A card number is 1 to 40 letters, digits, dots or dashes", "invalid")
    if len(name) > 80 or not name.isprintable():
        raise Refusal("A name is up to 80 printable characters", "invalid")
    return Player(card, name)


class Listing(NamedTuple):
    """What is said of a card. What is None stays as it is."""

    card: str
    name: str
    tier: str | None = None
    credit_limit: int | None = None
    exclusion: str | None = None  # Why. Empty if they are not excluded.


def put(db: Connection, listed: Sequence[Listing | Player], by: str, note: str = "") -> list[str]:
    """Add or change. A removal stays as an empty name, so that it reaches the tables too.

    Returns each change to someone who was listed, and each limit and exclusion.
    """
    said = {
        one.card: one if isinstance(one, Listing) else Listing(one.card, one.name) for one in listed
    }
    first = versions.advance(db, "players_version", len(said))
    numbered, changes, limited = list(enumerate(said, first)), list[str](), []
    for at in range(0, len(numbered), PAGE):
        page = numbered[at : at + PAGE]
        theirs = delete(players).where(players.c.card.in_([card for _, card in page]))
        before = {row.card: row._asdict() for row in db.execute(theirs.returning(players))}
        rows = []
        for version, card in page:
            old = before.get(card) or _NOBODY | {"card": card}
            rows.append(new := _changed(old, said[card]) | {"version": version})
            changes += (f"card {card} {change}" for change in _changes(old, new))
            if old["credit_limit"] != new["credit_limit"]:
                limited.append(card)
        db.execute(insert(players), rows)
    which = f"player {listed[0].card}" if len(said) == 1 else f"{len(said)} players"
    logbook.note(db, by, f"Changed {which}")
    for change in changes:
        logbook.note(db, by, f"On the players' list, {change}{note}")
    if limited:
        lines.lock(db)
        for card in sorted({line.person for line in lines.outstanding(db)} & set(limited)):
            clashes.review_limit(db, card)
    return changes


def _changed(old: dict[str, Any], said: Listing) -> dict[str, Any]:
    if said.name or not old["name"]:
        return old | {key: value for key, value in said._asdict().items() if value is not None}
    player = Player.stored(said.card, "", old["former"] or "[]")
    holder = FormerHolder(old["name"], timestamp(datetime.now(UTC)))
    former = replace(player, former=(*player.former, holder)).former_json
    return _NOBODY | {"card": said.card, "former": former}


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if old["name"] not in ("", new["name"]):
        yield f"is {new['name'] or 'removed'}, and was {old['name']}"
    if not new["name"]:
        return
    if old["name"] and (old["tier"] or "") != (new["tier"] or ""):
        yield f"has the tier {new['tier'] or 'none'}, and had {old['tier'] or 'none'}"
    if old["credit_limit"] != new["credit_limit"]:
        had = "none" if old["credit_limit"] is None else money(old["credit_limit"])
        yield f"has a credit limit of {money(new['credit_limit'])}, and had {had}"
    if (old["exclusion"] or "") != (new["exclusion"] or ""):
        yield f"is excluded: {new['exclusion']}" if new["exclusion"] else "is no longer excluded"


def change(db: Connection, card: str, by: str, note: str = "", **values: Any) -> str:
    """Of someone on the list. Returns the receipt."""
    versions.advance(db, "players_version", 0)  # Locks the list, so that the name stays theirs.
    if not (name := name_of(db, card := card.strip().upper())):
        raise Refusal(f"Card {card} is not on the list", "not-found")
    if not (changes := put(db, [Listing(card, name, **values)], by, note)):
        raise Refusal("That is what is recorded already: nothing is changed")
    return f"{name}: {changes[0]}."


def _player(row: Row[Any]) -> Player:
    player = Player.stored(row.card, row.name, row.former or "[]")
    excluded = bool(row.exclusion)
    return replace(player, tier=row.tier or "", credit_limit=row.credit_limit, excluded=excluded)


def find(db: Connection, card: str) -> Player | None:
    row = db.execute(select(players).filter_by(card=card)).first()
    return _player(row) if row else None


def since(db: Connection, version: int) -> tuple[tuple[Player, ...], int]:
    """The next changes, and the version that they bring a copy to."""
    later = select(players).where(players.c.version > version)
    rows = db.execute(later.order_by(players.c.version).limit(PAGE)).all()
    return tuple(map(_player, rows)), rows[-1].version if rows else version


def search(db: Connection, words: str, most: int) -> list[Listing]:
    """The last to change come first. "excluded" finds those who are."""
    columns = (players.c.card, players.c.name, players.c.tier)
    matches = [column.icontains(words, autoescape=True) for column in columns]
    if words.lower() == "excluded":
        matches.append(players.c.exclusion != "")
    found = select(*(players.c[name] for name in Listing._fields))
    found = found.where(or_(*matches), players.c.name != "").order_by(players.c.version.desc())
    return [Listing(*row) for row in db.execute(found.limit(most))]


def excluded(db: Connection, cards: Collection[str] | None = None) -> dict[str, str]:
    """The name of each who is excluded: among `cards`, or of all."""
    found = select(players).where(players.c.exclusion != "")
    among = found if cards is None else found.where(players.c.card.in_(cards))
    return {row.card: row.name for row in db.execute(among)}


def name_of(db: Connection, card: str) -> str:
    return db.scalar(select(players.c.name).filter_by(card=card.upper())) or ""
