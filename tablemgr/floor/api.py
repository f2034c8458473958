"""The floor's API for staff: the board, the desks, and commands for the floor and for tables."""

import inspect
import threading
import time
from functools import partial

from flask import current_app, request
from msgspec import Struct
from sqlalchemy import false, select, true, union_all

from tablemgr.floor import commands, schema
from tablemgr.floor.command_base import FloorCommand
from tablemgr.floor.copies import loose_ends
from tablemgr.floor.current import current_database
from tablemgr.floor.link import orders
from tablemgr.floor.people import staff
from tablemgr.floor.pit import board, desks, sign_off, table_sheet
from tablemgr.link import wire
from tablemgr.pit import roles
from tablemgr.refusal import Refusal
from tablemgr.staff.commands import StaffCommand
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.sign_off import SignDay
from tablemgr.table.screen import Menu
from tablemgr.table.sign_off import SignOffPreview
from tablemgr.web.shared import openapi
from tablemgr.web.shared.app import STATUS, current_person
from tablemgr.web.shared.routes import API, OPEN, Route, Routes

ANSWER_S, POLL_S = 4.0, 0.1
# At a table, a dealer's tablet also sends these. Here they are for the desks that they belong to.
SENDERS = {
    "request-slip": roles.SUPERVISORS,
    "call-floor": roles.SUPERVISORS,
    "set-limits": roles.SUPERVISORS,
    "sign-slip": roles.CAGE,
    "void-slip": roles.CAGE,
    "correct-slip": roles.CAGE,
    "join-players": roles.SUPERVISORS,
    "part-players": roles.SUPERVISORS,
}

routes = Routes()
_waiting_slots = threading.BoundedSemaphore(3)  # The other threads stay free for the tables' calls.


# It reads nothing, but waits for a lock on any of them.
_EVERY_TABLE = union_all(
    *(select(true()).select_from(one).where(false()) for one in schema.metadata.sorted_tables)
)


class Health(Struct):
    ok: bool
    training: bool
    demo: bool


class Done(Struct):
    id: str
    message: str


@routes.add("GET", f"{API}/health", OPEN, answer=Health)
def health() -> Health:
    """It answers 503 while the database does not."""
    with current_database().reading() as db:
        training = db.execute(select(schema.floor.c.training)).scalar_one()
        db.execute(_EVERY_TABLE)
    return Health(True, training, "demo" in current_app.extensions)


@routes.add("GET", f"{API}/openapi.json", OPEN, answer=dict)
def api_document() -> dict[str, object]:
    """This document."""
    return openapi.document("tablemgr floor", current_app.extensions["routes"].values())


@routes.add("GET", f"{API}/board", roles.WATCHERS, answer=board.Board)
def pit_board() -> board.Board:
    """Every table now, what wants attention, and the waiting list."""
    with current_database().reading() as db:
        return board.board(db, current_person())


@routes.add("GET", f"{API}/board/<table>", roles.WATCHERS, answer=Menu)
def table_menu(table: str) -> Menu:
    """More of one table, and what can be done about it from here."""
    with current_database().reading() as db:
        return table_sheet.table_menu(db, current_person(), table)


@routes.add(
    "POST", f"{API}/previews/sign-day/<table>", SignDay.roles, body=SignDay, answer=SignOffPreview
)
def preview_sign_off(table: str, body: SignDay) -> SignOffPreview:
    """The day's figures at that table, and what is still open. It changes nothing."""
    return sign_off.preview(current_database(), table, body.day)


def _menu(desk: desks.Desk) -> Menu:
    words = request.args.get("find", "").strip()
    if len(words) > 80 or not words.isprintable():
        raise Refusal("Search for up to 80 printable characters", "invalid")
    with current_database().reading() as db:
        return desk.menu(db, current_person(), words)


def _command(body: FloorCommand | StaffCommand) -> Done:
    return Done(body.id, commands.run(current_database(), body, current_person()))


def _order(table: str, body: Command) -> orders.Outcome:
    database, person = current_database(), current_person()
    wire.check_orderable(body)

    def look() -> orders.Outcome | None:
        with database.reading() as db:
            return orders.find(db, table, body, person)

    if look() is None:  # A retry spends no credentials.
        approver = (
            staff.credentials_check(database).approver(body.approval) if body.approval else None
        )
        if table.endswith(loose_ends.SUFFIX):
            loose_ends.finish(database, table, body, person, approver)
        else:
            with database.writing() as db:
                orders.place(db, table, body, person, approver)
    with database.reading() as db:
        in_touch = orders.in_touch(db, table)
    if in_touch and _waiting_slots.acquire(blocking=False):
        try:
            ends_s = time.monotonic() + ANSWER_S
            while (now := look()) and now.state in orders.OPEN and time.monotonic() < ends_s:
                time.sleep(POLL_S)
        finally:
            _waiting_slots.release()
    if (outcome := look()) is None:
        raise Refusal("The command was lost: send it again", "busy")
    if outcome.state not in orders.OPEN:
        with database.writing() as db:
            orders.mark_seen(db, person.id, outcome.id)
    if outcome.state == "refused":
        code = outcome.code if outcome.code in STATUS else "not-allowed"
        raise Refusal(outcome.message, code)
    return outcome


for _name, _desk in desks.DESKS.items():
    _summary = f"The desk called {_desk.label}. `?find=WORDS` narrows it."
    _path, _handler = f"{API}/menus/{_name}", partial(_menu, _desk)
    routes.append(
        Route("GET", _path, _desk.roles, _handler, _summary, answer=Menu, query=("find",))
    )
for _name, _own in commands.COMMANDS.items():
    _summary = inspect.getdoc(_own) or ""
    routes.append(
        Route("POST", f"{API}/commands/{_name}", _own.roles, _command, _summary, _own, Done)
    )
for _name, _kind in wire.ORDERABLE.items():
    _summary = (
        f"{inspect.getdoc(_kind)}\n\nThe table runs it. While `state` is `queued` or `sent` it is "
        "not done: send it again, with the same id, to learn more."
    )
    _path, _allowed = f"{API}/commands/{_name}/<table>", SENDERS.get(_name, _kind.roles)
    routes.append(Route("POST", _path, _allowed, _order, _summary, _kind, orders.Outcome))
