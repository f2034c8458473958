"""Moves, limits and seats, in words."""

from collections.abc import Mapping, Sequence

from tablemgr.cards import card_name
from tablemgr.games.protocol import DEALER, VOID, Move
from tablemgr.journal.wagers import ONLY_HAND
from tablemgr.money import money

_EVERY_GAME = {VOID: "{who} is void"}


def describe(phrases: Mapping[str, str], move: Move, hand: str = ONLY_HAND) -> str:
    """As in "Seat 3 raises to 40" or "Seat 3, hand 2, stands"."""
    phrase = phrases.get(move.action) or _EVERY_GAME.get(move.action, "{who}: {action}")
    amount = "" if move.amount is None else money(move.amount)
    seat = f"Seat {move.seat}, hand {hand}," if hand else f"Seat {move.seat}"
    return phrase.format(
        who="The dealer" if move.seat == DEALER else seat,
        action=move.action.replace("-", " "),
        card=card_name(move.card) if move.card else "",
        amount=amount,
        for_amount=f" for {amount}" if amount else "",
    )


def bet_limits(least: int, most: int) -> str:
    return f"Bets {money(least)} to {money(most)}"


def seat_numbers(seats: Sequence[int]) -> str:
    unbroken = len(seats) == seats[-1] - seats[0] + 1
    listed = f"{seats[0]} to {seats[-1]}" if unbroken else ", ".join(map(str, seats))
    return f"the seats are {listed}"
