"""Ratings by hand, on the pit's desk and on the tablet."""

from collections.abc import Iterator

from msgspec.structs import replace

from tablemgr.journal.entries import pit
from tablemgr.table import forms, ratings
from tablemgr.table.commands.ratings import rating_line
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick
from tablemgr.table.state import State

AVERAGE = forms.amount("Average bet", "average_bet")
RESULT = (
    forms.pick(
        "How did they do?", [Pick("Won", {"outcome": "won"}), Pick("Lost", {"outcome": "lost"})]
    ),
    forms.amount("How much?", least=0),
)
WHY = Field("reason", "text", "Why?", suggestions=("Keyed wrongly", "Wrong player"))


def ratings_menu(state: State) -> Menu:
    """On the tablet, where a supervisor signs."""
    return Menu("Ratings", tuple(rating_panels(state, forms.SUPERVISOR)))


def rating_panels(state: State, signer: str) -> Iterator[Panel]:
    """`signer` is empty on a supervisor's own device."""
    if ratings.by_hand(state) and state.books.status != "closed":
        yield Panel("Ratings", actions=tuple(_openers(state, signer)))
    for rated in state.ratings.values():
        if not rated.closed:
            yield Panel(
                _title(state, rated), (rating_line(rated),), _while_open(state, rated, signer)
            )
    closed = [rated for rated in state.ratings.values() if rated.closed][::-1]
    if closed:
        lines = tuple(map(rating_line, closed))
        yield Panel("Ratings closed lately", lines, tuple(_afterwards(closed, signer)))


def _spot(state: State) -> tuple[Field, ...]:
    picks = [Pick(spot.label, {"spot": spot.name}) for spot in state.game.spots]
    return (forms.pick("Mostly on", picks),) if len(picks) > 1 else ()


def _openers(state: State, signer: str) -> Iterator[Action]:
    picks = []
    for seat in state.game.seats:
        who = state.seats.get(seat)
        if not (who and who.player and ratings.open_for(state, who.player)):
            label = f"Seat {seat}: {who.name}" if who and who.name else f"Seat {seat}"
            picks.append(Pick(label, {"seat": seat}))
    figures = (AVERAGE, *_spot(state))
    if picks:
        fields = (forms.pick("Which seat?", picks), *figures)
        yield Action("Rate a seat", "open-rating", {}, fields, signer=signer)
    card = Field("player", "text", "Player's card number", optional=True)
    name = Field("player_name", "text", "Name, or a description", optional=True)
    yield Action("Rate a player", "open-rating", {}, (card, name, *figures), signer=signer)


def _title(state: State, rated: pit.Rated) -> str:
    seat = state.seat_of(rated.player)
    return f"Rating at seat {seat}" if seat else f"Rating {rated.rating}"


def _while_open(state: State, rated: pit.Rated, signer: str) -> tuple[Action, ...]:
    body, average = {"rating": rated.rating}, replace(AVERAGE, value=rated.average_bet)
    sure = forms.confirmation("Was it opened in error?", "Strike the rating")
    return (
        Action("Update", "update-rating", body, (average, *_spot(state)), signer=signer),
        Action("Close", "close-rating", body, (average, *RESULT), signer=signer),
        Action("Strike", "update-rating", body | {"average_bet": 0}, (sure,), signer=signer),
    )


def _afterwards(closed: list[pit.Rated], signer: str) -> Iterator[Action]:
    def which(among: list[pit.Rated]) -> Field:
        return forms.pick(
            "Which rating?", [Pick(rating_line(one), {"rating": one.rating}) for one in among]
        )

    if unfinished := [one for one in closed if one.average_bet and one.result is None]:
        yield Action(
            "Add a result", "update-rating", {}, (which(unfinished), *RESULT), signer=signer
        )
    fields = (which(closed), replace(AVERAGE, least=0), *RESULT, WHY)
    yield Action("Correct", "update-rating", {}, fields, signer=signer or "A second supervisor")
