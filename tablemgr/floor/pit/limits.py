"""Limits set from the floor, on one table or many: an order for each, and the desk."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import convert
from msgspec.structs import replace
from sqlalchemy import Connection

from tablemgr.floor import logbook
from tablemgr.floor.link import orders
from tablemgr.floor.pit.table_status import EnrolledTable, own_orders, table_statuses
from tablemgr.games.registry import GAMES
from tablemgr.link.status import Status
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.table import forms
from tablemgr.table.commands.limits import LimitChange, SetLimits
from tablemgr.table.limits import LABELS, Limits, in_words
from tablemgr.table.menus.limits import end_plan
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick

SIDE_KEYS = ("side_min", "side_max")


class Settable(NamedTuple):
    heard: EnrolledTable
    status: Status
    limits: Limits


def _settable(table: EnrolledTable) -> Settable | None:
    status = table.status
    if status and status.settable and status.settable.game in GAMES:
        return Settable(table, status, status.settable)
    return None


def send(db: Connection, change: LimitChange, tables: Sequence[str], person: Person) -> str:
    """To all of them, or to none if it does not fit one."""
    change.check_form()
    heard = {table.id: table for table in table_statuses(db)}
    chosen = [_checked(change, name, heard.get(name)) for name in dict.fromkeys(tables)]
    currencies = sorted({table.status.house.currency for table in chosen})
    if len(currencies) > 1 and not change.end_plan:
        raise Refusal(f"These tables count in {' and '.join(currencies)}: set them apart")
    # Always in one order, so that two supervisors cannot each wait for the other's lock.
    for name in sorted(table.heard.id for table in chosen):
        order_id = hashlib.sha256(f"{change.id} {name}".encode()).hexdigest()[:32]
        order = convert(change, SetLimits, from_attributes=True)
        orders.place(db, name, replace(order, id=order_id), person, None)
    names = ", ".join(table.heard.id for table in chosen)
    what = "no limits of its own" if change.end_plan else in_words(change.changes)
    when = f"each {change.shift} shift" if change.shift else "now"
    logbook.note(db, person.id, f"Sent limits to {names}, for {when}: {what}")
    told = f"Sent to {names}, for {when}: {what}. Each table's answer will show on this page."
    if away := [table.heard.id for table in chosen if table.heard.cut_off]:
        told += f" Cut off, so not changed yet: {', '.join(away)}."
    return told


def _checked(change: LimitChange, name: str, table: EnrolledTable | None) -> Settable:
    if table is None:
        raise Refusal(f"No table {name} is enrolled. Nothing was sent", "not-found")
    if (found := _settable(table)) is None:
        why = "runs another release" if table.status else "has not called yet"
        raise Refusal(f"Table {name} {why}: set its limits at the table. Nothing was sent")
    try:
        change.check_for(found.limits, found.status.house)
    except Refusal as refusal:
        raise Refusal(f"Table {name}: {refusal.message}. Nothing was sent", refusal.code) from None
    return found


def desk(db: Connection, person: Person, words: str) -> Menu:
    """A panel for each game."""
    heard, games = table_statuses(db), defaultdict(list)
    for table in filter(None, map(_settable, heard)):
        if words.lower() in f"{table.heard.id} {table.status.title}".lower():
            games[table.status.title].append(table)
    panels = [*own_orders(db, heard, person)]
    for title, tables in sorted(games.items()):
        lines = tuple(line for table in tables for line in _lines(table))
        panels.append(Panel(title, lines, tuple(_actions(tables, _which(tables)))))
    return Menu("Limits", tuple(panels) or (Panel("No table's limits can be set from here"),))


def table_panels(table: EnrolledTable) -> Iterator[Panel]:
    """For one table's sheet on the pit page."""
    if found := _settable(table):
        panel = Panel("Limits", found.limits.plan_lines(), tuple(_actions([found])))
        yield replace(panel, actions=table.with_orders(panel).actions)


def _lines(table: Settable) -> Iterator[str]:
    yield f"{table.heard.label}: {table.status.limits}"
    yield from (f"{table.heard.id} · {line}" for line in table.limits.plan_lines())


def _which(tables: Sequence[Settable]) -> Field:
    picks = (
        Pick(f"{one.heard.label}: {one.status.limits}", {"tables": one.heard.id}) for one in tables
    )
    return Field("tables", "several", "Which tables?", picks=tuple(picks))


def _actions(tables: Sequence[Settable], *first: Field) -> Iterator[Action]:
    shifts = dict.fromkeys(shift.name for table in tables for shift in table.status.house.shifts)
    each = (Pick(f"Each {shift} shift", {"shift": shift}) for shift in shifts)
    when = forms.pick("When?", [Pick("Now", {}), *each])
    keys = [key for key in LABELS if any(key in table.limits.keys for table in tables)]
    for label, side in (("Set the limits", False), ("Set the side bets' limits", True)):
        amounts = [
            replace(forms.amount(LABELS[key], key, least=0), optional=True)
            for key in keys
            if (key in SIDE_KEYS) == side
        ]
        if amounts:
            note = "Skip a limit to keep it"
            yield Action(label, "set-limits", {}, (*first, when, *amounts), note)
    if planned := dict.fromkeys(shift for table in tables for shift in table.limits.planned):
        yield end_plan(planned, *first)
