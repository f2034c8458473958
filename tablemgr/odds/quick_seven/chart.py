"""The counter's win against the depth of the cut card, as an SVG picture."""

from collections.abc import Sequence
from math import ceil, floor

from tablemgr.odds.quick_seven.depths import SPREADS, Depth

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 56, 610, 56, 350
COLOURS = ("#666666", "#0072b2", "#009e73", "#d55e00")
LOWEST, HIGHEST = -3, 6  # Small bets in 100 rounds. Wider spreads run off the top.


def chart(decks: int, rows: Sequence[Depth]) -> str:
    low = min(LOWEST, floor(min(row.win(1) for row in rows)))
    deepest = 10 * ceil(rows[-1].percent / 10)

    def x(percent: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * percent / deepest, 1)

    def y(win: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (win - low) / (HIGHEST - low), 1)

    title = f"What a counter wins in 100 rounds, in small bets (decks: {decks})"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        'font-family="sans-serif" font-size="13">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<text x="{LEFT}" y="24" font-size="16" font-weight="bold">{title}</text>',
        _text((LEFT + RIGHT) / 2, HEIGHT - 10, "Share of the shoe dealt before a shuffle"),
    ]
    for level in range(low, HIGHEST + 1):
        colour = "#dddddd" if level else "black"
        parts.append(f'<path d="M{LEFT} {y(level)}H{RIGHT}" stroke="{colour}"/>')
        parts.append(_text(LEFT - 8, y(level) + 4, f"{level:+}" if level else "0", "end"))
    parts += [_text(x(p), BOTTOM + 20, f"{p}%") for p in range(0, deepest + 1, 10)]
    for spread, colour in zip(SPREADS, COLOURS, strict=True):
        points = _below_top([(row.percent, row.win(spread)) for row in rows])
        line = " ".join(f"{x(percent)},{y(win)}" for percent, win in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        label, (percent, win) = f"1 to {spread}" if spread > 1 else "Flat bets", points[-1]
        if win == HIGHEST:
            parts.append(_text(x(percent), TOP - 6, label, "middle", colour))
        else:
            parts.append(_text(x(percent) + 6, y(win) + 4, label, "start", colour))
    return "\n".join([*parts, "</svg>\n"])


def _below_top(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The line up to where it leaves the chart."""
    for index, (percent, win) in enumerate(points):
        if win > HIGHEST:
            before, lower = points[index - 1] if index else (0, 0)
            crossing = before + (percent - before) * (HIGHEST - lower) / (win - lower)
            return [*points[:index], (crossing, HIGHEST)]
    return points


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "black") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'
