"""`tablemgr odds`: a game's exact figures."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import track

from tablemgr.odds.calculator import ShoeQuestion
from tablemgr.odds.registry import CALCULATORS, DEFAULT_GAME, odds_for
from tablemgr.odds.rules_file import game_from_file, game_with_usual_rules
from tablemgr.odds.strategy_page import strategy_page
from tablemgr.refusal import BadInput

T = TypeVar("T")
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--game",
    "game_name",
    type=click.Choice(list(CALCULATORS)),
    help=f"The game.  [default: the one that --rules names, or {DEFAULT_GAME}]",
)
@click.option("--decks", type=click.IntRange(1, 8), help="Decks.  [default: the game's usual]")
@click.option("--rules", "rules_file", type=FILE, help="A TOML file with [rules]: a table.toml.")
@click.option("--seen", metavar="CARDS", help='Cards that have left the shoe: "7 7 Kh 10".')
@click.option("--shoe", "counts", metavar="COUNTS", help="How many of each value or rank remain.")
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
    game_name: str | None,
    decks: int | None,
    rules_file: Path | None,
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
    if rules_file and decks:
        raise BadInput("give --decks or --rules, not both")
    if rules_file:
        game = game_from_file(rules_file, game_name)
    else:
        game = game_with_usual_rules(game_name or DEFAULT_GAME, decks)
    calculator = CALCULATORS[game.name]
    counting = counting or chart_file is not None
    if (counting or card_file) and (seen or counts):
        raise BadInput("--counting and --card are for a whole shoe: leave out --seen and --shoe")
    if counting and simulate:
        raise BadInput("give --counting or --simulate, not both")
    if card_file:
        if (card := odds_for(game).strategy_card) is None:
            raise BadInput(f"{game.title} has no strategy card: its players decide nothing")
        _write(card_file, strategy_page(game.title, card.html()))
    if counting:
        answer = calculator.counting(game, samples, seed, _progress)
    else:
        answer = calculator.shoe(ShoeQuestion(game, counts, seen or "", simulate, seed), _progress)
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
