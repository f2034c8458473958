"""Evidence from the floor's copies. The floor has no table's key, so its log has the digest."""

from tablemgr.audit.evidence.file import Evidence
from tablemgr.audit.evidence.gather import Gathered, gather
from tablemgr.floor import logbook
from tablemgr.floor.copies.branches import copies
from tablemgr.floor.copies.merged_record import ROUND_STEP
from tablemgr.floor.database import Database
from tablemgr.refusal import Refusal


def gather_on_floor(database: Database, table: str, number: int = 0, day: str = "") -> Gathered:
    """A round that a restore left behind is asked for by the number that the reports give it."""
    *left_behind, present = copies(database, table)
    if present.head() is None:
        raise Refusal(f"Table {table} has shipped nothing yet", "not-found")
    restore, own_number = divmod(number, ROUND_STEP)
    if own_number and 1 <= restore <= len(left_behind):
        return gather(left_behind[restore - 1], number=own_number)
    return gather(present, number=number, day=day)


def issue(database: Database, gathered: Gathered, by: str) -> Evidence:
    made = gathered.issue(by)
    text = f"Made evidence of {made.question} at table {made.table}, with the digest {made.digest}"
    if made.unshown_cards:
        text += f", and so saw unshown cards: {made.unshown_cards:,}"
    with database.writing() as db:
        logbook.note(db, by, text)
    return made
