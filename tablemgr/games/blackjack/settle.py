"""Each wager's stake on each hand, and what it wins or loses."""

from collections.abc import Iterator
from fractions import Fraction

from tablemgr.games.banked import VOIDED
from tablemgr.games.blackjack.hand import HAND_NAMES, Hand, Seat, Status
from tablemgr.games.blackjack.layout import Layout
from tablemgr.games.blackjack.rules import BLACKJACK_ODDS
from tablemgr.games.blackjack.side_bets import SIDE_BETS
from tablemgr.games.protocol import Result, Stake
from tablemgr.journal.wagers import MAIN, Wager

INSURANCE = "insurance"  # A spot that a move fills, so no bet is placed on it beforehand.
DEALERS_BLACKJACK = "Dealer's blackjack"


def stakes(layout: Layout, *, over: bool) -> Iterator[Stake]:
    for wager, bet in layout.bets:
        seat = layout.seats[wager.seat]
        if wager.spot == MAIN:
            yield from _on_hands(layout, seat, wager, bet, over)
        else:
            result = VOIDED if seat.void else _side_result(layout, seat, wager.spot, bet)
            yield Stake(wager, (("bet", bet),), result)
    for seat in layout.seats.values():
        if seat.insurance:
            result = VOIDED if seat.void else _insurance_result(layout, seat.insurance)
            yield Stake(Wager(seat.number, INSURANCE), (("insure", seat.insurance),), result)


def _on_hands(layout: Layout, seat: Seat, wager: Wager, bet: int, over: bool) -> Iterator[Stake]:
    """A bet for the dealer rides on every hand of its seat, and is doubled in proportion."""
    for name, hand in zip(HAND_NAMES, seat.hands, strict=False):
        placed, stake = [("split" if name else "bet", bet)], bet
        if hand.doubled:
            share = Fraction(hand.doubled_for, seat.bet) if hand.doubled_for else 1
            placed.append(("double", more := layout.rules.in_chips(bet * share)))
            stake += more
        if seat.void:
            result: Result | None = VOIDED
        elif hand.status is Status.STANDING or hand.status is Status.OPEN:
            result = _against_dealer(layout, seat, hand, bet, stake) if over else None
        else:
            result = _settled_early(layout, hand, stake)
        yield Stake(wager, tuple(placed), result, name)


def _settled_early(layout: Layout, hand: Hand, stake: int) -> Result | None:
    """A hand whose result does not wait for the dealer's total."""
    rules = layout.rules
    if hand.status is Status.BUST:
        return Result(-stake, "Bust", at_once=True)
    if hand.status is Status.SURRENDERED:
        return Result(rules.in_chips(stake // 2) - stake, "Surrender", at_once=True)
    if hand.status is Status.EVEN_MONEY:
        return Result(stake, "Even money", at_once=True)
    if layout.blackjack_ruled_out:
        odds = BLACKJACK_ODDS[rules.blackjack_pays]
        why = f"Blackjack pays {odds.numerator} to {odds.denominator}"
        return Result(rules.in_chips(stake * odds), why, at_once=True)
    return Result(0, "Both have blackjack") if layout.dealer_has_blackjack else None


def _against_dealer(layout: Layout, seat: Seat, hand: Hand, bet: int, stake: int) -> Result:
    dealer = layout.dealer
    if layout.dealer_has_blackjack:
        if layout.rules.dealer_blackjack_takes == "all" or hand.status is Status.OPEN:
            return Result(-stake, DEALERS_BLACKJACK)
        first = next(one for one in seat.hands if one.status is Status.STANDING)
        return Result(-bet if hand is first else 0, f"{DEALERS_BLACKJACK} takes one bet")
    if dealer.status is Status.BUST:
        return Result(stake, "Dealer busts")
    totals = f"{hand.total} against {dealer.total}"
    if hand.total == dealer.total:
        return Result(0, totals)
    return Result(stake if hand.total > dealer.total else -stake, totals)


def _insurance_result(layout: Layout, stake: int) -> Result | None:
    if layout.dealer_has_blackjack:
        return Result(2 * stake, "Insurance pays 2 to 1")
    return Result(-stake, "No blackjack", at_once=True) if layout.blackjack_ruled_out else None


def _side_result(layout: Layout, seat: Seat, spot: str, bet: int) -> Result | None:
    if not layout.dealt:
        return None
    side_bet, (first, second) = SIDE_BETS[spot], seat.first_cards
    line = side_bet.line(first, second, layout.upcard)
    if line is None:
        return Result(-bet, f"{side_bet.label} loses", at_once=True)
    odds = layout.rules.side_odds(spot)[side_bet.lines.index(line)]
    return Result(bet * odds, f"{line} pays {odds} to 1", at_once=True)
