"""`tablemgr shoe decode`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

import click

from drivers.shoe.protocols import NEED_CODE_MAP, PROTOCOLS, make_codec, suggest_protocol
from drivers.shoe.reports import Report
from tablemgr.cli._games import GameChoice
from tablemgr.cli.shoe.shared import map_option, optional_code_map, protocol_choice, report_line
from tablemgr.games.protocol import Game
from tablemgr.games.registry import usual_game
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import BadInput
from tablemgr.service.devices.recording import RecordedRound, recorded_rounds

CHUNK_BYTES = 65536


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--protocol", type=protocol_choice, help="Without it, the protocol is worked out.")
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
    codec = make_codec(protocol, optional_code_map(map_path), recording=True)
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
        for line in (*map(report_line, reports), *map(_coup_line, coups)):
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
