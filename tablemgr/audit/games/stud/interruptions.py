"""Moves made out of turn: tips, a stack that differs from the felt, early actions and rulings."""

from tablemgr.audit.games.stud.hand import SEVENTH, Due, Event, Hand
from tablemgr.audit.games.stud.seats import Seat
from tablemgr.audit.script import Illegal


def interrupt(hand: Hand, seat: Seat, action: str, amount: int) -> None:
    if hand.over and action in ("dead", "void") and hand.live != [seat]:
        hand.take_payout_back()
    allowed = not hand.over and amount >= 0 and amount % hand.rules.chip == 0
    if not (allowed and (seat.live or action in ("tip", "void"))):
        raise Illegal(f"Seat {seat.number}'s {action} is not allowed at that point")
    if not action.startswith("early-"):
        hand.events.append(Event(seat, action, amount or None))
    if not MOVES[action](hand, seat, action, amount):
        raise Illegal(f"Seat {seat.number}'s {action} is not allowed at that point")
    if not hand.over:
        hand.go_on()


def _tip(hand: Hand, seat: Seat, _: str, amount: int) -> bool:
    seat.stack -= amount
    seat.tips += amount
    return seat.stack >= (hand.rules.chip if seat.live else 0)


def _all_in(hand: Hand, seat: Seat, _: str, amount: int) -> bool:
    if hand.showdown is not None or amount < seat.bet or not (amount or seat.total):
        return False
    asked, betting = hand.turn is seat, hand.betting
    seat.drift += amount - seat.bet - seat.stack
    seat.stack = amount - seat.bet
    if betting and asked and seat.stack:
        action = "bet" if amount > betting.to_call else "open" if betting.opener is seat else "call"
        try:
            betting.check(seat, action, amount)
        except Illegal:
            pass  # The seat is still to act, with its new stack.
        else:
            betting.act(seat, action, amount)
            hand.events.append(Event(seat, action, amount))
    _resume(hand)
    return True


def _early(hand: Hand, seat: Seat, action: str, amount: int) -> bool:
    betting, action = hand.betting, action.removeprefix("early-")
    if not betting or seat is betting.turn or seat in betting.early or not betting.is_to_act(seat):
        return False
    betting.check(seat, action, amount)
    betting.early[seat] = (action, amount)
    return True


def _expose_downcard(hand: Hand, seat: Seat, action: str, _: int) -> bool:
    which = 0 if action == "expose-first" else 1
    if seat.up or not which < len(seat.cards) < 3:
        return False
    seat.up.append(seat.cards[which])
    hand.to_turn.append((seat, seat.cards[which]))
    hand.due = [due._replace(face_up=False) if due.seat is seat else due for due in hand.due]
    return True


def _expose_seventh(hand: Hand, seat: Seat, _: str, __: int) -> bool:
    if hand.street < SEVENTH or hand.showdown is not None or len(seat.cards) < 7:
        return False
    hand.to_turn.append((seat, seat.cards[-1]))
    betting_remains = hand.betting or sum(other.stack > 0 for other in hand.live) > 1
    if betting_remains and hand.stub > len(hand.due):
        seat.cards.pop()
        hand.due.append(Due("seat", seat, False))
    return True


def _take_out(hand: Hand, seat: Seat, action: str, _: int) -> bool:
    if seat.voided:
        return False
    if action == "void":
        seat.stack += seat.total
        seat.total = seat.bet = 0
        seat.voided, seat.mucked = True, False
    seat.live = False
    hand.due = [due for due in hand.due if due.seat is not seat]
    hand.to_turn = [card for card in hand.to_turn if card[0] is not seat]
    _resume(hand)
    return True


def _resume(hand: Hand) -> None:
    if not (betting := hand.betting):
        return
    due_to_open = betting.opener and betting.opener.live and betting.opener.stack
    if betting.to_call and not due_to_open and not any(seat.bet for seat in hand.seats):
        hand.start_betting()
    else:
        betting.find_turn()


MOVES = {
    "tip": _tip,
    "all-in": _all_in,
    "early-check": _early,
    "early-call": _early,
    "early-fold": _early,
    "early-bet": _early,
    "expose-first": _expose_downcard,
    "expose-second": _expose_downcard,
    "expose-seventh": _expose_seventh,
    "dead": _take_out,
    "void": _take_out,
}
