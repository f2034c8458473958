"""What each wager is owed on each hand, as far as the deal has gone."""

from collections.abc import Mapping
from typing import NamedTuple

from tablemgr.audit.games.blackjack.cards import lines_made, total
from tablemgr.audit.games.blackjack.deal import Box, Deal, Hand, hand_name
from tablemgr.audit.owed import Owed
from tablemgr.journal.wagers import MAIN, Wager, WagerOnHand


class Outcome(NamedTuple):
    won: int | None  # None while the stake is on the felt.
    why: str = ""
    at_once: bool = False


UNDECIDED = Outcome(None)


def note_owed(deal: Deal, bets: Mapping[Wager, int], owed: Owed) -> None:
    def note(wager: Wager, stake: int, outcome: Outcome, hand: str = "") -> None:
        won, why, at_once = outcome
        owed.against_the_house(wager, stake, won, why, hand=hand, at_once=at_once)

    owed.void_seats = deal.voided
    for wager, bet in bets.items():
        box = deal.boxes[wager.seat]
        if wager.seat in deal.voided:
            owed.why[WagerOnHand(wager)] = "The seat is void"
            continue
        owed.bets[wager] = bet
        if wager.spot != MAIN:
            note(wager, bet, _side_bet(deal, box, wager.spot, bet))
        elif box.natural:
            note(wager, bet, _natural(deal, box, bet))
        else:
            for index, hand in enumerate(box.hands):
                stake = bet + _doubled(deal, box, hand, bet)
                note(wager, stake, _played(deal, box, hand, bet, stake), hand_name(index))
    for seat, box in deal.boxes.items():
        if box.insured and seat not in deal.voided:
            note(Wager(seat, "insurance"), box.insured, _insurance(deal, box.insured))


def _down_to_chip(deal: Deal, amount: int) -> int:
    chip: int = deal.rules["chip"]
    return amount - amount % chip


def _dealer_has_blackjack(deal: Deal) -> bool | None:
    """None while that is open. One that the peek found counts once it is turned up."""
    if len(deal.dealer) >= 2:
        return total(deal.dealer[:2]) == 21
    if deal.peek is False or (deal.all_dealt and total(deal.dealer) < 10):
        return False
    return None


def _doubled(deal: Deal, box: Box, hand: Hand, bet: int) -> int:
    """A bet for the dealer is raised by the same share as the seat's own."""
    if hand.double is None:
        return 0
    return _down_to_chip(deal, bet * hand.double // box.bet) if hand.double else bet


def _natural(deal: Deal, box: Box, bet: int) -> Outcome:
    if box.even_money:
        return Outcome(bet, "Even money", at_once=True)
    match _dealer_has_blackjack(deal):
        case True:
            return Outcome(0, "A blackjack against a blackjack")
        case False:
            pays = deal.rules["blackjack_pays"]
            wins, for_each = map(int, pays.split(":"))
            won = _down_to_chip(deal, bet * wins // for_each)
            return Outcome(won, f"A blackjack, at {pays}", at_once=True)
    return UNDECIDED


def _played(deal: Deal, box: Box, hand: Hand, bet: int, stake: int) -> Outcome:
    own, dealers = total(hand.cards), total(deal.dealer)
    if own > 21:
        return Outcome(-stake, "A bust", at_once=True)
    if hand.last == "surrender":
        return Outcome(_down_to_chip(deal, bet // 2) - bet, "A surrender", at_once=True)
    if not deal.over:
        return UNDECIDED
    if _dealer_has_blackjack(deal):
        why = f"A total of {own} against a blackjack"
        if deal.rules["hole_card"] or deal.rules["dealer_blackjack_takes"] == "all":
            return Outcome(-stake, why)
        standing = [one for one in box.hands if one.stands]
        return Outcome(-bet if hand is standing[0] else 0, f"{why}, which takes one bet")
    if dealers > 21:
        return Outcome(stake, f"A total of {own} against a bust")
    why = f"A total of {own} against {dealers}"
    if own == dealers:
        return Outcome(0, why)
    return Outcome(stake if own > dealers else -stake, why)


def _insurance(deal: Deal, stake: int) -> Outcome:
    match _dealer_has_blackjack(deal):
        case True:
            return Outcome(2 * stake, "Insurance against a blackjack")
        case False:
            return Outcome(-stake, "Insurance, with no blackjack", at_once=True)
    return UNDECIDED


def _side_bet(deal: Deal, box: Box, spot: str, bet: int) -> Outcome:
    if not deal.all_dealt:
        return UNDECIDED
    first, second = box.first_two
    made = lines_made(spot, first, second, deal.dealer[0])
    paid = [odds for odds, hit in zip(deal.rules["side_bets"][spot], made, strict=True) if hit]
    if not paid:
        return Outcome(-bet, "A side bet that makes no line", at_once=True)
    return Outcome(bet * paid[-1], f"A side bet at {paid[-1]} to 1", at_once=True)
