"""`tablemgr demo`."""

import socket
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tablemgr.cli._shared import log_to_stderr, stop_signal
from tablemgr.games.registry import GAMES
from tablemgr.table.screen import Link
from tablemgr.training.demo.tables import demo_table
from tablemgr.training.rig.staff import PIN, STAFF

USUAL_PORT = 8000


@click.command()
@click.option("--auto", is_flag=True, help="The tables play by themselves.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The first table's port; the others follow it.  [default: {USUAL_PORT}, if it is free]",
)
@click.option("--seed", type=int, help="The same seed deals the same cards.")
@click.option(
    "--tables",
    type=click.IntRange(2, 200),
    help="Also run a floor with this many tables. Those without a tablet play by themselves.",
)
def demo(auto: bool, port: int | None, seed: int | None, tables: int | None) -> None:
    """Run a training table of each game on simulated hardware, ready to deal."""
    if tables:
        from tablemgr.cli.floor.database import need_extra

        need_extra()
    log_to_stderr()
    stop = stop_signal()
    first = _if_free(USUAL_PORT) if port is None else port
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="tablemgr-demo-")))
        demos = []
        for number, game in enumerate(list(GAMES)[:tables]):
            at = _if_free(first + number) if first and number else first
            table = demo_table(scratch / game, game, f"T{number + 1}", at, seed)
            demos.append(stack.enter_context(table))
        links = [Link(one.rig.view.sign.title, f"{one.rig.url}/") for one in demos]
        for one, link in zip(demos, links, strict=True):
            one.tables = links
            one.set_auto(auto)
            click.echo(f"{link.label + ':':<17} {link.href}   players' display: {link.href}display")
        if tables:
            from tablemgr.training.demo.training_floor import demo_floor

            floor = stack.enter_context(demo_floor(scratch, first and _if_free(first + len(demos))))
            for one in demos:
                floor.join(one.rig.table)
                one.tables = [*links, Link("Floor", f"{floor.url}/")]
            floor.add_background_tables(range(len(demos) + 1, tables + 1), seed, stop)
            click.echo(f"{'Floor:':<17} {floor.url}/   the pit, for a supervisor")
        ids = ", ".join(f"{person.role} {person.id}" for person in STAFF.values())
        click.echo(f"Sign in with PIN {PIN} as {ids}.\nCtrl-C ends the demo, and nothing is kept.")
        stop.wait()


def _if_free(port: int) -> int:
    """The port, or 0 for any other."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError):
        return 0
    return port
