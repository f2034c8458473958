"""A game's basic strategy as a page to print and hand to players."""

from typing import Protocol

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


class StrategyCard(Protocol):
    title: str  # The game's.

    def html(self) -> str:
        """A `main` element of the class "strategy"."""


def strategy_page(card: StrategyCard, head: str = f"<style>\n{STYLE}</style>") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{card.title}: basic strategy</title>\n{head}\n"
        f"{card.html()}</html>\n"
    )
