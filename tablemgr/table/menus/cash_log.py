"""The cash log as a desk: each person's cash for a gaming day, and saying who was who."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import money
from tablemgr.pit import cash, entered
from tablemgr.pit.gaming_day import local_time
from tablemgr.pit.people import Identities, Join, is_unnamed
from tablemgr.pit.roles import COUNT_TEAM, SUPERVISORS, Person
from tablemgr.table import forms
from tablemgr.table.menus.entered import CARD, NAME, SECOND
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick
from tablemgr.table.state import State

DAYS_SHOWN = 3
MOST_SHOWN = 40  # For each day.
HOW_KNOWN = Field(
    "reason",
    "text",
    "How is it known?",
    suggestions=("Seen by the pit", "Surveillance", "The player said so"),
)
_STATUS = {"report": "Over the threshold for a report.", "log": "In the log."}


class CashAmount(NamedTuple):
    """An amount under one id at one table, before any join."""

    day: str
    table: str
    player: str
    direction: cash.Direction
    amount: int
    time: str = ""  # Of the first of it, where that is known.
    seat: int | None = None  # The floor keeps none.


class CashLog(NamedTuple):
    house: House
    amounts: Sequence[CashAmount]
    joins: Sequence[Join]
    label: Callable[[str], str]
    # A table keeps the joins of its own unnamed players. This gives the action that reaches it.
    routed: Callable[[Action], Action | None]


def cash_log_menu(state: State, person: Person) -> Menu:
    people = state.books.people
    exchanges = state.books.entered.all(entered.Exchange)
    amounts = [
        CashAmount(
            one.day, state.table, one.player, cash.CASH[one.tender], one.amount, time, one.seat
        )
        for one, time in ((item.data, item.time) for item in exchanges)
        if one.amount and one.tender in cash.CASH
    ]

    def routed(action: Action) -> Action | None:
        if not action.body["unnamed"].startswith(f"~{state.table}-"):
            return None
        dealing = person.id == state.dealer  # Nobody approves their own act.
        return replace(action, signer=forms.SUPERVISOR) if dealing else action

    panels = log_panels(CashLog(state.house, amounts, people.joins, people.label, routed), person)
    return Menu(f"Cash log of table {state.table}", panels)


def log_panels(log: CashLog, person: Person, words: str = "") -> tuple[Panel, ...]:
    """The newest day first, and in it the largest amounts."""
    identities = Identities(log.joins)
    days: dict[str, dict[str, list[CashAmount]]] = defaultdict(lambda: defaultdict(list))
    for one in log.amounts:
        days[one.day][identities.of(one.player)].append(one)
    joins: dict[str, list[Join]] = defaultdict(list)
    for join in log.joins:
        joins[identities.of(join.player)].append(join)
    panels = []
    for day in sorted(days, reverse=True)[:DAYS_SHOWN]:
        ranked = sorted(days[day], key=lambda player: -max(_totals(days[day][player]).values()))
        if person.role in COUNT_TEAM:  # With all the small amounts they could add up a box.
            ranked = [one for one in ranked if _level(log, days[day][one])]
        choices = [Pick(_summary(log, one, days[day][one]), {"player": one}) for one in ranked]
        found = [one for one in choices if words.lower() in f"{day} {one.label}".lower()]
        for player in (one.body["player"] for one in found[:MOST_SHOWN]):
            actions = _actions(log, player, joins[player], choices)
            allowed = filter(None, map(log.routed, actions)) if person.role in SUPERVISORS else ()
            lines = tuple(_lines(log, player, days[day][player], joins[player]))
            panels.append(Panel(f"{day} · {log.label(player)}", lines, tuple(allowed)))
        if len(found) > MOST_SHOWN:
            panels.append(Panel(f"{day} · {len(found) - MOST_SHOWN} more, with less cash"))
    return tuple(panels) or (Panel("Nobody is in the cash log"),)


def _totals(amounts: Iterable[CashAmount]) -> dict[cash.Direction, int]:
    totals: dict[cash.Direction, int] = {}
    for one in amounts:
        totals[one.direction] = totals.get(one.direction, 0) + one.amount
    return totals


def _level(log: CashLog, amounts: Iterable[CashAmount]) -> cash.Level | None:
    return cash.level(log.house, max(_totals(amounts).values()))


def _said(amounts: Sequence[CashAmount]) -> str:
    sums = " and ".join(f"{money(total)} {way}" for way, total in _totals(amounts).items())
    return f"{sums}, at {', '.join(sorted({one.table for one in amounts}))}"


def _summary(log: CashLog, player: str, amounts: Sequence[CashAmount]) -> str:
    said, first = f"{log.label(player)}: {_said(amounts)}", _first_cash(log, player, amounts)
    return f"{said}. {first}" if first else said


def _first_cash(log: CashLog, player: str, amounts: Iterable[CashAmount]) -> str:
    """An unnamed player's id means nothing to the pit, but a time and a seat do."""
    timed = [one for one in amounts if one.time]
    if not (timed and is_unnamed(player)):
        return ""
    first = min(timed, key=lambda one: one.time)
    where = first.table if first.seat is None else f"seat {first.seat}"
    return f"First cash: {local_time(log.house, first.time):%H:%M %Z}, at {where}"


def _lines(
    log: CashLog, player: str, amounts: Sequence[CashAmount], joins: Iterable[Join]
) -> Iterator[str]:
    level = _level(log, amounts)
    yield f"Cash: {_said(amounts)}. {_STATUS[level] if level else ''}".strip()
    if first := _first_cash(log, player, amounts):
        yield first
    for join in joins:
        yield f"Also known as {log.label(join.player)}"


def _actions(
    log: CashLog, player: str, joins: Iterable[Join], choices: Sequence[Pick]
) -> Iterator[Action]:
    if is_unnamed(player):
        body = {"unnamed": player}
        yield Action("Has a card", "join-players", body, (CARD, NAME, HOW_KNOWN), asks=True)
        if others := [one for one in choices if one.body["player"] != player][:MOST_SHOWN]:
            who = forms.pick("Who is it?", others)
            yield Action("Is someone else in the log", "join-players", body, (who, HOW_KNOWN))
    for join in joins:
        body = {"unnamed": join.player, "player": join.into}
        label = f"Is not {log.label(join.player)}"
        yield Action(label, "part-players", body, (HOW_KNOWN,), signer=SECOND)
