"""Evidence that a player knows the hole card.

Whatever an honest player does, it says nothing about a card that nobody has seen. So the evidence
is how much better the player's decisions fit the hole card that was there than one drawn from the
unseen cards. For any honest way of playing, counting included, that ratio averages 1.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from operator import add, mul
from typing import NamedTuple

from tablemgr.cards import Card
from tablemgr.games.protocol import DEALER
from tablemgr.odds.base import SeenRound, Tell
from tablemgr.odds.blackjack.analysis import Estimate
from tablemgr.odds.blackjack.hands import ACE, TEN, VALUE_OF, VALUES, Situation, is_blackjack
from tablemgr.odds.blackjack.prices import described
from tablemgr.odds.blackjack.turns import insurance, turns

# The shares of decisions in which the knowledge is used. The rest are basic strategy, as cover.
USES = (0.95, 0.6, 0.25)
ANY_PLAY = 0.01  # The chance of a play that neither calls for.


class Fit(NamedTuple):
    """How one decision fits each hole card."""

    basic: bool  # It is basic strategy.
    called_for: tuple[bool, ...]  # By the hole card's value: one who knew it would play so.
    matters: tuple[bool, ...]  # Likewise: one who knew it would leave basic strategy.


_TEN_ONLY = tuple(value == TEN for value in VALUES)
INSURED = Fit(basic=False, called_for=_TEN_ONLY, matters=_TEN_ONLY)
NOT_INSURED = Fit(True, called_for=tuple(not ten for ten in _TEN_ONLY), matters=_TEN_ONLY)


class HoleCardEvidence:
    """For one round. `unseen` holds the values that were left when it was over."""

    def __init__(self, estimate: Estimate, seen: SeenRound, unseen: Sequence[int]) -> None:
        self._estimate, self._seen = estimate, seen
        up, hole = seen.cards[DEALER][:2]
        self._up, self._hole = VALUE_OF[up], VALUE_OF[hole]
        # The dealer's draws depend on the hole card, so they count as unseen. The seats' do not.
        left = _put_back(unseen, seen.cards[DEALER][1:])
        self._after_peek = [
            0 if is_blackjack((self._up, value)) else count
            for value, count in zip(VALUES, left, strict=True)
        ]
        drawn = [card for seat, cards in seen.cards.items() if seat != DEALER for card in cards[2:]]
        self._at_insurance = _put_back(left, drawn)

    def of(self, seats: Sequence[int]) -> Tell | None:
        hole = self._hole - 1
        log_ratios, chances, taken = [0.0] * len(USES), 0, []
        if self._up == ACE:
            insured = any(insurance(self._seen, seat) for seat in seats)
            # The peek then says only whether it is a ten, and so does this.
            log_ratios = _log_ratios(
                (INSURED if insured else NOT_INSURED,), self._at_insurance, hole
            )
            if self._hole == TEN:
                chances += 1
                if insured:
                    taken.append("insures, with a 10 in the hole")
        played = [turn for seat in seats for turn in turns(self._estimate.rules, self._seen, seat)]
        if not played or not self._after_peek[hole]:
            return Tell(log_ratios, chances, taken) if self._up == ACE else None
        fits = tuple(_fit(self._estimate, turn.now, turn.action) for turn in played)
        log_ratios = list(map(add, log_ratios, _log_ratios(fits, self._after_peek, hole)))
        for turn, fit in zip(played, fits, strict=True):
            if fit.matters[hole]:
                chances += 1
                if fit.called_for[hole]:
                    taken.append(f"{described(turn)}, with {_named(self._hole)} in the hole")
        return Tell(log_ratios, chances, taken)


def _put_back(unseen: Sequence[int], cards: Sequence[Card]) -> list[int]:
    counts = list(unseen)
    for card in cards:
        counts[VALUE_OF[card] - 1] += 1
    return counts


def _named(value: int) -> str:
    return {ACE: "an ace", 8: "an 8"}.get(value, f"a {value}")


@lru_cache(maxsize=20_000)
def _fit(estimate: Estimate, now: Situation, action: str) -> Fit:
    basic = estimate.best(now)
    knowing = [
        basic if is_blackjack((now.upcard, hole)) else estimate.best_knowing(now, hole)
        for hole in VALUES
    ]
    return Fit(
        action == basic,
        called_for=tuple(best == action for best in knowing),
        matters=tuple(best != basic for best in knowing),
    )


@lru_cache(maxsize=5_000)
def _likelihoods(fits: tuple[Fit, ...]) -> list[list[float]]:
    """Of these decisions by one who knows the hole card: for each use, and for each value."""
    found = []
    for use in USES:
        chances = [1.0] * len(VALUES)
        for fit in fits:
            anyway = ANY_PLAY + (1 - use if fit.basic else 0)
            each = (anyway + use if called_for else anyway for called_for in fit.called_for)
            chances = list(map(mul, chances, each))
        found.append(chances)
    return found


def _log_ratios(fits: tuple[Fit, ...], unseen: Sequence[int], hole: int) -> list[float]:
    """`hole` is an index into `unseen`."""
    size = sum(unseen)
    return [log(each[hole] * size / sum(map(mul, each, unseen))) for each in _likelihoods(fits)]
