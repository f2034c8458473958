"""The table's API: its view, its commands and their previews, its menus and its health."""

import inspect
import re
from collections.abc import Callable

from flask import Response, current_app
from msgspec import Struct
from msgspec.structs import replace

from tablemgr.pit.day_figures import DayFigures
from tablemgr.pit.roles import DEALERS, EVERYONE, Person
from tablemgr.refusal import Refusal
from tablemgr.reports.jobs import DayJob
from tablemgr.service.running import Table
from tablemgr.staff.commands import STAFF_COMMANDS, staff_menu
from tablemgr.table import sign_off
from tablemgr.table.commands import COMMANDS
from tablemgr.table.commands.base import Command
from tablemgr.table.commands.sign_off import SignDay, check_signable, signable_days
from tablemgr.table.decide import Request
from tablemgr.table.menus import cash_log, entered, pit, rulings, seat
from tablemgr.table.menus.mishaps import missed_tap_menu
from tablemgr.table.menus.ratings import ratings_menu
from tablemgr.table.screen import Device, Menu, Preview, Receipt, View
from tablemgr.table.sign_off import SignOffPreview
from tablemgr.web.reports.archive import ask_archive
from tablemgr.web.shared import openapi
from tablemgr.web.shared.app import current_person, json_response
from tablemgr.web.shared.routes import API, OPEN, Route, Routes
from tablemgr.web.table.current import current_table
from tablemgr.web.table.pages import DESKS

routes = Routes()


def _pit_menu(table: Table, person: Person) -> Menu:
    menu = pit.pit_menu(table.writer.state, person)
    has_cards = table.writer.state.procedure.has_rounds
    watched = (table.detectors.panel(person),) if table.detectors and has_cards else ()
    return replace(menu, panels=menu.panels + watched)


MENUS: dict[str, Callable[[Table, Person], Menu]] = {
    "rulings": lambda table, _: rulings.rulings_menu(table.writer.state),
    "missed-tap": lambda table, _: missed_tap_menu(table.writer.state),
    "table": lambda table, _: pit.table_menu(table.writer.state),
    "ratings": lambda table, _: ratings_menu(table.writer.state),
    "pit": _pit_menu,
    "entered": lambda table, person: entered.entered_menu(table.writer.state, person),
    "cash-log": lambda table, person: cash_log.cash_log_menu(table.writer.state, person),
    "cage": lambda table, person: pit.cage_menu(table.writer.state, person),
    "count-room": lambda table, _: pit.count_room_menu(table.writer.state),
    "staff": lambda table, _: staff_menu(table.staff.roster.members()),
}


class Health(Struct):
    ok: bool
    table: str
    game: str
    training: bool
    demo: bool
    devices: tuple[Device, ...]
    problem: str
    shipping: str  # Why the floor is not getting the journal. The table deals on, so `ok` stays.


@routes.add("GET", f"{API}/health", OPEN, answer=Health)
def health() -> Health:
    """`ok` is false while the journal cannot be written, a file is damaged or a device is down."""
    table = current_table()
    writer = table.writer
    shown = writer.feed.latest.view
    problems = [f"The journal cannot be written: {writer.problem}"] if writer.problem else []
    problems += table.damage()
    problems += [f"{device.name}: {device.detail}" for device in shown.devices if not device.up]
    sign, demo = shown.sign, "demo" in current_app.extensions
    return Health(
        not problems,
        sign.table,
        sign.game,
        sign.training,
        demo,
        shown.devices,
        " ".join(problems),
        table.shipping_problem,
    )


@routes.add("GET", f"{API}/openapi.json", OPEN, answer=dict)
def api_document() -> dict[str, object]:
    """This document."""
    return openapi.document("tablemgr table", current_app.extensions["routes"].values())


@routes.add("GET", f"{API}/view", EVERYONE, answer=View)
def view() -> Response:
    """The table now, with the dealer's actions."""
    return json_response(current_table().writer.feed.latest.for_staff)


@routes.add("GET", f"{API}/display/view", OPEN, answer=View)
def display_view() -> Response:
    """The table as its players see it."""
    return json_response(current_table().writer.feed.latest.for_players)


@routes.add("GET", f"{API}/menus/<name>", EVERYONE, answer=Menu)
def menu(name: str) -> Menu:
    """The actions of a desk, or those one tap away on the tablet.

    Desks: `pit`, `entered`, `cash-log`, `cage`, `count-room`, `staff`. Tablet: `rulings`,
    `missed-tap`, `table`, `seat-N`, `round-N`. `entered-N` lists what was keyed before entry N.
    """
    table, person = current_table(), current_person()
    numbered = re.fullmatch(r"(seat|round|entered)-([1-9][0-9]{0,11})", name)
    if not (numbered or name in MENUS):
        raise Refusal(f"There is no such menu. There are {', '.join(MENUS)}", "not-found")
    desk = numbered[1] if numbered else name
    if person.role not in (DESKS[desk].allowed if desk in DESKS else DEALERS):
        raise Refusal(f"This is not for a {person.role}", "forbidden")
    if not numbered:
        return MENUS[name](table, person)
    number = int(numbered[2])
    if desk == "entered":
        return entered.entered_menu(table.writer.state, person, before=number)
    if desk == "seat":
        return seat.seat_menu(table.writer.state, number)
    past = table.writer.read(lambda store: store.finished_round(number))
    if past is None:
        raise Refusal(f"Round {number} is not a finished round", "not-found")
    return rulings.finished_menu(table.writer.state, past)


@routes.add("POST", f"{API}/previews/sign-day", SignDay.roles, body=SignDay, answer=SignOffPreview)
def preview_sign_off(body: SignDay) -> SignOffPreview:
    """The day's figures, and what is still open. It changes nothing."""
    table = current_table()
    state = table.writer.state
    check_signable(body.day, signable_days(state))
    return sign_off.preview(state, body.day, ask_archive(DayJob(state.table, body.day), DayFigures))


def _command(body: Command) -> Receipt:
    return current_table().submit(body, current_person())


def _preview(body: Command) -> Preview:
    request = Request(replace(body, approval=None), current_person())
    return current_table().writer.read(lambda store: store.preview(request))


for _name, _kind in (COMMANDS | STAFF_COMMANDS).items():
    _summary = inspect.getdoc(_kind) or ""
    routes.append(
        Route("POST", f"{API}/commands/{_name}", _kind.roles, _command, _summary, _kind, Receipt)
    )
    if _kind.has_preview:
        _summary = f"What `{_name}` would do. It changes nothing, and needs no approval."
        routes.append(
            Route(
                "POST", f"{API}/previews/{_name}", _kind.roles, _preview, _summary, _kind, Preview
            )
        )
