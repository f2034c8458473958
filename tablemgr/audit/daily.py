"""The audit of some gaming days, which starts from the last head that was verified before them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

import msgspec

from tablemgr.audit.checkpoint import Checkpoint, Checks, read_checkpoint
from tablemgr.audit.findings import Log, Verdict
from tablemgr.audit.integrity import Integrity, Position
from tablemgr.audit.journal import TableChecks, blank_verdict
from tablemgr.audit.marks import Marks, marks_between
from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, lifecycle, pit
from tablemgr.journal.record import LAST, Record, Row
from tablemgr.refusal import BadInput

LOOK_BACK = 64  # Entries at a time, in search of a seal.


@dataclass
class DayAudit:
    """The verdict's rounds and findings are those of the days. Its head is where it stopped."""

    verdict: Verdict
    started_from: str = ""  # SEQ:HASH, or empty if from the first entry.
    entries: int = 0  # How many were read.
    earlier_findings: int = 0


class Extent(NamedTuple):
    """By seq. A day's entries run from its first count to the next day's, which ends its shift."""

    before: int  # The last seal before the days.
    before_next: int  # The last seal before the next day.
    last: int


def audit_days(record: Record, first: date, last: date) -> DayAudit:
    """The days' own entries are always checked afresh, by every check of the full audit.

    Every key that the journal declares is taken as known: the caller judges them.
    """
    log = Log(blank_verdict(record))
    epochs = list(record.marked(lifecycle.EpochStarted))
    integrity, table = Integrity(log, (), _declared_keys(record, epochs)), TableChecks(log, record)
    checks, extent = Checks(integrity, table), _extent(record, first, last)
    done, start = DayAudit(log.verdict), Position()
    for checkpoint in _verified(record, log, epochs[-1] if epochs else None):
        if checkpoint.seq <= extent.before and checks.resume(checkpoint):
            start = Position(checkpoint.seq, checkpoint.hash, checkpoint.time)
            log.verdict.head = done.started_from = f"{checkpoint.seq}:{checkpoint.hash}"
            done.earlier_findings = checkpoint.findings
            break
    verdict, rounds_before = log.verdict, 0
    index = Marks(log, marks_between(record, start.seq + 1, extent.last))
    for entry in integrity.entries(record.rows(start.seq + 1, extent.last), start):
        table.see(entry)
        done.entries += 1
        if not entry.data.routine:
            index.see(entry)
        if entry.seq == extent.before:
            _keep_checkpoint(record, checks, done, entry, first)
            rounds_before = verdict.rounds
            if not verdict.altered:
                done.earlier_findings += len(verdict.findings) + verdict.unlisted
                verdict.findings, verdict.unlisted, verdict.ok, verdict.notes = [], 0, True, []
        elif entry.seq == extent.before_next:
            _keep_checkpoint(record, checks, done, entry, last + timedelta(days=1))
    index.end()
    table.tray.differences.clear()  # Its note would be of all days.
    table.end(integrity.sealed)
    verdict.rounds -= rounds_before
    return done


def _keep_checkpoint(
    record: Record, checks: Checks, done: DayAudit, seal: Entry[Any], day: date
) -> None:
    verdict = done.verdict
    if record.checkpoints is None or record.own_from or verdict.altered or not verdict.head:
        return
    findings = done.earlier_findings + len(verdict.findings) + verdict.unlisted
    if checkpoint := checks.checkpoint(seal, verdict.head.partition(":")[2], findings):
        record.checkpoints.write(day.isoformat(), seal.seq, msgspec.json.encode(checkpoint))


def _verified(
    record: Record, log: Log, epoch: Entry[lifecycle.EpochStarted] | None
) -> Iterator[Checkpoint]:
    """The newest first. Only a restore, which starts an epoch, may take a verified head away."""
    kept, told = record.checkpoints, False
    for seq in sorted(set(kept.seqs()), reverse=True) if kept else ():
        if not (kept and (checkpoint := read_checkpoint(kept.read(seq)))):
            continue
        if any(digest == checkpoint.hash for _, _, digest in record.rows(seq, seq)):
            yield checkpoint
        elif not (told or record.own_from or (epoch and _came_after(epoch, checkpoint))):
            why = (
                f"The head {checkpoint.hash[:16]} was verified before, and is no longer in the "
                "journal: it was cut off or rewritten"
            )
            log.find("head", why, seq=seq)
            told = True


def _came_after(started: Entry[lifecycle.EpochStarted], checkpoint: Checkpoint) -> bool:
    """Two restores from one backup start epochs with the same number."""
    return started.data.epoch > checkpoint.epoch or started.time > checkpoint.time


def _declared_keys(record: Record, epochs: Iterable[Entry[lifecycle.EpochStarted]]) -> list[str]:
    keys = (record.created().public_key, *(epoch.data.public_key for epoch in epochs))
    try:
        return [chain.fingerprint(key) for key in keys]
    except ValueError:
        return []  # No seal will pass under such a key.


def _extent(record: Record, first: date, last: date) -> Extent:
    # No gaming day begins more than a day before its date does in UTC.
    since = (first - timedelta(days=1)).isoformat()
    until = (last + timedelta(days=4)).isoformat()
    counts = list(record.marked(pit.Counted, since=since, until=until))
    if not counts or counts[-1].data.day <= last.isoformat():  # The table was shut for days.
        counts += record.marked(pit.Counted, since=until)
    head, _ = record.head() or (0, "")
    own = [one.seq for one in counts if first.isoformat() <= one.data.day <= last.isoformat()]
    later = (one.seq for one in counts if one.data.day > last.isoformat())
    next_day = next((seq for seq in later if seq > max(own, default=0)), None)
    before_next = _seal_before(record, next_day or head + 1)
    # On a day with no count, what the table wrote since its last count is audited.
    earlier = (one.seq for one in counts if one.seq < before_next)
    before = _seal_before(record, own[0] if own else max(earlier, default=before_next + 1))
    end = next(_seals(record, record.rows(next_day)), LAST) if next_day else LAST
    return Extent(before, before_next, end)


def _seal_before(record: Record, seq: int) -> int:
    for last in range(seq - 1, 0, -LOOK_BACK):
        if seals := list(_seals(record, record.rows(last - LOOK_BACK + 1, last))):
            return seals[-1]
    return 0


def _seals(record: Record, rows: Iterable[Row]) -> Iterator[int]:
    for row in rows:
        with suppress(BadInput):  # The audit will name an entry that cannot be read.
            if isinstance(next(record.decoded([row])).data, lifecycle.Seal):
                yield row[0]
