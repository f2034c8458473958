"""A restored floor has forgotten whom it shut out since its backup, so it lets nobody in unasked.

Each table gets an alarm, and is refused until a manager clears that or enrols the table again.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from tablemgr.floor import logbook
from tablemgr.floor.database import Database
from tablemgr.floor.link import orders
from tablemgr.floor.logbook import Alarm
from tablemgr.floor.schema import alarms, codes, feed_tokens, floor, sessions, tables
from tablemgr.reports.reading.source import natural_order

HELD = (
    "The floor was restored, and refuses this table until a manager confirms it. First make again "
    "each revocation, and each change to the staff, that came after the backup"
)


def is_in_place(database: Database, db: Connection) -> bool:
    """False if the database is new, restored or moved since that was last noted."""
    noted, home = db.execute(select(floor.c.home, database.home)).one()
    return noted == home and not database.went_back(db)


def hold_if_restored(database: Database) -> None:
    """Hold every table if the database is not the one that it was."""
    with database.reading() as db:
        if is_in_place(database, db):
            return
    with database.writing() as db:
        noted = db.scalar(select(floor.c.home).with_for_update())
        if is_in_place(database, db):
            return
        # A new floor, and one from the first release, has never said where it is.
        if noted is not None or database.went_back(db):
            hold(db, logbook.ACTOR)
        database.mark_in_place(db)
        db.execute(update(floor).values(home=database.home))


def hold(db: Connection, by: str) -> None:
    """Codes, sign-ins, tokens and orders go too: each may have been used or withdrawn since."""
    db.execute(select(floor.c.id).with_for_update())
    db.execute(delete(codes))
    db.execute(delete(sessions))
    db.execute(delete(feed_tokens))
    logbook.note(db, by, "The floor was restored or moved: each table waits to be confirmed")
    for table in db.scalars(select(tables.c.id).filter_by(revoked=False).with_for_update()).all():
        logbook.raise_alarm(db, table, Alarm("restored", HELD))
        orders.abandon(db, table, "The floor was restored", unsure=True)


def held(db: Connection) -> list[str]:
    return sorted(
        db.scalars(select(alarms.c.table_id).filter_by(kind="restored")), key=natural_order
    )


def confirm(db: Connection, named: Sequence[str], by: str) -> None:
    for table in dict.fromkeys(named):
        logbook.clear_alarm(db, table, "restored", by, "Confirmed from the command line")
