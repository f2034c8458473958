"""`tablemgr shoe learn`."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from drivers.input.reader import InputReader
from drivers.input.wedge import UnmappedWedge
from drivers.shoe.code_map import DECK, format_code_map, parse_card
from drivers.shoe.protocols import NEED_CODE_MAP, scanner_codec
from drivers.shoe.reports import Report
from drivers.shoe.scans import UnmappedScans
from tablemgr.cli.shoe.shared import baud_option, device_reports, new_file, shoe_reports
from tablemgr.refusal import BadInput


@click.command()
@click.argument("port")
@click.option(
    "--protocol",
    type=click.Choice((*NEED_CODE_MAP, "wedge"), case_sensitive=False),
    default="line",
    show_default=True,
    help="With wedge, PORT is the input device of a scanner that types.",
)
@baud_option
@click.option(
    "--decks",
    type=click.IntRange(1, 8),
    default=1,
    help="For RFID, where every card has its own code.",
)
@click.option(
    "--order", metavar="CARDS", help="If not ace to king of spades, hearts, clubs, diamonds."
)
@click.option("--output", type=click.Path(path_type=Path), help="A new file; else standard output.")
def learn(
    port: str, protocol: str, baud: int | None, decks: int, order: str | None, output: Path | None
) -> None:
    """Make a code map from a deck that is drawn in order through the scanner on PORT."""
    wanted = [_card(word) for word in order.replace(",", " ").split()] if order else list(DECK)
    source = (
        device_reports(partial(InputReader, UnmappedWedge(), device=port), port)
        if protocol == "wedge"
        else shoe_reports(port, scanner_codec(protocol, UnmappedScans()), baud)
    )
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(new_file(output)) if output else None
        reports = stack.enter_context(source)
        code_map: dict[str, str] = {}
        last = None
        for card in wanted * decks:
            click.echo(f"Draw {card}", err=True)
            last = _code_of(card, reports, code_map, last)
            code_map[last] = card
        click.echo(format_code_map(code_map).encode(), file, nl=False)
    click.echo(f"Learned {len(code_map)} codes.", err=True)


def _code_of(card: str, reports: Iterator[Report], known: dict[str, str], last: str | None) -> str:
    while True:
        report = next(reports)
        code = report.card
        if report.kind == "card" and code:
            if known.get(code, card) == card and code != last:
                return code
            click.echo(f"That is {known[code]} again. Draw {card}", err=True)
        elif report.kind != "notice":
            click.echo(f"{report.detail}\nThat was not read. Draw {card} again", err=True)


def _card(word: str) -> str:
    card = parse_card(word)
    if card is None:
        raise BadInput(f"--order: {word} is not a card, such as 4s or 10H.")
    return card
