"""`hw-sim`: one simulated device, worked by commands on standard input."""

import contextlib
import itertools
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from hw_sim.codes import CODE_MAP_CSV
from hw_sim.deck import CROOKED, SHUFFLES
from hw_sim.encoders import ENCODERS
from hw_sim.faults import BACCARAT_FAULTS, BUTTON_FAULTS, SHOE_FAULTS, parse_rates
from hw_sim.game_shoe import GameShoe
from hw_sim.inputs import SimButtons, SimInput, SimScanner, SimTouch
from hw_sim.outlets import have_uinput
from hw_sim.shoe import SimShoe

# By usage, such as "draw [CARD]". What a command returns is printed.
Commands = Mapping[str, Callable[..., str | None]]

link_option = click.option(
    "--link", type=click.Path(path_type=Path), help="Put the device at this path."
)
seed_option = click.option("--seed", type=int, help="Make the run repeatable.")
faults_option = click.option(
    "--faults", default="", metavar="NAME=RATE,...", help="Such as noise=2%. See `hw-sim faults`."
)
fifo_option = click.option("--fifo", is_flag=True, help="Use a FIFO even where there is uinput.")


@click.group()
def main() -> None:
    """Simulated table hardware. Each device prints its path, then obeys standard input."""


@main.command()
@click.option("--protocol", type=click.Choice(ENCODERS, case_sensitive=False))
@click.option("--decks", type=click.IntRange(1, 8), help="[default: 6, or 8 with --baccarat]")
@click.option("--baccarat", is_flag=True, help="An angel-eye that runs the game itself.")
@click.option("--withhold", is_flag=True, help="With --baccarat, send values after the last card.")
@seed_option
@link_option
@click.option("--tcp", type=click.IntRange(0, 65535), help="Listen on this loopback port instead.")
@click.option("--stack", default="", metavar="CARDS", help='The first cards, such as "4s Th".')
@click.option("--shuffle", type=click.Choice(SHUFFLES), default="perfect", show_default=True)
@click.option("--crooked", type=click.Choice(CROOKED), help="Cheat.")
@click.option("--paced", is_flag=True, help="Send at the real baud rate, not flat out.")
@faults_option
@click.option(
    "--every", type=click.FloatRange(0, 3600), help="Draw unasked, every so many seconds."
)
@click.option("--count", type=click.IntRange(1), help="With --every, stop after this many draws.")
def shoe(stack: str, faults: str, every: float | None, count: int | None, **options: Any) -> None:
    """A card shoe on a pty or a TCP port. An empty line draws a card."""
    if count and every is None:
        raise click.UsageError("--count goes with --every.")
    if options["link"] and options["tcp"] is not None:
        raise click.UsageError("Give --link or --tcp, not both.")
    with _refusals(), _shoe(faults=parse_rates(faults), **options) as sim:
        sim.stack(stack.replace(",", " ").split())

        def draw(card: str | None = None) -> str:
            if not sim.remaining and not card:
                sim.shuffle()
                click.echo("The shoe was empty, and has been shuffled.", err=True)
            sim.draw(card)
            return " ".join(sim.last_cards) + (f" ({sim.last_fault})" if sim.last_fault else "")

        click.echo(sim.port)
        if every is None:
            own: Commands = {"draw [CARD]": draw, "shuffle": sim.shuffle, "cut-card": sim.cut_card}
            if isinstance(sim, GameShoe):
                own = {**own, "force-end": sim.force_end, "restart": sim.restart}
            _obey(sim, own, on_empty_line="draw")
        else:
            for _ in itertools.islice(itertools.count(), count):
                time.sleep(every)
                click.echo(draw())
        sim.settle()


def _shoe(
    protocol: str | None, decks: int | None, baccarat: bool, withhold: bool, **options: Any
) -> SimShoe:
    if not baccarat:
        if withhold:
            raise ValueError("--withhold goes with --baccarat.")
        return SimShoe(protocol or "beetek", decks or 6, **options)
    if protocol not in (None, "angel-eye"):
        raise ValueError(
            f"Only angel-eye runs baccarat itself: deal it from a plain {protocol} shoe."
        )
    return GameShoe(decks or 8, withhold=withhold, **options)


@main.command()
@link_option
@fifo_option
@faults_option
@seed_option
def buttons(link: Path | None, fifo: bool, faults: str, seed: int | None) -> None:
    """Buttons or a keypad: `press BTN_TRIGGER`."""
    uinput = have_uinput() and not fifo
    with _refusals(), SimButtons(link, uinput=uinput, faults=parse_rates(faults), seed=seed) as sim:
        click.echo(sim.device)
        _obey(sim, {"press KEY": sim.press, "hold KEY": sim.hold, "release KEY": sim.release})


@main.command()
@link_option
@fifo_option
@faults_option
@seed_option
def touch(link: Path | None, fifo: bool, faults: str, seed: int | None) -> None:
    """A touch panel: `tap 25 50`, in percent."""
    uinput = have_uinput() and not fifo
    with _refusals(), SimTouch(link, uinput=uinput, faults=parse_rates(faults), seed=seed) as sim:
        click.echo(sim.device)
        _obey(sim, {"tap X Y": lambda x, y: sim.tap(float(x), float(y)), "lift": sim.lift})


@main.command()
@link_option
@fifo_option
def scanner(link: Path | None, fifo: bool) -> None:
    """A keyboard-wedge scanner: `scan B-1042` or `card 4s`."""
    with _refusals(), SimScanner(link, uinput=have_uinput() and not fifo) as sim:
        click.echo(sim.device)
        _obey(sim, {"scan CODE": sim.scan, "card CARD": sim.scan_card})


@main.command()
def codes() -> None:
    """Print the code map of the line and ssi shoes and the scanner."""
    click.echo(CODE_MAP_CSV, nl=False)


@main.command("faults")
def list_faults() -> None:
    """List the faults."""
    for name, meaning in (SHOE_FAULTS | BACCARAT_FAULTS | BUTTON_FAULTS).items():
        click.echo(f"{name:18}{meaning}")


@contextlib.contextmanager
def _refusals() -> Iterator[None]:
    """Also makes SIGTERM tidy up as Ctrl-C does, so that no dead link is left behind."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        pass
    except (ValueError, OSError) as error:
        raise click.UsageError(str(error)) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _obey(sim: SimShoe | SimInput, own: Commands, on_empty_line: str = "") -> None:
    """Until `quit` or the end of input. A wrong line is reported, and changes nothing."""
    faults = {} if isinstance(sim, SimScanner) else {"fault NAME": sim.inject}
    commands: Commands = {**own, **faults, "unplug": sim.unplug, "plug": sim.plug}
    usages = {usage.split()[0]: usage for usage in commands}
    menu = f"Commands: {', '.join(commands)}, quit"
    if sys.stdin.isatty():
        click.echo(menu, err=True)
    for line in sys.stdin:
        name, *words = line.split() or [on_empty_line]
        if name.lower() == "quit":
            return
        usage = usages.get(name.lower(), "")
        most = len(usage.split()) - 1
        if not most - usage.count("[") <= len(words) <= most:
            click.echo(menu, err=True)
            continue
        try:
            click.echo(commands[usage](*words) or "ok")
        except ValueError as error:
            click.echo(error, err=True)
