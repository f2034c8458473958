"""`tablemgr simulate`."""

import random
from datetime import datetime
from pathlib import Path

import click
from click.core import ParameterSource

from hw_sim.deck import CROOKED
from hw_sim.faults import SHOE_FAULTS, Faults, parse_rates
from tablemgr.cli._games import GameChoice
from tablemgr.cli._shared import folder_argument, json_option, print_json, progress, some
from tablemgr.cli.rehearse import protocol_option
from tablemgr.games.registry import games_with_rounds
from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput
from tablemgr.service.folder import table_id_for
from tablemgr.training.rig.full_table import PATIENCE_S, training_settings, training_table
from tablemgr.training.rig.staff import AUDITOR, PIN
from tablemgr.training.robot.croupier import robot_for
from tablemgr.training.robot.days import SimClock, play_days, play_whole_days

USUAL_FAULT_RATE = 0.001


@click.command()
@folder_argument
@click.option("--game", type=GameChoice(), required=True, help="The game.")
@click.option(
    "--rounds",
    type=click.IntRange(0, 10**7),
    default=200,
    show_default=True,
    help="Rounds to play.",
)
@click.option("--days", type=click.IntRange(1, 3660), help="Whole days to play, instead of rounds.")
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same rounds.")
@protocol_option
@click.option(
    "--faults",
    metavar="[RATES]",
    is_flag=False,
    flag_value=",".join(f"{fault}={USUAL_FAULT_RATE}" for fault in SHOE_FAULTS),
    help='Shoe faults for each card, like "unreadable=2%,noise=1%". Alone: 0.1% of each kind.',
)
@click.option(
    "--crooked",
    type=click.Choice(CROOKED, case_sensitive=False),
    help="Deal from a crooked shoe, for the detectors to find.",
)
@json_option
def simulate(
    folder: Path,
    game: str,
    rounds: int,
    days: int | None,
    seed: int,
    protocol: str,
    faults: str | None,
    crooked: str | None,
    as_json: bool,
) -> None:
    """Play whole days by machine, through the whole stack, and leave a training table's folder.

    Run again on the same folder, it carries on.
    """
    rates = _rates(faults or "")
    if days and _given("rounds"):
        raise BadInput("Give --rounds or --days, not both")
    if game not in games_with_rounds():
        for option in filter(_given, ("rounds", "protocol", "faults", "crooked")):
            raise BadInput(f"--{option}: this game has no shoe and no rounds. Give --days")
        days = days or 1
    clock = SimClock.before(0, days) if days else SimClock.before(rounds)
    settings = training_settings(folder, game, table_id_for(folder), clock.now)
    with Journal(folder) as journal:
        seq, _ = journal.head() or (0, "")
        clock.now = datetime.fromisoformat(next(journal.entries(seq)).time)
    # A run that carries on must not deal the last run's cards again.
    seed += seq << 32
    with training_table(
        folder,
        settings,
        protocol=protocol,
        seed=seed,
        faults=rates,
        crooked=crooked,
        clock=clock,
        detectors=True,
    ) as rig:
        robot, before = robot_for(rig, seed, clock.wait), rig.state.rounds
        steps = play_whole_days(robot, clock, days) if days else play_days(robot, clock, rounds)
        try:
            for _ in progress(steps, days or rounds, "Dealing"):
                pass
        except OSError as error:
            raise BadInput(f"{folder}: play stopped: {error}") from None
        if rig.table.detectors:
            rig.table.detectors.catch_up(PATIENCE_S)
        state = rig.state
    if as_json:
        played = {"played": state.rounds - before, "days": days} if days else {"played": rounds}
        print_json(played | {"rounds": state.rounds, "entries": state.seq})
        return
    if days:
        click.echo(f"Played {some(days, 'day')}. The journal has {state.seq:,} entries.")
    else:
        click.echo(
            f"Played {some(rounds, 'round')}. "
            f"The journal has {state.rounds:,}, in {state.seq:,} entries."
        )
    click.echo(f"Check it:   tablemgr audit {folder}")
    click.echo(f"Look at it: tablemgr serve {folder}, and sign in as {AUDITOR} with PIN {PIN}")


def _given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _rates(text: str) -> dict[str, float]:
    try:
        rates = parse_rates(text)
        Faults(SHOE_FAULTS, rates, random.Random())
    except ValueError as error:
        raise BadInput(f"--faults: {error}") from None
    return rates
