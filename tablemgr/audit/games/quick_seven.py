"""Quick Seven, a second time."""

from contextlib import suppress

from tablemgr.audit.games.opinion import SecondOpinion
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script
from tablemgr.cards import DECK, Card
from tablemgr.journal.entries.play import Decided
from tablemgr.journal.wagers import Wager, WagerOnHand

DEALER = 0
POINTS = {card: 1 if card[0] in "AJQK" else int(card[0].replace("T", "10")) for card in DECK}
# How a hand ends: on a standing total, or in one of these ways.
Ending = int | str
LOST_OR_WON_AT_ONCE = {"collect": 1, "decline": -1, "bust": -1}
NAMES = {
    "collect": "A Quick Seven, collected",
    "challenge": "A Challenge",
    "hazard": "A Hazard",
    "decline": "A dealt bust, declined",
    "bust": "A bust",
}


def net(player: Ending, dealer: Ending) -> int:
    """In original bets, for a hand that waits for the dealer's."""
    if player == "challenge":
        return -1 if dealer in (7, "Quick Seven") else 2
    if player == "hazard":
        return 2 if dealer == "bust" else -2
    if isinstance(dealer, str):
        return 1 if dealer == "bust" else -1
    if player == dealer:
        return 0
    return 1 if int(player) > dealer else -1


class HandVoided(Exception):
    """The hand being played no longer matters: a ruling voided its seat, or the last one left."""


def replay(round_: Round, script: Script, owed: Owed) -> None:
    deal = Deal(round_.seats, script)
    try:
        deal.play()
    finally:
        owed.void_seats = deal.voided
        for wager, bet in round_.amounts.items():
            if wager.seat in deal.voided:
                owed.why[WagerOnHand(wager)] = "The seat is void"
            else:
                _settle(owed, deal, wager, bet)


def _settle(owed: Owed, deal: "Deal", wager: Wager, bet: int) -> None:
    """A bet for the dealer rides at the same odds as the seat's own."""
    ending, dealer = deal.endings.get(wager.seat), deal.endings.get(DEALER)
    stake = 2 * bet if ending == "hazard" else bet
    owed.bets[wager] = bet
    if isinstance(ending, str) and ending in LOST_OR_WON_AT_ONCE:
        won = bet * LOST_OR_WON_AT_ONCE[ending]
        owed.against_the_house(wager, stake, won, NAMES[ending], at_once=True)
    elif ending is not None and dealer is not None:
        why = f"{NAMES.get(str(ending), f'A total of {ending}')} against a {dealer}"
        owed.against_the_house(wager, stake, bet * net(ending, dealer), why)
    else:
        owed.against_the_house(wager, stake, None)


OPINION = SecondOpinion(replay)


class Deal:
    def __init__(self, seats: list[int], script: Script) -> None:
        self.seats, self.script = seats, script
        self.endings: dict[int, Ending] = {}
        self.voided: set[int] = set()

    def play(self) -> None:
        first: dict[int, Card] = {}
        for seat in self.seats:
            with suppress(HandVoided):
                first[seat] = self._draw(seat)
        self._rulings(before_card=True)
        hole = self.script.draw("dealer", DEALER, False)
        for seat in first:
            with suppress(HandVoided):
                self.endings[seat] = self._hand(seat, first[seat])
        self._rulings(before_card=False)
        if self.script.decision(DEALER).action != "turn-up":
            raise Illegal("The dealer's one move is to turn the hole card up")
        if self.script.unread(hole):
            self._rulings(before_card=True)
        card = self.script.value(hole)
        with suppress(HandVoided):
            self.endings[DEALER] = self._hand(DEALER, card)
        self._rulings(before_card=False)

    def _hand(self, seat: int, first: Card) -> Ending:
        if POINTS[first] == 7:
            return self._choose(seat, "collect", "challenge").action if seat else "Quick Seven"
        if POINTS[first] > 7:
            total = POINTS[self._draw(seat)]
            if total > 7:
                return self._choose(seat, "hazard", "decline").action if seat else "bust"
        else:
            cards, total = [first], POINTS[first]
            while total < 7:
                cards.append(self._draw(seat))
                total += POINTS[cards[-1]]
            if total > 7:
                total -= self._discard(seat, [card for card in cards if total - POINTS[card] <= 7])
        while total < 7 and self._hits(seat, total):
            total += POINTS[self._draw(seat)]
        return total if total <= 7 else "bust"

    def _discard(self, seat: int, allowed: list[Card]) -> int:
        points = {POINTS[card] for card in allowed}
        if seat == DEALER or len(points) == 1:
            return min(points)
        card = self._choose(seat, "discard").card
        if card is None or card not in allowed:
            raise Illegal(f"Seat {seat} discarded a card that it could not")
        return POINTS[card]

    def _hits(self, seat: int, total: int) -> bool:
        return self._choose(seat, "hit", "stand").action == "hit" if seat else total <= 4

    def _draw(self, seat: int) -> Card:
        self._rulings(before_card=True)
        if (seat in self.voided) if seat else not self._wager_waits():
            raise HandVoided
        return self.script.value(self.script.draw("seat" if seat else "dealer", seat, True))

    def _choose(self, seat: int, *actions: str) -> Decided:
        if seat not in self.voided:
            self._rulings(before_card=False, until=seat)
        if seat in self.voided:
            raise HandVoided
        move = self.script.decision(seat)
        if move.action not in actions:
            raise Illegal(f"Seat {seat} could only {' or '.join(actions)}")
        return move

    def _wager_waits(self) -> bool:
        playing = (seat for seat in self.seats if seat not in self.voided)
        return any(self.endings[seat] not in LOST_OR_WON_AT_ONCE for seat in playing)

    def _rulings(self, *, before_card: bool, until: int | None = None) -> None:
        while until not in self.voided and (
            ruling := self.script.interruption(before_card=before_card)
        ):
            if ruling.seat not in self.seats or ruling.seat in self.voided:
                raise Illegal(f"Seat {ruling.seat} was voided, but was not in the round")
            self.voided.add(ruling.seat)
