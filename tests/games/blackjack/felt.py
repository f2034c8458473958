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


def due(table):
    """The calls that the dealer has yet to carry out."""
    return [call.text for call in table.view.calls if call.due]


def offered(menu, label):
    return next(one for panel in menu.panels for one in panel.actions if one.label == label)


def card_id(table, card):
    """Of the first such card in the round in play."""
    return next(dealt.id for dealt in table.state.round.script.cards if dealt.card == card)


def any_rules(rng):
    flags = ("hits_soft_17", "double_after_split", "resplit_aces", "hit_split_aces", "draw_hits")
    hole_card = rng.random() < 0.6
    return {flag: rng.random() < 0.5 for flag in flags} | {
        "decks": rng.choice((2, 6, 8)),
        "chip": rng.choice(("0.50", 1)),
        "blackjack_pays": rng.choice(("3:2", "3:2", "6:5")),
        "hole_card": hole_card,
        "dealer_blackjack_takes": rng.choice(("all", "one-bet")),
        "surrender": hole_card and rng.random() < 0.5,
        "double_on": rng.choice(("any", "any", "9-11", "10-11")),
        "split_hands": rng.randint(2, 4),
        "side_bets": SIDE_BETS if rng.random() < 0.7 else {},
        "continuous": rng.random() < 0.25,
        "exposed_card": rng.choice(("burn", "next-hand")),
    }
