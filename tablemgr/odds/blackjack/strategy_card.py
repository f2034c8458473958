"""What blackjack's strategy card says."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from tablemgr.games.blackjack import Blackjack
from tablemgr.odds.blackjack.analysis import fresh_analysis
from tablemgr.odds.blackjack.chart import UPCARDS, Chart, chart, codes_used
from tablemgr.odds.blackjack.hands import value_name
from tablemgr.odds.blackjack.table_rules import play_rules
from tablemgr.odds.wording import decks_text

COLOURS = {"H": "plain", "S": "yellow", "D": "green", "P": "blue", "R": "red"}


class BlackjackCard:
    def __init__(self, game: Blackjack) -> None:
        self._game = game

    def html(self) -> str:
        game = self._game
        analysis = fresh_analysis(play_rules(game), game.decks)
        found, edge = chart(analysis), analysis.house_edge
        legend = " ".join(
            f'<span><i class="{COLOURS[code[0]]}">{code}</i> {meaning}</span>'
            for code, meaning in codes_used(found).items()
        )
        rules = " ".join(replace(game, side_bets=()).notices())
        rows = "\n".join(_rows(found))
        who = "the house keeps" if edge >= 0 else "the player gains"
        return f"""\
<main class="strategy chart">
<h1>Blackjack <small>Basic strategy</small></h1>
<table>
{rows}
</table>
<p>{legend}</p>
<p>Never insure, nor take even money. {decks_text(game.decks)}. {rules}
With the best play {who} {abs(edge):.2%} of each bet on average.</p>
</main>
"""


def _rows(found: Chart) -> Iterator[str]:
    upcards = "".join(f'<th scope="col">{value_name(upcard)}</th>' for upcard in UPCARDS)
    for section, rows in found.items():
        yield f'<tr class="head"><th scope="col">{section}</th>{upcards}</tr>'
        for cells, alike in groupby(rows, rows.__getitem__):
            plays = "".join(
                f'<td class="{COLOURS[code[0]]}">{code}</td>' for code in cells.values()
            )
            yield f'<tr><th scope="row">{_label(section, list(alike))}</th>{plays}</tr>'


def _label(section: str, labels: list[str]) -> str:
    """Neighbouring rows that say the same are printed as one."""
    if section == "pairs":
        return ", ".join("Aces" if label == "A" else f"{label}s" for label in labels)
    if section == "hard" and labels[-1] == "19":
        return f"{labels[0]} up"
    return labels[0] if len(labels) == 1 else f"{labels[0]}–{labels[-1]}"
