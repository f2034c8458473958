"""`tablemgr rehearse`."""

from itertools import chain
from pathlib import Path

import click

from drivers.shoe.protocols import PROTOCOLS
from tablemgr.cli._shared import json_option, print_json, progress
from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.refusal import BadInput
from tablemgr.training.rehearse import runner
from tablemgr.training.rehearse.script import read_rehearsal, rules_rehearsal

protocol_option = click.option(
    "--protocol",
    type=click.Choice(PROTOCOLS, case_sensitive=False),
    default="beetek",
    show_default=True,
    help="What the simulated shoe speaks.",
)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--rules",
    "games",
    multiple=True,
    type=click.Choice([*GAMES, "all"], case_sensitive=False),
    help="Play the file that comes with tablemgr: a round for each of a game's rules.",
)
@protocol_option
@json_option
def rehearse(files: tuple[Path, ...], games: tuple[str, ...], protocol: str, as_json: bool) -> None:
    """Play scripted rounds on a training table, and compare the payouts."""
    files += tuple(map(rules_rehearsal, games_with_rounds() if "all" in games else games))
    if not files:
        raise BadInput("Name a rehearsal FILE, or a game with --rules")
    scripts = [read_rehearsal(path) for path in files]
    played = chain.from_iterable(runner.rehearse(rounds, protocol) for rounds in scripts)
    results = list(progress(played, sum(map(len, scripts)), "Rehearsing"))
    failed = [result for result in results if not result.ok]
    if as_json:
        print_json({"rounds": results})
    else:
        for result in results:
            click.echo(f"ok    {result.name}" if result.ok else f"FAIL  {result.problem}")
        click.echo(f"{len(results) - len(failed)} of {len(results)} rounds pass.")
    if failed:
        raise SystemExit(1)
