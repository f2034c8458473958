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
.chart { padding: 2.5mm 3mm; font-size: 6pt; print-color-adjust: exact; }
.chart h1 { margin: 0 0 1mm; font-size: 13pt; }
.chart h1 small { display: inline; font-size: 7pt; line-height: 1; }
.chart table { table-layout: fixed; }
.chart th, .chart td {
  border: 0.2mm solid #999; padding: 0; font-size: 7pt; line-height: 3mm; text-align: center;
}
.chart th:first-child { width: 17mm; }
.chart th[scope="row"] { text-transform: none; }
.chart .head { background: #17573f; color: #fff; }
.chart p { margin: 1mm 0; }
.chart span { white-space: nowrap; }
.chart i { padding: 0 0.6mm; border: 0.2mm solid #999; font-style: normal; }
.chart .yellow { background: #ffe27a; }
.chart .green { background: #9fdcb0; }
.chart .blue { background: #a5cdf5; }
.chart .red { background: #f5b0a5; }
"""


class StrategyCard(Protocol):
    def html(self) -> str:
        """A `main` element of the class "strategy". It may take seconds."""


def strategy_page(title: str, card: str, head: str = f"<style>\n{STYLE}</style>") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}: basic strategy</title>\n{head}\n"
        f"{card}</html>\n"
    )
