"""What each play is worth against one upcard, in first bets, with the best play after it.

Where the dealer peeks, a round in which the dealer has blackjack counts as nothing here. That
leaves the best play as it is, and `plays` divides it out.
"""

from collections.abc import Sequence
from functools import cache
from operator import mul

from tablemgr.odds.blackjack.dealer import TOTALS
from tablemgr.odds.blackjack.draws import Draws
from tablemgr.odds.blackjack.hands import (
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    VALUES,
    PlayRules,
    Situation,
    Values,
    actions,
    is_blackjack,
    total,
)

# In bets, times the cards left. It covers what the drawn card does to the dealer's chances.
PLAIN_LOSS = 2


class OneHand:
    """Standing, hitting and doubling. `aside` are the split cards of the seat's other hands."""

    def __init__(self, rules: PlayRules, draws: Draws, aside: Values, *, split: bool) -> None:
        self._rules, self._draws, self._aside, self._split = rules, draws, aside, split
        self.hit = cache(self._hit)
        self.double = cache(self._double)
        self._best = cache(self._best_of)
        self._showdown = cache(self._showdown_of)

    def stand(self, cards: Values, stake: float = 1) -> float:
        """Also for a hand that is bust."""
        blackjack = self._draws.dealer_blackjack(cards + self._aside)
        if sum(cards) > 21:
            return self._bust(blackjack, stake)
        return stake * self._showdown(cards) - blackjack * self._blackjack_takes(stake)

    def _showdown_of(self, cards: Values) -> float:
        gone, draws = cards + self._aside, self._draws
        return _showdowns(draws.dealer_totals(gone), draws.dealer_blackjack(gone))[total(cards)]

    def _bust(self, blackjack: float, stake: float) -> float:
        return -stake * (1 - blackjack) if self._rules.hole_card else -stake

    def _blackjack_takes(self, stake: float) -> float:
        """From a standing hand. The one bet that split hands lose together is left to `Solver`."""
        if self._rules.hole_card:
            return 0
        if self._rules.blackjack_takes_all:
            return stake
        return 0 if self._split else 1

    def _hit(self, cards: Values) -> float:
        draws, gone, room = self._draws, cards + self._aside, 21 - sum(cards)
        left = draws.left(gone)
        safe = zip(VALUES, left[:room], strict=False)
        worth = sum([n * self._best(draws.key((*cards, value))) for value, n in safe if n])
        for value in VALUES[room:]:
            worth += left[value - 1] * self._bust(draws.dealer_blackjack((*gone, value)), 1)
        return worth / sum(left)

    def _double(self, cards: Values, stake: float) -> float:
        left, key = self._draws.left(cards + self._aside), self._draws.key
        pairs = zip(VALUES, left, strict=True)
        return sum(n * self.stand(key((*cards, v)), stake) for v, n in pairs if n) / sum(left)

    def _best_of(self, cards: Values) -> float:
        if total(cards) == 21 or (sum(cards) > 11 and self._hit_is_hopeless(cards)):
            return self.stand(cards)
        if total(cards) < 17 and sum(cards) <= 11:
            return self.hit(cards)  # One more card can do no harm.
        return max(self.stand(cards), self.hit(cards))

    def _hit_is_hopeless(self, cards: Values) -> bool:
        """Whether one more card loses plainly, judged by the dealer's chances as they are now.

        A hard total that should stand on one card should stand on several. This spares working out
        the dealer's chances for most long hands.
        """
        gone, points = cards + self._aside, sum(cards)
        left, blackjack = self._draws.left(gone), self._draws.dealer_blackjack(gone)
        worths = _showdowns(self._draws.dealer_totals(gone), blackjack)
        safe, size = left[: 21 - points], sum(left)
        lost = blackjack * self._blackjack_takes(1)
        once = sum(map(mul, safe, worths[points + 1 :])) - sum(safe) * lost
        once += (size - sum(safe)) * self._bust(blackjack, 1)
        return worths[points] - lost > (once + PLAIN_LOSS) / size


def _showdowns(totals: Sequence[float], blackjack: float) -> list[float]:
    """The worth of standing on each total from 0 to 21."""
    worth = 1 - blackjack - 2 * sum(totals)
    worths = [worth] * TOTALS.start
    for chance in totals:
        worths.append(worth + chance)
        worth += 2 * chance
    return worths


class Solver:
    def __init__(self, rules: PlayRules, draws: Draws, upcard: int) -> None:
        self._rules, self._draws, self._upcard = rules, draws, upcard
        self._unsplit = OneHand(rules, draws, (), split=False)
        self._split_hand = cache(lambda aside: OneHand(rules, draws, aside, split=True))
        self._unpaired = cache(self._unpaired_worth)

    def first_hand(self, cards: Values) -> float:
        """The worth of a seat's first two cards, before any peek."""
        blackjack = self._draws.dealer_blackjack(cards)
        if is_blackjack(cards):
            return self._rules.blackjack_pays * (1 - blackjack)
        best = max(self._worths(Situation(cards, self._upcard)).values())
        return best - blackjack if self._rules.hole_card else best

    def plays(self, now: Situation, doubled: float = 2) -> dict[str, float]:
        """Each legal play, once any peek has found nothing. A double makes the bet `doubled`."""
        worths = self._worths(now, doubled)
        if not self._rules.hole_card:
            return worths
        aside = now.cards[:1] if now.hands > 1 else ()
        plays_on = 1 - self._draws.dealer_blackjack(now.cards + aside)
        return {action: worth / plays_on if plays_on else 0.0 for action, worth in worths.items()}

    def _worths(self, now: Situation, doubled: float = 2) -> dict[str, float]:
        """A split hand counts one other card of its pair as gone, however many are."""
        hand = self._unsplit if now.hands == 1 else self._hand_beside(now.cards[0], 1)
        return {
            action: self._split(now) if action == SPLIT else self._worth(hand, now, action, doubled)
            for action in actions(self._rules, now)
        }

    def _worth(self, hand: OneHand, now: Situation, action: str, doubled: float = 2) -> float:
        cards = self._draws.key(now.cards)
        if action == STAND:
            return hand.stand(cards)
        if action == HIT:
            return hand.hit(cards)
        if action == DOUBLE:
            return hand.double(cards, doubled)
        return -0.5 * (1 - self._draws.dealer_blackjack(cards))

    def _hand_beside(self, pair: int, others: int) -> OneHand:
        return self._split_hand(self._draws.aside((pair,) * others))

    def _kept(self, pair: int, second: int, others: int) -> float:
        """A split hand that is not split again."""
        now = Situation((pair, second), self._upcard, self._rules.split_hands)
        hand = self._hand_beside(pair, others)
        return max(self._worth(hand, now, action) for action in actions(self._rules, now))

    def _unpaired_worth(self, pair: int, others: int) -> float:
        """A split hand whose second card will not be of its own value."""
        left = self._draws.left((pair,) * (others + 1))
        seconds = {v: count for v, count in zip(VALUES, left, strict=True) if count and v != pair}
        worth = sum(count * self._kept(pair, v, others) for v, count in seconds.items())
        return worth / max(sum(seconds.values()), 1)

    def _split(self, now: Situation) -> float:
        pair, rules = now.cards[0], self._rules
        again = self._draws.share(pair, 2, 0)
        paired = self._kept(pair, pair, 1) if again else 0.0
        worth = 2 * (again * paired + (1 - again) * self._unpaired(pair, 1))
        may_resplit = SPLIT in actions(rules, now._replace(hands=now.hands + 1))
        if may_resplit and 0 < again < 1 and worth > paired:
            worth = self._with_resplits(pair, rules.split_hands - now.hands + 1)
        if now.hands == 1 and not (rules.hole_card or rules.blackjack_takes_all):
            worth -= self._draws.dealer_blackjack(now.cards)
        return worth

    def _with_resplits(self, pair: int, most_hands: int) -> float:
        """The chance of each number of hands is exact. Each further card of the pair is taken to
        change a hand's worth by the same step as the second one does.
        """
        share = self._draws.share
        unpaired, paired = self._unpaired(pair, 1), self._kept(pair, pair, 1)
        step, paired_step = unpaired - self._unpaired(pair, 0), paired - self._kept(pair, pair, 0)
        # An unknown card changes nothing on average, which gives the steps for any other card.
        other_steps = -share(pair, 2, 0) / (1 - share(pair, 2, 0))

        def worth(hands: int, played: int) -> float:
            if played == hands:
                return 0.0
            again, steps = share(pair, hands, played), hands - 2 + played * other_steps
            one = unpaired + steps * step
            if hands == most_hands:
                each = again * (paired + steps * paired_step) + (1 - again) * one
                return (hands - played) * each
            resplit = again * worth(hands + 1, played) if again else 0.0
            return resplit + (1 - again) * (one + worth(hands, played + 1))

        return worth(2, 0)
