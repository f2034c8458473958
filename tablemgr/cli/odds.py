"""`tablemgr odds`: a game's exact figures."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import track

from tablemgr.odds.calculator import ShoeQuestion
from tablemgr.odds.registry import CALCULATORS, DEFAULT_GAME
from tablemgr.odds.strategy_page import strategy_page
from tablemgr.refusal import BadInput

T = TypeVar("T")
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--game",
    type=click.Choice(list(CALCULATORS)),
    default=DEFAULT_GAME,
    show_default=True,
    help="The game.",
)
@click.option("--decks", type=click.IntRange(1, 8), default=6, show_default=True, help="Decks.")
@click.option("--seen", metavar="CARDS", help='Cards that have left the shoe: "7 7 Kh 10".')
@click.option("--shoe", "counts", metavar="COUNTS", help="How many of each value, 1 to 10, remain.")
@click.option(
    "--simulate",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Also play N rounds through the table's own rules.",
)
@click.option("--counting", is_flag=True, help="Instead: a counter's win at each cut-card depth.")
@click.option(
    "--samples",
    type=click.IntRange(1, 10_000),
    default=75,
    show_default=True,
    help="With --counting: shoes to solve exactly for each depth and range of the count.",
)
@click.option("--chart", "chart_file", type=FILE, help="With --counting: write it as an SVG chart.")
@click.option("--card", "card_file", type=FILE, help="Write a strategy card to print, as HTML.")
@click.option("--seed", default=1, show_default=True, help="For --simulate and --counting.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def odds(
    game: str,
    decks: int,
    seen: str | None,
    counts: str | None,
    simulate: int | None,
    counting: bool,
    samples: int,
    chart_file: Path | None,
    card_file: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Work out a game's exact odds, for a fresh shoe or for what is left of one.

    Exits with 1 if a simulation disagrees with them.
    """
    calculator = CALCULATORS[game]
    counting = counting or chart_file is not None
    if (counting or card_file) and (seen or counts):
        raise BadInput("--counting and --card are for a whole shoe: leave out --seen and --shoe")
    if counting and simulate:
        raise BadInput("give --counting or --simulate, not both")
    if card_file:
        _write(card_file, strategy_page(calculator.strategy_card(decks)))
    if counting:
        answer = calculator.counting(decks, samples, seed, _progress)
    else:
        answer = calculator.shoe(ShoeQuestion(decks, counts, seen or "", simulate, seed), _progress)
    click.echo(answer.json if as_json else answer.text)
    if chart_file:
        _write(chart_file, answer.chart)
    if not answer.agrees:
        raise SystemExit(1)


def _progress(work: Iterable[T], total: int, what: str) -> Iterable[T]:
    console = Console(stderr=True)
    return track(work, what, total, console=console, disable=not console.is_terminal)


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {path}", err=True)
