"""The Markers page and the cash desk, and a player's credit on the Players page."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import Connection, select

from tablemgr.floor import schema
from tablemgr.floor.people.players import Listing
from tablemgr.floor.pit.table_status import floor_time_zone, table_statuses
from tablemgr.floor.register import cash_cases, commands, lines
from tablemgr.floor.register.cash_cases import Case
from tablemgr.floor.register.wording import (
    age_days,
    case_status,
    days,
    history_line,
    incomplete_notes,
    recorded_by,
)
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed, player_label
from tablemgr.pit.register import CAGE, Marker, markers, tidy_number
from tablemgr.pit.roles import SUPERVISORS, Person
from tablemgr.staff.commands import OVERSEER
from tablemgr.table import forms
from tablemgr.table.screen import Action, Field, Link, Menu, Panel

MOST_SHOWN = 60
FILED_SHOWN = 10
_CLASHES = {"marker": "Marker", "coupon": "Coupon", "limit": "Over the limit: player"}
_FOUND = Field("note", "text", "What was found?")
_DOCUMENTS = ("Passport", "Driving licence", "Identity card", "On file")


def open_clashes(db: Connection, person: Person) -> Iterator[tuple[list[str], Panel]]:
    """Each with the tables that it is about."""
    waiting = select(schema.paper_clashes).filter_by(answered=False).order_by("kind", "about")
    for row in db.execute(waiting.limit(MOST_SHOWN)):
        answer = Action("Answer", "answer-clash", {"kind": row.kind, "about": row.about}, (_FOUND,))
        actions = (answer,) if person.role in SUPERVISORS else ()
        yield row.tables.split(), Panel(f"{_CLASHES[row.kind]} {row.about}", (row.text,), actions)


def markers_desk(db: Connection, person: Person, words: str) -> Menu:
    """What is owed, the oldest first. A search for a number also finds one that is repaid."""
    owed = list(markers(lines.outstanding(db)).values())
    named = lines.marker(db, tidy_number(words))
    listed = [named, *owed] if named.lines and not named.owed else owed
    labels = lines.labels(db, {line.person for one in listed for line in one.lines})
    found = [
        one
        for one in listed
        if one.number == named.number
        or any(words.lower() in f"{one.number} {labels[line.person]}".lower() for line in one.lines)
    ]
    totals = Counter[str]()
    for debt in (debt for one in owed for debt in one.debts()):
        totals[debt.issue.currency] += debt.owed
    sums = [f"{money(total)} {currency} is owed." for currency, total in sorted(totals.items())]
    links = (Link("The report, with ages", "/register/markers"),)
    head = Panel(f"Outstanding: {len(owed)}", (*sums, *incomplete_notes(db)), links=links)
    clashes = (panel for _, panel in open_clashes(db, person))
    panels = (_marker(one, labels, person) for one in found[:MOST_SHOWN])
    return Menu("Markers", (head, *clashes, *panels, *_more(len(found))))


def _marker(marker: Marker, labels: dict[str, str], person: Person) -> Panel:
    first, body = (marker.issues or marker.lines)[0], {"number": marker.number}
    state = "It is repaid in full." if marker.issues else "It is not in the register as issued."
    if marker.owed:
        held = "with the cage" if marker.passed else "in the pit"
        state = f"{money(marker.owed)} is owed, {held}. Age: {days(age_days(first))}."
    actions = []
    if marker.owed and marker.passed:
        actions.append(Action("Repaid", "repay-marker", body, (forms.amount("How much?"),)))
    elif marker.owed:
        actions.append(Action("Pass to the cage", "pass-marker", body, signer=OVERSEER))
    if steps := [line for line in marker.lines if line.table_id == CAGE]:
        last = body | {"time": steps[-1].time}
        actions.append(_undo("Undo the last step", "strike-cage-step", last))
    return Panel(
        f"{marker.number} · {labels[first.person]}",
        (state, *map(history_line, marker.lines)),
        tuple(actions) if person.role in commands.CASHIERS else (),
        (Link("Print", f"/marker?{urlencode(body)}"),) if marker.issues else (),
    )


def cash_desk(db: Connection, person: Person, words: str) -> Menu:
    """What is due, the oldest first, and then what was filed lately or matches the search."""
    heard, column = table_statuses(db), schema.cash_cases.c
    due = cash_cases.cases(db, heard, column.state.in_(cash_cases.OPEN))
    lately = select(column.day).where(column.state == "filed").order_by(column.day.desc())
    wanted = (column.day == words) | (column.person == words.upper())
    wanted |= column.day.in_(list(db.scalars(lately.limit(FILED_SHOWN))))
    filed = cash_cases.cases(db, heard, column.state == "filed", wanted)[::-1]
    found = [
        one
        for one in (*due, *filed)
        if words.lower() in f"{one.key.day} {one.key.person} {one.name}".lower()
    ]
    to_amend = sum(one.state == "to-amend" for one in due)
    counts = f"Due: {len(due) - to_amend}. Overdue: {sum(one.is_overdue for one in due)}"
    if to_amend:
        counts += f". To amend: {to_amend}"
    told = ("This desk keeps track. The casino files its reports itself.", *incomplete_notes(db))
    head = Panel(counts, told, links=(Link("The list, to export", "/register/cash-reports"),))
    time_zone = floor_time_zone(heard)
    panels = (_case(one, person, time_zone) for one in found[:MOST_SHOWN])
    return Menu("Cash desk", (head, *panels, *_more(len(found))))


def _case(case: Case, person: Person, time_zone: str) -> Panel:
    key, actions, links = case.key._asdict(), [], []
    told = [f"{case_status(case)}."]
    if case.cash_in or case.cash_out:
        told.append(f"Cash: {case.amounts(with_currency=True)}.")
    else:
        told.append("No cash is left: it was voided, or it was someone else's.")
    if is_unnamed(case.key.person):
        told.append("Find out who this is, and give them a card in the cash log.")
        links += [Link("Cash log", "/cash-log")] if person.role in SUPERVISORS else []
    elif case.identified is None:
        told.append("No identification is recorded.")
        document = Field(
            "document", "text", "What kind of document? Not its number", suggestions=_DOCUMENTS
        )
        actions.append(Action("Identification seen", "note-identification", key, (document,)))
    if case.state != "filed":
        amounts = {"cash_in": case.cash_in, "cash_out": case.cash_out}
        reference = Field("reference", "text", "The report's number")
        label = cash_cases.step_name("filed", case.state)
        actions.append(Action(label, "note-filing", key | amounts, (reference,)))
    for step in filter(None, (case.identified, case.filed)):
        name = cash_cases.STEP_NAMES[step.what]
        told.append(f"{name}: {step.detail}. By {recorded_by(step, time_zone)}.")
        label, body = f"Undo: {name.lower()}", {"step": step.id}
        actions.append(_undo(label, "strike-cash-step", body))
    allowed = tuple(actions) if person.role in commands.DESK_STAFF else ()
    title = f"{case.key.day} · {player_label(case.key.person, case.name)}"
    return Panel(title, tuple(told), allowed, tuple(links))


def _undo(label: str, command: str, body: dict[str, Any]) -> Action:
    why = Field("reason", "text", "Why?", suggestions=("Keyed wrongly", "It did not happen"))
    return Action(label, command, body, (why,), signer=OVERSEER)


def standing_lines(player: Listing) -> Iterator[str]:
    if player.tier:
        yield f"Tier: {player.tier}"
    if player.credit_limit is not None:
        yield f"Credit limit: {money(player.credit_limit)}"
    if player.exclusion:
        yield f"Excluded: {player.exclusion}"


def standing_actions(player: Listing, person: Person) -> Iterator[Action]:
    card, why = {"player": player.card}, Field("reason", "text", "Why?")
    tier = Field("tier", "text", "Tier", optional=True, value=player.tier)
    yield Action("Set the tier", "set-tier", card, (tier,), brief=True)
    if person.role in commands.SetCreditLimit.roles:
        limit = forms.amount("The most that they may owe", "limit", least=0)
        yield Action("Set the credit limit", "set-credit-limit", card, (limit,), signer=OVERSEER)
    if player.exclusion and person.role in commands.LiftExclusion.roles:
        yield Action("Lift the exclusion", "lift-exclusion", card, (why,), signer=OVERSEER)
    elif not player.exclusion and person.role in commands.ExcludePlayer.roles:
        yield Action("Exclude", "exclude-player", card, (why,))


def _more(found: int) -> tuple[Panel, ...]:
    left = found - MOST_SHOWN
    return (Panel(f"And {left} more", ("Search to find them.",)),) if left > 0 else ()
