"""Checks a shipment against the floor's copy, and appends it. Nothing is ever overwritten."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, update

from tablemgr.floor import copies, logbook
from tablemgr.floor.database import insert_many
from tablemgr.floor.logbook import Alarm
from tablemgr.floor.schema import branches, entries
from tablemgr.journal import chain
from tablemgr.journal.entries import FORMAT, Data, Entry, decode, lifecycle
from tablemgr.link.wire import Point, Sync
from tablemgr.refusal import Refusal

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")


@dataclass
class Head:
    """Named as the columns of `tables` are."""

    branch: int
    seq: int
    hash: str
    chain_key: str


class Taken(NamedTuple):
    head: Head  # Of the copy, afterwards.
    ship_after: int
    new: list[Entry[Data]]


def take(db: Connection, table: Row[Any], sync: Sync) -> Taken:
    head = Head(table.branch, table.seq, table.hash, table.chain_key)
    after, bodies = sync.after, sync.entries
    if after != Point(head.seq, head.hash):
        line = copies.lines(db, table.id)[-1]
        if restored := _restored_at(db, line, sync):
            if after.seq != restored - 1 or not bodies:
                return Taken(head, restored - 1, [])
            _check_same(db, line, after)
            head = _branch(db, table, after, bodies[0])
        elif after.seq > head.seq:
            return Taken(head, head.seq, [])
        else:
            bodies = _beyond_copy(db, line, sync)
    if sync.sealed.seq < head.seq + len(bodies):
        raise Refusal("A shipment ends at the table's last seal, or before it", "invalid")
    new = _append(db, table, head, bodies)
    if head.seq >= table.epoch_seq and head.chain_key != table.public_key:
        raise Alarm("key", "The table's key is not the one that its journal declares")
    return Taken(head, head.seq, new)


def _restored_at(db: Connection, line: list[copies.Stretch], sync: Sync) -> int | None:
    """Where the table has an epoch and the copy has something else."""
    for epoch in sync.epochs:
        if copies.hash_at(db, line, epoch.seq) not in (None, epoch.hash):
            return epoch.seq
    return None


def _check_same(db: Connection, line: list[copies.Stretch], point: Point) -> None:
    if point.hash != (copies.hash_at(db, line, point.seq) or chain.GENESIS):
        raise Alarm("fork", f"The journal differs from the floor's copy by entry {point.seq}")


def _beyond_copy(db: Connection, line: list[copies.Stretch], sync: Sync) -> list[str]:
    """What is left of a shipment that the floor has had, in whole or in part."""
    last, digest = line[-1].last, sync.after.hash
    had = sync.entries[: last - sync.after.seq]
    for body in had:
        digest = chain.link(digest, body.encode())
    _check_same(db, line, Point(sync.after.seq + len(had), digest))
    if sync.sealed.seq < last:
        _check_same(db, line, sync.sealed)
        raise Alarm(
            "shrunk", f"The journal ends at entry {sync.sealed.seq}, but the floor has {last}"
        )
    return sync.entries[len(had) :]


def _branch(db: Connection, table: Row[Any], after: Point, body: str) -> Head:
    epoch = _decoded(after.seq + 1, body).data
    if not isinstance(epoch, lifecycle.EpochStarted) or not after.seq:
        raise Alarm("fork", f"The journal differs from the floor's copy at entry {after.seq + 1}")
    # Each branch needs a new enrolment, or a stolen box could branch the record at will.
    if table.epoch_seq <= after.seq or not table.may_branch:
        raise Alarm("fork", f"The table was restored to entry {after.seq}: enrol it again")
    db.execute(update(branches).where(branches.c.id == table.branch).values(last=table.seq))
    branch = new_branch(db, table.id, after.seq + 1)
    logbook.note(
        db,
        logbook.ACTOR,
        f"Table {table.id} was restored to entry {after.seq}. Its entries from there to "
        f"{table.seq} are kept as branch {table.branch}",
    )
    return Head(branch, after.seq, after.hash, table.chain_key)


def new_branch(db: Connection, table: str, first: int) -> int:
    added = insert(branches).values(table_id=table, first=first).returning(branches.c.id)
    return int(db.execute(added).scalar_one())


def _append(db: Connection, table: Row[Any], head: Head, bodies: list[str]) -> list[Entry[Data]]:
    new, rows = [], []
    for body in bodies:
        entry, previous = _decoded(head.seq + 1, body), head.hash
        data = entry.data
        head.seq, head.hash = entry.seq, chain.link(previous, body.encode())
        if entry.seq == 1 and head.hash != table.first_hash:
            raise Alarm("fork", "The journal does not start as the enrolled one did")
        if isinstance(data, lifecycle.FormatRaised) and data.format > FORMAT:
            raise Alarm(
                "damaged",
                f"Entry {entry.seq} starts format {data.format}, and the floor reads up to "
                f"{FORMAT}: upgrade the floor",
            )
        if isinstance(data, lifecycle.Seal):
            if not chain.is_signed(head.chain_key, previous, data.signature):
                raise Alarm("damaged", f"The seal at entry {entry.seq} does not fit chain and key")
        elif isinstance(data, lifecycle.TableCreated | lifecycle.EpochStarted):
            _check_key(table, head, data, previous)
            head.chain_key = data.public_key
        new.append(entry)
        mark = (data.kind, entry.time, getattr(data, "round", None))
        stored = (head.branch, entry.seq, bytes.fromhex(head.hash), body)
        rows.append(stored + ((None, None, None) if data.routine else mark))
    if new:
        if not isinstance(new[-1].data, lifecycle.Seal):
            raise Refusal("A shipment ends with a seal", "invalid")
        insert_many(db, entries, rows)
    return new


def _check_key(
    table: Row[Any],
    head: Head,
    data: lifecycle.TableCreated | lifecycle.EpochStarted,
    previous: str,
) -> None:
    first = isinstance(data, lifecycle.TableCreated)
    if first != (head.seq == 1) or getattr(data, "parent_hash", previous) != previous:
        raise Alarm("damaged", f"Entry {head.seq} does not belong where it is")
    # Enrolment vouches for the keys before its own.
    if head.seq >= table.epoch_seq and data.public_key != table.public_key:
        raise Alarm("key", f"Entry {head.seq} brings a key that is not enrolled")


def _decoded(seq: int, body: str) -> Entry[Data]:
    try:
        entry = decode(seq, body)
        if _TIME.fullmatch(entry.time):
            return entry
    except (ValueError, TypeError, RecursionError):
        pass  # The reason could quote a card.
    raise Alarm("damaged", f"Entry {seq} is damaged, or from a later release than the floor's")
