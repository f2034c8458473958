import random

import pytest

from tablemgr.games.baccarat.roads import scoreboard
from tablemgr.games.protocol import Ending

WINNERS = {"B": "banker", "P": "player", "T": "tie"}


def board(letters):
    return scoreboard(tuple(Ending(WINNERS[letter]) for letter in letters.replace(" ", "")))


def drawn(road):
    """A row a line, with the first letter of each colour."""
    cells = {(cell.column, cell.row): cell.colour[0] for cell in road.cells}
    assert len(cells) == len(road.cells), "two cells share a place"
    width = max(column for column, _ in cells) + 1
    return ["".join(cells.get((x, y), ".") for x in range(width)) for y in range(6)]


def test_the_derived_roads_of_a_worked_example():
    roads = board("B B P T P P B P B B B B B B B P P B T B P").derived
    assert ["".join(cell.colour[0] for cell in road.cells) for road in roads] == [
        "rbbbrbrrrrrbrbrr",
        "bbbrrrrrbbbrb",
        "brrbrrrbbbbb",
    ]


def test_streaks_turn_right_and_a_new_one_takes_the_first_free_cell_on_top():
    assert drawn(board("BBBBBBB PPPPPP BBBBB PPPP BBB PP B").main) == [
        "rbrbrbbr",
        "rbrbrr..",
        "rbrbb...",
        "rbrr....",
        "rbb.....",
        "rr......",
    ]


def test_a_tail_stays_in_its_row():
    assert drawn(board("BBBBBBB PPPPPPPP").main)[4:] == ["rbbbb", "rr..."]


@pytest.mark.parametrize(
    ("letters", "marked"),
    [
        ("T T", [("", 2)]),
        ("T B T P", [("red", 2), ("blue", 0)]),
        ("B P T", [("red", 0), ("blue", 1)]),
    ],
)
def test_ties_mark_the_cell_before_or_the_first(letters, marked):
    assert [(cell.colour, cell.ties) for cell in board(letters).main.cells] == marked


def test_beads_go_down_and_then_right_with_their_pairs():
    endings = (Ending("tie"),) * 6 + (Ending("player", ("banker-pair", "natural")),)
    shown = scoreboard(endings)
    last = shown.beads.cells[-1]
    assert (last.column, last.row, last.letter, last.dots) == (1, 0, "P", ("red",))
    assert [tally.count for tally in shown.tallies] == [0, 1, 6, 1, 0, 1]


def test_each_forecast_comes_true_and_no_cell_is_ever_covered():
    rng = random.Random(1)
    for stickiness in (0.3, 0.5, 0.85):
        letters = "B"
        for _ in range(80):
            before = board(letters)
            letters += letters[-1] if rng.random() < stickiness else "BP"[letters[-1] == "B"]
            after = board(letters)
            [forecast] = (one for one in before.forecasts if one.label[0] == letters[-1])
            for old, new, due in zip(before.derived, after.derived, forecast.derived, strict=True):
                assert "".join(cell.colour for cell in new.cells[len(old.cells) :]) == due
        assert all(drawn(road) for road in (after.main, *after.derived))
