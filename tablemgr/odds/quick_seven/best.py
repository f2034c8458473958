"""The best play at every decision, for a player who knows just what the shoe holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from tablemgr.odds.quick_seven.hands import (
    ShortShoe,
    challenge_net,
    dealer_chances,
    discards,
    hazard_net,
    net,
)
from tablemgr.odds.quick_seven.shoe import HIGH, VALUES, Shoe, Values, adding, without

WIN, LOSS = Fraction(1), Fraction(-1)


@dataclass(frozen=True)
class Decision:
    cards: Values  # All that the hand has drawn, with its discard.
    total: int  # Without the discard.
    plays: dict[str, Fraction]  # What each is worth in bets, with best play after it. Basic first.

    @property
    def basic(self) -> str:
        return next(iter(self.plays))

    @property
    def best(self) -> str:
        return max(self.plays, key=self.plays.__getitem__)


@dataclass(frozen=True)
class BestPlay:
    house_edge: Fraction
    decisions: tuple[Decision, ...]

    def worth(self, play: str) -> Fraction | None:
        """Of "challenge" or "hazard". None if the shoe lacks the cards for it."""
        return next((one.plays[play] for one in self.decisions if play in one.plays), None)


def best_play(shoe: Shoe) -> BestPlay:
    decisions = []

    def decide(cards: Values, total: int, plays: dict[str, Fraction]) -> Fraction:
        if len(plays) > 1:
            decisions.append(Decision(cards, total, plays))
        return max(plays.values())

    dealer = cache(lambda cards: dealer_chances(without(shoe, cards)))

    def against_dealer(cards: Values, wins: Callable[[int], int]) -> Fraction:
        return sum((chance * wins(ending) for ending, chance in dealer(cards).items()), Fraction(0))

    def stand(cards: Values, total: int) -> Fraction:
        return against_dealer(cards, lambda ending: net(total, ending))

    def draws(cards: Values) -> Iterator[tuple[int, Fraction]]:
        left = without(shoe, cards)
        if not any(left):
            raise ShortShoe
        return ((v, Fraction(left[v - 1], sum(left))) for v in VALUES if left[v - 1])

    def hit(cards: Values, total: int) -> Fraction:
        worths = (p * after_discard(adding(cards, card), total + card) for card, p in draws(cards))
        return sum(worths, Fraction(0))

    @cache
    def before_discard(cards: Values) -> Fraction:
        total = sum(cards)
        if total < 7:
            return sum((p * before_discard(adding(cards, v)) for v, p in draws(cards)), Fraction(0))
        if cards == (7,):
            challenge = against_dealer(cards, challenge_net)
            return decide(cards, total, {"collect": WIN, "challenge": challenge})
        if total == 7:
            return stand(cards, total)
        plays = {f"discard {card}": after_discard(cards, total - card) for card in discards(cards)}
        return decide(cards, total, plays)

    @cache
    def after_discard(cards: Values, total: int) -> Fraction:
        if total == 0:
            return hit(cards, total)
        if cards == (HIGH, HIGH):
            hazard = against_dealer(cards, hazard_net)
            return decide(cards, total, {"decline": LOSS, "hazard": hazard})
        if total > 7:
            return LOSS
        if total == 7:
            return stand(cards, total)
        return decide(cards, total, {"stand": stand(cards, total), "hit": hit(cards, total)})

    edge = -before_discard(())
    return BestPlay(edge, tuple(sorted(decisions, key=lambda one: (one.total, one.cards))))
