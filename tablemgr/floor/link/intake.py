"""Checks a shipment against the floor's copy, and appends it. Nothing is ever overwritten."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Row, insert, select, update

from tablemgr.floor import logbook
from tablemgr.floor.copies.branches import Stretch, epochs, hash_at, lineages_of
from tablemgr.floor.copies.entry_queries import PAGE
from tablemgr.floor.database import insert_many
from tablemgr.floor.link import orders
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


class Intake(NamedTuple):
    head: Head  # Of the copy, afterwards.
    ship_after: int
    new: list[Entry[Data]]


class CommonPoint(NamedTuple):
    """The last entry of a table's journal that the floor has, on any branch."""

    branch: int
    point: Point


def take(db: Connection, table: Row[Any], sync: Sync) -> Intake:
    head = Head(table.branch, table.seq, table.hash, table.chain_key)
    after, bodies = sync.after, sync.entries
    if after != Point(head.seq, head.hash):
        lineages = lineages_of(db, table.id)
        if table.may_branch:
            if (common := _common_point(db, lineages, sync)) is None:
                return Intake(head, _next_to_try(db, lineages, sync), [])
            bodies = bodies[common.point.seq - after.seq :]
            if common.point != Point(head.seq, head.hash):
                if not bodies and common.point.seq < sync.sealed.seq:
                    return Intake(head, common.point.seq, [])
                head = _branch(db, table, lineages, common, bodies)
        elif restored := _restored_at(db, lineages[-1], sync):
            raise Alarm("fork", f"The table was restored to entry {restored - 1}: enrol it again")
        elif after.seq > head.seq:
            return Intake(head, head.seq, [])
        else:
            bodies = _beyond_copy(db, lineages[-1], sync)
    if sync.sealed.seq < head.seq + len(bodies):
        raise Refusal("A shipment ends at the table's last seal, or before it", "invalid")
    new = _append(db, table, head, bodies)
    if head.seq >= table.epoch_seq and head.chain_key != table.public_key:
        raise Alarm("key", "The table's key is not the one that its journal declares")
    return Intake(head, head.seq, new)


def _common_point(db: Connection, lineages: list[list[Stretch]], sync: Sync) -> CommonPoint | None:
    """As far as this shipment shows. None if the floor does not have the entry that it follows."""
    point = sync.after
    near = select(entries.c.hash, entries.c.branch).where(
        entries.c.branch.in_([lineage[-1].branch for lineage in lineages]),
        entries.c.seq.between(point.seq, point.seq + len(sync.entries)),
    )
    stored = {bytes(digest).hex(): branch for digest, branch in db.execute(near)}
    stored[chain.GENESIS] = lineages[0][0].branch
    if point.hash not in stored:
        return None
    for body in sync.entries:
        if (digest := chain.link(point.hash, body.encode())) not in stored:
            break
        point = Point(point.seq + 1, digest)
    return CommonPoint(stored[point.hash], point)


def _next_to_try(db: Connection, lineages: list[list[Stretch]], sync: Sync) -> int:
    """Honest journals part only where one of them ends or starts an epoch."""
    stretches = [lineage[-1] for lineage in lineages]
    joints = {stretch.last for stretch in stretches}
    joints |= {epoch.seq - 1 for epoch in epochs(db, stretches)}
    joints |= {epoch.seq - 1 for epoch in sync.epochs}
    if earlier := [seq for seq in joints if 0 <= seq < sync.after.seq]:
        return max(earlier)
    raise Alarm("fork", f"The journal differs from the floor's copy by entry {sync.after.seq}")


def _restored_at(db: Connection, lineage: list[Stretch], sync: Sync) -> int | None:
    """Where the table has an epoch and the copy has something else."""
    for epoch in sync.epochs:
        if hash_at(db, lineage, epoch.seq) not in (None, epoch.hash):
            return epoch.seq
    return None


def _check_same(db: Connection, lineage: list[Stretch], point: Point) -> None:
    if point.hash != (hash_at(db, lineage, point.seq) or chain.GENESIS):
        raise Alarm("fork", f"The journal differs from the floor's copy by entry {point.seq}")


def _beyond_copy(db: Connection, lineage: list[Stretch], sync: Sync) -> list[str]:
    """What is left of a shipment that the floor has had, in whole or in part."""
    last, digest = lineage[-1].last, sync.after.hash
    had = sync.entries[: last - sync.after.seq]
    for body in had:
        digest = chain.link(digest, body.encode())
    _check_same(db, lineage, Point(sync.after.seq + len(had), digest))
    if sync.sealed.seq < last:
        _check_same(db, lineage, sync.sealed)
        raise Alarm(
            "shrunk", f"The journal ends at entry {sync.sealed.seq}, but the floor has {last}"
        )
    return sync.entries[len(had) :]


def _branch(
    db: Connection,
    table: Row[Any],
    lineages: list[list[Stretch]],
    common: CommonPoint,
    bodies: list[str],
) -> Head:
    """Each branch needs a new enrolment, or a stolen box could branch the record at will."""
    seq = common.point.seq
    if not bodies:
        raise Alarm("shrunk", f"The journal ends at entry {seq}, but the floor has {table.seq}")
    restored = isinstance(_decoded(seq + 1, bodies[0]).data, lifecycle.EpochStarted)
    if not seq or not (restored or _was_never_shipped(db, lineages, common)):
        raise Alarm("fork", f"The journal differs from the floor's copy at entry {seq + 1}")
    if table.epoch_seq <= seq:
        advice = "run tablemgr restore on its folder, and enrol it again"
        raise Alarm("fork", f"Another box went on from entry {seq}. To use this one, {advice}")
    db.execute(update(branches).where(branches.c.id == table.branch).values(last=table.seq))
    branch = new_branch(db, table.id, seq + 1, parent=common.branch)
    orders.abandon(db, table.id, "The table was restored")
    logbook.note(
        db,
        logbook.ACTOR,
        f"Table {table.id} was restored to entry {seq}. Its journal up to entry {table.seq} is "
        f"kept as branch {table.branch}",
    )
    return Head(branch, seq, common.point.hash, _key_at(db, lineages, common))


def _was_never_shipped(db: Connection, lineages: list[list[Stretch]], common: CommonPoint) -> bool:
    """A box may have dealt on beyond the copy from which it was replaced."""
    following = select(entries.c.hash, entries.c.body, entries.c.kind).where(
        entries.c.branch.in_([lineage[-1].branch for lineage in lineages]),
        entries.c.seq == common.point.seq + 1,
    )
    return all(
        kind == lifecycle.EpochStarted.kind
        for digest, body, kind in db.execute(following).all()
        if chain.link(common.point.hash, body.encode()) == bytes(digest).hex()
    )


def _key_at(db: Connection, lineages: list[list[Stretch]], common: CommonPoint) -> str:
    lineage = next(lineage for lineage in lineages if lineage[-1].branch == common.branch)
    if earlier := [one for one in epochs(db, lineage) if one.seq <= common.point.seq]:
        return earlier[-1].data.public_key
    first = db.execute(
        select(entries.c.body).filter_by(branch=lineage[0].branch, seq=1)
    ).scalar_one()
    return cast(lifecycle.TableCreated, decode(1, first).data).public_key


def new_branch(db: Connection, table: str, first: int, parent: int | None = None) -> int:
    added = insert(branches).values(table_id=table, first=first, parent=parent)
    return int(db.execute(added.returning(branches.c.id)).scalar_one())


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
        for at in range(0, len(rows), PAGE):  # No statement may run for long.
            insert_many(db, entries, rows[at : at + PAGE])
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
