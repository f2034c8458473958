"""Making a table's folder from a backup, or from any other record."""

from collections.abc import Collection, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from tablemgr.audit import Head, Verdict, audit
from tablemgr.audit.findings import ALTERED
from tablemgr.journal import chain, reader
from tablemgr.journal.entries import Data, Entry, lifecycle, timestamp
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import Record
from tablemgr.journal.writer import JournalWriter
from tablemgr.ops.backup import stays_inside
from tablemgr.ops.one_step import in_one_step
from tablemgr.ops.sealed_copy import copy_sealed
from tablemgr.refusal import BadInput
from tablemgr.service import settings
from tablemgr.service.folder import KEY_NAME, create_key, load_key, settings_text, write_private


class Restored(Struct, frozen=True):
    epoch: int
    fingerprint: str
    new_key: bool
    verdict: Verdict


class NotVerified(Exception):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(next((f.why for f in verdict.findings if f.check in ALTERED), "Altered"))
        self.verdict = verdict


def restore_folder(
    record: Record,
    folder: Path,
    *,
    manager: str,
    reason: str,
    files: Mapping[str, bytes],
    heads: Collection[Head] = (),
    fingerprints: Collection[str] = (),
    epoch: int | None = None,
    role_is_checked: bool = False,
) -> Restored:
    """Make a new table's folder from a record up to its last seal, and start an epoch in it.

    `role_is_checked` if a staff list says that `manager` is one. Without a key among `files` a new
    one is made, and without settings the usual ones. Raises NotVerified, leaving nothing, if the
    record was altered.
    """
    if not reason.strip() or not reason.isprintable():
        raise BadInput("A restore needs a reason, on one line")
    with in_one_step(folder) as draft:
        draft.mkdir(mode=0o700)
        copy_sealed(record, draft / reader.FILE_NAME, {})
        # The copy is what is checked, since the source could change in between.
        with Journal(draft) as copy:
            copy.name = record.name
            verdict = audit(copy, heads=heads, fingerprints=fingerprints)
            last = max((one.data.epoch for one in copy.marked(lifecycle.EpochStarted)), default=1)
        if verdict.altered:
            raise NotVerified(verdict)
        if epoch is not None and epoch <= last:
            raise BadInput(f"{record.name}: is in epoch {last}, so the new one must be later")
        usual = {settings.FILE_NAME: settings_text(verdict.game, verdict.table).encode()}
        _write_files(draft, {**usual, **files}, record.name)
        key = load_key(draft) if KEY_NAME in files else create_key(draft)
        public_key = chain.public_hex(key)
        with closing(JournalWriter(draft, key)) as journal:
            started = lifecycle.EpochStarted(
                epoch or last + 1, journal.hash, public_key, reason.strip()
            )
            now = timestamp(datetime.now(UTC))
            new: list[Entry[Data]] = [Entry(journal.seq + 1, now, manager, started)]
            if role_is_checked and (promoted := _promotion(journal, manager)):
                new.append(Entry(journal.seq + 2, now, "@table", promoted))
            journal.append(new, seal=True)
    fingerprint = chain.fingerprint(public_key)
    return Restored(started.epoch, fingerprint, fingerprint != verdict.fingerprints[-1], verdict)


def _promotion(record: Record, manager: str) -> lifecycle.StaffEvent | None:
    """Someone may have become a manager after the journal last heard of them."""
    events = [one.data for one in record.marked(lifecycle.StaffEvent) if one.data.staff == manager]
    last = next((one for one in reversed(events) if one.role), None)
    if last is None or (last.role == "manager" and last.event != "disabled"):
        return None
    event: lifecycle.StaffEventName = "enabled" if last.event == "disabled" else "role-set"
    return lifecycle.StaffEvent(event, manager, last.name, "manager")


def _write_files(folder: Path, files: Mapping[str, bytes], source: str) -> None:
    for name, content in files.items():
        if not stays_inside(name) or content is None:
            raise BadInput(f"{source}: holds a file, {name!r}, that is not of a table's folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_private(folder / name, content)
