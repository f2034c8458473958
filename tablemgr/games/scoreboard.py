"""A shoe's results as the players' display draws them. The game lays them out."""

from typing import Literal

from msgspec import Struct

ROWS = 6
Colour = Literal["", "red", "blue", "green"]
Shape = Literal["bead", "ring", "dot", "slash"]


class Cell(Struct, frozen=True, omit_defaults=True):
    column: int
    row: int
    colour: Colour
    letter: str = ""
    ties: int = 0
    dots: tuple[Colour, ...] = ()  # Red goes at the top left, and blue at the bottom right.


class Road(Struct, frozen=True):
    title: str
    shape: Shape
    cells: tuple[Cell, ...]  # The newest is last.


class Tally(Struct, frozen=True):
    label: str
    count: int
    colour: Colour
    shape: Shape


class Forecast(Struct, frozen=True):
    """What each derived road would get if the next round went this way."""

    label: str
    colour: Colour
    derived: tuple[Colour, ...]


class Scoreboard(Struct, frozen=True):
    rounds: int
    tallies: tuple[Tally, ...]
    beads: Road
    main: Road
    derived: tuple[Road, ...]
    forecasts: tuple[Forecast, ...]
