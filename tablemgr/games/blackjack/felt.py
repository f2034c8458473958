"""The hands as the screens show them."""

from collections.abc import Iterator

from tablemgr.games import protocol
from tablemgr.games.blackjack.hand import HAND_NAMES, Hand, Seat, Status
from tablemgr.games.blackjack.layout import Layout
from tablemgr.games.protocol import DEALER, FeltCard

NOTES = {
    Status.BLACKJACK: "Blackjack",
    Status.BUST: "Bust",
    Status.SURRENDERED: "Surrender",
    Status.EVEN_MONEY: "Even money",
}
PICKED_UP = (Status.BUST, Status.SURRENDERED, Status.EVEN_MONEY)


def note(hand: Hand) -> str:
    if hand.status in NOTES:
        return NOTES[hand.status]
    if len(hand.cards) < 2:
        return ""
    return f"Soft {hand.total}" if hand.soft and hand.status is Status.OPEN else str(hand.total)


def whose(seat: Seat, hand: Hand) -> str:
    """As in "seat 3, hand 2"."""
    place = f", hand {seat.hands.index(hand) + 1}" if hand.split else ""
    return f"seat {seat.number}{place}"


def hands(layout: Layout, *, over: bool) -> Iterator[protocol.Hand]:
    for seat in layout.seats.values():
        for name, hand in zip(HAND_NAMES, seat.hands, strict=False):
            live = not (seat.void or hand.status in PICKED_UP)
            said = "Void" if seat.void else note(hand)
            yield protocol.Hand(seat.number, tuple(hand.laid), said, live=live, name=name)
    dealer = layout.dealer
    cards = tuple(dealer.laid)
    if layout.hole is not None and len(cards) == 1:
        cards += (FeltCard(layout.hole, None),)
    said = note(dealer)
    yield protocol.Hand(DEALER, cards, said.removeprefix("Soft ") if over else said)
