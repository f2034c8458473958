"""`tablemgr backup`."""

import os
from pathlib import Path

import click

from tablemgr.cli._shared import folder_argument, json_option, print_json
from tablemgr.ops.backup import back_up
from tablemgr.refusal import BadInput


@click.command()
@folder_argument
@click.argument("target")
@click.option(
    "--with-key/--without-key",
    default=False,
    show_default=True,
    help="Whoever holds the key can forge the journal. Without it, a restore makes a new one.",
)
@click.option("--sound-part", is_flag=True, help="If entries are damaged, save those before them.")
@json_option
def backup(folder: Path, target: str, with_key: bool, sound_part: bool, as_json: bool) -> None:
    """Back a table up, also while it deals: its journal to the last seal, settings and staff.

    TARGET is a new file, or a folder in which a file is named for the table and the time. The
    exit status is 1 if something was damaged, and had to be left out.
    """
    if target.endswith(("/", os.sep)):
        try:
            Path(target).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"{target}: cannot be created: {error.strerror}") from None
    made = back_up(folder, Path(target), with_key=with_key, sound_part=sound_part)
    if as_json:
        print_json(made)
    else:
        click.echo(f"Wrote {made.path}, with {', '.join(made.files)}.")
        click.echo(f"Head {made.head}")
        if not with_key:
            click.echo("The signing key is not in it, so a restore will make a new one.")
    for part in made.damaged:
        click.echo(f"Left out, because of damage to {part}. Run tablemgr doctor.", err=True)
    if made.damaged:
        raise SystemExit(1)
