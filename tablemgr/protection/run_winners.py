"""Who won big on a run of cards that came again. To foresee it is why a shuffle is faked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from statistics import fmean
from typing import NamedTuple

from tablemgr.protection.shown import Finished

# Times the usual bet. The second spares someone who was lucky with a small bet at long odds.
BIG_WIN, BIG_BET = 10, 2


class Winner(NamedTuple):
    player: str
    won: int
    bet: int  # On the run, in all.
    usual: int | None  # For one round before it. None for a newcomer.


def big_winners(finished: Iterable[Finished], rounds: Collection[int]) -> list[Winner]:
    """Of these `rounds`, the biggest first. A win is measured by the bets of the rounds before.

    The measure is the player's own bet, or the table's if that is less: so a newcomer is named,
    and so is someone who bets big all along.
    """
    before: dict[str, list[int]] = defaultdict(list)
    won: Counter[str] = Counter()
    bet: Counter[str] = Counter()
    biggest: Counter[str] = Counter()
    for outcome, players in finished:
        wagers: Counter[str] = Counter()
        for seat, player in players.items():
            wagers[player] += outcome.wagers.get(seat, 0)
            if outcome.round in rounds:
                won[player] += outcome.results.get(seat, 0)
        if outcome.round in rounds:
            bet.update(wagers)
            biggest |= wagers
        elif outcome.round < min(rounds):
            for player, wager in (+wagers).items():
                before[player].append(wager)
    tables = fmean([wager for own in before.values() for wager in own] or [0])
    winners = []
    for player, amount in (+won).most_common():
        usual = round(fmean(before[player])) if player in before else None
        measure = min(tables, usual or tables)
        if amount >= BIG_WIN * measure and biggest[player] >= BIG_BET * measure:
            winners.append(Winner(player, amount, bet[player], usual))
    return winners
