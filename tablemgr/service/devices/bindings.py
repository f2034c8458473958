"""What a button may be bound to, and which of a view's actions that picks. No rules live here."""

import re
from collections import Counter
from collections.abc import Iterator

from tablemgr.games.protocol import Game
from tablemgr.games.wording import seat_numbers
from tablemgr.table.screen import Action, View

# The keys that only a dealer has, and the command behind each.
DEALER_KEYS = {
    "deal": "deal",
    "turn-up": "turn-up",
    "paid": "paid",
    "collected": "collect-commission",
    "shuffled": "shuffle",
    "undo": "undo",
    "cut-card": "cut-card",
    "clear-bets": "clear-bets",
    "call-floor": "call-floor",
}
_KEY_OF = {command: key for key, command in DEALER_KEYS.items()}
_CHOICE = re.compile(r"([a-z-]+)(?: ([1-9]))?")
_CALL_FLOOR = Action("Call the floor", "call-floor", {})


def choices(binding: str) -> list[tuple[str, int]]:
    """Reads "stand or discard 2": each action, and which of those on the screen it means."""
    found = [_CHOICE.fullmatch(part) for part in binding.split(" or ")]
    if not all(found):
        raise ValueError(f'write "hit", "discard 2" or "check or call", not "{binding}"')
    return [(one[1], int(one[2] or 1)) for one in found if one]


def check_binding(seat: int | None, binding: str, game: Game) -> None:
    """Raises ValueError, with what is allowed."""
    if seat is not None and seat not in game.seats:
        raise ValueError(f"{seat_numbers(game.seats)}, and there is no seat {seat}")
    allowed = [action for action in game.actions if action not in DEALER_KEYS]
    allowed += DEALER_KEYS if seat is None else ()
    for action, _ in choices(binding):
        if action not in allowed:
            whose = "the dealer's keypad" if seat is None else "a seat"
            raise ValueError(
                f'"{action}" is not an action of {whose} in {game.title}. '
                f"Allowed: {', '.join(allowed)}"
            )


def pick(view: View, seat: int | None, binding: str) -> Action | None:
    """The first action on the screen that the binding names. `seat` is None for the dealer."""
    wanted, seen = choices(binding), Counter[str]()
    for action in _offered(view, seat):
        name = action.body["action"] if action.command == "decide" else _KEY_OF.get(action.command)
        if name and not action.fields:
            seen[name] += 1
            if (name, seen[name]) in wanted:
                return action
    return None


def _offered(view: View, seat: int | None) -> Iterator[Action]:
    if seat is None:
        yield from (*view.prompt.actions, *view.tools)
        if not view.floor_called:
            yield _CALL_FLOOR
    else:
        yield from (
            a for a in view.prompt.actions if a.command == "decide" and a.body["seat"] == seat
        )
