"""The rulings of a game in which every seat bets on the same hands."""

from collections.abc import Iterator
from typing import Any

from tablemgr.money import money
from tablemgr.table import forms
from tablemgr.table.commands.shared_hands import can_be_free
from tablemgr.table.screen import Action, Pick
from tablemgr.table.state import Round, State
from tablemgr.table.wording import wager_name


def wrong_side(state: State, round_: Round, on: dict[str, Any]) -> Iterator[Action]:
    opposites = {spot.name: spot.opposite for spot in state.game.spots if spot.opposite}
    amounts = dict(round_.script.lineup.amounts)
    picks = [
        Pick(
            f"{wager_name(state.game, wager)}: {money(amount)}",
            {"seat": wager.seat, "spot": wager.spot},
        )
        for wager, amount in amounts.items()
        if wager.spot in opposites
        and not wager.for_dealer
        and wager._replace(spot=opposites[wager.spot]) not in amounts
    ]
    if picks:
        which = forms.pick("Which bet, as it was keyed?", picks)
        yield forms.ruling("A bet is on the other side", "correct-side", on, which)


def free_round(state: State, on: dict[str, Any]) -> Iterator[Action]:
    if can_be_free(state):
        round_ = state.round
        over = round_ and round_.is_over
        note = "Pay this round first: this ends it" if over else "The bets stand in the round after"
        yield forms.ruling("Its round has no bets", "free-round", on, note=note)
