"""An auditor's look at unshown cards, from the command line."""

from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tablemgr.journal.entries import Data, Entry, lifecycle, timestamp
from tablemgr.refusal import BadInput

if TYPE_CHECKING:
    from tablemgr.staff.sign_in import Credentials


def checked_auditor(credentials: "Credentials", auditor: str | None) -> str:
    """Asks for their PIN, and returns their id."""
    if auditor is None:
        raise BadInput("This holds unshown cards, which are for auditors: add --auditor ID")
    pin = click.prompt("PIN", hide_input=True, err=True)
    token, person = credentials.sign_in(auditor, pin)
    credentials.sign_out(token)
    if person.role != "auditor":
        raise BadInput(f"Unshown cards are for auditors, and {person.id} is a {person.role}")
    return person.id


def allow_look(folder: Path | None, auditor: str | None, numbers: list[int]) -> str:
    """Check the auditor, and record a look at each round. Returns who was checked, if anyone."""
    from tablemgr.staff.database import FILE_NAME, Staff

    if folder is None or not (folder / FILE_NAME).exists():
        click.echo("This copy has no staff list: nobody is checked, nothing recorded.", err=True)
        return ""
    with closing(Staff(folder)) as staff:
        checked = checked_auditor(staff.credentials, auditor)
        if not _record_look(folder, checked, numbers):
            staff.leave_looks(checked, numbers)
    return checked


def _record_look(folder: Path, auditor: str, numbers: list[int]) -> bool:
    """A journal has one writer, so this can be done only while the table is not running."""
    from tablemgr.journal.writer import JournalWriter, StorageError
    from tablemgr.service.folder import load_key, locked
    from tablemgr.service.table_store import TableStore

    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder))
        except BadInput:
            return False
        journal = stack.enter_context(closing(JournalWriter(folder, load_key(folder))))
        now = timestamp(datetime.now(UTC))
        looks: list[Entry[Data]] = [
            Entry(seq, now, auditor, lifecycle.CardsLooked(number))
            for seq, number in enumerate(numbers, journal.seq + 1)
        ]
        try:
            journal.append(looks, seal=TableStore(journal).state.at_rest)
        except StorageError as error:
            raise BadInput(f"{journal.name}: the look cannot be recorded: {error}") from None
    return True
