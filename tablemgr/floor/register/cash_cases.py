"""Cash reports: whose gaming day calls for one, and what the cash desk has done about it.

A case stays until its report is filed, however many days that takes.
"""

import time
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, insert, select, update

from tablemgr.floor import logbook
from tablemgr.floor.feed.desk_steps import queue_cash_step
from tablemgr.floor.pit import running_totals
from tablemgr.floor.pit.table_status import EnrolledTable
from tablemgr.floor.register import lines
from tablemgr.floor.schema import cash_cases, cash_steps, register, staff
from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import money
from tablemgr.pit.cash import CASH
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.register import Line
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import natural_order

What = Literal["identified", "filed"]
State = Literal["due", "to-amend", "filed"]
OPEN: tuple[State, ...] = ("due", "to-amend")
STEP_NAMES = {"identified": "Identification seen", "filed": "Report filed"}


class Key(NamedTuple):
    day: str
    person: str
    currency: str


class Case(NamedTuple):
    key: Key
    name: str
    cash_in: int
    cash_out: int
    tables: str
    state: State
    due_by: date
    days_left: int  # Below 0 once that day is past.
    identified: Row[Any] | None
    filed: Row[Any] | None

    @property
    def is_overdue(self) -> bool:
        return self.state == "due" and self.days_left < 0

    def amounts(self, *, with_currency: bool) -> str:
        unit = f" {self.key.currency}" if with_currency else ""
        both = {"in": self.cash_in, "out": self.cash_out}
        said = [f"{money(total)}{unit} {way}" for way, total in both.items() if total]
        return f"{' and '.join(said)}, at {self.tables}" if said else "no cash"


def step_name(what: What, state: State) -> str:
    """Of a step that is taken for a case in this state."""
    return "Amendment filed" if (what, state) == ("filed", "to-amend") else STEP_NAMES[what]


def review(db: Connection, touched: Sequence[Line]) -> None:
    # A report may have been filed for a stranger under their own id, before they were joined.
    keys = {
        Key(one.day, person, one.currency)
        for one in touched
        if one.tender in CASH
        for person in (one.person, one.player)
    }
    for key in keys:
        _work_out(db, key)


def _work_out(db: Connection, key: Key) -> None:
    rows = db.execute(_cash_of_the_day(key).filter_by(person=key.person)).all()
    totals = {"cash_in": 0, "cash_out": 0}
    for row in rows:
        totals[f"cash_{CASH[row.tender]}"] += row.amount
    ids = {key.person, *(row.player for row in rows)}
    made = select(cash_steps).filter_by(day=key.day, currency=key.currency, struck=False)
    made = made.where(cash_steps.c.person.in_(ids)).order_by(cash_steps.c.time)
    steps = {row.what: row for row in db.execute(made)}
    db.execute(delete(cash_cases).filter_by(**key._asdict()))
    state: State
    if (filed := steps.get("filed")) and (rows or not _went_with_the_cash(db, key)):
        as_filed = (filed.person, filed.cash_in, filed.cash_out)
        state = "filed" if as_filed == (key.person, *totals.values()) else "to-amend"
    elif rows and max(totals.values()) > min(row.threshold for row in rows):
        state = "due"  # Should tables disagree, the strictest threshold holds.
    else:
        return
    tables = ", ".join(sorted({row.table_id for row in rows if row.amount}, key=natural_order))
    done = {what: step.id for what, step in steps.items()}
    db.execute(
        insert(cash_cases).values(**key._asdict(), **totals, **done, tables=tables, state=state)
    )


def _went_with_the_cash(db: Connection, key: Key) -> bool:
    """A stranger who was joined to someone else takes their filing along, if they have any cash."""
    if not is_unnamed(key.person):
        return False
    own = _cash_of_the_day(key).filter_by(player=key.person)
    return db.execute(own.limit(1)).first() is not None


def _cash_of_the_day(key: Key) -> Select[Any]:
    """Everyone's, on the key's day and in its currency."""
    counted = select(register).filter_by(day=key.day, currency=key.currency, apart=False)
    return counted.where(register.c.tender.in_(list(CASH)))


def cases(
    db: Connection, heard: Sequence[EnrolledTable], *where: ColumnElement[bool]
) -> list[Case]:
    """The oldest first, and in a day the largest."""
    order = (cash_cases.c.day, cash_cases.c.cash_in.desc(), cash_cases.c.person)
    if not (rows := db.execute(select(cash_cases).where(*where).order_by(*order)).all()):
        return []
    names = lines.names(db, {row.person for row in rows})
    made = (
        select(cash_steps, staff.c.name.label("staff_name"))
        .outerjoin(staff, staff.c.id == cash_steps.c.staff)
        .where(cash_steps.c.day.between(rows[0].day, rows[-1].day))
    )
    steps = {row.id: row for row in db.execute(made)}
    houses = [one.status.house for one in heard if one.status and not one.apart] or [House()]
    house = min(houses, key=lambda one: one.cash_report_days)
    today, found = date.fromisoformat(running_totals.today(house)), []
    for row in rows:
        due_by = date.fromisoformat(row.day) + timedelta(days=house.cash_report_days)
        found.append(
            Case(
                key=Key(row.day, row.person, row.currency),
                name=names[row.person],
                cash_in=row.cash_in,
                cash_out=row.cash_out,
                tables=row.tables,
                state=row.state,
                due_by=due_by,
                days_left=(due_by - today).days,
                identified=steps.get(row.identified),
                filed=steps.get(row.filed),
            )
        )
    return found


def locked(db: Connection, key: Key) -> Row[Any]:
    """Nobody else can change the case until the transaction ends."""
    lines.lock(db)
    if (case := db.execute(select(cash_cases).filter_by(**key._asdict())).first()) is None:
        raise Refusal(f"No report is due for {key.person} on {key.day}", "not-found")
    return case


def take_step(db: Connection, case: Row[Any], id_: str, what: What, detail: str, by: str) -> str:
    key = Key(case.day, case.person, case.currency)
    step = {"id": id_, "what": what, "detail": detail, "time": time.time(), "staff": by}
    amounts = {"cash_in": case.cash_in, "cash_out": case.cash_out}
    taken = insert(cash_steps).values(**key._asdict(), **step, **amounts, struck=False)
    queue_cash_step(db, db.execute(taken.returning(cash_steps)).one())
    _work_out(db, key)
    who = lines.labels(db, [key.person])[key.person]
    told = f"{step_name(what, case.state)} for {who}, gaming day {key.day}: {detail}"
    logbook.note(db, by, told)
    return f"{told}."


def strike_step(db: Connection, id_: str, by: str, why: str) -> str:
    lines.lock(db)
    struck = update(cash_steps).filter_by(id=id_, struck=False).values(struck=True)
    if (step := db.execute(struck.returning(cash_steps)).first()) is None:
        raise Refusal("That is not recorded, or is struck already", "not-found")
    queue_cash_step(db, step)
    resting = (cash_cases.c.identified == id_) | (cash_cases.c.filed == id_)
    for case in db.execute(select(cash_cases).filter_by(day=step.day).where(resting)).all():
        _work_out(db, Key(case.day, case.person, case.currency))
    told = f"Struck: {STEP_NAMES[step.what].lower()} for {step.person}, gaming day {step.day}"
    logbook.note(db, by, f"{told}: {why}")
    return f"{told}."
