"""The bead plate and the four roads, from a shoe's results. docs/baccarat.md has their rules."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from tablemgr.games.baccarat.rules import LABELS
from tablemgr.games.protocol import Ending
from tablemgr.games.scoreboard import ROWS, Cell, Colour, Forecast, Road, Scoreboard, Shape, Tally

COLOURS: dict[str, Colour] = {"banker": "red", "player": "blue", "tie": "green"}
PAIRS: dict[str, Colour] = {"banker-pair": "red", "player-pair": "blue"}
# The roads that are derived from the big road, at a gap of 1, 2 and 3.
DERIVED: dict[str, Shape] = {"Big eye": "ring", "Small road": "dot", "Cockroach": "slash"}
GAPS = (1, 2, 3)


@lru_cache(maxsize=4)  # It is asked for at every card, and changes once a coup.
def scoreboard(endings: tuple[Ending, ...]) -> Scoreboard:
    wins = [ending.winner for ending in endings if ending.winner != "tie"]
    derived = (
        Road(title, shape, _derived_cells(wins, gap))
        for gap, (title, shape) in zip(GAPS, DERIVED.items(), strict=True)
    )
    return Scoreboard(
        rounds=len(endings),
        tallies=_tallies(endings),
        beads=Road("Bead plate", "bead", _beads(endings)),
        main=Road("Big road", "ring", _big_road(endings)),
        derived=tuple(derived),
        forecasts=tuple(_forecast(wins, winner) for winner in ("banker", "player")),
    )


def derived_colours(wins: Sequence[str], gap: int) -> list[Colour]:
    """Red where the big road repeats itself `gap` streaks back, and blue where it does not."""
    streaks = [len(list(streak)) for _, streak in groupby(wins)]
    colours: list[Colour] = []
    for column, length in enumerate(streaks):
        if column > gap:
            alike = streaks[column - 1] == streaks[column - 1 - gap]
            colours.append("red" if alike else "blue")
        if column >= gap:
            colours += ("blue" if streaks[column - gap] == n else "red" for n in range(1, length))
    return colours


def lay_out(colours: Sequence[Colour]) -> list[Cell]:
    """A column for each streak. One that is blocked turns right, and stays in that row."""
    cells: list[Cell] = []
    taken: set[tuple[int, int]] = set()
    start = 0
    for colour, streak in groupby(colours):
        while (start, 0) in taken:
            start += 1
        column, row, turned = start, 0, False
        for _ in streak:
            cells.append(Cell(column, row, colour))
            taken.add((column, row))
            turned = turned or row + 1 == ROWS or (column, row + 1) in taken
            column, row = (column + 1, row) if turned else (column, row + 1)
    return cells


def _pairs(ending: Ending) -> tuple[Colour, ...]:
    return tuple(colour for mark, colour in PAIRS.items() if mark in ending.marks)


def _beads(endings: Sequence[Ending]) -> tuple[Cell, ...]:
    return tuple(
        Cell(*divmod(at, ROWS), COLOURS[one.winner], LABELS[one.winner][0], dots=_pairs(one))
        for at, one in enumerate(endings)
    )


def _big_road(endings: Sequence[Ending]) -> tuple[Cell, ...]:
    wins: list[Ending] = []
    ties: Counter[int] = Counter()  # By the cell that they mark.
    for ending in endings:
        if ending.winner == "tie":
            ties[max(len(wins) - 1, 0)] += 1
        else:
            wins.append(ending)
    if ties and not wins:
        return (Cell(0, 0, "", ties=ties[0]),)
    cells = lay_out([COLOURS[win.winner] for win in wins])
    return tuple(
        Cell(cell.column, cell.row, cell.colour, ties=ties[at], dots=_pairs(wins[at]))
        for at, cell in enumerate(cells)
    )


def _derived_cells(wins: Sequence[str], gap: int) -> tuple[Cell, ...]:
    return tuple(lay_out(derived_colours(wins, gap)))


def _forecast(wins: Sequence[str], winner: str) -> Forecast:
    colours: list[Colour] = []
    for gap in GAPS:
        added = derived_colours([*wins, winner], gap)[len(derived_colours(wins, gap)) :]
        colours.append(added[0] if added else "")
    return Forecast(LABELS[winner], COLOURS[winner], tuple(colours))


def _tallies(endings: Sequence[Ending]) -> tuple[Tally, ...]:
    counts = Counter(word for ending in endings for word in (ending.winner, *ending.marks))
    return (
        *(Tally(LABELS[name], counts[name], colour, "bead") for name, colour in COLOURS.items()),
        *(Tally(LABELS[name], counts[name], colour, "dot") for name, colour in PAIRS.items()),
        Tally("Natural", counts["natural"], "", "dot"),
    )
