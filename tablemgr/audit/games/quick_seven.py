"""Quick Seven, a second time."""

from contextlib import suppress

from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Owed, Script
from tablemgr.cards import DECK, Card
from tablemgr.journal.accounts import PLAYERS, TIPS, TRAY, bet_account, seat_account
from tablemgr.journal.entries.play import Decided

INTERRUPTING = ("void",)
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
    return (int(player) > dealer) - (int(player) < dealer)


class Out(Exception):
    """The hand being played no longer matters: a ruling voided its seat, or the last one left."""


def replay(round_: Round, script: Script, owed: Owed) -> None:
    deal = Deal(sorted(round_.stakes), script)
    try:
        deal.play()
    finally:
        for seat, bet in round_.stakes.items():
            if seat in deal.voided:
                owed.why[seat] = "The seat is void"
                owed.void_seats.add(seat)
            else:
                _settle(owed, deal, seat, bet, round_.dealer_bets.get(seat, 0))


def _settle(owed: Owed, deal: "Deal", seat: int, bet: int, dealer_bet: int) -> None:
    ending, dealer = deal.endings.get(seat), deal.endings.get(DEALER)
    staked = 2 if ending == "hazard" else 1
    owed.wagers[seat] = bet
    if isinstance(ending, str) and ending in LOST_OR_WON_AT_ONCE:
        won, owed.why[seat] = LOST_OR_WON_AT_ONCE[ending], NAMES[ending]
        owed.settled_at_once.add(seat)
    elif ending is not None and dealer is not None:
        won = net(ending, dealer)
        owed.why[seat] = f"{NAMES.get(str(ending), f'A total of {ending}')} against a {dealer}"
    else:
        owed.move(seat, seat_account(seat), bet_account(seat), bet * staked)
        return
    owed.move(seat, TRAY, seat_account(seat), bet * won)
    # A bet for the dealer rides at the same odds. In a tie the dealer keeps its stake.
    if dealer_bet:
        owed.move(seat, PLAYERS, TIPS, dealer_bet * staked, "dealer-bet")
        owed.move(seat, TRAY, TIPS, dealer_bet * won, "dealer-bet")


class Deal:
    def __init__(self, seats: list[int], script: Script) -> None:
        self.seats, self.script = seats, script
        self.endings: dict[int, Ending] = {}
        self.voided: set[int] = set()

    def play(self) -> None:
        first: dict[int, Card] = {}
        for seat in self.seats:
            with suppress(Out):
                first[seat] = self._draw(seat)
        self._rulings(before_card=True)
        hole = self.script.draw("dealer", DEALER, False)
        for seat in first:
            with suppress(Out):
                self.endings[seat] = self._hand(seat, first[seat])
        self._rulings(before_card=False)
        if self.script.decision(DEALER).action != "turn-up":
            raise Illegal("The dealer's one move is to turn the hole card up")
        if self.script.unread(hole):
            self._rulings(before_card=True)
        card = self.script.value(hole)
        with suppress(Out):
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
            raise Out
        return self.script.value(self.script.draw("seat" if seat else "dealer", seat, True))

    def _choose(self, seat: int, *actions: str) -> Decided:
        if seat not in self.voided:
            self._rulings(before_card=False, until=seat)
        if seat in self.voided:
            raise Out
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
