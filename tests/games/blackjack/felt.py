"""A blackjack table for tests, and what its screen shows."""

from tablemgr.audit import audit
from tablemgr.journal.entries.play import RoundFinished

SIDE_BETS = {"pair": [6, 12, 25], "three-card": [5, 10, 30, 40, 100]}


def taps(table, *labels):
    for label in labels:
        table.tap(label)


def hands(table, seat):
    """Each of the seat's hands, as its cards are typed. Seat 0 is the dealer."""
    view = table.view
    shown = (view.seats[seat - 1].hands or [view.seats[seat - 1]]) if seat else [view.middle]
    return [" ".join(one.card or "?" for one in hand.cards) for hand in shown]


def clean(table):
    assert audit(table.journal).findings == []


def paid(table):
    """Ends the round, which the audit passes before and after. Returns each seat's result."""
    clean(table)
    table.answer("paid")
    clean(table)
    return table.entries(RoundFinished)[-1].results
