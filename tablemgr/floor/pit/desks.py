"""The floor's desks, each a menu over every table."""

from collections.abc import Callable, Iterable
from itertools import count

from msgspec.structs import replace
from sqlalchemy import Connection

from tablemgr.floor import logbook
from tablemgr.floor.commands import SetPlayer
from tablemgr.floor.copies import loose_ends
from tablemgr.floor.copies.branches import last_round
from tablemgr.floor.current import current_database
from tablemgr.floor.people import players
from tablemgr.floor.people.staff import roster
from tablemgr.floor.pit import cash_log, limits, notices
from tablemgr.floor.pit.table_status import Heard, own_orders, table_status, table_statuses
from tablemgr.floor.register import desks as register_desks
from tablemgr.floor.register.commands import READERS
from tablemgr.journal import chain
from tablemgr.pit import roles
from tablemgr.pit.roles import Person
from tablemgr.reports.sheet import report_link
from tablemgr.staff.commands import OVERSEER, staff_menu
from tablemgr.table import forms
from tablemgr.table.menus.cash_log import log_panels
from tablemgr.table.menus.entered import adjustments_panel, correction
from tablemgr.table.menus.pit import cage_menu, complete_slip, count_room_menu, counted_box
from tablemgr.table.menus.sign_off import sign_off_actions
from tablemgr.table.screen import Action, Field, Link, Menu, Panel, Pick
from tablemgr.table.state import State

MOST_SHOWN = 60
# It is given the words in the page's search box.
Desk = Callable[[Connection, Person, str], Menu]


def _gathered(
    db: Connection, person: Person, words: str, of_table: Callable[[Heard], tuple[Panel, ...]]
) -> tuple[Panel, ...]:
    heard = table_statuses(db)
    found = [table for table in heard if words.lower() in table.id.lower()]
    panels = [table.from_afar(panel) for table in found for panel in of_table(table)]
    return (*own_orders(db, heard, person), *panels)


def _left_open(db: Connection, words: str, menu: Callable[[State], Menu]) -> tuple[Panel, ...]:
    return tuple(
        loose_ends.on_the_floor(table, panel)
        for table in loose_ends.restored_tables(db)
        if words.lower() in table.lower()
        for panel in menu(loose_ends.of_table(current_database(), table).state).panels
        if panel.actions
    )


def _cage(db: Connection, person: Person, words: str) -> Menu:
    def slips(table: Heard) -> tuple[Panel, ...]:
        panels = (
            cage_menu(table.state(), person).panels if table.status and table.status.slips else ()
        )
        return _titled(table, panels)

    def complete(table: Heard) -> tuple[Panel, ...]:
        listed = table.status.complete_slips if table.status and person.role == "cashier" else ()
        return _titled(table, map(complete_slip, listed))

    waiting = _gathered(db, person, words, slips)
    waiting += _left_open(db, words, lambda state: cage_menu(state, person))
    return Menu("Cage", (waiting or (Panel("No slip is open"),)) + _done(db, words, complete))


def _titled(table: Heard, panels: Iterable[Panel]) -> tuple[Panel, ...]:
    return tuple(replace(one, title=f"{table.label} · {one.title}") for one in panels)


def _done(
    db: Connection, words: str, of_table: Callable[[Heard], tuple[Panel, ...]]
) -> tuple[Panel, ...]:
    """Finished work that can still be corrected. A search for a table shows more of it."""
    found = [table for table in table_statuses(db) if words.lower() in table.id.lower()]
    most = None if words else 1
    return tuple(table.from_afar(one) for table in found for one in of_table(table)[:most])


def _count_room(db: Connection, person: Person, words: str) -> Menu:
    def boxes(table: Heard) -> tuple[Panel, ...]:
        menu = count_room_menu(replace(table.state(), table=table.label))
        return tuple(panel for panel in menu.panels if panel.actions)

    def counted(table: Heard) -> tuple[Panel, ...]:
        return _titled(table, map(counted_box, table.status.counted_boxes if table.status else ()))

    waiting = _gathered(db, person, words, boxes) + _left_open(db, words, count_room_menu)
    return Menu(
        "Count room", (waiting or (Panel("No box is waiting"),)) + _done(db, words, counted)
    )


def _adjustments(db: Connection, person: Person, words: str) -> Menu:
    panels = _gathered(db, person, words, lambda one: (adjustments_panel(f"Table {one.label}"),))
    return Menu("Adjustments", panels or (Panel("No table matches"),))


def _cash_log(db: Connection, person: Person, words: str) -> Menu:
    heard = table_statuses(db)
    logs = cash_log.logs(db, heard, cash_log.days_asked(db, words))
    panels = [
        replace(panel, title=f"{panel.title} · {log.house.currency}") if logs[1:] else panel
        for log in logs
        for panel in log_panels(log, person, words)
    ] or [Panel("No table has called yet")]
    return Menu("Cash log", (*own_orders(db, heard, person), *panels))


def _sign_off(db: Connection, person: Person, words: str) -> Menu:
    panels = _gathered(db, person, words, _days) + _left_open(db, words, _lost_days)
    return Menu("Days to sign off", panels or (Panel("Every finished day is signed off"),))


def _lost_days(state: State) -> Menu:
    actions = sign_off_actions(state.books.unsigned_days)
    return Menu("", (Panel(f"Table {state.table}", actions=actions),))


def _days(table: Heard) -> tuple[Panel, ...]:
    days = table.status.days if table.status else ()
    links = tuple(
        Link(f"Packet of {day}", report_link("packet", {"day": day, "table": table.id}))
        for day in days
    )
    return (Panel(f"Table {table.label}", (), sign_off_actions(days), links),) if days else ()


def _staff(db: Connection, person: Person, words: str) -> Menu:
    everyone = roster(db).members()
    found = [one for one in everyone if words.lower() in f"{one.id} {one.name} {one.role}".lower()]
    menu = staff_menu(found[:MOST_SHOWN])
    return replace(menu, panels=menu.panels + _more(len(found)))


def _players(db: Connection, person: Person, words: str) -> Menu:
    name = Field("player_name", "text", "Name")
    add = Action("Add a player", "add-player", {}, (Field("player", "text", "Card number"), name))
    panels = [Panel("New player", actions=(add,))]
    found = players.search(db, words, MOST_SHOWN + 1)
    for one in found[:MOST_SHOWN]:
        card, right = {"player": one.card}, replace(name, value=one.name)
        rename = correction("Correct the name", "rename-player", card, right, signer=OVERSEER)
        sure = forms.pick(f"Remove {one.name}?", [Pick("The card is no longer theirs", {})])
        remove = Action("Remove", "set-player", card | {"player_name": ""}, (sure,))
        lines = (f"Card {one.card}", *register_desks.standing_lines(one))
        actions = (rename, *register_desks.standing_actions(one, person))
        panels.append(Panel(one.name, lines, actions if one.exclusion else (*actions, remove)))
    return Menu("Players", (*panels, *_more(len(found))))


def _more(found: int) -> tuple[Panel, ...]:
    return (Panel("There are more", ("Search to find them.",)),) if found > MOST_SHOWN else ()


def _tables(db: Connection, person: Person, words: str) -> Menu:
    issue = Action("Issue a code", "issue-code", {}, (Field("table", "text", "The table's id"),))
    how = ("Then, on its box: tablemgr floor enrol DIR --floor URL --code CODE",)
    found = [one for one in table_statuses(db, revoked=True) if words.lower() in one.id.lower()]
    return Menu("Tables", (Panel("New table", how, (issue,)), *map(_enrolment, found)))


def _enrolment(table: Heard) -> Panel:
    body, why = {"table": table.id}, Field("reason", "text", "Why?")
    # The field makes it a form, whose answer stays on the screen until it is dismissed.
    confirm = Field("table", "text", "For which table?", value=table.id)
    actions = [Action("Issue a code", "issue-code", {}, (confirm,))]
    if not table.row.revoked:
        actions.append(Action("Revoke", "revoke-table", body, (why,)))
    title = f"{table.label}, revoked" if table.row.revoked else table.label
    return Panel(title, _link_lines(table), tuple(actions))


def _link_lines(table: Heard) -> tuple[str, ...]:
    row = table.row
    return (
        f"Last contact: {logbook.clock(row.seen) if row.seen else 'none'}",
        f"The floor has {row.seq:,} entries, to seal {row.hash[:16]}",
        f"Key {chain.fingerprint(row.public_key)}",
    )


def _log(db: Connection, person: Person, words: str) -> Menu:
    return Menu("The floor's log", (Panel("The newest first", tuple(logbook.latest(db, words))),))


def table_menu(db: Connection, person: Person, table_id: str) -> Menu:
    """One table's sheet on the pit page."""
    table = table_status(db, table_id)
    panels = [notice.panel for notice in notices.of_table(table, person)]
    if status := table.status:
        seats = tuple(
            f"Seat {number}: {name or 'unnamed'}"
            for number, name in zip(status.seat_numbers or count(1), status.seats, strict=False)
            if name is not None
        )
        asks = tuple(
            Action(
                f"Request a {slip}",
                "request-slip",
                {"slip": slip},
                (Field("chips", "chips", to),),
                asks=True,
            )
            for slip, to in (("fill", "Chips from the cage"), ("credit", "Chips to the cage"))
            if person.role in roles.SUPERVISORS and status.status != "closed"
        )
        lines = (
            f"The table is {status.status}.",
            status.limits,
            f"Rounds in all: {status.rounds:,}",
        )
        last = f"/rounds/{table.id}/{number}" if (number := last_round(db, table.id)) else ""
        links = (Link("Replay the last round", last),) if last else ()
        devices = tuple(f"The {one.name} is {'up' if one.up else 'down'}" for one in status.devices)
        panels += [
            table.from_afar(Panel(status.title, lines, asks, links)),
            *(limits.table_panels(table) if person.role in roles.SUPERVISORS else ()),
            Panel("Players", seats or ("Nobody is seated.",)),
            Panel("Devices and link", devices + _link_lines(table)),
        ]
    return Menu(f"Table {table.label}", tuple(panels))


DESKS: dict[str, tuple[str, roles.Roles, Desk]] = {
    "cash-log": ("Cash log", roles.SUPERVISORS, _cash_log),
    "limits": ("Limits", roles.SUPERVISORS, limits.desk),
    "cage": ("Cage", roles.CAGE, _cage),
    "count-room": ("Count room", roles.COUNT_TEAM, _count_room),
    "sign-off": ("Sign-off", roles.AUDITORS, _sign_off),
    "adjustments": ("Adjustments", roles.AUDITORS, _adjustments),
    "cash-desk": ("Cash desk", READERS, register_desks.cash_desk),
    "markers": ("Markers", READERS, register_desks.markers_desk),
    "players": ("Players", SetPlayer.roles, _players),
    "staff": ("Staff", roles.MANAGERS, _staff),
    "tables": ("Tables", roles.MANAGERS, _tables),
    "log": ("Log", roles.MANAGERS | roles.AUDITORS, _log),
}
