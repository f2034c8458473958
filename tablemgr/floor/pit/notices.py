"""What wants the pit's attention, the most urgent first."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from tablemgr.floor import logbook, schema
from tablemgr.floor.people import players
from tablemgr.floor.pit import cash_log, running_totals
from tablemgr.floor.pit.clashes import clashes
from tablemgr.floor.pit.table_status import EnrolledTable, floor_time_zone, own_orders
from tablemgr.floor.register import cash_cases
from tablemgr.floor.register import desks as register_desks
from tablemgr.floor.register.commands import READERS
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.people import Identities, player_label
from tablemgr.pit.roles import MANAGERS, SUPERVISORS, Person
from tablemgr.reports.reading.source import natural_order
from tablemgr.table import exclusions
from tablemgr.table.menus.alerts import open_alerts
from tablemgr.table.menus.sign_off import open_differences
from tablemgr.table.screen import Action, Field, Link, Panel

Level = Literal["alarm", "call", "alert", "watch", "note"]
_ALARMS = {
    "fork": "The journal forked",
    "shrunk": "The journal shrank",
    "key": "A key that is not enrolled",
    "damaged": "A damaged shipment",
    "revoked": "A revoked table calls",
    "restored": "Waits to be confirmed",
    "stalled": "Shipping has stopped",
}
_STOPS = {
    "doubt": "The shoe is unsure of a card.",
    "overdrawn": "Too many cards were drawn.",
    "leftover": "Cards are left over.",
    "copies": "There are too many copies of a card.",
    "suspect": "The cards must be checked.",
    "must-void": "The round must be voided.",
}


class Notice(Struct, frozen=True):
    level: Level
    table: str  # Empty if it is about no one table.
    flag: str  # A word or two, for the table's tile.
    panel: Panel
    also: tuple[str, ...] = ()  # More tables that it is about.


def notices(db: Connection, heard: list[EnrolledTable], person: Person) -> list[Notice]:
    found = [*_alarms(db, heard, person), *_clashes(heard), *_excluded(db, heard, person)]
    found += [*_papers(db, person), *_cash_reports(db, heard, person), *_cash_log(db, heard)]
    found += [Notice("watch", "", "", panel) for panel in own_orders(db, heard, person)]
    # The call that has waited longest comes first.
    for table in sorted(heard, key=lambda one: one.row.called or 0):
        found += of_table(table, person)
    return sorted(found, key=lambda notice: get_args(Level).index(notice.level))


def of_table(table: EnrolledTable, person: Person) -> Iterator[Notice]:
    def notice(level: Level, flag: str, panel: Panel) -> Notice:
        titled = replace(panel, title=f"{table.label} · {panel.title}")
        return Notice(level, table.id, flag, table.with_orders(titled) if panel.actions else titled)

    if (status := table.status) is None:
        return
    if status.calling:
        minutes = int(time.time() - (table.row.called or time.time())) // 60
        since = f"for {minutes} min" if minutes > 0 else "just now"
        answer = Action("Answered", "call-floor", {"calling": False})
        actions = (answer,) if person.role in SUPERVISORS else ()
        lines = (f"{status.dealer_name or 'The table'}, {since}",)
        yield notice("call", "Calling", Panel("Floor call", lines, actions))
    if status.stops:
        causes = tuple(_STOPS.get(stop, "A supervisor must look.") for stop in set(status.stops))
        yield notice("call", "Stopped", Panel("Play is stopped", tuple(sorted(causes))))
    for panel in open_alerts(table.state(), person) if status.alerts else ():
        yield notice("alert", "Alert", panel)
    for panel in _differences(table, person):
        yield notice("alert", "Count", panel)
    for serial, slip in status.slips.items():
        title = f"{slip.request.slip.capitalize()} of {money(slip.request.total)}"
        line = f"{serial} waits for the {' and the '.join(slip.due)}."
        yield notice("note", slip.request.slip.capitalize(), Panel(title, (line,)))
    if status.status == "closed":
        return
    if table.cut_off:
        yield notice("watch", "Cut off", Panel("Cut off", ("It deals on, and ships later.",)))
    for device in status.devices:
        if not device.up:
            down = Panel(f"The {device.name} is down", (device.detail,) if device.detail else ())
            yield notice("watch", "Device", down)
    if status.tray_is_low and not status.slips:
        yield notice("watch", "Low tray", Panel("The tray is low"))


def _differences(table: EnrolledTable, person: Person) -> Iterator[Panel]:
    yield from open_differences(table.state(), person)
    # A table of the first release tells only of its last count, and takes no answer.
    if (status := table.status) and status.differences is None:
        difference = status.count_difference
        if difference and status.house.raises(difference):
            yield Panel("The last count differs", (f"Unexplained: {money(difference)}",))


def _clashes(heard: list[EnrolledTable]) -> Iterator[Notice]:
    for clash in clashes(heard):
        panel = clash.panel()
        if clash.is_practice:
            yield Notice("note", "", "", replace(panel, lines=panel.lines[:1]))
        else:
            first, *others = (table.id for table in clash.tables)
            yield Notice("alert", first, clash.what.capitalize(), panel, tuple(others))


def _alarms(db: Connection, heard: list[EnrolledTable], person: Person) -> Iterator[Notice]:
    note = (Field("note", "text", "What was found?"),)
    time_zone = floor_time_zone(heard)
    for row in db.execute(select(schema.alarms).order_by(schema.alarms.c.raised)):
        clear = Action("Clear", "clear-alarm", {"table": row.table_id, "kind": row.kind}, note)
        lines = (f"{row.text}. Nothing was overwritten.", logbook.time_text(row.raised, time_zone))
        title = f"{row.table_id} · {_ALARMS[row.kind]}"
        panel = Panel(title, lines, (clear,) if person.role in MANAGERS else ())
        yield Notice("alarm", row.table_id, "Alarm", panel)


def _papers(db: Connection, person: Person) -> Iterator[Notice]:
    for tables, panel in register_desks.open_clashes(db, person):
        first, *others = tables or [""]
        yield Notice("alert", first, "Register", panel, tuple(others))


def _excluded(db: Connection, heard: list[EnrolledTable], person: Person) -> Iterator[Notice]:
    """Also someone who was excluded after they sat down, or while their table was cut off."""
    statuses = {one.id: one.status for one in heard if one.status and not one.apart}
    seated = {card for status in statuses.values() for card in status.player_cards}
    names = players.excluded(db, seated) if seated else {}
    for table, status in statuses.items():
        raised = any(one.raised.detector == exclusions.DETECTOR for one in status.alerts.values())
        found = [player_label(card, names[card]) for card in status.player_cards if card in names]
        if found and not raised and status.status != "closed" and person.id != status.dealer:
            panel = Panel(f"{table} · An excluded player is seated", tuple(found))
            yield Notice("alert", table, "Player", panel)


def _cash_reports(db: Connection, heard: list[EnrolledTable], person: Person) -> Iterator[Notice]:
    """They stay until the cash desk records a filing."""
    cases = cash_cases.cases(db, heard, schema.cash_cases.c.state.in_(cash_cases.OPEN))
    houses = {one.status.house for one in heard if one.status and not one.apart}
    today = {*map(running_totals.today, houses)}
    several = len({one.currency for one in houses} | {case.key.currency for case in cases}) > 1
    groups: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        line = f"{player_label(case.key.person, case.name)}: {case.amounts(with_currency=several)}"
        title = "due" if case.state == "due" else "to amend"
        groups["overdue" if case.is_overdue else title].append(
            line if case.key.day in today else f"{line}, on {case.key.day}"
        )
    links = (Link("Cash desk", "/cash-desk"),) if person.role in READERS else ()
    for title, lines in groups.items():
        panel = Panel(f"Cash reports {title}: {len(lines)}", _few(lines, 8), links=links)
        yield Notice("alarm" if title == "overdue" else "alert", "", "", panel)


def _cash_log(db: Connection, heard: list[EnrolledTable]) -> Iterator[Notice]:
    """People whose cash today, at all tables together, is logged but calls for no report."""
    houses = {one.status.house for one in heard if one.status and not one.apart}
    logs, logged = cash_log.logs(db, heard, {*map(running_totals.today, houses)}), []
    for log in logs:
        identities, unit = Identities(log.joins), f" {log.house.currency}" if len(logs) > 1 else ""
        totals: dict[cash_log.Total, Counter[str]] = defaultdict(Counter)
        for one in log.amounts:
            key = cash_log.Total(one.day, identities.of(one.player), one.direction)
            totals[key][one.table] += one.amount
        for key, parts in sorted(totals.items(), key=lambda item: -item[1].total()):
            if cash.level(log.house, parts.total()) == "log":
                where = ", ".join(sorted(parts, key=natural_order))
                amount = f"{money(parts.total())}{unit} {key.direction}"
                logged.append(f"{log.label(key.player)}: {amount}, at {where}")
    if logged:
        yield Notice("note", "", "", Panel(f"In today's cash log: {len(logged)}", _few(logged, 3)))


def _few(lines: list[str], most: int) -> tuple[str, ...]:
    if len(lines) <= most:
        return tuple(lines)
    return (*lines[:most], f"And {len(lines) - most} more")
