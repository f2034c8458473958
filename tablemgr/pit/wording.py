"""How what was keyed is put into words: on receipts, in lists and in reports."""

from tablemgr.journal.entries import pit, pit_corrections, play
from tablemgr.money import money
from tablemgr.pit.cash import TENDER_NAMES
from tablemgr.pit.slips import Slip

CHIPS_NAMES: dict[pit_corrections.OwnChips, str] = {
    "tip": "Tip",
    "sit": "Stack brought",
    "add-chips": "Chips added",
}
COUNT_NAMES: dict[pit.CountKind, str] = {
    "opener": "Opener",
    "spot": "Spot count",
    "shift": "Shift count",
    "closer": "Closer",
    "pause": "Count before play without the system",
    "return": "Count after play without the system",
}
_REPAID_IN = {"marker-repaid-chips": "chips", "marker-repaid-cash": "cash"}


def exchange_line(exchange: pit.Exchanged) -> str:
    """As in "Marker M7 of 500 at seat 3"."""
    if paid_in := _REPAID_IN.get(exchange.tender):
        paid = f"{money(exchange.amount)} in {paid_in} on marker {exchange.reference}"
        return f"Repayment of {paid} at seat {exchange.seat}"
    what = f"{TENDER_NAMES[exchange.tender]} {exchange.reference}".strip()
    return f"{what} of {money(exchange.amount)} at seat {exchange.seat}"


def slip_waits(slip: Slip) -> str:
    request, due = slip.request, " and the ".join(slip.due)
    title = f"{request.slip.capitalize()} {request.serial} of {money(request.total)}"
    return f"{title} waits for the {due}"


def over_or_short(difference: int) -> str:
    if not difference:
        return "as expected"
    return f"{money(abs(difference))} {'over' if difference > 0 else 'short'}"


def adjusted_since(now: int) -> str:
    """Said beside a signed difference that a later correction changed."""
    return f"Adjusted since: now {over_or_short(now)}"


def mispay_word(mispaid: play.Mispaid) -> str:
    if mispaid.recovery:
        return "made up" if mispaid.amount > 0 else "recovered"
    return "overpaid" if mispaid.amount > 0 else "underpaid"


def _now(old: int, new: int) -> str:
    return f"{money(new)}, not {money(old)}" if new else f"void, not {money(old)}"


def correction_line(data: pit_corrections.Countersigned) -> str:
    """The old value beside the new."""
    match data:
        case pit_corrections.ExchangeCorrected():
            was, now = exchange_line(data.was), exchange_line(data.now)
            return f"{was} is corrected: {now}" if data.now.amount else f"{was} is void"
        case pit_corrections.ChipsCorrected():
            return f"{CHIPS_NAMES[data.what]} at seat {data.seat}: {_now(data.old, data.new)}"
        case pit_corrections.CountCorrected():
            return f"The tray was counted again: {money(data.total)}, not {money(data.old)}"
        case pit_corrections.BoxRecounted():
            return f"Box {data.box} was counted again: {money(data.counted)}, not {money(data.old)}"
        case pit_corrections.BoxRenumbered():
            return f"The drop box is number {data.box}, not {data.old}"
        case pit_corrections.SlipCorrected():
            return f"Slip {data.serial}: {_now(data.old, data.total)}"
        case pit_corrections.PlayerCorrected() if data.new == data.old:
            return f"Player {data.new} at seat {data.seat} is {data.name or 'without a name'}"
        case pit_corrections.PlayerCorrected():
            return f"The player at seat {data.seat} was {data.new}, not {data.old}"
        case pit_corrections.PlayersParted():
            return f"Unnamed player {data.player} is not {data.into}"
        case pit_corrections.Adjusted():
            way = "raised" if data.amount > 0 else "lowered"
            return f"The {data.figure} of {data.of_day} is {way} by {money(abs(data.amount))}"
    raise ValueError(f"no words for {data.kind}")
