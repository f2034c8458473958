"""Telling the pit when a person's cash, at all the tables together, passes a threshold."""

from typing import get_args

from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.gaming_day import gaming_day
from tablemgr.table.draft import Draft
from tablemgr.table.register import cash_by_table
from tablemgr.table.state import State


def today(draft: Draft) -> str:
    return gaming_day(draft.state.house, draft.time).isoformat()


def flag_cash(draft: Draft, before: State, player: str, day: str | None = None) -> list[str]:
    """Returns what to tell the sender about each threshold that was passed since `before`."""
    house, day, told = before.house, day or today(draft), []
    for direction in get_args(cash.Direction):
        total = cash_by_table(draft.state, draft.known, day, player, direction).total()
        earlier = cash_by_table(before, draft.known, day, player, direction).total()
        level = cash.level(house, total)
        if level and total > earlier and level != cash.level(house, earlier):
            draft.add(pit.CashFlagged(player, day, direction, total, level))
            when = "today" if day == today(draft) else f"on {day}"
            due = "a report is due" if level == "report" else "it goes in the cash log"
            this = "Call the floor: this" if draft.actor == draft.state.dealer else "This"
            told.append(f"{this} player's cash {direction} is {money(total)} {when}, so {due}.")
    return told


def floor_total(draft: Draft, player: str, direction: cash.Direction) -> list[str]:
    """For a player who has had cash at another table today."""
    state = draft.state
    tables = cash_by_table(state, draft.known, today(draft), player, direction)
    if not tables.keys() - {state.table}:
        return []
    parts = ", ".join(f"{money(amount)} at {table}" for table, amount in sorted(tables.items()))
    return [f"Cash {direction} today, over the whole floor: {money(tables.total())} ({parts})."]
