"""Players and staff from CSV files. A file with a wrong line changes nothing."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tablemgr.floor.database import Database
from tablemgr.floor.people import players, staff
from tablemgr.floor.people.csv_lists import Cells, CsvList, as_typed, read_list
from tablemgr.floor.people.players import Listing
from tablemgr.money import parse_amount
from tablemgr.pit.roles import ROLES, Person
from tablemgr.refusal import BadInput, Refusal
from tablemgr.staff import pins, roster

NAME = ("name", "full name")
CARD = ("card", "card number", "card no", "player card", "player id")
MORE_OF_PLAYERS = (
    ("tier", "level"),
    ("credit limit", "limit", "credit line"),
    ("excluded", "exclusion", "barred", "banned"),
)
STAFF_ID = ("id", "staff id", "staff", "employee id", "employee number")
ROLE = ("role", "position", "job")
YES, NO = ("yes", "y", "true", "1", "x", "excluded"), ("no", "n", "false", "0", "-", "")
IMPORTED = "On an imported list"
# Thousands that cannot be mistaken for decimals. A limit never has three of those.
_GROUPED = re.compile(r"(\d{1,3}(?:([.,' \xa0\u202f])\d{3})(?:\2\d{3})*)((?!\2)[.,]\d{1,2})?")


def read_players(path: Path) -> CsvList[Listing]:
    seen: dict[str, Listing] = {}

    def listing(cells: Cells) -> Listing:
        player = players.checked(as_typed(cells["card"]), cells["name"])
        if not player.name:  # It would remove them.
            raise Refusal(f"card {player.card} has no name")
        tier = " ".join(cells.get("tier", "").split())
        if len(tier) > 80 or not tier.isprintable():
            raise Refusal("a tier is up to 80 printable characters")
        limit, excluded = _limit(cells.get("credit limit", "")), cells.get("excluded", "")
        if excluded.lower() not in (*YES, *NO):
            raise Refusal(f"excluded is yes or no, not {excluded[:30]!r}")
        exclusion = IMPORTED if excluded.lower() in YES else None
        one = Listing(player.card, player.name, tier or None, limit, exclusion)
        if (above := seen.setdefault(one.card, one)) != one:
            other = "another name" if above.name != one.name else "other details"
            raise Refusal(f"card {one.card} has {other} above")
        return one

    read = read_list(path, (CARD, (*NAME, "player name")), MORE_OF_PLAYERS, listing)
    return read._replace(items=list(seen.values()))


def _limit(cell: str) -> int | None:
    if not cell:
        return None
    figure = cell.strip("$€£¥₩₱ \xa0")
    if grouped := _GROUPED.fullmatch(figure):
        whole, separator, decimals = grouped.groups("")
        figure = whole.replace(separator, "") + decimals
    if (limit := parse_amount(figure)) < 0:
        raise Refusal(f"a credit limit cannot be below 0, as {cell} is")
    return limit


def import_players(database: Database, read: CsvList[Listing], by: str) -> Iterator[str]:
    """An empty cell changes nothing, and no file lifts an exclusion."""
    with database.writing() as db:
        barred = players.excluded(db)
        kept = [one.card for one in read.items if one.card in barred and not one.exclusion]
        # The reason that was given on the floor says more than a list does.
        listed = [one._replace(exclusion=None) if one.card in barred else one for one in read.items]
        if listed:
            players.put(db, listed, by)
    yield f"Players added or changed: {len(listed):,}."
    yield read.columns()
    if kept and "excluded" in read.used:
        yield f"Still excluded, until a manager lifts it on the Players page: {', '.join(kept)}."


class NewStaff(NamedTuple):
    person: Person
    pin: str  # Empty if one is to be made.


def read_staff(path: Path) -> CsvList[NewStaff]:
    seen: dict[str, NewStaff] = {}

    def new_staff(cells: Cells) -> NewStaff:
        role = next((one for one in ROLES if one == cells["role"].lower()), None)
        if role is None:
            raise Refusal(f"{cells['role'][:30]!r} is not a role: use {', '.join(ROLES)}")
        name = " ".join(cells["name"].split())
        one = NewStaff(
            roster.checked(Person(as_typed(cells["id"]), name, role)), cells.get("pin", "")
        )
        if one.pin:
            pins.check_form(one.pin)
        if seen.setdefault(one.person.id, one) != one:
            raise Refusal(f"id {one.person.id} has other details above")
        return one

    read = read_list(path, (STAFF_ID, (*NAME, "staff name"), ROLE), (("pin",),), new_staff)
    return read._replace(items=list(seen.values()))


def import_staff(
    database: Database, read: CsvList[NewStaff], by: str, new_pin: Callable[[], str]
) -> Iterator[str]:
    """It only adds. Hashing a PIN is slow, so each person has a transaction of their own."""
    with database.reading() as db:
        known = {one.id: one for one in staff.roster(db).members()}
    new = [one for one in read.items if one.person.id not in known]
    if len(known) + len(new) > roster.MOST_STAFF:
        raise BadInput(f"There can be at most {roster.MOST_STAFF:,} staff. Nobody was added")
    for person, _ in read.items:
        if (old := known.get(person.id)) and old.name != person.name:
            raise BadInput(f"Id {old.id} is {old.name}'s, not {person.name}'s. Nobody was added")
    for person, given in new:
        pin = given or new_pin()
        with database.writing() as db:
            staff.roster(db).add(person, pin, by)
        secret = "" if given else f", with PIN {pin}, shown only now"
        yield f"Added {person.role} {person.id}, {person.name}{secret}."
    for person, _ in read.items:
        if (old := known.get(person.id)) and old.role != person.role:
            yield f"Id {old.id} stays a {old.role}, not a {person.role}: see the Staff page."
    yield f"Staff added: {len(new):,}. There already: {len(read.items) - len(new):,}."
    yield read.columns()
