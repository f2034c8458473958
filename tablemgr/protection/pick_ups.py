"""The orders in which a dealer may have stacked a shoe's cards, on clearing the felt."""

from collections.abc import Iterable, Mapping
from itertools import groupby, product
from typing import NamedTuple

from tablemgr.cards import Card
from tablemgr.games.protocol import DEALER
from tablemgr.odds.base import Odds
from tablemgr.protection.shown import ShownShoe, Slot

FORWARDS, BACKWARDS = 1, -1


class PickUp(NamedTuple):
    """A way of clearing the felt."""

    hands: int  # The direction in which the hands are cleared.
    cards: int  # The direction in which each hand's cards are stacked.
    dealer_first: bool
    at_once: bool  # A hand that is settled at once is cleared at once.


class Laid(NamedTuple):
    """One round's hands, each as a text."""

    dealers: list[str]  # Those that are no seat's.
    everyone: list[str]
    early: list[str]  # Those of `everyone` that were settled at once...
    others: list[str]  # ...and the rest.


_DIRECTIONS, _EITHER = (FORWARDS, BACKWARDS), (True, False)
PICK_UPS = [PickUp(*way) for way in product(_DIRECTIONS, _DIRECTIONS, _EITHER, _EITHER)]


def pick_ups(shoe: ShownShoe, odds: Odds, letters: Mapping[Card | None, str]) -> list[str]:
    """The cards as each way of clearing the felt stacks them, with a letter for each card."""
    rounds = [
        _laid(shoe, odds, letters, slots) for _, slots in groupby(shoe.slots, lambda one: one.round)
    ]
    any_early = any(laid.early for laid in rounds)
    ways = [way for way in PICK_UPS if any_early or not way.at_once]
    return list(dict.fromkeys(_stacked(rounds, way) for way in ways))


def _stacked(rounds: list[Laid], way: PickUp) -> str:
    order, cards, dealer_first, at_once = way
    stack: list[str] = []
    for dealers, everyone, early, others in rounds:
        if at_once:
            stack += early
        seats = (others if at_once else everyone)[::order]
        stack += dealers[::order] + seats if dealer_first else seats + dealers[::order]
    # Reversing the hands and then the whole text reverses the cards within each hand.
    return "".join(stack[::cards])[::cards]


def _laid(
    shoe: ShownShoe, odds: Odds, letters: Mapping[Card | None, str], slots: Iterable[Slot]
) -> Laid:
    hands: dict[tuple[int, str], list[Slot]] = {}
    for slot in slots:
        hands.setdefault((slot.seat, slot.hand), []).append(slot)
    laid = Laid([], [], [], [])
    for (seat, _), hand in sorted(hands.items()):
        text = "".join([letters[slot.card] for slot in hand])
        if seat == DEALER:
            laid.dealers.append(text)
            continue
        early = (hand[0].round, seat) in shoe.left_early or odds.is_cleared_at_once(
            slot.card for slot in hand if slot.card
        )
        laid.everyone.append(text)
        (laid.early if early else laid.others).append(text)
    return laid
