"""Actions and fields that prompts and menus share."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from tablemgr.games.protocol import Move, Option, Spot
from tablemgr.journal.entries.pit import CountKind
from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.money import MAX_AMOUNT
from tablemgr.table.bets import spot_named
from tablemgr.table.screen import Action, Field, Pick
from tablemgr.table.script import Rules, game_under
from tablemgr.table.state import State
from tablemgr.table.wording import wager_name

SUPERVISOR = "A supervisor"
CARD = Field("card", "card", "Which card is it?")
REASONS = ("The felt governs", "Dealer's error", "Shoe fault", "Player's error", "Surveillance")
COUNT_LABELS: dict[CountKind, str] = {
    "opener": "Open the table",
    "spot": "Spot count",
    "shift": "Shift count",
    "closer": "Close the table",
    "pause": "Play without the system",
    "return": "Return to the system",
}


def amount(label: str, name: str = "amount", *, step: int = 1, least: int | None = None) -> Field:
    return Field(
        name, "amount", label, least=step if least is None else least, most=MAX_AMOUNT, step=step
    )


def pick(label: str, picks: Sequence[Pick]) -> Field:
    return Field("pick", "pick", label, picks=tuple(picks))


def confirmation(question: str, answer: str) -> Field:
    return pick(question, [Pick(answer, {})])


def open_menu(label: str, name: str, note: str = "") -> Action:
    return Action(label, "menu", {"name": name}, note=note)


def ruling(
    label: str, command: str, body: dict[str, Any], *fields: Field, note: str = ""
) -> Action:
    """A guided step: its fields, a reason, the effect, then a supervisor's approval."""
    reason = Field("reason", "text", "Why?", suggestions=REASONS)
    return Action(label, command, body, (*fields, reason), note, preview=True, signer=SUPERVISOR)


def move_body(move: Move) -> dict[str, Any]:
    body = {"seat": move.seat, "action": move.action, "amount": move.amount, "card": move.card}
    return {key: value for key, value in body.items() if value is not None}


def option_fields(option: Option) -> tuple[Field, ...]:
    if (amounts := option.amounts) is None:
        return ()
    least, most, step = amounts.least, amounts.most, amounts.step
    return (Field("amount", "amount", option.label, least=least, most=most, step=step),)


def bet(state: State, seat: int, spot: Spot) -> Action:
    """Sets the seat's bet for the next round, or corrects it in the round in play."""
    round_, wager = state.round, Wager(seat, spot.name)
    body: dict[str, Any] = {"prompt": state.prompt, "seat": seat}
    if spot.name != MAIN:
        body["spot"] = spot.name
    now = round_.script.lineup.amount(wager) if round_ else state.bets.get(wager)
    pad = _bet_pad(round_.script.rules if round_ else state.rules, wager, now, clears=not round_)
    if round_ is None:
        return Action(spot.label, "bet", body, (pad,))
    # A large rise turns into a ruling, which needs a reason.
    label = "Correct the bet" if spot.name == MAIN else f"Correct {spot.label}"
    return Action(label, "correct-bet", body | {"reason": REASONS[0]}, (pad,))


@lru_cache(maxsize=64)  # Each view has one for every seat.
def _bet_pad(rules: Rules, wager: Wager, now: int | None, *, clears: bool) -> Field:
    game = game_under(rules)
    spot, label = spot_named(game, wager.spot), wager_name(game, wager)
    return Field(
        "amount",
        "amount",
        label,
        value=now or None,
        least=spot.least,
        most=spot.most,
        step=spot.step,
        clears=clears,
    )


def count(state: State, kind: CountKind) -> Action:
    """No field gives the expected figure away: counts are blind."""
    fields = [Field("chips", "chips", "Count the tray")]
    if not state.game.banked:
        fields.append(
            Field("other", "amount", "Cash and paper in the bank", optional=True, least=0)
        )
    elif kind == "spot":
        label = "Low chips not counted, by eye"
        fields.append(Field("other", "amount", label, optional=True, least=0))
    if kind in ("opener", "shift"):
        label = "Drop box number" if kind == "opener" else "New drop box number, if it is changed"
        fields.append(Field("box", "text", label, optional=kind == "shift"))
    label, body = COUNT_LABELS[kind], {"count": kind}
    return Action(label, "count", body, tuple(fields), signer=SUPERVISOR, asks=True)
