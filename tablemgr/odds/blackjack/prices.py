"""Each decision against the best play for the cards in the hand."""

from tablemgr.odds.base import Departure, Price
from tablemgr.odds.blackjack.analysis import Analysis, Estimate
from tablemgr.odds.blackjack.hands import (
    ACE,
    DOUBLE,
    EVEN_MONEY,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    is_pair,
    is_soft,
    total,
    value_name,
)
from tablemgr.odds.blackjack.turns import Turn

DOES = {
    HIT: "hits",
    STAND: "stands on",
    DOUBLE: "doubles",
    SPLIT: "splits",
    SURRENDER: "surrenders",
}
# What a play that basic strategy would not make can add to the standard deviation, in bets.
SWINGS = {DOUBLE: 1.0, SPLIT: 1.5}


def described(turn: Turn, *, as_pair: bool = False) -> str:
    """As in "stands on hard 16 against 10"."""
    cards, up = turn.now.cards, turn.now.upcard
    if is_pair(cards) and (as_pair or turn.action == SPLIT):
        hand = f"{value_name(cards[0])}-{value_name(cards[0])}"
    else:
        hand = f"{'soft' if is_soft(cards) else 'hard'} {total(cards)}"
    return f"{DOES[turn.action]} {hand} against {'an ace' if up == ACE else up}"


def price(analysis: Analysis, turn: Turn, bet: int) -> Price | None:
    """None for a hand with more of one value than the decks hold."""
    now = turn.now
    aside = now.cards[:1] if now.hands > 1 else ()
    if not analysis.can_deal((*now.cards, *aside, now.upcard)):
        return None
    plays, best = analysis.plays(now), analysis.best(now)
    chosen = plays[turn.action]
    if turn.action == DOUBLE and turn.amount and turn.amount < bet:
        chosen = analysis.plays(now, 1 + turn.amount / bet)[DOUBLE]
    if chosen >= plays[best]:
        return Price(0.0)
    what = described(turn, as_pair=best == SPLIT)
    habit = what[0].upper() + what[1:]
    if turn.action == best:
        return Price(plays[best] - chosen, f"{habit} for less than the bet")
    return Price(plays[best] - chosen, f"{habit}; the best play is to {best}")


def insurance_price(analysis: Analysis, turn: Turn, bet: int) -> Price:
    blackjack = analysis.dealer_blackjack(turn.now)
    if turn.action == EVEN_MONEY:
        return Price(analysis.rules.blackjack_pays * (1 - blackjack) - 1, "Takes even money")
    stake = turn.amount / bet if turn.amount else 0.5
    return Price(stake * (1 - 3 * blackjack), "Takes insurance")


def departure(estimate: Estimate, turn: Turn) -> Departure | None:
    plays = estimate.plays(turn.now)
    cost = max(plays.values()) - plays[turn.action]
    return Departure(cost, SWINGS.get(turn.action, 0.0)) if cost else None
