"""What `tablemgr odds` prints alike for every game."""

from collections.abc import Mapping, Sequence

from tablemgr.odds.simulation import CONFIDENCE, Trial


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in rows
    )


def trials_text(trials: Mapping[str, Trial], edges: Mapping[str, float]) -> str:
    """Both are by spot."""
    rows = [
        (
            spot,
            *(f"{edge:.4%}" for edge in (played.house_edge, played.low, played.high)),
            "agrees" if played.bears_out(edges[spot]) else "DISAGREES",
        )
        for spot, played in trials.items()
    ]
    rounds = next(iter(trials.values())).rounds
    title = (
        f"Simulated {rounds:,} rounds. The intervals hold together {CONFIDENCE:.1%} of the time."
    )
    return f"{title}\n{table([('Spot', 'House edge', 'From', 'To', ''), *rows])}"


def decks_text(decks: int) -> str:
    return f"{decks} {'deck' if decks == 1 else 'decks'}"
