"""Pit work, on the tablet and at the desks of the pit, the cage and the count room."""

from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct

from tablemgr.journal.accounts import DROP, TIPS, TRAY
from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit import entered
from tablemgr.pit.roles import AUDITORS, SUPERVISORS, Person
from tablemgr.pit.slips import Slip
from tablemgr.pit.wording import over_or_short
from tablemgr.table import forms
from tablemgr.table.commands.sign_off import signable_days
from tablemgr.table.commands.tray import COUNTS
from tablemgr.table.menus.alerts import closed_alerts, open_alerts
from tablemgr.table.menus.entered import SECOND, correct_slip, recount
from tablemgr.table.menus.limits import plan_panels
from tablemgr.table.menus.ratings import rating_panels
from tablemgr.table.menus.sign_off import open_differences, sign_off_actions
from tablemgr.table.screen import Action, Field, Link, Menu, Panel
from tablemgr.table.script import game_under
from tablemgr.table.state import State
from tablemgr.table.wording import chips_line

RECALL = Link("Recall a round", "/recall")
RECENT = 4


class CountedBox(Struct, frozen=True):
    pulled: int
    box: str
    counted: int
    recorded: int


def table_menu(state: State) -> Menu:
    status = state.books.status
    counts = () if state.round else tuple(forms.count(state, kind) for kind in COUNTS[status])
    panels = [Panel("Counts", ("Finish the round first.",) if state.round else (), counts)]
    if status != "closed":
        seats = tuple(forms.open_menu(f"Seat {n}", f"seat-{n}") for n in state.game.seats)
        panels.insert(0, Panel("Buy-ins, tips and players", actions=seats))
        panels += [_slip(slip, _on_tablet(slip)) for slip in state.books.open_slips.values()]
    panels += rating_panels(state, forms.SUPERVISOR)
    lately = forms.open_menu("Entered lately", "entered", "See it, or put it right")
    panels.append(Panel("Buy-ins, tips, counts and cards", actions=(lately,)))
    asks = tuple(_supervisor_acts(state, forms.SUPERVISOR))
    return Menu(
        "Pit work", (*panels, Panel("With a supervisor", actions=asks, links=_recall(state)))
    )


def pit_menu(state: State, person: Person) -> Menu:
    books, supervises = state.books, person.role in SUPERVISORS
    lines = [f"The table is {books.status}. {state.game.limits()}."]
    if state.dealer:
        lines.append(f"Dealer: {state.dealer_name}")
    if person.id != state.dealer:  # Whoever deals also counts, and counts blind.
        tray = f"{money(books.balance(TRAY))}{', which is low' if state.tray_is_low else ''}"
        lines.append(
            f"Expected tray: {tray if state.knows_tray else 'not known until it is counted'}"
        )
        lines.append(f"Tips so far: {money(books.balance(TIPS))}")
    if books.box and supervises and person.role != "manager":  # Managers count boxes, blind.
        lines.append(f"Drop in box {books.box}: {money(books.balance(DROP))}")
    acts = tuple(_supervisor_acts(state, "")) if supervises else ()
    panels = [
        *_calls(state, person),
        Panel(f"Table {state.table}", tuple(lines), acts, _recall(state)),
    ]
    panels += rating_panels(state, "") if supervises else ()
    panels += plan_panels(state, supervises=supervises)
    panels += [_slip(slip, ()) for slip in books.open_slips.values()]
    if person.role in AUDITORS and (days := signable_days(state)):
        panels.append(Panel("Days to sign off", actions=sign_off_actions(days[-31:])))
    return Menu("Pit", (*panels, *closed_alerts(state, person)))


def _recall(state: State) -> tuple[Link, ...]:
    return (RECALL,) if state.procedure.has_rounds else ()


def cage_menu(state: State, person: Person) -> Menu:
    panels = []
    for serial, slip in state.books.open_slips.items():
        actions = [
            _sign(slip, capacity, own=capacity == person.role)
            for capacity in slip.due
            if capacity in ("cashier", "runner")
        ]
        if person.role == "cashier":
            actions.append(_void(serial, "A second person"))
        panels.append(_slip(slip, tuple(actions)))
    complete = complete_slips(state) if person.role == "cashier" else ()
    return Menu("Cage", (*(panels or [Panel("No slip is open")]), *map(complete_slip, complete)))


def complete_slips(state: State) -> list[pit.SlipRequested]:
    """The last few, newest first."""
    slips = [item.data for item in state.books.entered.all(entered.Slip)]
    return [slip for slip in slips if slip.serial not in state.books.open_slips][::-1][:RECENT]


def complete_slip(slip: pit.SlipRequested) -> Panel:
    title = f"{slip.slip.capitalize()} {slip.serial} is complete: {money(slip.total)}"
    link = Link("The slip", f"/slips/{quote(slip.serial)}")
    return Panel(title, (chips_line(slip.chips),), (correct_slip(slip.serial, SECOND),), (link,))


def count_room_menu(state: State) -> Menu:
    cash = (forms.amount("Cash and rake in the box", least=0),)
    pulls: dict[str, list[int]] = {}
    for seq, box in sorted(state.books.pulled_boxes.items()):
        pulls.setdefault(box.box, []).append(seq)
    repeated = tuple(
        f"{len(seqs)} boxes have the number {number}. Pull 1 came off the table first."
        for number, seqs in pulls.items()
        if len(seqs) > 1
    )
    boxes = tuple(
        Action(
            f"Count box {box.box}{_which_pull(pulls[box.box], seq)}",
            "count-box",
            {"pulled": seq},
            cash,
            signer="A second counter",
            asks=True,
        )
        for seq, box in state.books.pulled_boxes.items()
    )
    title = f"Boxes from table {state.table}" if boxes else "No box is waiting"
    return Menu(
        "Count room", (Panel(title, repeated, boxes), *map(counted_box, counted_boxes(state)))
    )


def _which_pull(seqs: list[int], seq: int) -> str:
    return f", pull {seqs.index(seq) + 1} of {len(seqs)}" if len(seqs) > 1 else ""


def counted_boxes(state: State) -> list[CountedBox]:
    """The last few, newest first."""
    return [
        CountedBox(item.seq, item.data.box, item.counted, item.data.cash)
        for item in state.books.entered.all(entered.Box)
        if item.counted is not None
    ][::-1][:RECENT]


def counted_box(box: CountedBox) -> Panel:
    lines = (f"It is {over_or_short(box.counted - box.recorded)}.",)
    title = f"Box {box.box} was counted: {money(box.counted)}"
    return Panel(title, lines, (recount(box.pulled, box.box),))


def _calls(state: State, person: Person) -> Iterator[Panel]:
    """What wants a supervisor's attention now."""
    if state.floor_called:
        answer = Action("Answered", "call-floor", {"calling": False})
        actions = (answer,) if person.role in SUPERVISORS else ()
        yield Panel("The dealer is calling the floor", actions=actions)
    if state.stops:
        yield Panel("Play is stopped", tuple(stop.text for stop in state.stops.values()))
    yield from open_alerts(state, person)
    yield from open_differences(state, person)


def slip_requests(signer: str = "") -> tuple[Action, ...]:
    return tuple(
        Action(
            f"Request a {slip}",
            "request-slip",
            {"slip": slip},
            (Field("chips", "chips", label),),
            signer=signer,
            asks=True,
        )
        for slip, label in (("fill", "Chips from the cage"), ("credit", "Chips to the cage"))
    )


def _supervisor_acts(state: State, signer: str) -> Iterator[Action]:
    if state.books.status != "closed":
        yield from slip_requests(signer)
    rules = Field("rules", "rules", "Limits and rules", value=game_under(state.rules).to_settings())
    yield Action("Change the limits", "change-rules", {}, (rules,), signer=signer)


def _slip(slip: Slip, actions: tuple[Action, ...]) -> Panel:
    request = slip.request
    lines = (chips_line(request.chips), f"The {' and the '.join(slip.due)} to sign next.")
    link = Link("The slip", f"/slips/{quote(request.serial)}")
    title = f"{request.slip.capitalize()} {request.serial}: {money(request.total)}"
    return Panel(title, lines, actions, (link,))


def _on_tablet(slip: Slip) -> tuple[Action, ...]:
    at_table = [capacity for capacity in slip.due if capacity != "cashier"]
    signs = [_sign(slip, capacity, own=capacity == "dealer") for capacity in at_table]
    return (*signs, _void(slip.request.serial, "The cashier"))


def _sign(slip: Slip, capacity: str, *, own: bool) -> Action:
    body = {"serial": slip.request.serial, "capacity": capacity}
    return Action(f"Sign as {capacity}", "sign-slip", body, signer="" if own else f"The {capacity}")


def _void(serial: str, signer: str) -> Action:
    why = Field("reason", "text", "Why?", suggestions=("Wrong amount", "Wrong table", "Not needed"))
    return Action("Void", "void-slip", {"serial": serial}, (why,), signer=signer)
