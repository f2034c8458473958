"""The start of a shipment, kept outside the copy until its seal comes."""

import msgspec
from sqlalchemy import Connection, delete, func, insert, select

from tablemgr.floor.schema import pieces
from tablemgr.link.wire import Sync

_BODIES = msgspec.json.Decoder(list[str])


def follows(db: Connection, sync: Sync) -> bool:
    """Whether the floor holds just what the table thinks. After a lost answer it holds more."""
    held = select(func.max(pieces.c.last)).filter_by(table_id=sync.table, after=sync.after.hash)
    return sync.held in (0, db.scalar(held))


def hold(db: Connection, sync: Sync) -> int:
    """Returns how many entries are held now."""
    if not sync.held:
        forget(db, sync.table)
    last, bodies = sync.held + len(sync.entries), msgspec.json.encode(sync.entries).decode()
    row = {"table_id": sync.table, "after": sync.after.hash, "bodies": bodies}
    db.execute(insert(pieces).values(**row, last=last))
    return last


def whole(db: Connection, sync: Sync) -> Sync:
    """With its last piece. One statement for each, so that none runs for long."""
    bodies: list[str] = []
    for last in sorted(db.scalars(select(pieces.c.last).filter_by(table_id=sync.table))):
        taken = delete(pieces).filter_by(table_id=sync.table, last=last).returning(pieces.c.bodies)
        bodies += _BODIES.decode(db.execute(taken).scalar_one())
    return msgspec.structs.replace(sync, entries=bodies + sync.entries)


def forget(db: Connection, table: str) -> None:
    db.execute(delete(pieces).filter_by(table_id=table))
