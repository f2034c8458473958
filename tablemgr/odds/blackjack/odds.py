"""Blackjack's odds, as the reports and the detectors ask for them.

The exact analysis takes seconds, so only ratings and the strategy card use it. The detectors go by
an estimate.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import cast

from tablemgr.cards import Card
from tablemgr.games.blackjack import Blackjack
from tablemgr.games.blackjack.settle import INSURANCE
from tablemgr.games.protocol import DEALER, Game
from tablemgr.journal.wagers import MAIN
from tablemgr.odds.base import (
    Departure,
    Edge,
    HandOdds,
    Odds,
    Price,
    SeenRound,
    Tell,
    Variance,
    Watched,
)
from tablemgr.odds.blackjack import counts, prices, side_bets
from tablemgr.odds.blackjack.analysis import VARIANCE, Estimate, fresh_analysis, fresh_estimate
from tablemgr.odds.blackjack.hands import (
    EVEN_MONEY,
    SURRENDER,
    is_blackjack,
    is_pair,
    is_soft,
    total,
)
from tablemgr.odds.blackjack.hole_card import HoleCardEvidence
from tablemgr.odds.blackjack.strategy_card import BlackjackCard
from tablemgr.odds.blackjack.table_rules import play_rules, shoe_of, values_of
from tablemgr.odds.blackjack.turns import insurance, turns
from tablemgr.odds.remaining import unseen

FEWEST_UNSEEN = 26  # With fewer, the estimate is too rough to show.
WEAK_TOTALS = range(12, 18)  # If they are hard.


class BlackjackOdds(Odds):
    cleared_at_once = frozenset({SURRENDER, EVEN_MONEY})
    turns_up_fairly = True

    def __init__(self, game: Game) -> None:
        self._game = cast(Blackjack, game)
        self.shoe = None if self._game.continuous else BlackjackShoe(self._game)
        self.hands = BlackjackHands(self._game)
        self.decisions = BlackjackDecisions(self._game)
        self.strategy_card = BlackjackCard(self._game)

    def house_edge(self, spot: str) -> Fraction | None:
        game = self._game
        if spot == MAIN:
            return Fraction(fresh_analysis(play_rules(game), game.decks).house_edge)
        if spot == INSURANCE:
            return Fraction(0)  # It is no first bet. It is priced as a decision.
        for offer in game.side_bets:
            if offer.spot == spot:
                return side_bets.fresh_payouts(offer, game.decks).house_edge()
        return None

    def is_cleared_at_once(self, cards: Iterable[Card]) -> bool:
        values = values_of(cards)
        return sum(values) > 21 or is_blackjack(values)


class BlackjackShoe:
    def __init__(self, game: Blackjack) -> None:
        self._rules, self._decks = play_rules(game), game.decks

    def watched(self) -> Sequence[Watched]:
        kept = (counts.perfect_count, counts.hi_lo)
        return [Watched(MAIN, count(self._rules, self._decks)) for count in kept]

    def edge(self, shown: Mapping[Card, int]) -> Edge | None:
        shoe = shoe_of(unseen(self._decks, shown))
        if sum(shoe) < FEWEST_UNSEEN:
            return None
        return Edge(Estimate(self._rules, shoe).adjusted_house_edge(), sum(shoe), exact=False)


class BlackjackHands(HandOdds):
    def __init__(self, game: Blackjack) -> None:
        self._game, self._rules = game, play_rules(game)

    @cached_property
    def _win_chances(self) -> dict[str, float]:
        game = self._game
        sides = {
            offer.spot: side_bets.fresh_payouts(offer, game.decks).win_chance()
            for offer in game.side_bets
        }
        # Counters insure only when it is a fair bet.
        return sides | {INSURANCE: 1 / 3}

    def variance(self, spot: str) -> Variance | None:
        return VARIANCE if spot == MAIN else None

    def players_edge(self, spot: str, shown: Mapping[Card, int]) -> float:
        if self._game.continuous:
            return -counts.off_the_top(self._rules, self._game.decks)
        return counts.perfect_count(self._rules, self._game.decks).edge_after(shown)

    def win_chance(self, spot: str) -> float | None:
        return self._win_chances.get(spot)

    def is_weak(self, cards: Sequence[Card]) -> bool | None:
        values = values_of(cards)
        if len(values) < 2 or (len(values) > 2 and is_pair(values[:2])):
            return None  # After a pair, the cards may be those of several hands.
        return total(values) > 21 or (total(values) in WEAK_TOTALS and not is_soft(values))


class BlackjackDecisions:
    def __init__(self, game: Blackjack) -> None:
        self._rules, self._decks = play_rules(game), game.decks

    def prices(self, seen: SeenRound, seat: int, bet: int) -> list[Price]:
        analysis = fresh_analysis(self._rules, self._decks)
        found = [prices.price(analysis, turn, bet) for turn in turns(self._rules, seen, seat)]
        if insured := insurance(seen, seat):
            found.append(prices.insurance_price(analysis, insured, bet))
        return [one for one in found if one]

    def departures(self, seen: SeenRound, seat: int) -> list[Departure]:
        estimate = fresh_estimate(self._rules)
        found = (prices.departure(estimate, turn) for turn in turns(self._rules, seen, seat))
        return [one for one in found if one]

    def tells(
        self, seen: SeenRound, players: Mapping[str, Sequence[int]], shown: Mapping[Card, int]
    ) -> dict[str, Tell]:
        if not self._rules.hole_card or len(seen.cards.get(DEALER, ())) < 2:
            return {}
        left = shoe_of(unseen(self._decks, shown))
        evidence = HoleCardEvidence(fresh_estimate(self._rules), seen, left)
        return {player: tell for player, seats in players.items() if (tell := evidence.of(seats))}
