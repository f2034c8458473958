"""`tablemgr restore`."""

import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import click

from tablemgr.audit import parse_fingerprint, parse_head
from tablemgr.cli._shared import folder_argument, json_option, print_json, some
from tablemgr.cli._verdicts import describe
from tablemgr.journal.reader import Journal
from tablemgr.ops import backup
from tablemgr.ops.restore import NotVerified, restore_folder
from tablemgr.refusal import BadInput
from tablemgr.service import settings
from tablemgr.service.folder import KEY_NAME, write_private
from tablemgr.staff import database as staff
from tablemgr.staff.roster import STAFF_ID


@click.command()
@click.argument("source", metavar="BACKUP", type=Path)
@folder_argument
@click.option(
    "--manager", metavar="ID", required=True, help="Who restores. Their PIN is asked for."
)
@click.option("--reason", required=True, help="Why, for the journal.")
@click.option("--head", "heads", metavar="[SEQ:]HASH", multiple=True, help="A head it must hold.")
@click.option("--fingerprint", "keys", metavar="HEX", multiple=True, help="A key that may sign it.")
@click.option(
    "--epoch",
    type=click.IntRange(2, 10**6),
    help="The new epoch, if the next has already been used.",
)
@json_option
def restore(
    source: Path,
    folder: Path,
    manager: str,
    reason: str,
    heads: tuple[str, ...],
    keys: tuple[str, ...],
    epoch: int | None,
    as_json: bool,
) -> None:
    """Verify a backup, and make a new table's folder from it, in a new epoch.

    BACKUP may also be a bare journal, or the folder of a table that is no longer used.
    """
    known, fingerprints = [*map(parse_head, heads)], [*map(parse_fingerprint, keys)]
    with Journal(source) as journal:
        files = _files(source, journal)
        try:
            done = restore_folder(
                journal,
                folder,
                manager=_checked_manager(manager, files),
                reason=reason,
                files=files,
                heads=known,
                fingerprints=fingerprints,
                epoch=epoch,
                role_is_checked=staff.FILE_NAME in files,
            )
        except NotVerified as refused:
            if as_json:
                print_json({"ok": False, "findings": refused.verdict.findings})
            click.echo(f"{source}: does not verify, so nothing was restored.", err=True)
            for finding in refused.verdict.findings[:10]:
                click.echo(f"  {describe(finding)}", err=True)
            raise SystemExit(1) from None
    if as_json:
        facts = {"epoch": done.epoch, "fingerprint": done.fingerprint, "new_key": done.new_key}
        verdict = done.verdict
        print_json({"ok": True, **facts, "rounds": verdict.rounds, "findings": verdict.findings})
        return
    rounds = some(done.verdict.rounds, "round")
    click.echo(f"Restored {rounds} to {folder}, now in epoch {done.epoch}.")
    if done.new_key:
        click.echo(f"It has a new key. Auditors need its fingerprint: {done.fingerprint}")
    if not done.verdict.ok:
        click.echo("The journal is intact, but has findings: run tablemgr audit.")
    if not {settings.FILE_NAME, staff.FILE_NAME} <= set(files):
        click.echo("Settings or staff did not come with it: check table.toml, and add the staff.")
    click.echo("If the table has a floor, enrol it again: the floor keeps what was played since.")
    click.echo(f"Run tablemgr serve {folder}, count the tray and shuffle.")


def _files(source: Path, journal: Journal) -> dict[str, bytes]:
    if not (source / settings.FILE_NAME).is_file():
        return _with_sound_staff(backup.stored_files(journal))
    try:
        files, damaged = backup.folder_files(source, with_key=(source / KEY_NAME).exists())
    except OSError as error:
        raise BadInput(f"{error.filename}: cannot be read: {error.strerror}") from None
    for part in damaged:
        click.echo(f"Left out, because of damage to {part}.", err=True)
    return files


def _with_sound_staff(files: dict[str, bytes]) -> dict[str, bytes]:
    if (stored := files.pop(staff.FILE_NAME, None)) is None:
        return files
    with tempfile.TemporaryDirectory() as scratch:
        write_private(path := Path(scratch) / staff.FILE_NAME, stored)
        if (sound := backup.sound_staff(path)) is not None:
            return files | {staff.FILE_NAME: sound}
    click.echo(f"Left out, because of damage to {staff.FILE_NAME}: the staff.", err=True)
    return files


def _checked_manager(manager: str, files: Mapping[str, bytes]) -> str:
    """Against the staff list that comes with the journal, if one does."""
    if staff.FILE_NAME not in files:
        if not STAFF_ID.fullmatch(manager := manager.strip().lower()):
            raise BadInput("--manager is a staff id: 1 to 24 letters, digits, dots or dashes")
        click.echo("No staff list comes with this journal, so no PIN is checked.", err=True)
        return manager
    pin = click.prompt("PIN", hide_input=True, err=True)
    with tempfile.TemporaryDirectory() as scratch:
        write_private(Path(scratch) / staff.FILE_NAME, files[staff.FILE_NAME])
        with closing(staff.Staff(Path(scratch))) as listed:
            person = listed.credentials.check_pin(manager, pin)
    if person.role != "manager":
        raise BadInput(f"A restore needs a manager, and {person.id} is a {person.role}")
    return person.id
