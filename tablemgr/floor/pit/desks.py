"""The floor's desks, each a menu over every table."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from tablemgr.floor.commands import SetPlayer
from tablemgr.floor.copies import loose_ends
from tablemgr.floor.current import current_database
from tablemgr.floor.pit import cash_log, limits
from tablemgr.floor.pit.office_desks import log_desk, players_desk, staff_desk, tables_desk
from tablemgr.floor.pit.table_status import EnrolledTable, own_orders, table_statuses
from tablemgr.floor.register import desks as register_desks
from tablemgr.floor.register.commands import READERS
from tablemgr.pit import roles
from tablemgr.pit.roles import Person, Roles
from tablemgr.reports.sheet import report_link
from tablemgr.table.menus.cash_log import log_panels
from tablemgr.table.menus.entered import adjustments_panel
from tablemgr.table.menus.pit import cage_menu, complete_slip, count_room_menu, counted_box
from tablemgr.table.menus.sign_off import sign_off_actions
from tablemgr.table.screen import Link, Menu, Panel
from tablemgr.table.state import State


class Desk(NamedTuple):
    label: str
    roles: Roles
    menu: Callable[[Connection, Person, str], Menu]  # It is given the words in the search box.


def _from_each_table(
    db: Connection,
    person: Person,
    words: str,
    of_table: Callable[[EnrolledTable], tuple[Panel, ...]],
) -> tuple[Panel, ...]:
    heard = table_statuses(db)
    found = [table for table in heard if words.lower() in table.id.lower()]
    panels = [table.with_orders(panel) for table in found for panel in of_table(table)]
    return (*own_orders(db, heard, person), *panels)


def _left_by_restores(
    db: Connection, words: str, menu: Callable[[State], Menu]
) -> tuple[Panel, ...]:
    return tuple(
        loose_ends.on_the_floor(table, panel)
        for table in loose_ends.restored_tables(db)
        if words.lower() in table.lower()
        for panel in menu(loose_ends.of_table(current_database(), table).state).panels
        if panel.actions
    )


def _cage(db: Connection, person: Person, words: str) -> Menu:
    def slips(table: EnrolledTable) -> tuple[Panel, ...]:
        panels = (
            cage_menu(table.state(), person).panels if table.status and table.status.slips else ()
        )
        return _titled(table, panels)

    def complete(table: EnrolledTable) -> tuple[Panel, ...]:
        listed = table.status.complete_slips if table.status and person.role == "cashier" else ()
        return _titled(table, map(complete_slip, listed))

    waiting = _from_each_table(db, person, words, slips)
    waiting += _left_by_restores(db, words, lambda state: cage_menu(state, person))
    return Menu(
        "Cage", (waiting or (Panel("No slip is open"),)) + _finished_work(db, words, complete)
    )


def _titled(table: EnrolledTable, panels: Iterable[Panel]) -> tuple[Panel, ...]:
    return tuple(replace(one, title=f"{table.label} · {one.title}") for one in panels)


def _finished_work(
    db: Connection, words: str, of_table: Callable[[EnrolledTable], tuple[Panel, ...]]
) -> tuple[Panel, ...]:
    """Finished work that can still be corrected. A search for a table shows more of it."""
    found = [table for table in table_statuses(db) if words.lower() in table.id.lower()]
    most = None if words else 1
    return tuple(table.with_orders(one) for table in found for one in of_table(table)[:most])


def _count_room(db: Connection, person: Person, words: str) -> Menu:
    def boxes(table: EnrolledTable) -> tuple[Panel, ...]:
        menu = count_room_menu(replace(table.state(), table=table.label))
        return tuple(panel for panel in menu.panels if panel.actions)

    def counted(table: EnrolledTable) -> tuple[Panel, ...]:
        return _titled(table, map(counted_box, table.status.counted_boxes if table.status else ()))

    waiting = _from_each_table(db, person, words, boxes) + _left_by_restores(
        db, words, count_room_menu
    )
    return Menu(
        "Count room",
        (waiting or (Panel("No box is waiting"),)) + _finished_work(db, words, counted),
    )


def _adjustments(db: Connection, person: Person, words: str) -> Menu:
    panels = _from_each_table(
        db, person, words, lambda one: (adjustments_panel(f"Table {one.label}"),)
    )
    return Menu("Adjustments", panels or (Panel("No table matches"),))


def _cash_log(db: Connection, person: Person, words: str) -> Menu:
    heard = table_statuses(db)
    logs = cash_log.logs(db, heard, cash_log.days_asked(db, words))
    panels = [
        replace(panel, title=f"{panel.title} · {log.house.currency}") if len(logs) > 1 else panel
        for log in logs
        for panel in log_panels(cash_log.with_times(db, log), person, words)
    ] or [Panel("No table has called yet")]
    return Menu("Cash log", (*own_orders(db, heard, person), *panels))


def _sign_off(db: Connection, person: Person, words: str) -> Menu:
    panels = _from_each_table(db, person, words, _days) + _left_by_restores(db, words, _lost_days)
    return Menu("Days to sign off", panels or (Panel("Every finished day is signed off"),))


def _lost_days(state: State) -> Menu:
    actions = sign_off_actions(state.books.unsigned_days)
    return Menu("", (Panel(f"Table {state.table}", actions=actions),))


def _days(table: EnrolledTable) -> tuple[Panel, ...]:
    days = table.status.days if table.status else ()
    links = tuple(
        Link(f"Packet of {day}", report_link("packet", {"day": day, "table": table.id}))
        for day in days
    )
    return (Panel(f"Table {table.label}", (), sign_off_actions(days), links),) if days else ()


DESKS: dict[str, Desk] = {
    "cash-log": Desk("Cash log", roles.SUPERVISORS, _cash_log),
    "limits": Desk("Limits", roles.SUPERVISORS, limits.desk),
    "cage": Desk("Cage", roles.CAGE, _cage),
    "count-room": Desk("Count room", roles.COUNT_TEAM, _count_room),
    "sign-off": Desk("Sign-off", roles.AUDITORS, _sign_off),
    "adjustments": Desk("Adjustments", roles.AUDITORS, _adjustments),
    "cash-desk": Desk("Cash desk", READERS, register_desks.cash_desk),
    "markers": Desk("Markers", READERS, register_desks.markers_desk),
    "players": Desk("Players", SetPlayer.roles, players_desk),
    "staff": Desk("Staff", roles.MANAGERS, staff_desk),
    "tables": Desk("Tables", roles.MANAGERS, tables_desk),
    "log": Desk("Log", roles.MANAGERS | roles.AUDITORS, log_desk),
}
