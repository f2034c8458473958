"""Bringing a table to where a test begins, through the API."""

from tablemgr.training.rig.full_table import TrainingTable
from tablemgr.training.rig.staff import SUPERVISOR


def open_table(rig: TrainingTable) -> None:
    rig.send("count", approver=SUPERVISOR, count="opener", chips={"10000": 200}, box="B1")
    if rig.view.prompt.kind == "shuffle":
        rig.answer("shuffle")
        rig.draw("2c")


def place_bets(rig: TrainingTable, bets: dict[int, int]) -> None:
    """In major units."""
    open_table(rig)
    for seat, bet in bets.items():
        rig.answer("bet", seat=seat, amount=bet * 100)


def seat_players(rig: TrainingTable, stacks: dict[int, int]) -> None:
    """In major units."""
    open_table(rig)
    for seat, stack in stacks.items():
        rig.send("sit", seat=seat, stack=stack * 100)
