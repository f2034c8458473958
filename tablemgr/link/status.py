"""What the pit page shows of a table. It runs ahead of the last seal, so it holds no card."""

from msgspec import Struct
from msgspec.structs import replace

from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import lifecycle, pit
from tablemgr.pit import books
from tablemgr.pit.slips import Slip
from tablemgr.table.alerts import Alert
from tablemgr.table.commands.tray import signable_days
from tablemgr.table.screen import Device
from tablemgr.table.state import State

MOST_LISTED = 50


class Status(Struct, frozen=True):
    title: str
    limits: str
    banked: bool
    house: lifecycle.House
    status: books.Status
    dealer: str | None
    dealer_name: str
    seats: tuple[str | None, ...]  # A name, "" for someone unnamed, None for nobody.
    rounds: int
    tray: int
    count_difference: int
    calling: bool
    stops: tuple[str, ...]  # Causes alone: their words may name a card.
    devices: tuple[Device, ...]
    alerts: dict[int, Alert]
    slips: dict[str, Slip]
    boxes: dict[int, pit.BoxPulled]
    days: tuple[str, ...]  # To be signed off.


def status(state: State, sealed: int, storage_problem: str = "") -> Status:
    game, kept, count = state.game, state.books, state.books.last_count
    devices = [Device(one.device, one.up, one.detail) for one in state.devices.values()]
    devices += [Device("journal", False, storage_problem)] * bool(storage_problem)
    alerts = [(seq, one) for seq, one in state.alerts.listed.items() if not one.closed]
    difference = 0
    if count and count.expected is not None and count.count != "return":
        difference = count.total - count.expected
    return Status(
        title=game.title,
        limits=game.limits(),
        banked=game.banked,
        house=state.house,
        status=kept.status,
        dealer=state.dealer,
        dealer_name=state.dealer_name if state.dealer else "",
        seats=tuple(_occupant(state, seat) for seat in range(1, game.seats + 1)),
        rounds=state.rounds,
        tray=kept.balance(TRAY),
        count_difference=difference,
        calling=state.floor_called,
        stops=tuple(stop.cause for stop in state.stops.values()),
        devices=tuple(devices),
        alerts={seq: one if seq <= sealed else _veiled(one) for seq, one in alerts[-MOST_LISTED:]},
        slips=dict(list(kept.open_slips.items())[:MOST_LISTED]),
        boxes=dict(list(kept.pulled_boxes.items())[:MOST_LISTED]),
        days=tuple(signable_days(state)[:MOST_LISTED]),
    )


def _occupant(state: State, seat: int) -> str | None:
    if (who := state.seats.get(seat)) is None:
        return "" if seat in state.bets else None
    return who.name or ("" if (who.player or "~").startswith("~") else who.player)


def _veiled(alert: Alert) -> Alert:
    """Evidence from the round in play may tell of the cards in it."""
    text = f"Raised by the {alert.raised.detector} detector"
    evidence = ("The evidence is on the table's own pit page until the round ends.",)
    return replace(alert, raised=replace(alert.raised, text=text, evidence=evidence), handling=())
