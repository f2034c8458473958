"""A replay's places, wagers and movements of chips, in words."""

from collections.abc import Mapping
from typing import NamedTuple

from tablemgr.cards import card_name
from tablemgr.games.protocol import DEALER
from tablemgr.journal.accounts import POT, bet_account
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager
from tablemgr.money import money

# The reasons that games share. A game may have others.
MOVEMENTS = {
    "bet": "Seat {seat} bets {amount}{on}",
    "ante": "Seat {seat} antes {amount}",
    "win": "Seat {seat} wins {amount}{on}",
    "loss": "Seat {seat} loses {amount}{on}",
    "stake": "Seat {seat} takes back its stake of {amount}{on}",
    "rake": "Rake: {amount}",
    "uncalled": "Seat {seat} takes back {amount}, uncalled",
    "void": "Seat {seat} takes back {amount}{on}, void",
    "tip": "Seat {seat} tips {amount}",
    "drift": "Seat {seat}'s stack differs by {amount}",
    "dealer-bet": "Seat {seat}'s bet for the dealer: {amount} to {destination}",  # Format 1.
}
STAKE_FOR_DEALER = "Seat {seat}'s stake of {amount}{on} goes to the tips"
OTHER_STAKE = "Seat {seat} puts up {amount}{on} ({reason})"
OTHER_MOVEMENT = "Seat {seat}: {amount}{on} from {source} to {destination} ({reason})"
PLACES = {"dealer": "Dealer", "board": "Board", "burn": "Burned"}


class Place(NamedTuple):
    """Where a hand lies."""

    to: str
    seat: int = DEALER
    hand: str = ONLY_HAND

    @property
    def label(self) -> str:
        """As in "Seat 3, hand 2". A hand that is no seat's goes by its own name."""
        if self.to != "seat":
            return self.hand.capitalize() or PLACES[self.to]
        return f"Seat {self.seat}, hand {self.hand}" if self.hand else f"Seat {self.seat}"


def wager_label(wager: Wager, spots: Mapping[str, str]) -> str:
    """As in "Tie, for the dealer"."""
    label = spots.get(wager.spot, wager.spot)
    return f"{label}, for the dealer" if wager.for_dealer else label


def on_what(wager: Wager, spots: Mapping[str, str], hand: str = ONLY_HAND) -> str:
    """What follows an amount, as in " on Tie for the dealer". Empty for a plain bet."""
    words = ""
    if wager.spot != MAIN:
        words += f" on {spots.get(wager.spot, wager.spot)}"
    if hand:
        words += f" with hand {hand}"
    if wager.for_dealer:
        words += " for the dealer"
    return words


def movement(transfer: play.Transfer, spots: Mapping[str, str]) -> str:
    source, destination = transfer.source, transfer.destination
    if transfer.reverses:
        source, destination = destination, source
    if transfer.reason == "stake" and transfer.for_dealer:
        wording = STAKE_FOR_DEALER
    elif transfer.reason in MOVEMENTS:
        wording = MOVEMENTS[transfer.reason]
    elif destination in (POT, bet_account(transfer.seat)):
        wording = OTHER_STAKE
    else:
        wording = OTHER_MOVEMENT
    text = wording.format(
        seat=transfer.seat,
        amount=money(transfer.amount),
        on=on_what(transfer.wager, spots, transfer.hand),
        source=source,
        destination=destination,
        reason=transfer.reason.replace("-", " "),
    )
    return f"Reversed: {text[0].lower()}{text[1:]}" if transfer.reverses else text


def peek(peeked: play.Peeked) -> str:
    *others, last = (rank.replace("T", "10") for rank in peeked.ranks or "?")
    ranks = f"{', '.join(others)} or {last}" if others else last
    return f"A peek for {ranks}: {'found' if peeked.found else 'not found'}"


def short_move(decided: play.Decided) -> str:
    """For the label over a hand: "raise 40"."""
    words = decided.action.replace("-", " ")
    if decided.card:
        return f"{words} {card_name(decided.card)}"
    return f"{words} {money(decided.amount)}" if decided.amount else words


def ending(outcome: play.Outcome, spots: Mapping[str, str]) -> list[str]:
    """Who won, in a game where that is alike for every seat, and what the house kept."""
    words = (spots.get(word, word) for word in (outcome.winner, *outcome.marks))
    result = [f"Result: {', '.join(words)}"] if outcome.winner else []
    kept = (one for one in outcome.by_wager if one.commission)
    return result + [
        f"Commission on seat {one.seat}'s win: {money(one.commission)}" for one in kept
    ]
