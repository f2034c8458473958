"""What the pit page shows of a table. It runs ahead of the last seal, so it holds no card."""

from collections.abc import Mapping
from itertools import islice, takewhile
from typing import TypeVar

from msgspec import Struct, convert
from msgspec.structs import replace

from tablemgr.games.scoreboard import Colour
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import lifecycle, pit
from tablemgr.pit import books, entered
from tablemgr.pit.differences import Difference
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.slips import Slip
from tablemgr.table.alerts import Alert
from tablemgr.table.commands.sign_off import signable_days
from tablemgr.table.limits import Limits
from tablemgr.table.menus.pit import CountedBox, complete_slips, counted_boxes
from tablemgr.table.screen import Device
from tablemgr.table.seats import occupant_label
from tablemgr.table.shared_hands import scoreboard
from tablemgr.table.state import State

MOST_BEADS = 12
MOST_LISTED = 50
Key = TypeVar("Key")
Sent = TypeVar("Sent")


# A journal's reader refuses a field that it does not know. The floor's API passes over one, so
# a status carries its entries as these types.
class SentAlertRaised(lifecycle.AlertRaised, frozen=True, forbid_unknown_fields=False):
    pass


class SentSlipRequested(pit.SlipRequested, frozen=True, forbid_unknown_fields=False):
    pass


class SentBoxPulled(pit.BoxPulled, frozen=True, forbid_unknown_fields=False):
    pass


class SentExchanged(pit.Exchanged, frozen=True, forbid_unknown_fields=False):
    pass


class Unsealed(Struct, frozen=True):
    """An exchange during the round in play, which the other tables must not wait to hear of."""

    time: str
    exchange: SentExchanged


class SentAlert(Alert, frozen=True):
    raised: SentAlertRaised


class SentSlip(Slip, frozen=True):
    request: SentSlipRequested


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
    alerts: dict[int, SentAlert]
    slips: dict[str, SentSlip]
    boxes: dict[int, SentBoxPulled]
    days: tuple[str, ...]  # To be signed off.
    seat_numbers: tuple[int, ...] = ()
    untracked: bool = False  # No bets are keyed, so the tray and the results are not known.
    box: str | None = None  # The drop box that is on.
    settable: Limits | None = None  # None from a table of the first release.
    beads: tuple[Colour, ...] = ()  # The shoe's last results, in a game that has a scoreboard.
    differences: dict[int, Difference] | None = None  # None from a table of the first release.
    # The last few, newest first, in case they must be corrected.
    counted_boxes: tuple[CountedBox, ...] = ()
    complete_slips: tuple[SentSlipRequested, ...] = ()
    unsealed: tuple[Unsealed, ...] = ()
    player_cards: tuple[str, ...] = ()  # Of those who are seated.

    @property
    def tray_is_low(self) -> bool:
        return self.banked and not self.untracked and self.tray < self.house.low_tray


def status(state: State, sealed: int, storage_problem: str = "") -> Status:
    game, kept, count = state.game, state.books, state.books.last_count
    devices = [Device(one.device, one.up, one.detail) for one in state.devices.values()]
    if storage_problem:
        devices.append(Device("journal", False, storage_problem))
    alerts = [(seq, one) for seq, one in state.alerts.listed.items() if not one.closed]
    told = {
        seq: one if seq <= sealed else _without_evidence(one) for seq, one in alerts[-MOST_LISTED:]
    }
    board = scoreboard(state, None)
    return Status(
        title=game.title,
        limits=game.limits(),
        banked=game.banked,
        house=state.house,
        status=kept.status,
        dealer=state.dealer,
        dealer_name=state.dealer_name if state.dealer else "",
        seats=tuple(_occupant(state, seat) for seat in game.seats),
        rounds=state.rounds,
        tray=kept.balance(TRAY),
        count_difference=count.unexplained if count else 0,
        seat_numbers=tuple(game.seats),
        untracked=not (state.procedure.tracks_bets and state.knows_tray),
        box=kept.box,
        settable=Limits.of(state),
        beads=tuple(cell.colour for cell in board.beads.cells[-MOST_BEADS:]) if board else (),
        calling=state.floor_called,
        stops=tuple(stop.cause for stop in state.stops.values()),
        devices=tuple(devices),
        alerts=_sent(told, SentAlert),
        slips=_sent(kept.open_slips, SentSlip),
        boxes=_sent(kept.pulled_boxes, SentBoxPulled),
        days=tuple(signable_days(state)[:MOST_LISTED]),
        differences=dict(list(state.differences.items())[-MOST_LISTED:]),
        unsealed=_unsealed(state, sealed),
        player_cards=tuple(
            who.player for who in state.seats.values() if who.player and not is_unnamed(who.player)
        ),
        counted_boxes=tuple(counted_boxes(state)),
        complete_slips=tuple(
            convert(one, SentSlipRequested, from_attributes=True) for one in complete_slips(state)
        ),
    )


def _unsealed(state: State, sealed: int) -> tuple[Unsealed, ...]:
    newest = takewhile(lambda item: item.seq > sealed, reversed(state.books.entered.items.values()))
    return tuple(
        Unsealed(item.time, convert(item.data, SentExchanged, from_attributes=True))
        for item in reversed(list(newest))
        if isinstance(item, entered.Exchange)
    )[:MOST_LISTED]


def _sent(listed: Mapping[Key, Struct], kind: type[Sent]) -> dict[Key, Sent]:
    first = islice(listed.items(), MOST_LISTED)
    return {key: convert(one, kind, from_attributes=True) for key, one in first}


def _occupant(state: State, seat: int) -> str | None:
    if (who := state.seats.get(seat)) is None:
        return "" if state.bets_of(seat) else None
    if is_unnamed(who.player or "~"):
        return occupant_label(who) if who.name else ""
    return who.name or who.player


def _without_evidence(alert: Alert) -> Alert:
    """Evidence from the round in play may tell of the cards in it."""
    text = f"Raised by the {alert.raised.detector} detector"
    evidence = ("The evidence is on the table's own pit page until the round ends.",)
    return replace(alert, raised=replace(alert.raised, text=text, evidence=evidence), handling=())
