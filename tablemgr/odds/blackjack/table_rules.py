"""From a table's rules and cards to those of the analysis."""

from collections.abc import Iterable, Mapping

from tablemgr.cards import Card
from tablemgr.games.blackjack import Blackjack
from tablemgr.games.blackjack.rules import BLACKJACK_ODDS, DOUBLING_TOTALS
from tablemgr.odds.blackjack.hands import VALUE_OF, VALUES, PlayRules, Shoe, Values


def play_rules(game: Blackjack) -> PlayRules:
    return PlayRules(
        blackjack_pays=float(BLACKJACK_ODDS[game.blackjack_pays]),
        hits_soft_17=game.hits_soft_17,
        hole_card=game.hole_card,
        blackjack_takes_all=game.hole_card or game.dealer_blackjack_takes == "all",
        double_on=DOUBLING_TOTALS[game.double_on],
        double_after_split=game.double_after_split,
        split_hands=game.split_hands,
        resplit_aces=game.resplit_aces,
        hit_split_aces=game.hit_split_aces,
        surrender=game.surrender,
    )


def shoe_of(copies: Mapping[Card, int]) -> Shoe:
    shoe = dict.fromkeys(VALUES, 0)
    for card, count in copies.items():
        shoe[VALUE_OF[card]] += count
    return tuple(shoe.values())


def values_of(cards: Iterable[Card]) -> Values:
    return tuple(map(VALUE_OF.__getitem__, cards))
