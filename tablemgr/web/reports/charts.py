"""Where a chart's bars, lines and labels go. The template turns them into SVG."""

from dataclasses import dataclass, field
from itertools import count

from tablemgr.money import brief, money
from tablemgr.reports.sheet import Chart, shown

WIDTH, HEIGHT = 620, 200
LEFT, RIGHT, TOP, BOTTOM = 70, 610, 10, 176
MOST_LABELS = 7
WIDEST_BAR = 28


@dataclass
class Bar:
    series: int
    x: float
    y: float
    width: float
    height: float
    title: str


@dataclass
class Drawing:
    chart: Chart
    zero: float
    ticks: list[tuple[float, str]]
    labels: list[tuple[float, str]]
    bars: list[Bar] = field(default_factory=list)
    box: tuple[int, ...] = (WIDTH, HEIGHT, LEFT, RIGHT)


def drawn(chart: Chart, whole_chips: bool = False) -> Drawing:
    values = [0, *(value for one in chart.series for value in one.values if value is not None)]
    step = _step(max(values) - min(values))
    low, high = min(values) // step * step, -(-max(values) // step) * step
    high = max(high, low + step)
    slot = (RIGHT - LEFT) / len(chart.labels)
    width = min(slot * 0.8 / len(chart.series), WIDEST_BAR)

    def y(value: int) -> float:
        return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP), 1)

    def x(place: int) -> float:
        return round(LEFT + slot * (place + 0.5), 1)

    ticks = [(y(value), _tick(chart, value)) for value in range(low, high + 1, step)]
    every = -(-len(chart.labels) // MOST_LABELS)
    # Days and times go without their year, which the page's heading gives.
    short = [label[5:] if len(label) > 7 else label for label in chart.labels]
    drawing = Drawing(
        chart, y(0), ticks, [(x(at), short[at]) for at in range(0, len(short), every)]
    )
    for number, series in enumerate(chart.series):
        for place, value in enumerate(series.values):
            if value:
                left = round(x(place) + width * (number - len(chart.series) / 2), 2)
                title = (
                    f"{chart.labels[place]} · {series.name} {shown(chart.kind, value, whole_chips)}"
                )
                top, height = min(y(value), y(0)), max(round(abs(y(value) - y(0)), 1), 1)
                drawing.bars.append(Bar(number, left, top, round(width, 2), height, title))
    return drawing


def _step(extent: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that covers the extent in five steps."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * 5 >= extent))


def _tick(chart: Chart, value: int) -> str:
    if chart.kind == "count":
        return f"{value:,}"
    return f"{money(value)}%" if chart.kind == "percent" else brief(value)
