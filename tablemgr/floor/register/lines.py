"""Reading the register's lines, and the lock that is held while they change."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, select

from tablemgr.floor.schema import open_markers, players, register, register_head, typed_names
from tablemgr.link.wire import MOST_LINES, Copied
from tablemgr.pit.people import player_label
from tablemgr.pit.register import OF_MARKERS, ON_PAPER, Line, Marker, markers


def lock(db: Connection) -> int:
    """After any table's row, never before. Returns the last version."""
    return int(db.execute(select(register_head.c.version).with_for_update()).scalar_one())


def line(row: Row[Any]) -> Line:
    return Line(*(getattr(row, name) for name in Line.__struct_fields__))


def find(db: Connection, *where: ColumnElement[bool]) -> list[Line]:
    """Without the training tables of a live floor."""
    found = select(register).where(~register.c.apart, *where)
    return [line(row) for row in db.execute(found.order_by(register.c.time, register.c.place))]


def marker(db: Connection, number: str) -> Marker:
    return markers(find(db, register.c.number == number)).get(number, Marker(number))


def outstanding(db: Connection) -> list[Line]:
    """Every line of the markers that are not repaid."""
    return find(db, register.c.number.in_(select(open_markers.c.number)))


def of_markers_of(db: Connection, person: str) -> list[Line]:
    theirs = select(register.c.number).filter_by(person=person)
    return find(db, register.c.number.in_(theirs.where(register.c.tender.in_(OF_MARKERS))))


def numbers_owed(db: Connection, person: str) -> list[str]:
    """The numbers of the markers that they have yet to repay, in any currency."""
    return [
        number
        for number, one in markers(of_markers_of(db, person)).items()
        if any(debt.issue.person == person for debt in one.debts())
    ]


def since(db: Connection, copied: Copied, head: int, *, apart: bool) -> tuple[list[Line], int]:
    """The next changes for a table, and the version that they bring its copy to."""
    wanted = register.c.tender.in_(ON_PAPER) | (register.c.day >= copied.first_day)
    newer = register.c.version.between(copied.version + 1, head)
    later = select(register).filter_by(apart=apart).where(newer, wanted)
    rows = db.execute(later.order_by(register.c.version).limit(MOST_LINES)).all()
    return [*map(line, rows)], rows[-1].version if len(rows) == MOST_LINES else head


def names(db: Connection, people: Collection[str]) -> dict[str, str]:
    """From the players' list, or else as it was last typed at a table."""
    typed = select(typed_names).where(typed_names.c.player.in_(people))
    found = dict.fromkeys(people, "")
    found |= {row.player: row.name for row in db.execute(typed.order_by(typed_names.c.time))}
    listed = select(players).where(players.c.card.in_(people), players.c.name != "")
    return found | {row.card: row.name for row in db.execute(listed)}


def labels(db: Connection, people: Collection[str]) -> dict[str, str]:
    return {one: player_label(one, name) for one, name in names(db, people).items()}
