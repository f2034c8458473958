"""Double entry: balances by account, which always add up to zero."""

from collections.abc import Mapping
from typing import NamedTuple

from tablemgr.journal.entries.play import Transfer


class Movement(NamedTuple):
    """A transfer that is yet to be made. An amount below zero goes the other way."""

    source: str
    destination: str
    amount: int
    reason: str
    seat: int = 0

    def into(self, account: str) -> int:
        if account == self.destination:
            return self.amount
        return -self.amount if account == self.source else 0


def post(balances: Mapping[str, int], transfer: Transfer) -> dict[str, int]:
    if transfer.amount <= 0 or transfer.source == transfer.destination:
        raise ValueError(f"not a transfer: {transfer}")
    posted = dict(balances)
    posted[transfer.source] = posted.get(transfer.source, 0) - transfer.amount
    posted[transfer.destination] = posted.get(transfer.destination, 0) + transfer.amount
    return posted
