"""The audit, over the floor's copies."""

from collections.abc import Sequence

from sqlalchemy import select

from tablemgr.audit import Verdict, audit, parse_head
from tablemgr.audit.findings import ALTERED
from tablemgr.floor.copies.branches import Copy, copies
from tablemgr.floor.database import Database
from tablemgr.floor.schema import tables
from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle, play
from tablemgr.reports.bookkeeping.summaries import check_summaries
from tablemgr.reports.reading.source import natural_order


def shipped(database: Database, named: Sequence[str] = ()) -> list[Copy]:
    """Each branch of the tables that are named, or else of all."""
    with database.reading() as db:
        lengths = {row.id: row.seq for row in db.execute(select(tables.c.id, tables.c.seq))}
    chosen = dict.fromkeys(named) or sorted(lengths, key=natural_order)
    return [copy for one in chosen if lengths.get(one) != 0 for copy in copies(database, one)]


def audit_copy(copy: Copy) -> Verdict:
    """A branch that was left behind answers only for what is its own."""
    # Every key in a copy was vouched for by an enrolment before it was taken in.
    declared = [one.data.public_key for one in copy.marked(lifecycle.TableCreated)]
    declared += [one.data.public_key for one in copy.marked(lifecycle.EpochStarted)]
    keys = [*map(chain.fingerprint, declared)]
    verdict = audit(
        copy, heads=[parse_head(copy.noted_head)] if copy.noted_head else [], fingerprints=keys
    )
    check_summaries(copy, verdict)
    if copy.own_from:
        verdict.rounds = sum(copy.owns(one.seq) for one in copy.marked(play.RoundFinished))
        verdict.findings = [
            one
            for one in verdict.findings
            if one.seq is None or copy.owns(one.seq) or one.check in ALTERED
        ]
        verdict.ok = not (verdict.findings or verdict.unlisted)
        verdict.notes.append(f"A restore left this branch behind, from entry {copy.own_from} on")
    return verdict
