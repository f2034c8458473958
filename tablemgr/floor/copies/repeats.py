"""Amendments and mispays that staff entered again after a restore, which count only once."""

from sqlalchemy import Connection, update

from tablemgr.floor.copies.true_record import Reconciled, record_in_transaction
from tablemgr.floor.schema import tables
from tablemgr.journal.entries import Data, Entry, play


def without_repeats(db: Connection, table: str, new: list[Entry[Data]]) -> list[Entry[Data]]:
    """The table's row is locked, and the new entries are stored."""
    if not any(isinstance(one.data, play.RoundAmended | play.Mispaid) for one in new):
        return new
    # A copy is read up to its head, which the caller has yet to move.
    db.execute(update(tables).filter_by(id=table).values(seq=new[-1].seq))
    record = record_in_transaction(db, table)
    repeats = record.repeats() if isinstance(record, Reconciled) else set()
    return [one for one in new if (one.seq, one.time) not in repeats]
