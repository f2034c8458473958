"""Changes to the layout of journal.db. A reader needs none, and so starts without their library."""

import sqlite3

from sqlite_utils import Database, Migrations

from tablemgr.journal.schema import DERIVED, MARKS, OLD_MARKS

migrations = Migrations("journal")


@migrations(name="001-entries")
def _entries(db: Database) -> None:
    db.execute(
        "CREATE TABLE IF NOT EXISTS entries"
        " (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, hash TEXT NOT NULL) STRICT"
    )


@migrations(name="002-marks-renamed")
def _marks_renamed(db: Database) -> None:
    """The first release's reports read only the kinds that they ask the index for. They would
    never meet `format-raised`, so the index gets a name under which they do not find it.
    """
    if OLD_MARKS in db.table_names():
        db.execute(f"ALTER TABLE {OLD_MARKS} RENAME TO {MARKS}")


def migrate(db: sqlite3.Connection) -> None:
    migrations.apply(Database(db, execute_plugins=False))


def forget_derived(db: sqlite3.Connection) -> None:
    """DROP would walk a table's pages, and fail at a damaged one. VACUUM frees what this leaves."""
    names = (*DERIVED, OLD_MARKS, migrations.migrations_table)
    db.execute("PRAGMA writable_schema = ON")
    try:
        db.execute(f"DELETE FROM sqlite_schema WHERE tbl_name IN {names}")
    finally:
        db.execute("PRAGMA writable_schema = RESET")
