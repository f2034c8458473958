"""`tablemgr evidence`."""

from pathlib import Path

import click

from tablemgr.audit.evidence.gather import gather
from tablemgr.cli._evidence import asked_day, evidence_options, tell
from tablemgr.cli._looks import allow_look
from tablemgr.cli._shared import created
from tablemgr.journal import chain
from tablemgr.journal.reader import FILE_NAME
from tablemgr.reports.reading.journals import opened
from tablemgr.service.folder import KEY_NAME, load_key


@click.command()
@click.argument("path", type=Path)
@evidence_options
def evidence(
    path: Path,
    number: int | None,
    day: str | None,
    output: Path,
    auditor: str | None,
    as_json: bool,
) -> None:
    """Write one file that proves a round or a day, for tablemgr audit to check alone.

    PATH is the table's folder, its journal or a backup. The table may be running.
    """
    day = asked_day(number, day)
    with opened([path]) as [journal]:
        # A backup is no table's own journal, whatever folder it lies in.
        folder = journal.path.parent if journal.path.name == FILE_NAME else None
        key = load_key(folder) if folder and (folder / KEY_NAME).exists() else None
        public_key = chain.public_hex(key) if key else ""
        gathered = gather(journal, number=number or 0, day=day, public_key=public_key)
    with created(output) as file:
        by = allow_look(folder, auditor, gathered.looks) if gathered.looks else ""
        made = gathered.issue(by, key)
        file.write(made.encoded().decode())
    tell(made, output, as_json)
