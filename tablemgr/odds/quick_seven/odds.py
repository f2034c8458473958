"""Quick Seven's odds, as the reports and the detectors ask for them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from tablemgr.cards import Card
from tablemgr.games.protocol import Game
from tablemgr.games.quick_seven.hand import Cards, Phase
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN
from tablemgr.odds.base import Departure, Edge, HandOdds, Odds, Variance, Watched
from tablemgr.odds.quick_seven import fresh_outcomes, house_edge
from tablemgr.odds.quick_seven.basic import outcomes
from tablemgr.odds.quick_seven.count import count_for
from tablemgr.odds.quick_seven.hands import ShortShoe, discards
from tablemgr.odds.quick_seven.shoe import VALUE_OF, VALUES, fresh_shoe
from tablemgr.odds.quick_seven.strategy_card import QuickSevenCard

# No single departure from basic strategy costs more, in bets.
WORST_MISTAKE = 1.1
# The actions that basic strategy never takes. A swing is half the range of what the action pays,
# which bounds its standard deviation. A hit leaves the range as it was.
SWINGS = {"hit": 0.0, "challenge": 1.5, "hazard": 2.0}
STRONG_TOTALS = (6, 7)


class QuickSevenOdds(Odds):
    cleared_at_once = frozenset({"collect", "decline"})
    turns_up_fairly = True

    def __init__(self, game: Game) -> None:
        self._decks = game.decks
        self.shoe = QuickSevenShoe(game.decks)
        self.hands = QuickSevenHands(game.decks)
        self.strategy_card = QuickSevenCard(game.decks)

    def house_edge(self, spot: str) -> Fraction | None:
        return house_edge(self._decks) if spot == MAIN else None


class QuickSevenShoe:
    def __init__(self, decks: int) -> None:
        self._decks = decks

    def watched(self) -> Sequence[Watched]:
        return [Watched(MAIN, count_for(self._decks))]

    def edge(self, shown: Mapping[Card, int]) -> Edge | None:
        gone: Counter[int] = Counter()
        for card, copies in shown.items():
            gone[VALUE_OF[card]] += copies
        full = fresh_shoe(self._decks)
        left = tuple(max(0, full[value - 1] - gone[value]) for value in VALUES)
        try:
            return Edge(float(outcomes(left).house_edge()), sum(left))
        except ShortShoe:
            return None


class QuickSevenHands(HandOdds):
    def __init__(self, decks: int) -> None:
        self._decks = decks

    def variance(self, spot: str) -> Variance | None:
        return _variance(self._decks) if spot == MAIN else None

    def players_edge(self, spot: str, shown: Mapping[Card, int]) -> float:
        return count_for(self._decks).edge_after(shown)

    def departure(self, move: play.Decided, cards: Sequence[Card]) -> Departure | None:
        if move.action in SWINGS:
            return Departure(WORST_MISTAKE, SWINGS[move.action])
        if move.action == "discard":
            best_first = discards(tuple(VALUE_OF[card] for card in cards))
            if not best_first or best_first[0] != VALUE_OF.get(move.card or ""):
                return Departure(WORST_MISTAKE, swing=0.0)
        return None

    def is_weak(self, cards: Sequence[Card]) -> bool | None:
        hand = Cards()
        for card_id, card in enumerate(cards):
            hand.add(card_id, card)
            if hand.phase is Phase.OVER:
                hand.discard(hand.discards()[0])
        return None if hand.phase is Phase.DRAWING else hand.total not in STRONG_TOTALS


@cache
def _variance(decks: int) -> Variance:
    fresh = fresh_outcomes(decks)
    shared = fresh.covariance()
    return Variance(own=float(fresh.variance() - shared), shared=float(shared))
