"""Everything that lies on the felt in one round."""

from tablemgr.games.blackjack.hand import ACE, TENS, Hand, Seat, Status
from tablemgr.games.blackjack.rules import Rules
from tablemgr.games.protocol import Lineup
from tablemgr.journal.wagers import Wager


class Layout:
    def __init__(self, rules: Rules, lineup: Lineup) -> None:
        self.rules = rules
        self.bets = lineup.amounts
        amounts = dict(lineup.amounts)
        self.seats = {n: Seat(n, amounts.get(Wager(n), 0)) for n in lineup.seats}
        self.playing = list(self.seats.values())  # Without those that are void.
        self.dealer = Hand()
        self.hole: int | None = None  # The card's id.
        self.dealt = False  # Every seat has its first two cards.
        self.peek_found: bool | None = None

    @property
    def upcard(self) -> str:
        return self.dealer.cards[0]

    @property
    def blackjack_ranks(self) -> str:
        """Those that would make a blackjack with the upcard."""
        rank = self.upcard[0]
        return TENS if rank == ACE else ACE if rank in TENS else ""

    @property
    def dealer_has_blackjack(self) -> bool:
        """Face up."""
        return self.dealer.status is Status.BLACKJACK

    @property
    def blackjack_ruled_out(self) -> bool:
        if len(self.dealer.cards) > 1:
            return not self.dealer_has_blackjack
        return self.dealt and (self.peek_found is False or not self.blackjack_ranks)

    def any_hand(self, status: Status) -> bool:
        return any(hand.status is status for seat in self.playing for hand in seat.hands)
