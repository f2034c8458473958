"""`tablemgr simulate`."""

import random
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import click
import msgspec
from click.core import ParameterSource

from hw_sim.deck import CROOKED
from hw_sim.faults import SHOE_FAULTS, Faults, parse_rates
from tablemgr.cli._games import GameChoice
from tablemgr.cli._shared import created, folder_argument, json_option, print_json, progress, some
from tablemgr.cli.rehearse import protocol_option
from tablemgr.games.registry import games_with_rounds
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.reader import Journal
from tablemgr.pit.gaming_day import day_start
from tablemgr.refusal import BadInput
from tablemgr.reports.query import parse_day
from tablemgr.service.folder import table_id_for
from tablemgr.training.rig.full_table import PATIENCE_S, training_settings, training_table
from tablemgr.training.rig.staff import AUDITOR, PIN
from tablemgr.training.robot.crooks import FRAUDS, CrookedRobot, Fraud, possible
from tablemgr.training.robot.croupier import robot_for
from tablemgr.training.robot.days import SimClock, play_days, play_quiet_days, play_whole_days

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
@click.option("--start", metavar="DAY", help="The first gaming day, like 2026-03-01.")
@click.option(
    "--rounds-a-day",
    type=click.IntRange(1, 10_000),
    help="With --days: at most so many, spread over each day.",
)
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
@click.option(
    "--fraud",
    "frauds",
    type=click.Choice(FRAUDS),
    multiple=True,
    help="What the relief dealer does on some days. Repeatable.",
)
@click.option(
    "--answer-key",
    type=click.Path(dir_okay=False, path_type=Path),
    help="With --fraud: a new JSON file that lists what was planted.",
)
@json_option
def simulate(
    folder: Path,
    game: str,
    rounds: int,
    days: int | None,
    start: str | None,
    rounds_a_day: int | None,
    seed: int,
    protocol: str,
    faults: str | None,
    crooked: str | None,
    frauds: tuple[Fraud, ...],
    answer_key: Path | None,
    as_json: bool,
) -> None:
    """Play whole days by machine, through the whole stack, and leave a training table's folder.

    Run again on the same folder, it carries on.
    """
    rates = _rates(faults or "")
    if days and _given("rounds"):
        raise BadInput("Give --rounds or --days, not both")
    if game not in games_with_rounds():
        for name in filter(_given, ("rounds", "rounds_a_day", "protocol", "faults", "crooked")):
            option = name.replace("_", "-")
            raise BadInput(f"--{option}: this game has no shoe and no rounds. Give --days")
        if frauds:
            raise BadInput("--fraud: this game has no rounds to plant one in")
        days = days or 1
    clock = SimClock.before(0, days) if days else SimClock.before(rounds)
    if rounds_a_day and not days:
        raise BadInput("--rounds-a-day goes with --days")
    if bool(frauds) != bool(answer_key):
        raise BadInput("--fraud and --answer-key go together")
    if first_day := _first_day(start, days):
        clock = SimClock.ahead_of(first_day)
    settings = training_settings(folder, game, table_id_for(folder), clock.now)
    with Journal(folder) as journal:
        seq, _ = journal.head() or (0, "")
        clock.now = datetime.fromisoformat(next(journal.entries(seq)).time)
    if first_day:
        clock.now = _opening(first_day, settings.house, clock.now)
    for fraud in set(frauds).difference(possible(settings.game, settings.house)):
        raise BadInput(f"--fraud: {fraud} needs a banked game whose bets are tracked")
    # A run that carries on must not deal the last run's cards again.
    seed += seq << 32
    with (
        created(answer_key) if answer_key else nullcontext() as key_file,
        training_table(
            folder,
            settings,
            protocol=protocol,
            seed=seed,
            faults=rates,
            crooked=crooked,
            clock=clock,
            detectors=True,
        ) as rig,
    ):
        robot, before = robot_for(rig, seed, clock.wait), rig.state.rounds
        if frauds:
            robot = CrookedRobot(rig, seed, clock.wait, frauds)
        steps = play_whole_days(robot, clock, days) if days else play_days(robot, clock, rounds)
        if days and rounds_a_day:
            steps = play_quiet_days(robot, clock, days, rounds_a_day)
        try:
            for _ in progress(steps, days or rounds, "Dealing"):
                pass
        except OSError as error:
            raise BadInput(f"{folder}: play stopped: {error}") from None
        if rig.table.detectors:
            rig.table.detectors.catch_up(PATIENCE_S)
        state = rig.state
        if key_file and isinstance(robot, CrookedRobot):
            key = msgspec.json.encode({"table": state.table, "planted": robot.planted})
            key_file.write(msgspec.json.format(key).decode() + "\n")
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


def _first_day(start: str | None, days: int | None) -> date | None:
    if start is None:
        return None
    if not days:
        raise BadInput("--start goes with --days")
    try:
        first = parse_day(start)
    except BadInput as error:
        raise BadInput(f"--start: {error}") from None
    # The folder may be served afterwards, and its clock must not then go back.
    if first > (latest := datetime.now(UTC).date() - timedelta(days=days + 1)):
        raise BadInput(f"--start: play must end in the past, so start by {latest}")
    return first


def _opening(day: date, house: House, last_entry: datetime) -> datetime:
    opening = datetime.fromisoformat(day_start(house, day))
    if opening < last_entry:
        raise BadInput(
            f"--start: this journal already runs to {last_entry:%Y-%m-%d %H:%M} UTC. "
            "Give a later day, or a new folder"
        )
    return opening
