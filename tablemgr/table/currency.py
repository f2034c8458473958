"""A change of currency. No gaming day, box or slip may hold two."""

from tablemgr.journal.entries.lifecycle import House
from tablemgr.pit.gaming_day import gaming_day
from tablemgr.refusal import Refusal
from tablemgr.table.state import State


def check_currency(state: State, house: House, time: str) -> None:
    books, old = state.books, state.house.currency
    if house.currency == old or books.last_count is None:
        return
    if books.status != "closed" or books.box:
        first = "the table is closed with a count"
    elif books.pulled_boxes or books.open_slips:
        first = "every drop box is counted and every slip is finished"
    elif gaming_day(house, time).isoformat() <= books.last_count.day:
        first = f"gaming day {books.last_count.day} is over"
    else:
        return
    raise Refusal(f'house.currency must stay "{old}" until {first}')
