"""`tablemgr shoe listen`."""

import contextlib
import json
from pathlib import Path

import click

from drivers.shoe.ports import stable_name
from drivers.shoe.protocols import NEED_CODE_MAP
from drivers.shoe.survey import Survey
from tablemgr.cli.shoe.shared import (
    baud_option,
    map_option,
    new_file,
    optional_code_map,
    protocol_choice,
    report_line,
    shoe_reports,
)


@click.command()
@click.argument("port")
@click.option("--protocol", type=protocol_choice, help="Without it, the protocol is worked out.")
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
    code_map = optional_code_map(map_path)
    cards, survey = 0, None
    with contextlib.ExitStack() as stack, contextlib.suppress(KeyboardInterrupt):
        recording = stack.enter_context(new_file(record)) if record else None
        survey = Survey(protocol, code_map, recording)
        for report in stack.enter_context(shoe_reports(port, survey, baud)):
            click.echo(report_line(report))
            if report.kind in ("card", "unread") and not report.late:
                cards += 1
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
