"""What a tap on a table's tile opens."""

from itertools import count

from sqlalchemy import Connection

from tablemgr.floor.copies.branches import last_round
from tablemgr.floor.pit import limits, notices
from tablemgr.floor.pit.office_desks import link_lines
from tablemgr.floor.pit.table_status import table_status
from tablemgr.pit import roles
from tablemgr.pit.roles import Person
from tablemgr.table.menus.pit import slip_requests
from tablemgr.table.screen import Link, Menu, Panel


def table_menu(db: Connection, person: Person, table_id: str) -> Menu:
    table = table_status(db, table_id)
    panels = [notice.panel for notice in notices.of_table(table, person)]
    if status := table.status:
        seats = tuple(
            f"Seat {number}: {name or 'unnamed'}"
            for number, name in zip(status.seat_numbers or count(1), status.seats, strict=False)
            if name is not None
        )
        may_ask = person.role in roles.SUPERVISORS and status.status != "closed"
        asks = slip_requests() if may_ask else ()
        lines = (
            f"The table is {status.status}.",
            status.limits,
            f"Rounds in all: {status.rounds:,}",
        )
        last = f"/rounds/{table.id}/{number}" if (number := last_round(db, table.id)) else ""
        links = (Link("Replay the last round", last),) if last else ()
        devices = tuple(f"The {one.name} is {'up' if one.up else 'down'}" for one in status.devices)
        panels += [
            table.with_orders(Panel(status.title, lines, asks, links)),
            *(limits.table_panels(table) if person.role in roles.SUPERVISORS else ()),
            Panel("Players", seats or ("Nobody is seated.",)),
            Panel("Devices and link", devices + link_lines(table)),
        ]
    return Menu(f"Table {table.label}", tuple(panels))
