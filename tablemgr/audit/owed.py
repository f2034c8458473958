"""What a round owes, by the second opinion."""

from collections import defaultdict

from tablemgr.audit.recorded_round import Item, Money
from tablemgr.journal.accounts import (
    PLAYERS,
    TIPS,
    TRAY,
    bet_account,
    commission_account,
    seat_account,
)
from tablemgr.journal.entries.play import Opening
from tablemgr.journal.wagers import ONLY_HAND, Wager, WagerOnHand


class Owed:
    def __init__(self) -> None:
        self.money: Money = defaultdict(int)
        self.bets: dict[Wager, int] = {}  # As first placed; in poker, all that was left in.
        self.why: dict[WagerOnHand, str] = {}
        self.settled_at_once: set[WagerOnHand] = set()
        self.void_seats: set[int] = set()
        self.commission: dict[Wager, int] = {}
        self.winner = ""  # In a game where a round ends alike for every seat.
        self.marks: set[str] = set()
        self.openings: list[Opening] = []  # In poker.
        self.betting_waits = False  # It stands, but lies beyond a card that is missing or unshown.

    def move(
        self, staked: WagerOnHand, source: str, destination: str, amount: int, purpose: str = ""
    ) -> None:
        wager, hand = staked
        self.money[Item(wager, hand, source, purpose)] -= amount
        self.money[Item(wager, hand, destination, purpose)] += amount

    def against_the_house(
        self,
        wager: Wager,
        stake: int,
        won: int | None,
        why: str = "",
        *,
        hand: str = ONLY_HAND,
        at_once: bool = False,
    ) -> None:
        """A wager of a banked game. `won` is None while its stake is still on the felt."""
        staked = WagerOnHand(wager, hand)
        payer = PLAYERS if wager.for_dealer else seat_account(wager.seat)
        if won is None:
            self.move(staked, payer, bet_account(wager.seat), stake)
            return
        if wager.for_dealer:  # The dealer keeps the stake too, unless it is lost.
            self.move(staked, payer, TIPS, stake)
        self.move(staked, TRAY, TIPS if wager.for_dealer else payer, won)
        self.why[staked] = why
        if at_once:
            self.settled_at_once.add(staked)

    def take_commission(self, wager: Wager, amount: int, *, later: bool) -> None:
        """Out of a win that `against_the_house` has paid in full."""
        winner = TIPS if wager.for_dealer else seat_account(wager.seat)
        house = commission_account(wager.seat) if later else TRAY
        self.move(WagerOnHand(wager), winner, house, amount)
        self.commission[wager] = amount
