"""Backing a table up while it deals, and making a table's folder from a backup.

A backup is one file: a journal that ends at a seal, with the folder's other files in a table.
"""

import os
import sqlite3
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from sqlite_utils import Database

from tablemgr.audit import Head, Verdict, audit
from tablemgr.audit.findings import ALTERED
from tablemgr.files import Section, read_toml
from tablemgr.journal import chain, damage, reader, schema
from tablemgr.journal.entries import Data, Entry, lifecycle, timestamp
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import LAST, Record
from tablemgr.journal.writer import JournalWriter, StorageError
from tablemgr.refusal import BadInput
from tablemgr.service import settings
from tablemgr.service.folder import (
    KEY_NAME,
    STAMP_NAME,
    check_folder,
    create_key,
    load_key,
    settings_text,
    write_private,
)
from tablemgr.staff import damage as staff_damage
from tablemgr.staff import database as staff

BATCH = 5_000


class Backup(Struct, frozen=True):
    path: str
    head: str  # As SEQ:HASH.
    files: list[str]
    damaged: list[str]  # What had to be left out.


class Restored(Struct, frozen=True):
    epoch: int
    fingerprint: str
    new_key: bool
    verdict: Verdict


class NotVerified(Exception):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(next((f.why for f in verdict.findings if f.check in ALTERED), "Altered"))
        self.verdict = verdict


def back_up(folder: Path, target: Path, *, with_key: bool, sound_part: bool = False) -> Backup:
    """`target` is a new file, or a folder in which one is named for the table and the time.

    With `sound_part`, damaged entries end the backup, and do not prevent it.
    """
    check_folder(folder)
    with Journal(folder) as journal:
        if target.is_dir():
            now = timestamp(datetime.now(UTC)).translate(str.maketrans("", "", "-:."))
            target = target / f"{journal.created().table}-{now}.db"
        with _in_one_step(target) as draft:
            files, missing = folder_files(folder, with_key=with_key)
            if sound_part:
                head, cut_short = _copy_sound_part(journal, draft, files)
                missing += [f"{reader.FILE_NAME}: the entries after the head"] if cut_short else []
            else:
                head = _copy_whole(journal, draft, files)
    if not missing:
        with suppress(OSError):  # The folder may be a read-only copy.
            (folder / STAMP_NAME).touch(mode=0o600)
    return Backup(str(target), head, sorted(files), missing)


def _copy_whole(journal: Journal, path: Path, files: Mapping[str, bytes]) -> str:
    advice = "run tablemgr audit. With --sound-part, all that comes before the damage is saved"
    try:
        # Rows go into a new file, so that no page of it has ever held an unsealed card.
        head, intact = _copy_sealed(journal, path, files)
    except reader.Damaged:
        raise BadInput(f"{journal.name}: a page of its entries is damaged: {advice}") from None
    if not intact:
        raise BadInput(f"{journal.name}: the chain is broken: {advice}")
    return head


class _SoundPart(NamedTuple):
    head: str
    cut_short: bool


def _copy_sound_part(journal: Journal, path: Path, files: Mapping[str, bytes]) -> _SoundPart:
    sound = damage.sound_part(journal)
    if sound.seal is None:
        raise BadInput(f"{journal.name}: is damaged from its start, so there is nothing to save")
    return _SoundPart(_copy_sealed(journal, path, files, sound.seal).head, sound.cut_short)


class Files(NamedTuple):
    by_name: dict[str, bytes]
    damaged: list[str]  # What had to be left out.


def folder_files(folder: Path, *, with_key: bool) -> Files:
    """What a table needs beside its journal."""
    path = folder / settings.FILE_NAME
    files, damaged = {settings.FILE_NAME: path.read_bytes()}, []
    try:
        code_map = Section(read_toml(path), str(path)).section("shoe").text("code_map", "")
    except BadInput:
        code_map = ""
        damaged.append(f"{settings.FILE_NAME}: any code map that it names")
    if code_map and (folder / code_map).is_file():
        name = code_map if _stays_inside(code_map) else Path(code_map).name
        files[name] = (folder / code_map).read_bytes()
    if (folder / staff.FILE_NAME).exists():
        if (listed := sound_staff(folder / staff.FILE_NAME)) is None:
            damaged.append(f"{staff.FILE_NAME}: the staff")
        else:
            files[staff.FILE_NAME] = listed
    if with_key:
        files[KEY_NAME] = (folder / KEY_NAME).read_bytes()
    return Files(files, damaged)


def sound_staff(path: Path) -> bytes | None:
    """The file without its sign-ins. None if the staff in it are damaged."""
    path.open("rb").close()  # One that this user may not read is not damaged.
    match staff_damage.condition(path):
        case "sound":
            return _staff_signed_out(path)
        case "mendable":
            return staff_damage.mended(path)
    return None


def stored_files(backup: Journal) -> dict[str, bytes]:
    """Empty for a bare journal."""
    try:
        if not backup.db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'files'").fetchall():
            return {}
        select = "SELECT CAST(name AS TEXT), CAST(content AS BLOB) FROM files"
        return dict(backup.db.execute(select))
    except sqlite3.Error:
        raise BadInput(f"{backup.name}: is damaged or incomplete") from None


def restore(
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
    with _in_one_step(folder) as draft:
        draft.mkdir(mode=0o700)
        _copy_sealed(record, draft / reader.FILE_NAME, {})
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
        if not _stays_inside(name) or content is None:
            raise BadInput(f"{source}: holds a file, {name!r}, that is not of a table's folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_private(folder / name, content)


def _stays_inside(name: str) -> bool:
    if not name or not name.isprintable() or Path(name).is_absolute():
        return False
    return ".." not in Path(name).parts and not Path(name).name.startswith(reader.FILE_NAME)


def _staff_signed_out(path: Path) -> bytes:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(":memory:")) as copy:
        source.backup(copy)
        copy.executescript("DELETE FROM sessions; VACUUM")
        return copy.serialize()


class Copied(NamedTuple):
    head: str  # As SEQ:HASH.
    intact: bool  # The chain leads to the head.


def _copy_sealed(
    record: Record, path: Path, files: Mapping[str, bytes], seal: tuple[int, str] | None = None
) -> Copied:
    if not (seal := seal or record.last_seal()):
        raise BadInput(f"{record.name}: has no seal, so it is not a table's journal")
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        schema.migrations.apply(Database(db, execute_plugins=False))
        db.execute("BEGIN")
        for statement in (one for table in schema.DERIVED.values() for one in table):
            db.execute(statement)
        head, intact, rows = chain.GENESIS, True, record.rows(-LAST, seal[0])
        while batch := list(islice(rows, BATCH)):
            db.executemany("INSERT INTO entries VALUES (?, CAST(? AS TEXT), ?)", batch)
            for _, body, digest in batch:
                intact, head = intact and chain.link(head, body or b"") == digest, digest
            if intact:
                schema.index(db, record.decoded(batch))
        if not intact:
            db.execute(f"DELETE FROM {schema.MARKS}")
        if files:
            db.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT")
            db.executemany("INSERT INTO files VALUES (?, ?)", files.items())
        db.execute("COMMIT")
    return Copied(f"{seal[0]}:{seal[1]}", intact)


@contextmanager
def _in_one_step(target: Path) -> Iterator[Path]:
    """What is made at the yielded path becomes `target` when it is whole, or not at all."""

    def check_free() -> None:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise BadInput(f"{target}: already exists, and nothing is ever overwritten")

    try:
        check_free()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            yield Path(scratch) / "draft"
            check_free()
            _sync(Path(scratch) / "draft")
            (Path(scratch) / "draft").rename(target)
        _sync(target.parent)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise BadInput(f"{target}: was not made: {cause}") from None
    except (sqlite3.Error, StorageError) as error:
        # SQLite's own words can quote what is stored.
        cause = getattr(error.__cause__ or error, "sqlite_errorname", "bad text")
        raise BadInput(f"{target}: was not made: a read or a write failed ({cause})") from None


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
