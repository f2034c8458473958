"""The two commands that run on a table's box. They need no extra."""

from pathlib import Path

import click

from tablemgr.cli._shared import folder_argument, some
from tablemgr.link import client

url_option = click.option("--floor", "url", metavar="URL", required=True, help="The floor.")
code_option = click.option("--code", prompt=True, help="The one-time code for this table.")
ca_option = click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust this CA, and no other, for the floor's certificate.",
)
http_option = click.option("--allow-http", is_flag=True, help="Allow plain HTTP beyond loopback.")


@click.command()
@folder_argument
@url_option
@code_option
@click.option("--reason", required=True, help="Why, for the journal.")
@ca_option
@http_option
def replace(
    folder: Path, url: str, code: str, reason: str, ca_file: Path | None, allow_http: bool
) -> None:
    """On a new box: make a dead table's folder from the floor's copy, and enrol it."""
    from tablemgr.link.replace import replace_box

    done = replace_box(folder, client.FloorAddress(url, ca_file, allow_http), code, reason)
    rounds = some(done.verdict.rounds, "round")
    click.echo(
        f"Restored {rounds} to {folder}, now in epoch {done.epoch}.\n"
        f"Its new key, {done.fingerprint}, is enrolled, and the old box is refused.\n"
        "Give that fingerprint to the auditors: tablemgr audit needs it as --fingerprint.\n"
        f"Check the devices in table.toml, run tablemgr serve {folder}, count the tray and shuffle."
    )


@click.command()
@folder_argument
@url_option
@code_option
@ca_option
@http_option
def enrol(folder: Path, url: str, code: str, ca_file: Path | None, allow_http: bool) -> None:
    """On a table's box: join a floor. The table may be running."""
    enrolled = client.enrol(folder, client.FloorAddress(url, ca_file, allow_http), code)
    click.echo(
        f"Enrolled. The floor has {enrolled.seq:,} entries, and gets the rest while the table runs."
        "\nStaff now come from the floor."
    )
