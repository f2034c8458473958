"""The basic strategy as a page to print and hand to players."""

from functools import cache

from tablemgr.odds.quick_seven import house_edge
from tablemgr.odds.quick_seven.best import best_play
from tablemgr.odds.quick_seven.shoe import fresh_shoe

STYLE = """\
@page { size: 105mm 148mm; margin: 5mm; }
@media screen { body { background: #0e3a2a; padding: 6mm 0; } }
body { margin: 0; }
.strategy {
  box-sizing: border-box; max-width: 95mm; margin: 0 auto; padding: 5mm;
  border: 0.6mm solid #17573f; border-radius: 3mm; background: #fff; color: #111;
  font: 9.5pt/1.3 sans-serif;
}
.strategy h1 { margin: 0 0 3mm; color: #17573f; font: 24pt/1.1 Georgia, serif; text-align: center; }
.strategy h1 small {
  display: block; font: 9pt/2 sans-serif; letter-spacing: 0.2em; text-transform: uppercase;
}
.strategy table { border-collapse: collapse; width: 100%; }
.strategy th { font-size: 8pt; text-transform: uppercase; }
.strategy th, .strategy td { border-bottom: 0.2mm solid #999; padding: 1.8mm 0; text-align: left; }
.strategy td:first-child { padding-right: 3mm; white-space: nowrap; }
.strategy b { color: #17573f; font-size: 11.5pt; }
.strategy p { margin: 2.5mm 0; }
.strategy p:last-child { margin-bottom: 0; }
"""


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
<p>With {decks} deck{"s" * (decks > 1)} and this strategy, the house keeps
{float(house_edge(decks)):.2%} of each bet on average.</p>
</main>
"""


def strategy_page(decks: int, head: str = f"<style>\n{STYLE}</style>") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Quick Seven: basic strategy</title>\n{head}\n"
        f"{_card(decks)}</html>\n"
    )
