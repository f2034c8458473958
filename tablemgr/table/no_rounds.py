"""The tablet of a table with no rounds, where the dealer's work is buy-ins, slips and counts."""

from tablemgr.money import money
from tablemgr.table import forms, ratings
from tablemgr.table.screen import Prompt
from tablemgr.table.state import State


def prompt(state: State) -> Prompt:
    books = state.books
    actions = [
        forms.open_menu("Slips and counts", "table"),
        forms.open_menu("Ratings", "ratings"),
        forms.open_menu("Entered lately", "entered"),
    ]
    text, detail = (
        "The table is open",
        "Tap a seat for a buy-in. More has tips and names, and markers for a named player.",
    )
    for serial, slip in books.open_slips.items():
        if slip.waits_for_the_table:
            text = f"Check {slip.request.slip} {serial}: {money(slip.request.total)}"
            detail = "Count its chips before you sign."
            actions.insert(0, forms.open_menu("Sign the slip", "table"))
            break
    else:
        if state.time >= books.shift_ends:
            text = "A shift count is due"
            actions.insert(0, forms.count(state, "shift"))
    return Prompt(state.prompt, "open", text, detail, actions=tuple(actions))


def note(state: State, seat: int) -> str:
    who = state.seats.get(seat)
    rating = ratings.open_for(state, who.player) if who and who.player else None
    return f"Rated at {money(state.ratings[rating].average_bet)}" if rating else ""
