"""What an auditor on the floor is shown before signing a table's day off."""

from tablemgr.floor.copies import loose_ends
from tablemgr.floor.copies.branches import copies
from tablemgr.floor.copies.lags import lag_of
from tablemgr.floor.copies.true_record import true_record
from tablemgr.floor.database import Database
from tablemgr.floor.pit.table_status import table_status
from tablemgr.floor.register.clashes import unanswered
from tablemgr.refusal import Refusal
from tablemgr.reports.bookkeeping.signed import day_figures
from tablemgr.table import sign_off
from tablemgr.table.commands.sign_off import check_signable


def preview(database: Database, table_id: str, day: str) -> sign_off.SignOffPreview:
    if table_id.endswith(loose_ends.SUFFIX):
        loose = loose_ends.lost_day(database, table_id.removesuffix(loose_ends.SUFFIX), day)
        return sign_off.preview(loose.state, day, loose.figures)
    with database.reading() as db:
        table = table_status(db, table_id)
        clashes = unanswered(db, table.id)
    check_signable(day, table.status.days if table.status else ())
    if not table.row.seq:
        raise Refusal(f"{table.id} has shipped nothing yet: look again in a moment", "busy")
    # The table records the figures of its own journal, so those are the ones to show.
    *lost, present = copies(database, table.id)
    figures, warnings = day_figures(present, day), []
    if lag := lag_of(table):
        warnings.append(f"{table.id} {lag.why}. If it has other figures, it will refuse to sign")
    if lost and day_figures(true_record(database, table.id), day).shifts != figures.shifts:
        warnings.append(
            "A restore took some of this day from the table. The floor's reports still have it, "
            "and so differ from these figures"
        )
    return sign_off.preview(table.state(), day, figures, *warnings, *clashes)
