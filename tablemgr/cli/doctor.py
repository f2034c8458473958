"""`tablemgr doctor`."""

from pathlib import Path

import click

from tablemgr.cli._shared import folder_argument, json_option, print_json
from tablemgr.ops.doctor.folder_checks import diagnose
from tablemgr.service.file_checks import mend_staff, sound_journal
from tablemgr.service.folder import locked


@click.command()
@folder_argument
@click.option("--mend", is_flag=True, help="First rebuild the indexes. The table must be stopped.")
@json_option
def doctor(folder: Path, mend: bool, as_json: bool) -> None:
    """Check a table's settings, files, devices, permissions, disk and clock, and say what to mend.

    It is safe beside a running table, whose devices it then leaves alone.
    """
    if mend:
        with locked(folder):
            sound_journal(folder, rebuild=True).close()
            mend_staff(folder)
    checks = list(diagnose(folder))
    faults = sum(check.verdict == "fault" for check in checks)
    if as_json:
        print_json({"ok": not faults, "checks": checks})
    else:
        for check in checks:
            verdict = "FAULT" if check.verdict == "fault" else check.verdict
            click.echo(f"{verdict:7}{check.subject}: {check.found}")
            if check.fix:
                click.echo(f"{'':7}Fix: {check.fix}")
        click.echo(f"{faults or 'No'} fault{'' if faults == 1 else 's'}.")
    if faults:
        raise SystemExit(1)
