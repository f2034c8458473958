"""Backing a table up while it deals.

A backup is one file: a journal that ends at a seal, with the folder's other files in a table.
"""

import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from tablemgr.files import Section, read_toml
from tablemgr.journal import damage, reader
from tablemgr.journal.entries import timestamp
from tablemgr.journal.reader import Journal
from tablemgr.ops.one_step import in_one_step
from tablemgr.ops.sealed_copy import copy_sealed
from tablemgr.refusal import BadInput
from tablemgr.service import settings
from tablemgr.service.folder import KEY_NAME, STAMP_NAME, check_folder
from tablemgr.staff import damage as staff_damage
from tablemgr.staff import database as staff


class Backup(Struct, frozen=True):
    path: str
    head: str  # As SEQ:HASH.
    files: list[str]
    damaged: list[str]  # What had to be left out.


def back_up(folder: Path, target: Path, *, with_key: bool, sound_part: bool = False) -> Backup:
    """`target` is a new file, or a folder in which one is named for the table and the time.

    With `sound_part`, damaged entries end the backup, and do not prevent it.
    """
    check_folder(folder)
    with Journal(folder) as journal:
        if target.is_dir():
            now = timestamp(datetime.now(UTC)).translate(str.maketrans("", "", "-:."))
            target = target / f"{journal.created().table}-{now}.db"
        with in_one_step(target) as draft:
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
        head, intact = copy_sealed(journal, path, files)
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
    return _SoundPart(copy_sealed(journal, path, files, sound.seal).head, sound.cut_short)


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
        name = code_map if stays_inside(code_map) else Path(code_map).name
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


def stays_inside(name: str) -> bool:
    if not name or not name.isprintable() or Path(name).is_absolute():
        return False
    return ".." not in Path(name).parts and not Path(name).name.startswith(reader.FILE_NAME)


def _staff_signed_out(path: Path) -> bytes:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(":memory:")) as copy:
        source.backup(copy)
        copy.executescript("DELETE FROM sessions; VACUUM")
        return copy.serialize()
