"""`tablemgr shoe`: find out what a shoe sends, before it is given to a table."""

import contextlib
import json
import os
import queue
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from drivers.device_thread import DeviceThread
from drivers.input.reader import InputReader
from drivers.input.wedge import UnmappedWedge
from drivers.shoe.code_map import DECK, format_code_map, parse_card
from drivers.shoe.codec import Codec
from drivers.shoe.ports import stable_name
from drivers.shoe.protocols import (
    NEED_CODE_MAP,
    PROTOCOLS,
    make_codec,
    scanner_codec,
    suggest_protocol,
)
from drivers.shoe.reader import ShoeReader
from drivers.shoe.reports import Report
from drivers.shoe.scans import UnmappedScans
from drivers.shoe.survey import Survey
from tablemgr.cli._games import GameChoice
from tablemgr.games.protocol import Game
from tablemgr.games.registry import usual_game
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import BadInput
from tablemgr.service.devices.recording import RecordedRound, recorded_rounds
from tablemgr.service.devices.shoe_settings import load_code_map

CHUNK_BYTES = 65536
MAX_WAITING = 1000

protocols = click.Choice(PROTOCOLS, case_sensitive=False)
map_option = click.option(
    "--map", "map_path", type=click.Path(path_type=Path), help="The code map, for line and ssi."
)
baud_option = click.option(
    "--baud", type=click.IntRange(50, 4_000_000), help="If it is not the protocol's usual rate."
)


@click.group()
def shoe() -> None:
    """Commission and diagnose a shoe. These commands show every card: stop the table first."""


@shoe.command()
@click.argument("port")
@click.option("--protocol", type=protocols, help="Without it, the protocol is worked out.")
@map_option
@baud_option
@click.option("--record", type=click.Path(path_type=Path), help="Save the bytes in this new file.")
@click.option("--count", type=click.IntRange(1), help="Stop after this many cards.")
def listen(
    port: str,
    protocol: str | None,
    map_path: Path | None,
    baud: int | None,
    record: Path | None,
    count: int | None,
) -> None:
    """Show what the shoe on PORT reports, until Ctrl-C.

    PORT is a device, such as /dev/ttyUSB0, or socket://HOST:PORT.
    """
    code_map = _code_map(map_path)
    cards, survey = 0, None
    with contextlib.ExitStack() as stack, contextlib.suppress(KeyboardInterrupt):
        recording = stack.enter_context(_new_file(record)) if record else None
        survey = Survey(protocol, code_map, recording)
        for report in stack.enter_context(_reports(port, survey, baud)):
            click.echo(_line(report))
            cards += report.kind in ("card", "unread") and not report.late
            if cards == count:
                break
    if survey and survey.protocol and cards:
        click.echo(
            f"\nFor table.toml:\n\n{_settings(port, survey.protocol, baud, map_path)}", err=True
        )


def _settings(port: str, protocol: str, baud: int | None, map_path: Path | None) -> str:
    lines = [
        "[shoe]",
        f"port = {json.dumps(stable_name(port) or port)}",
        f'protocol = "{protocol}"',
    ]
    if baud:
        lines.append(f"baud = {baud}")
    if protocol in NEED_CODE_MAP and map_path:
        lines.append(f"code_map = {json.dumps(str(map_path.resolve()), ensure_ascii=False)}")
    elif protocol in NEED_CODE_MAP:
        learn = f"tablemgr shoe learn {port} --protocol {protocol} --output DIR/codes.csv"
        lines.append(f'code_map = "codes.csv"  # Make it with: {learn}')
    return "\n".join(lines)


@shoe.command()
@click.argument("file", type=click.File("rb"))
@click.option("--protocol", type=protocols, help="Without it, the protocol is worked out.")
@map_option
@click.option("--game", type=GameChoice(), help="Also work out each coup of this game.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def decode(
    file: BinaryIO, protocol: str | None, map_path: Path | None, game: str | None, as_json: bool
) -> None:
    """Turn a recording of a shoe's bytes into reports. FILE may be - for standard input."""
    dealt = _dealt_by_the_shoe(game) if game else None
    chunk = file.read(CHUNK_BYTES)
    likely = suggest_protocol(chunk)
    protocol = protocol or likely
    if protocol is None:
        raise BadInput(f"The recording is in no known protocol: {', '.join(PROTOCOLS)}.")
    if protocol in NEED_CODE_MAP and not map_path:
        raise BadInput(f"The {protocol} protocol needs --map. `tablemgr shoe learn` makes one.")
    codec = make_codec(protocol, _code_map(map_path), recording=True)
    reports: list[Report] = []
    while chunk:
        reports += codec.feed(chunk)
        chunk = file.read(CHUNK_BYTES)
    reports += codec.cut_off()
    if likely not in (None, protocol) and not any(report.kind == "card" for report in reports):
        click.echo(f"The recording looks like {likely}, not {protocol}.", err=True)
    coups = recorded_rounds(reports, dealt) if dealt else []
    if as_json:
        document: dict[str, object] = {"protocol": protocol, "reports": [_json(r) for r in reports]}
        if dealt:
            document["coups"] = [{**c.hands, "winner": c.winner, "agrees": c.agrees} for c in coups]
        click.echo(json.dumps(document))
    else:
        for line in (*map(_line, reports), *map(_coup_line, coups)):
            click.echo(line)


def _dealt_by_the_shoe(name: str) -> Game:
    game = usual_game(name)
    if not game.procedure(House()).follows_shoe:
        raise BadInput(f"--game: the cards alone do not tell a round of {game.title}.")
    return game


def _coup_line(coup: RecordedRound) -> str:
    hands = (
        f"{name} {' '.join(card or '??' for card in cards)}" for name, cards in coup.hands.items()
    )
    verdict = {True: ", and the shoe agrees", False: ", and THE SHOE DISAGREES", None: ""}
    return f"{'coup':9}{', '.join(hands)}: {coup.winner or 'no result'}{verdict[coup.agrees]}"


@shoe.command()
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
        _heard(partial(InputReader, UnmappedWedge(), device=port), port)
        if protocol == "wedge"
        else _reports(port, scanner_codec(protocol, UnmappedScans()), baud)
    )
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(_new_file(output)) if output else None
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


def _reports(
    port: str, codec: Codec, baud: int | None
) -> contextlib.AbstractContextManager[Iterator[Report]]:
    where = f"{port} at {baud or codec.baud} baud"
    return _heard(partial(ShoeReader, port, codec, baud=baud), where)


@contextlib.contextmanager
def _heard(make: Callable[..., DeviceThread[Report]], where: str) -> Iterator[Iterator[Report]]:
    """A port that cannot be opened at first is a mistake. One that is lost later is waited for."""
    heard: queue.Queue[Report] = queue.Queue(MAX_WAITING)
    first_link: queue.Queue[tuple[bool, str]] = queue.Queue()
    opened = False

    def on_reports(reports: list[Report]) -> bool:
        for report in reports:
            heard.put(report)
        return True

    def on_link(up: bool, detail: str) -> None:
        if opened:
            click.echo(detail, err=True)
        else:
            first_link.put((up, detail))

    try:
        reader = make(on_reports, on_link)
    except ValueError as error:
        raise BadInput(str(error)) from None
    reader.start()
    try:
        opened, detail = first_link.get()
        if not opened:
            raise BadInput(detail)
        click.echo(f"Listening to {where}.", err=True)
        yield iter(heard.get, None)
    finally:
        reader.stop()


@contextlib.contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """Private, as codes and recordings give cards away. Removed again if it stays empty."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise BadInput(f"{path}: cannot be created: {error.strerror}") from None
    with os.fdopen(descriptor, "wb") as file:
        try:
            yield file
        finally:
            if not file.tell():
                path.unlink()


def _code_map(path: Path | None) -> dict[str, str] | None:
    return load_code_map(path) if path else None


def _card(word: str) -> str:
    card = parse_card(word)
    if card is None:
        raise BadInput(f"--order: {word} is not a card, such as 4s or 10H.")
    return card


def _line(report: Report) -> str:
    late = "(the value of an unread card)" if report.late else ""
    words = (report.card, late, report.detail)
    return f"{report.kind:9}{' '.join(filter(None, words))}"


def _json(report: Report) -> dict[str, object]:
    # A doubt's card goes under another name, so that nobody counts it by mistake.
    card_key = "card" if report.kind == "card" else "candidate"
    fields = {
        "kind": report.kind,
        card_key: report.card,
        "late": report.late,
        "detail": report.detail,
        "position": report.position and asdict(report.position),
        "result": report.result and asdict(report.result),
    }
    return {key: value for key, value in fields.items() if value}
