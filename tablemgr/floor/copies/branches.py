"""The floor's copies of the journals, read as any other record is."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Executable, func, select

from tablemgr.floor.copies import entry_queries as queries
from tablemgr.floor.copies.checkpoints import FloorCheckpoints
from tablemgr.floor.copies.entry_queries import PAGE
from tablemgr.floor.copies.summaries import FloorSummaries
from tablemgr.floor.database import Database
from tablemgr.floor.schema import branches, entries, tables
from tablemgr.journal.checkpoints import Checkpoints
from tablemgr.journal.entries import Entry, decode, lifecycle
from tablemgr.journal.record import LAST, Record, Row
from tablemgr.journal.summaries import Summaries
from tablemgr.refusal import Refusal


class Stretch(NamedTuple):
    """The part of a journal that is stored under one branch. A journal's lineage lists them."""

    branch: int
    first: int
    last: int


def lineages_of(db: Connection, table: str) -> list[list[Stretch]]:
    """The lineage of each journal that the table has had, the present one last."""
    head = db.scalar(select(tables.c.seq).where(tables.c.id == table))
    if head is None:
        raise Refusal(f"No table {table} is enrolled", "not-found")
    found: dict[int, list[Stretch]] = {}
    for row in db.execute(select(branches).where(branches.c.table_id == table).order_by("id")):
        before = found.get(row.parent, [])
        shared = [one._replace(last=min(one.last, row.first - 1)) for one in before]
        own = Stretch(row.id, row.first, head if row.last is None else row.last)
        found[row.id] = [*(one for one in shared if one.first <= one.last), own]
    return list(found.values())


def epochs(db: Connection, stretches: Iterable[Stretch]) -> Iterator[Entry[lifecycle.EpochStarted]]:
    for branch, first, last in stretches:
        found = select(entries.c.seq, entries.c.body).where(
            entries.c.branch == branch,
            entries.c.kind == lifecycle.EpochStarted.kind,
            entries.c.kind.is_not(None),
            entries.c.seq.between(first, last),
        )
        for seq, body in db.execute(found.order_by(entries.c.seq)).all():
            yield cast(Entry[lifecycle.EpochStarted], decode(seq, body))


def hash_at(db: Connection, lineage: list[Stretch], seq: int) -> str | None:
    for branch, first, last in lineage:
        if first <= seq <= last:
            at = (entries.c.branch == branch) & (entries.c.seq == seq)
            return bytes(db.execute(select(entries.c.hash).where(at)).scalar_one()).hex()
    return None


def last_round(db: Connection, table: str) -> int | None:
    """In the present branch."""
    branch = select(tables.c.branch).filter_by(id=table).scalar_subquery()
    named = (entries.c.branch == branch) & entries.c.round.is_not(None)
    last: int | None = db.scalar(select(func.max(entries.c.round)).where(named))
    return last


class Copy(Record):
    """One journal, up to its head when this was made. It holds no connection between pages.

    Of a branch that a restore left behind, the entries from `own_from` on are in no later one.
    Reading is refused once the monotonic clock passes `ends_s`.
    """

    keys_are_vouched_for = True

    def __init__(
        self,
        database: Database,
        table: str,
        lineage: list[Stretch],
        own_from: int | None = None,
        ends_s: float | None = None,
    ) -> None:
        self.table = table
        self.own_from = own_from
        self.name = table if own_from is None else f"{table} (branch {lineage[-1].branch})"
        self.noted_head = (
            ""  # The head as intake noted it, SEQ:HASH, if this is the present journal.
        )
        self._database = database
        self._lineage = lineage
        self._ends_s = ends_s

    @property
    def checkpoints(self) -> Checkpoints:
        return FloorCheckpoints(self._database, self.table)

    @property
    def summaries(self) -> Summaries | None:
        """None after a restore that branched, when later entries can change any earlier day."""
        branched = self.own_from or len(self._lineage) > 1
        return None if branched else FloorSummaries(self._database, self.table)

    def rows_at(self, seqs: Sequence[int]) -> Iterator[Row]:
        for stretch in self._lineage:
            own = [seq for seq in seqs if stretch.first <= seq <= stretch.last]
            yield from self._at(stretch.branch, own)

    def owns(self, seq: int) -> bool:
        return seq >= (self.own_from or 0)

    def rows(self, first: int = 1, last: int = LAST) -> Iterator[Row]:
        for stretch in self._lineage:
            end = min(last, stretch.last)
            for start in range(max(first, stretch.first), end + 1, PAGE):
                page = Stretch(stretch.branch, start, min(end, start + PAGE - 1))
                yield from self._select(queries.BETWEEN, page._asdict())

    def newest_rows(self) -> Iterator[Row]:
        last, size = self._lineage[-1].last, 8  # Most callers want only the head.
        while last >= self._lineage[0].first:
            yield from reversed(list(self.rows(last - size + 1, last)))
            last, size = last - size, min(size * 4, PAGE)

    def marked_rows(self, kinds: Sequence[str], since: str, until: str) -> Iterator[Row]:
        terms = {"kinds": kinds, "since": since, "until": until}
        for stretch in self._lineage:
            yield from self._marked(queries.BY_TIME, stretch, terms)

    def among_rows(self, kinds: Sequence[str], first: int, last: int) -> Iterator[Row]:
        for stretch in self._lineage:
            start, end = max(first, stretch.first), min(last, stretch.last)
            if start <= end:
                terms = {"kinds": kinds, "first": start, "last": end}
                yield from self._marked(queries.BY_SEQ, stretch, terms)

    def round_rows(self, number: int) -> Iterator[Row]:
        for stretch in self._lineage:
            yield from self._marked(queries.BY_ROUND, stretch, {"round": min(number, LAST)})

    def _marked(
        self, search: queries.Search, stretch: Stretch, terms: dict[str, Any]
    ) -> Iterable[Row]:
        terms = terms | {"branch": stretch.branch}
        if len(rows := self._select(search.one_page, terms)) < PAGE:
            return [row for row in rows if row[0] <= stretch.last]
        # The bounds come from the index of marks, so that no page walks over the cards.
        with self._database.reading() as db:
            seqs = sorted(seq for seq in db.scalars(search.seqs, terms) if seq <= stretch.last)
        return self._at(stretch.branch, seqs)

    def _at(self, branch: int, seqs: Sequence[int]) -> Iterator[Row]:
        for at in range(0, len(seqs), PAGE):
            yield from self._select(queries.AT, {"branch": branch, "seqs": seqs[at : at + PAGE]})

    def _select(self, query: Executable, terms: dict[str, Any]) -> list[Row]:
        if self._ends_s and time.monotonic() > self._ends_s:
            advice = "ask for fewer days or tables, or use tablemgr floor report"
            raise Refusal(f"This takes too long for a page: {advice}", "busy")
        with self._database.reading() as db:
            rows = db.execute(query, terms).all()
        return sorted((seq, body.encode(), digest.hex()) for seq, body, digest in rows)


def copies(database: Database, table: str) -> list[Copy]:
    """The branches that restores left behind, and last the table's present journal."""
    with database.reading() as db:
        # Read first, so that the copy reaches it even while the table ships.
        head = db.execute(select(tables.c.seq, tables.c.hash).filter_by(id=table)).first()
        found = lineages_of(db, table)
    forks = [_own_from(lineage, found[at:]) for at, lineage in enumerate(found, 1)]
    made = [
        Copy(database, table, lineage, fork) for lineage, fork in zip(found, forks, strict=True)
    ]
    made[-1].noted_head = f"{head.seq}:{head.hash}" if head else ""
    return made


def _own_from(lineage: list[Stretch], later: list[list[Stretch]]) -> int | None:
    """The first seq that no later journal shares."""
    if not later:
        return None
    ends = {stretch.branch: stretch.last for stretch in lineage}
    shared = (one for other in later for one in other if one.branch in ends)
    return max((min(one.last, ends[one.branch]) for one in shared), default=0) + 1
