"""The moves that are open at each point, as buttons."""

from collections.abc import Iterator

from tablemgr.games.banked import seat_voids
from tablemgr.games.blackjack.hand import Hand, Seat, Status, legal_actions
from tablemgr.games.blackjack.layout import Layout
from tablemgr.games.blackjack.rules import Rules
from tablemgr.games.blackjack.usual import usual_action
from tablemgr.games.protocol import DEALER, Amounts, Interruption, Move, Option
from tablemgr.money import money

PASSED_OVER = "passed-over"
CLOSE_INSURANCE = Move(DEALER, "close-insurance")
TURN_UP = Move(DEALER, "turn-up")
INSURANCE_ACTIONS = ("insure", "even-money")


def full_insurance(rules: Rules, seat: Seat) -> int:
    return rules.in_chips(seat.bet // 2)


def for_hand(layout: Layout, seat: Seat, hand: Hand) -> Iterator[Option]:
    """Always in one order, so that Stand and Hit keep their places."""
    rules = layout.rules
    actions = legal_actions(rules, hand, len(seat.hands))
    usual = usual_action(hand, layout.upcard, actions)
    for action in actions:
        yield Option(action.capitalize(), Move(seat.number, action), usual=action == usual)
    if "double" in actions and seat.bet > rules.chip:
        amounts = Amounts(rules.chip, seat.bet, rules.chip)
        yield Option("Double for less", Move(seat.number, "double"), amounts)


def for_insurance(layout: Layout) -> Iterator[Option]:
    rules = layout.rules
    yield Option("Close insurance", CLOSE_INSURANCE)
    for seat in layout.playing:
        status = seat.hands[0].status
        if seat.insurance is not None or status is Status.EVEN_MONEY:
            continue
        most, insure = full_insurance(rules, seat), Move(seat.number, "insure")
        if most:
            yield Option(f"Insure {money(most)}", insure)
        elif not rules.track_bets:
            yield Option("Insure", insure)
        if most > rules.chip:
            yield Option("Insure for less", insure, Amounts(rules.chip, most, rules.chip))
        if status is Status.BLACKJACK and rules.blackjack_pays == "3:2":
            yield Option("Even money", Move(seat.number, "even-money"))


def rulings(layout: Layout) -> Iterator[Interruption]:
    yield from seat_voids(seat.number for seat in layout.playing)
    dealer_drew = len(layout.dealer.cards) > (2 if layout.rules.hole_card else 1)
    passed = tuple(
        Option(f"Seat {seat.number}", Move(seat.number, PASSED_OVER))
        for seat in layout.playing
        if any(hand.stood_unplayed for hand in seat.hands)
    )
    if passed and not dealer_drew:
        yield Interruption("A seat was passed over", passed, needs_supervisor=True)
