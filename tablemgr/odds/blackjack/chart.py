"""Basic strategy by totals: for each, the play that is best on average over its two-card hands."""

from collections import defaultdict
from typing import NamedTuple

from tablemgr.odds.blackjack.analysis import Analysis
from tablemgr.odds.blackjack.hands import (
    ACE,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    VALUES,
    Situation,
    Values,
    is_pair,
    is_soft,
    total,
    value_name,
)

UPCARDS = (*VALUES[1:], ACE)
LEGEND = {
    "H": "hit",
    "S": "stand",
    "P": "split",
    "D": "double, or else hit",
    "Ds": "double, or else stand",
    "R": "surrender, or else hit",
    "Rs": "surrender, or else stand",
    "Rp": "surrender, or else split",
}
_LETTERS = {HIT: "H", STAND: "S", SPLIT: "P", DOUBLE: "D", SURRENDER: "R"}
_OR_ELSE = {HIT: "", STAND: "s", SPLIT: "p"}
NO_SUCH_HAND = "-"

# By section, row and upcard: {"hard": {"16": {"10": "H"}}}.
Chart = dict[str, dict[str, dict[str, str]]]


class Row(NamedTuple):
    section: str
    label: str


ROWS = (
    *(Row("hard", str(points)) for points in range(5, 20)),
    *(Row("soft", str(points)) for points in range(13, 21)),
    *(Row("pairs", value_name(value)) for value in UPCARDS),
)


def chart(analysis: Analysis) -> Chart:
    found: Chart = defaultdict(dict)
    columns = {value_name(upcard): _column(analysis, upcard) for upcard in UPCARDS}
    for row in ROWS:
        cells = {upcard: column.get(row, NO_SUCH_HAND) for upcard, column in columns.items()}
        found[row.section][row.label] = cells
    return dict(found)


def codes_used(found: Chart) -> dict[str, str]:
    used = {code for rows in found.values() for cells in rows.values() for code in cells.values()}
    return {code: meaning for code, meaning in LEGEND.items() if code in used}


def _column(analysis: Analysis, upcard: int) -> dict[Row, str]:
    worths: dict[Row, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for hand in analysis.first_hands(upcard) if analysis.can_deal((upcard,)) else ():
        if total(hand.cards) < 21:
            for action, worth in analysis.plays(Situation(hand.cards, upcard)).items():
                worths[_row(hand.cards)][action] += hand.chance * worth
    return {row: _code(plays) for row, plays in worths.items()}


def _row(cards: Values) -> Row:
    if is_pair(cards):
        return Row("pairs", value_name(cards[0]))
    return Row("soft" if is_soft(cards) else "hard", str(total(cards)))


def _code(plays: dict[str, float]) -> str:
    ranked = sorted(plays, key=plays.__getitem__, reverse=True)
    if ranked[0] not in (DOUBLE, SURRENDER):
        return _LETTERS[ranked[0]]
    others = (HIT, STAND) if ranked[0] == DOUBLE else _OR_ELSE
    return _LETTERS[ranked[0]] + _OR_ELSE[next(action for action in ranked if action in others)]
