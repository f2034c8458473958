"""What was keyed at a table lately, newest first, each item with its correction."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tablemgr.money import money
from tablemgr.pit import entered
from tablemgr.pit.cash import CASH, TENDER_NAMES
from tablemgr.pit.gaming_day import local_time
from tablemgr.pit.people import Visit, is_unnamed, player_label
from tablemgr.pit.roles import AUDITORS, COUNT_TEAM, Person
from tablemgr.pit.wording import CHIPS_NAMES, COUNT_NAMES, exchange_line, over_or_short
from tablemgr.table import forms
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick
from tablemgr.table.state import State
from tablemgr.table.wording import chips_line

PAGE = 24
SECOND = "A second person"
WHY = Field(
    "reason", "text", "Why?", suggestions=("Keyed wrongly", "Entered twice", "Counted wrongly")
)
CARD = Field("player", "text", "Player's card number")
NAME = Field("player_name", "text", "Name, if the card is not on the list", optional=True)


def correction(
    label: str, command: str, body: dict[str, Any], *fields: Field, signer: str = SECOND
) -> Action:
    return Action(label, command, body, (*fields, WHY), signer=signer)


def entered_menu(state: State, person: Person, before: int | None = None) -> Menu:
    books = state.books
    named = {seq: visit for seq, visit in books.people.visits.items() if _is_named(visit)}
    listed = [seq for seq in {*books.entered.items, *named} if before is None or seq < before]
    page = sorted(listed, reverse=True)[:PAGE]
    panels = [
        _visit(state, seq, named[seq]) if seq in named else _item(state, person, seq)
        for seq in page
    ]
    if person.id == state.dealer or person.role == "dealer":
        panels = [replace(one, actions=tuple(map(for_dealer, one.actions))) for one in panels]
    if before is None:
        panels[:0] = [adjustments_panel(f"Table {state.table}")] if person.role in AUDITORS else []
        if books.box:
            panels.append(Panel(f"Drop box {books.box} is on the table", (), (_renumber({}),)))
    turns = [forms.open_menu("The newest", "entered")] if before else []
    turns += [forms.open_menu("Older", f"entered-{page[-1]}")] if len(listed) > PAGE else []
    panels += [Panel("More", actions=tuple(turns))] if turns else []
    return Menu("Entered lately", tuple(panels) or (Panel("Nothing is entered yet"),))


def seat_panels(state: State, seat: int, most: int = 3) -> list[Panel]:
    """The last that was keyed for whoever has the seat."""
    people, panels = state.books.people, []
    if seat not in people.seated:
        return []
    visit = people.visits[people.seated[seat]]
    for item in reversed(state.books.entered.items.values()):
        if isinstance(item, entered.Exchange) and visit.covers(item.data.seat, item.seated):
            panels.append(_exchange(state, item))
        elif isinstance(item, entered.Chips) and visit.covers(item.seat, item.seq):
            panels.append(_chips(state, item))
        if len(panels) == most:
            break
    return [replace(one, actions=tuple(map(for_dealer, one.actions))) for one in panels]


def wrong_card(number: int) -> tuple[Action, ...]:
    at = {"visit": number}
    other = correction("Wrong card or name", "correct-player", at, CARD, NAME)
    return replace(other, asks=True), correction("Take the card off", "correct-player", at)


def adjustments_panel(title: str) -> Panel:
    figures = ("drop", "fills", "credits", "closer")
    fields = (
        Field("day", "text", "Which gaming day? Write it like 2026-03-31"),
        forms.pick("Which figure?", [Pick(one.capitalize(), {"figure": one}) for one in figures]),
        forms.pick(
            "Which way?", [Pick(way.capitalize(), {"way": way}) for way in ("raise", "lower")]
        ),
        forms.amount("By how much?"),
        Field("reason", "text", "Why?"),
    )
    adjust = Action("Make an adjustment", "adjust", {}, fields, signer="A manager or an auditor")
    return Panel(title, ("An adjustment counts on the day that it is made.",), (adjust,))


def recount(seq: int, box: str) -> Action:
    cash = forms.amount("Cash and rake in the box", least=0)
    label, body = f"Count box {box} again", {"pulled": seq}
    return correction(label, "recount-box", body, cash, signer="A second counter")


def correct_slip(serial: str, signer: str) -> Action:
    chips = Field("chips", "chips", "The chips that were really moved")
    return correction("Correct the slip", "correct-slip", {"serial": serial}, chips, signer=signer)


def for_dealer(action: Action) -> Action:
    return replace(action, signer=forms.SUPERVISOR) if action.signer == SECOND else action


def _is_named(visit: Visit) -> bool:
    return not is_unnamed(visit.player)


def when(state: State, time: str) -> str:
    then, now = (local_time(state.house, one) for one in (time, state.time))
    return f"{then:%H:%M}" if then.date() == now.date() else f"{then:%Y-%m-%d %H:%M}"


def _item(state: State, person: Person, seq: int) -> Panel:
    match item := state.books.entered.items[seq]:
        case entered.Exchange() if _is_blind(state, person, item):
            title = f"{when(state, item.time)} · Cash at seat {item.data.seat}"
            return Panel(title, ("You may count its box, so it is hidden until that is counted.",))
        case entered.Exchange():
            return _exchange(state, item)
        case entered.Chips():
            return _chips(state, item)
        case entered.Count():
            return _count(state, item)
        case entered.Box():
            return _box(state, person, item)
        case entered.Slip():
            return _slip(state, person, item)


def _is_blind(state: State, person: Person, item: entered.Exchange) -> bool:
    if person.role not in COUNT_TEAM or person.id == state.dealer or not state.game.banked:
        return False
    box = state.books.entered.next_after(entered.Box, item.seq)
    return item.data.tender in CASH and (box is None or box.counted is None)


def _changed(item: entered.Item, now: int) -> Iterator[str]:
    if now != item.first:
        yield f"{'Corrected' if now else 'Void'}: first entered as {money(item.first)}."


def _amounts(command: str, at: dict[str, Any], now: int, step: int) -> Iterator[Action]:
    yield correction("Correct the amount", command, at, forms.amount("The right amount", step=step))
    if now:
        yield correction("Void", command, at | {"amount": 0})


def _exchange(state: State, item: entered.Exchange) -> Panel:
    data, at, game = item.data, {"entry": item.seq}, state.game
    actions = list(_amounts("correct-exchange", at, data.amount, game.chip))
    if data.amount:
        seats = [Pick(f"Seat {n}", {"seat": n}) for n in game.seats if n != data.seat]
        kinds = [
            Pick(label, {"tender": tender})
            for tender, label in TENDER_NAMES.items()
            if not tender.startswith("cash-out" if game.banked else "money-play")
        ]
        number = Field(
            "reference", "text", "Marker or coupon number", optional=True, value=data.reference
        )
        actions += (
            correction("Wrong seat", "correct-exchange", at, forms.pick("Whose was it?", seats)),
            correction(
                "Wrong kind or number", "correct-exchange", at, forms.pick("It was", kinds), number
            ),
        )
    who = state.books.people.label(state.books.identities().of(data.player))
    title = f"{when(state, item.time)} · {exchange_line(data)}"
    return Panel(title, (who, *_changed(item, data.amount)), tuple(actions))


def _chips(state: State, item: entered.Chips) -> Panel:
    what = f"{CHIPS_NAMES[item.what]} at seat {item.seat}: {money(item.amount)}"
    actions = _amounts("correct-chips", {"entry": item.seq}, item.amount, state.game.chip)
    lines = tuple(_changed(item, item.amount))
    return Panel(f"{when(state, item.time)} · {what}", lines, tuple(actions))


def _count(state: State, item: entered.Count) -> Panel:
    count = item.data
    lines = [chips_line(count.chips), *_changed(item, count.total)]
    if count.is_compared:
        lines.append(f"It is {over_or_short(count.unexplained)}.")
    fields = [
        replace(one, label="What the tray really held then") if one.name == "chips" else one
        for one in forms.count(state, count.count).fields
        if one.name != "box"
    ]
    again = correction("Count it again", "correct-count", {"entry": item.seq}, *fields)
    title = f"{when(state, item.time)} · {COUNT_NAMES[count.count]}: {money(count.total)}"
    return Panel(title, tuple(lines), (again,))


def _renumber(at: dict[str, Any]) -> Action:
    number = Field("box", "text", "The box's right number")
    return correction("Correct its number", "renumber-box", at, number)


def _box(state: State, person: Person, item: entered.Box) -> Panel:
    title = f"{when(state, item.time)} · Box {item.data.box} was pulled"
    actions = [_renumber({"pulled": item.seq})]
    if item.counted is None:
        return Panel(title, ("It is not counted yet.",), tuple(actions))
    line = (
        f"Counted {money(item.counted)}, which is {over_or_short(item.counted - item.data.cash)}."
    )
    actions += [recount(item.seq, item.data.box)] if person.role in COUNT_TEAM else []
    return Panel(title, (line, *_changed(item, item.counted)), tuple(actions))


def _slip(state: State, person: Person, item: entered.Slip) -> Panel:
    slip = item.data
    what = f"{slip.slip.capitalize()} {slip.serial}: {money(slip.total)}"
    fixed = slip.serial in state.books.open_slips or person.role in AUDITORS
    actions = () if fixed else (correct_slip(slip.serial, "The cashier"),)
    lines = (chips_line(slip.chips), *_changed(item, slip.total))
    return Panel(f"{when(state, item.time)} · {what}", lines, actions)


def _visit(state: State, number: int, visit: Visit) -> Panel:
    seats = ", then ".join(str(stint.seat) for stint in visit.stints)
    title = f"{when(state, visit.time)} · {player_label(visit.player, visit.name)} sat down"
    line = f"Seat {seats}." if visit.seat else f"Seat {seats}, and has left."
    return Panel(title, (line,), wrong_card(number))
