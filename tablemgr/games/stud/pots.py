"""From what each seat put in to the pots, the rake and each winner's share."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from tablemgr.games.stud.player import Player
from tablemgr.games.stud.rules import Rules
from tablemgr.money import HUNDRED_PERCENT


class Layer(Struct, frozen=True):
    """The main pot or a side pot, before rake."""

    amount: int
    claimants: list[Player]


class Award(Struct, frozen=True):
    pot: int  # 0 is the main pot.
    player: Player
    amount: int
    ways: int  # How many share the pot.
    odd_chip: bool


def matched(put_in: Mapping[Player, int]) -> int:
    """The most that any seat has at stake. What it put in above this goes back."""
    second_largest = sorted(put_in.values())[-2]
    # Only after a ruling can seats that are out have put in more than every live one.
    largest_live = max(amount for player, amount in put_in.items() if player.state == "live")
    return min(second_largest, largest_live)


def layers(put_in: Mapping[Player, int]) -> list[Layer]:
    """Main pot first. Mucking gives up a claim, but does not merge two pots."""
    top = matched(put_in)
    levels = {min(amount, top) for p, amount in put_in.items() if p.state in ("live", "mucked")}
    pots = []
    below = 0
    for level in sorted(levels - {0}):
        chips = sum(min(amount, level) - below for amount in put_in.values() if amount > below)
        claimants = [p for p, amount in put_in.items() if amount >= level and p.state == "live"]
        pots.append(Layer(chips, claimants))
        below = level
    return pots


def rake(rules: Rules, amount: int) -> int:
    """On all the pots so far, which hold `amount` between them."""
    taken = amount * rules.rake_basis_points // HUNDRED_PERCENT // rules.chip * rules.chip
    return taken if rules.rake_cap is None else min(taken, rules.rake_cap)


def split(pot: int, amount: int, winners: Sequence[Player], chip: int) -> list[Award]:
    """Odd chips go to the first of `winners`, one each."""
    each = amount // chip // len(winners) * chip
    left = amount - each * len(winners)
    awards = []
    for winner in winners:
        odd = min(chip, left)
        left -= odd
        if each + odd:
            awards.append(Award(pot, winner, each + odd, len(winners), odd > 0))
    return awards
