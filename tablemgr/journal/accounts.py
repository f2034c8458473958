"""The ledger's accounts. Every transfer has one as its source and one as its destination."""

TRAY = "tray"  # The table's chips.
DROP = "drop"  # The drop box: cash, coupons, markers and rake.
POT = "pot"
TIPS = "tips"
CAGE = "cage"
TRANSIT = "transit"  # Chips with a runner, between the cage and the table.
COUNT_ROOM = "count-room"
PLAYERS = "players"  # What people bring to the table and take away.
DRIFT = "drift"  # Differences between a stack on the felt and on the screen.
UNTRACKED = "untracked"  # The result of play without the system.
UNEXPLAINED = "unexplained"  # Differences that a count found.


def seat_account(seat: int) -> str:
    """A stack in poker. In a banked game, the seat's running result."""
    return f"seat:{seat}"


def bet_account(seat: int) -> str:
    """A seat's wager on the felt, in a banked game."""
    return f"bet:{seat}"


def commission_account(seat: int) -> str:
    """The commission that a seat owes, and has yet to hand over."""
    return f"commission:{seat}"
