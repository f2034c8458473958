"""The ways that chips go in a round."""

from typing import NamedTuple

from tablemgr.journal.wagers import Wager, WagerOnHand

# Chips that left or joined a stack during a round, but were not wagered in it.
ASIDE = ("tip", "drift")


class Route(NamedTuple):
    """The transfers along one route add up."""

    source: str
    destination: str
    reason: str
    wager: Wager
    hand: str

    @property
    def seat(self) -> int:
        return self.wager.seat

    @property
    def staked(self) -> WagerOnHand:
        return WagerOnHand(self.wager, self.hand)

    def into(self, account: str) -> int:
        """1 if it leads into the account, -1 if it leads out of it, and else 0."""
        if account == self.destination:
            return 1
        return -1 if account == self.source else 0
