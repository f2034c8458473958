"""The desks that keep the floor itself: its staff, players, tables and log."""

from msgspec.structs import replace
from sqlalchemy import Connection

from tablemgr.floor import logbook
from tablemgr.floor.people import players
from tablemgr.floor.people.staff import roster
from tablemgr.floor.pit.table_status import EnrolledTable, floor_time_zone, table_statuses
from tablemgr.floor.register import desks as register_desks
from tablemgr.journal import chain
from tablemgr.pit.roles import Person
from tablemgr.staff.commands import OVERSEER, staff_menu
from tablemgr.table import forms
from tablemgr.table.menus.entered import correction
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick

MOST_SHOWN = 60


def staff_desk(db: Connection, person: Person, words: str) -> Menu:
    everyone = roster(db).members()
    found = [one for one in everyone if words.lower() in f"{one.id} {one.name} {one.role}".lower()]
    menu = staff_menu(found[:MOST_SHOWN])
    return replace(menu, panels=menu.panels + _more(len(found)))


def players_desk(db: Connection, person: Person, words: str) -> Menu:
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


def tables_desk(db: Connection, person: Person, words: str) -> Menu:
    issue = Action("Issue a code", "issue-code", {}, (Field("table", "text", "The table's id"),))
    how = ("Then, on its box: tablemgr floor enrol DIR --floor URL --code CODE",)
    found = [one for one in table_statuses(db, revoked=True) if words.lower() in one.id.lower()]
    return Menu("Tables", (Panel("New table", how, (issue,)), *map(_enrolment, found)))


def _enrolment(table: EnrolledTable) -> Panel:
    body, why = {"table": table.id}, Field("reason", "text", "Why?")
    # The field makes it a form, whose answer stays on the screen until it is dismissed.
    confirm = Field("table", "text", "For which table?", value=table.id)
    actions = [Action("Issue a code", "issue-code", {}, (confirm,))]
    if not table.row.revoked:
        actions.append(Action("Revoke", "revoke-table", body, (why,)))
    title = f"{table.label}, revoked" if table.row.revoked else table.label
    return Panel(title, link_lines(table), tuple(actions))


def link_lines(table: EnrolledTable) -> tuple[str, ...]:
    row = table.row
    return (
        f"Last contact: {logbook.time_text(row.seen, table.time_zone) if row.seen else 'none'}",
        f"The floor has {row.seq:,} entries, to seal {row.hash[:16]}",
        f"Key {chain.fingerprint(row.public_key)}",
    )


def log_desk(db: Connection, person: Person, words: str) -> Menu:
    lines = tuple(logbook.latest(db, floor_time_zone(table_statuses(db)), words))
    return Menu("The floor's log", (Panel("The newest first", lines),))
