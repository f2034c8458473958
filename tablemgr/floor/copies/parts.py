"""A table's branches, cut into parts and put in the order in which they were played."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from tablemgr.floor.copies.branches import Stretch, epochs
from tablemgr.floor.schema import entries


class Part(NamedTuple):
    stretch: Stretch
    parent: int  # The place of the part whose journal it continues. The first is its own.
    # The first round and the first epoch that are not its parent's.
    round: int
    epoch: int


class _Began(NamedTuple):
    """Orders the epochs."""

    time: str
    branch: int
    seq: int


def parts(db: Connection, lineages: list[list[Stretch]]) -> list[Part]:
    """The table's present journal ends in the last."""
    stretches = _joined(_in_order(db, lineages))
    found = []
    for stretch in stretches:
        before = _before(lineages, stretch)
        parent = stretches.index(_holding(stretches, before[-1])) if before else 0
        epoch = max((one.data.epoch for one in epochs(db, before)), default=1)
        found.append(Part(stretch, parent, _last_round(db, before) + 1, epoch + 1))
    return found


def _in_order(db: Connection, lineages: list[list[Stretch]]) -> list[Stretch]:
    """One stretch for each epoch on each branch. What a box shipped late lies in its own epoch."""
    began: dict[Stretch, _Began] = {}
    for lineage in lineages:
        branch, first, last = lineage[-1]
        starts = {one.seq: one.time for one in epochs(db, lineage[-1:])}
        firsts = sorted({first, *starts})
        for start, following in zip(firsts, [*firsts[1:], last + 1], strict=True):
            piece = Stretch(branch, start, following - 1)
            before = _before(lineages, piece)
            when = began[_holding(list(began), before[-1])] if before else _Began("", branch, 1)
            if start in starts:
                # Whatever a new box's clock says, an epoch comes after the one that it follows.
                when = _Began(max(starts[start], when.time), branch, start)
            began[piece] = when
    *earlier, present = began
    return [*sorted(earlier, key=lambda piece: (began[piece], piece.first)), present]


def _joined(pieces: list[Stretch]) -> list[Stretch]:
    joined = pieces[:1]
    for piece in pieces[1:]:
        if (piece.branch, piece.first) == (joined[-1].branch, joined[-1].last + 1):
            joined[-1] = joined[-1]._replace(last=piece.last)
        else:
            joined.append(piece)
    return joined


def _before(lineages: list[list[Stretch]], stretch: Stretch) -> list[Stretch]:
    """The journal that leads up to it."""
    lineage = next(lineage for lineage in lineages if lineage[-1].branch == stretch.branch)
    cut = (one._replace(last=min(one.last, stretch.first - 1)) for one in lineage)
    return [one for one in cut if one.first <= one.last]


def _holding(stretches: list[Stretch], end: Stretch) -> Stretch:
    return next(
        one for one in stretches if one.branch == end.branch and one.first <= end.last <= one.last
    )


def _last_round(db: Connection, lineage: list[Stretch]) -> int:
    rounds = 0
    for branch, _, last in lineage:
        shared = (entries.c.branch == branch, entries.c.seq <= last, entries.c.round > 0)
        rounds = max(rounds, db.scalar(select(func.max(entries.c.round)).where(*shared)) or 0)
    return rounds
