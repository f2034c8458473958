"""Which bets a game's spots allow."""

from collections.abc import Collection, Mapping, Sequence

from tablemgr.games.protocol import Game, Spot
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import Wager
from tablemgr.money import money
from tablemgr.refusal import Refusal


def spot_named(game: Game, name: str) -> Spot:
    for spot in game.spots:
        if spot.name == name:
            return spot
    names = ", ".join(spot.name for spot in game.spots)
    raise Refusal(f"This table has no spot {name!r}: its spots are {names}", "invalid")


def least_bet(spot: Spot, wager: Wager) -> int:
    """A bet for the dealer may be below the table's minimum."""
    return spot.step if wager.for_dealer else spot.least


def within_limits(game: Game, wager: Wager, amount: int) -> bool:
    spot = spot_named(game, wager.spot)
    return least_bet(spot, wager) <= amount <= spot.most


def check_bet(game: Game, wager: Wager, amount: int, others: Collection[Wager]) -> None:
    """Raises Refusal unless the bet may be placed beside the others."""
    spot = spot_named(game, wager.spot)
    if not within_limits(game, wager, amount):
        on = f" on {spot.label}" if len(game.spots) > 1 else ""
        limits = f"{money(least_bet(spot, wager))} to {money(spot.most)}"
        raise Refusal(f"A bet{on} must be from {limits}")
    check_fits(game, wager, amount, others)
    if spot.excludes and not wager.for_dealer and Wager(wager.seat, spot.excludes) in others:
        other = spot_named(game, spot.excludes)
        raise Refusal(f"A seat may bet on {spot.label} or on {other.label}, but not on both")


def check_fits(game: Game, wager: Wager, amount: int, others: Collection[Wager]) -> None:
    """What a bet needs if it is to be settled at all, even under a ruling."""
    spot, seat = spot_named(game, wager.spot), wager.seat
    if amount % spot.step:
        raise Refusal(f"A bet must be a multiple of {money(spot.step)}")
    if wager.for_dealer and not any(one.seat == seat and not one.for_dealer for one in others):
        raise Refusal(f"A bet for the dealer rides on a bet of seat {seat}'s own")
    if spot.needs and Wager(seat, spot.needs) not in others:
        needed = spot_named(game, spot.needs)
        raise Refusal(f"A bet on {spot.label} needs one on {needed.label} at the same seat")


def allowed(game: Game, bets: Mapping[Wager, int]) -> dict[Wager, int]:
    """Those of the bets that can still stand together under these rules."""
    order = {spot.name: place for place, spot in enumerate(game.spots)}
    kept: dict[Wager, int] = {}
    # A bet is checked after those on which it may depend.
    for wager in sorted(bets, key=lambda one: (one.for_dealer, order.get(one.spot, 0))):
        try:
            check_bet(game, wager, bets[wager], kept)
        except Refusal:
            continue
        if wager.seat in game.seats:
            kept[wager] = bets[wager]
    return kept


def check_chips(house: House, amount: int) -> None:
    """A bet that no chips can make cannot be paid."""
    if not _can_make(amount, sorted(house.chips)):
        known = ", ".join(map(money, house.chips))
        raise Refusal(f"No chips make {money(amount)}: the chips are {known}")


def _can_make(amount: int, chips: Sequence[int]) -> bool:
    """The smallest chip comes first. It fills up any smaller sum with the same remainder."""
    smallest, least_sums, reached = chips[0], {0: 0}, [0]
    while reached:
        so_far = reached.pop()
        for total in (so_far + chip for chip in chips[1:]):
            if total < least_sums.get(total % smallest, amount + 1):
                least_sums[total % smallest] = total
                reached.append(total)
    return amount % smallest in least_sums
