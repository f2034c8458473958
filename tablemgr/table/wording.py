"""How cards and money are named to staff. Nothing here names a card that was not shown."""

from collections.abc import Mapping

from tablemgr.cards import card_name
from tablemgr.games.protocol import Game
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager
from tablemgr.money import money
from tablemgr.table.script import Dealt
from tablemgr.table.state import State


def whose(to: str, seat: int, hand: str = ONLY_HAND) -> str:
    """As in "seat 3's card"."""
    if to == "board" and hand:
        return f"the {hand}'s card"
    others = {"dealer": "the dealer's card", "board": "the community card", "burn": "the burn card"}
    return others.get(to, f"seat {seat}'s card for hand {hand}" if hand else f"seat {seat}'s card")


def wager_name(game: Game, wager: Wager) -> str:
    """As in "Seat 3's Tie bet for the dealer"."""
    labels = {spot.name: spot.label for spot in game.spots}
    spot = "" if wager.spot == MAIN else f"{labels.get(wager.spot, wager.spot)} "
    return f"Seat {wager.seat}'s {spot}bet{' for the dealer' if wager.for_dealer else ''}"


def card_label(state: State, dealt: Dealt) -> str:
    round_ = state.round
    shown = round_ and dealt.id in round_.shown and dealt.card
    face = f" ({card_name(shown)})" if shown else ""
    for number, held in enumerate(state.held, 1):
        if held.id == dealt.id:
            return f"Held card {number}{face}"
    if round_ is None or (at := round_.placed.get(dealt.id)) is None:
        return "A card not yet placed"
    same_place = [
        one.id
        for one in round_.script.cards
        if (other := round_.placed.get(one.id))
        and (other.to, other.seat, other.hand) == (at.to, at.seat, at.hand)
    ]
    number = same_place.index(dealt.id) + 1
    if at.to == "seat" and at.hand:
        return f"Seat {at.seat}'s card {number} of hand {at.hand}{face}"
    return f"{whose(at.to, at.seat, at.hand).capitalize()} {number}{face}"


def in_sentence(label: str) -> str:
    """Only the first letter is lowered, so that a card's rank keeps its capital."""
    return label[0].lower() + label[1:]


def chips_line(chips: Mapping[int, int]) -> str:
    return ", ".join(f"{count} × {money(chip)}" for chip, count in sorted(chips.items()))
