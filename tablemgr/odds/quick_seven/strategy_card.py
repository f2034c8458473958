"""What Quick Seven's strategy card says."""

from functools import cache

from tablemgr.odds.quick_seven import house_edge
from tablemgr.odds.quick_seven.best import best_play
from tablemgr.odds.quick_seven.shoe import fresh_shoe
from tablemgr.odds.wording import decks_text


class QuickSevenCard:
    def __init__(self, decks: int) -> None:
        self._decks = decks

    def html(self) -> str:
        return _card(self._decks)


@cache
def _card(decks: int) -> str:
    play = best_play(fresh_shoe(decks))
    challenge, hazard = float(play.worth("challenge") or 0), float(play.worth("hazard") or 0)
    rows = (
        ("A first card of 7", "Collect", f"A Challenge averages only {challenge:.2f} of a bet."),
        ("Over 7", "Keep the highest total", "Discard the lowest card that leaves 7 or less."),
        ("After the discard", "Stand", "On any total, even 1."),
        ("A dealt bust", "Decline", f"A Hazard loses {-hazard:.2f} bets on average."),
    )
    lines = "\n".join(
        f"<tr><td>{hand}</td><td><b>{advice}</b><br>{why}</td></tr>" for hand, advice, why in rows
    )
    return f"""\
<main class="strategy">
<h1>Quick Seven <small>Basic strategy</small></h1>
<p>Get closer to 7 than the dealer, without going over. A, J, Q and K count 1.
You have one discard.</p>
<table>
<tr><th>You have</th><th>Do this</th></tr>
{lines}
</table>
<p>The dealer hits 4 and stands on 5. A win pays 1 to 1, and equal totals push.</p>
<p>With {decks_text(decks)} and this strategy, the house keeps
{float(house_edge(decks)):.2%} of each bet on average.</p>
</main>
"""
