"""Every table as the floor last heard of it, and what can be done about it from here."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, select

from tablemgr.floor import schema
from tablemgr.floor.link import contact, orders
from tablemgr.journal import chain
from tablemgr.link.status import Status
from tablemgr.pit.books import Books
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import natural_order
from tablemgr.table.alerts import Alerts
from tablemgr.table.screen import Action, Field, Panel
from tablemgr.table.state import State

_STATUS = msgspec.json.Decoder(Status | None)


@dataclass(frozen=True)
class EnrolledTable:
    id: str
    row: Row[Any]
    status: Status | None  # None until its first call.
    silent_s: int
    cut_off: bool
    apart: bool  # A training table on a live floor. It counts in no total.
    waiting: list[Row[Any]]  # Its open orders.

    @property
    def label(self) -> str:
        return f"{self.id} (training)" if self.apart else self.id

    @property
    def time_zone(self) -> str:
        return self.status.house.time_zone if self.status else "UTC"

    def state(self) -> State:
        """Enough of the table's state for the table's own menus."""
        if (status := self.status) is None:
            return State(table=self.id)
        books = Books(
            status=status.status, open_slips={**status.slips}, pulled_boxes={**status.boxes}
        )
        return State(
            table=self.id,
            dealer=status.dealer,
            books=books,
            alerts=Alerts({**status.alerts}),
            differences=status.differences or {},
        )

    def with_orders(self, panel: Panel) -> Panel:
        """A table's panel, with its commands sent through the floor."""
        free = [action for action in panel.actions if not self._is_waiting(action)]
        lines = panel.lines
        if len(free) < len(panel.actions):
            lines += ("Waiting for the table.",)
        if self.cut_off:
            lines += (f"{self.id} is cut off, so this may be out of date.",)
        # A table of the first release puts no questions, and would refuse to be asked for one.
        may_ask = self.status is not None and self.status.differences is not None
        actions = tuple(
            replace(
                one,
                command=f"{one.command}/{self.id}",
                fields=tuple(map(self._with_chips, one.fields)),
                asks=one.asks and may_ask,
            )
            for one in free
        )
        return replace(panel, lines=lines, actions=actions)

    def _with_chips(self, field: Field) -> Field:
        """A desk has no view of the table from which to take its denominations."""
        if field.kind != "chips" or self.status is None:
            return field
        return replace(field, value=dict.fromkeys(self.status.house.chips, 0))

    def _is_waiting(self, action: Action) -> bool:
        return any(
            order.command == action.command
            and action.body.items() <= msgspec.json.decode(order.body).items()
            for order in self.waiting
        )


def table_statuses(db: Connection, *, revoked: bool = False) -> list[EnrolledTable]:
    """In the order of their ids, with T2 before T10."""
    floor, now_s = db.execute(select(schema.floor)).one(), time.time()
    waiting = defaultdict(list)
    for order in db.execute(select(schema.orders).where(schema.orders.c.state.in_(orders.OPEN))):
        if orders.outcome(order).state in orders.OPEN:
            waiting[order.table_id].append(order)
    heard = [
        EnrolledTable(
            row.id,
            row,
            _STATUS.decode(row.status or "null"),
            max(int(now_s - row.seen), 0),
            contact.cut_off(now_s - row.seen, floor.tables),
            row.training != floor.training,
            waiting[row.id],
        )
        for row in db.execute(select(schema.tables))
        if revoked or not row.revoked
    ]
    return sorted(heard, key=lambda one: (one.apart, natural_order(one.id)))


def table_status(db: Connection, table_id: str) -> EnrolledTable:
    for table in table_statuses(db):
        if table.id == table_id:
            return table
    raise Refusal("No such table is enrolled", "not-found")


def floor_time_zone(heard: Iterable[EnrolledTable]) -> str:
    """The floor has no setting for it: it is that of its tables, or UTC if they disagree."""
    zones = {one.time_zone for one in heard if one.status and not one.apart}
    return zones.pop() if len(zones) == 1 else "UTC"


def own_orders(db: Connection, heard: Iterable[EnrolledTable], person: Person) -> Iterator[Panel]:
    """What this person sent that still waits, and what came of it if they could not see that."""
    waiting = [order for table in heard for order in table.waiting if order.staff == person.id]
    if waiting:
        lines = tuple(f"{_named(order)}: not done yet" for order in waiting)
        yield Panel("Waiting for the table", lines)
    column = schema.orders.c
    late = select(schema.orders).where(
        column.placed > time.time() - 2 * orders.LAPSES_S, column.staff == person.id, ~column.seen
    )
    ended = []
    for order in db.execute(late.order_by(column.placed.desc()).limit(20)):
        outcome = orders.outcome(order)
        if outcome.state not in orders.OPEN:
            ended.append(f"{_named(order)}: {outcome.state}. {outcome.message}".strip())
    if ended:
        yield Panel("Late answers", tuple(ended), (Action("Seen", "dismiss-answers", {}),))


def _named(order: Row[Any]) -> str:
    body = msgspec.json.decode(order.body)
    subject = next(
        (body[key] for key in ("serial", "day", "alert", "slip", "unnamed") if key in body), ""
    )
    return f"{order.table_id}, {order.command.replace('-', ' ')} {subject}".strip()


class Listed(msgspec.Struct):
    table: str
    training: bool
    revoked: bool
    cut_off: bool
    seq: int
    hash: str
    fingerprint: str
    alarms: list[str]


def listing(db: Connection) -> list[Listed]:
    """For the command line."""
    alarms = db.execute(select(schema.alarms)).all()
    return [
        Listed(
            one.id,
            one.row.training,
            one.row.revoked,
            one.cut_off,
            one.row.seq,
            one.row.hash,
            chain.fingerprint(one.row.public_key),
            [alarm.text for alarm in alarms if alarm.table_id == one.id],
        )
        for one in table_statuses(db, revoked=True)
    ]
