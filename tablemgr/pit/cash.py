"""Exchanges between players and the table, and the thresholds on cash."""

from typing import Literal

from tablemgr.journal.accounts import DROP, PLAYERS, TRAY
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.entries.pit import Tender

Direction = Literal["in", "out"]
Level = Literal["log", "report"]

# Cash in and cash out are totalled apart, and never netted.
CASH: dict[Tender, Direction] = {
    "cash": "in",
    "marker-repaid-cash": "in",
    "money-play": "in",
    "money-play-kept": "in",
    "change-taken": "in",
    "cash-out": "out",
    "change-given": "out",
}


TENDER_NAMES: dict[Tender, str] = {
    "cash": "Buy-in",
    "marker": "Marker",
    "coupon": "Coupon",
    "marker-repaid-chips": "Marker repaid in chips",
    "marker-repaid-cash": "Marker repaid in cash",
    "cash-out": "Chips cashed",
    "money-play": "Lost money play",
    "money-play-kept": "Money play",
    "change-taken": "Cash taken to change",
    "change-given": "Cash given in change",
}
BUYS_CHIPS: tuple[Tender, ...] = ("cash", "marker", "coupon", "money-play")
# These count towards a cash report, and leave the tray and the drop as they were.
ONLY_LOGGED: tuple[Tender, ...] = ("money-play-kept", "change-taken", "change-given")


def stack_change(tender: Tender, amount: int) -> int:
    """In poker, what an exchange does to the player's stack."""
    if tender == "marker-repaid-cash" or tender in ONLY_LOGGED:
        return 0
    return amount if tender in BUYS_CHIPS else -amount


def routes(tender: Tender, *, banked: bool) -> list[tuple[str, str, str]]:
    """The source, destination and reason of each transfer in an exchange."""
    # A poker tray is a fixed bank: what buys its chips stays in it.
    till = DROP if banked else TRAY
    match tender:
        case "cash" | "marker" | "coupon":
            return [(PLAYERS, till, tender), (TRAY, PLAYERS, "chips")]
        case "money-play":
            return routes("cash", banked=banked)
        case "money-play-kept" | "change-taken" | "change-given":
            return []
        case "marker-repaid-chips":
            return [(PLAYERS, TRAY, "chips"), (till, PLAYERS, "marker")]
        case "marker-repaid-cash":
            return [(PLAYERS, till, "cash"), (till, PLAYERS, "marker")]
        case "cash-out":
            return [(PLAYERS, TRAY, "chips"), (till, PLAYERS, "cash")]


def level(house: House, total: int) -> Level | None:
    """Houses log from their threshold, but a report is due only above its own."""
    if total > house.cash_report:
        return "report"
    return "log" if total >= house.cash_log else None
