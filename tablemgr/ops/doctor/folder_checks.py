"""What `tablemgr doctor` looks at in a table's folder and its box. It changes neither."""

import os
import shlex
import shutil
import socket
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tablemgr.journal import chain, damage
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.ops.doctor.check import Check, fault, fine, is_running, note
from tablemgr.ops.doctor.device_checks import check_devices
from tablemgr.refusal import BadInput
from tablemgr.service.folder import check_folder, load_key
from tablemgr.service.settings import FILE_NAME, Settings, WebSettings, read_settings
from tablemgr.service.table_store import wall_clock
from tablemgr.staff import damage as staff_damage
from tablemgr.staff.copies import CONTACT_FILE, CUT_OFF_S, LINK_FILE
from tablemgr.staff.database import FILE_NAME as STAFF_FILE

LEAST_FREE_BYTES = 500_000_000
COMMITS = 21
# Every card waits for a commit before it is shown.
SLOW_COMMIT_MS = 50.0
MEND = "Stop the table, and run this again with --mend."
CLOCK_SLACK = timedelta(seconds=2)


def diagnose(folder: Path) -> Iterator[Check]:
    if folder.is_dir() and not os.access(folder, os.R_OK | os.X_OK):
        yield _not_ours(folder)
        return
    check_folder(folder)
    settings = None
    try:
        settings = read_settings(folder)
        yield fine("settings", f"Table {settings.table}, {settings.game.title}.")
    except BadInput as error:
        yield fault("settings", str(error), "Mend it, and run this again to check the devices.")
    yield from _permissions(folder)
    try:
        with Journal(folder) as journal:
            if damaged := _damage(journal):
                yield damaged
            else:
                yield from _identity(folder, journal, settings)
                yield _clock(journal)
                yield from check_devices(folder, settings, journal) if settings else ()
    except (BadInput, sqlite3.Error) as error:
        fix = "Run tablemgr audit. If a file is damaged or lost, restore a backup."
        yield fault("journal", str(error), fix)
    yield _staff(folder)
    yield from _floor(folder)
    if settings and not is_running(folder):
        yield _web(settings.web)
    yield _disk(folder)
    yield _commit_time(folder)


def _permissions(folder: Path) -> Iterator[Check]:
    # table.toml need only be read.
    paths = [folder, *(path for path in folder.iterdir() if ".db" in path.name)]
    barred = [path for path in paths if path.exists() and not os.access(path, os.R_OK | os.W_OK)]
    if barred:
        yield _not_ours(barred[0])
    elif folder.stat().st_mode & 0o077:
        found = "Other users can look into the folder, which holds face-down cards and the key."
        yield fault("permissions", found, f"chmod -R go= {shlex.quote(str(folder))}")
    else:
        yield fine("permissions", "The folder is private.")


def _not_ours(path: Path) -> Check:
    fix = "Run this as the table's user. If you are, give that user the folder with chown -R."
    return fault("permissions", f"This user cannot read and write {path}.", fix)


def _damage(journal: Journal) -> Check | None:
    found = damage.examine(journal)
    if found.to_entries:
        return fault(
            "journal", f"In {journal.path}, {found.to_entries}.", f"{damage.LOST_ENTRIES}."
        )
    if found.to_indexes:
        return fault("journal", "An index is damaged. The entries are whole.", MEND)
    return None


def _staff(folder: Path) -> Check:
    path = folder / STAFF_FILE
    if path.exists() and not os.access(path, os.R_OK):
        return _not_ours(path)
    match staff_damage.condition(path):
        case "lost":
            return fault(
                "staff", f"The staff in {path} are damaged.", f"{staff_damage.LOST_STAFF}."
            )
        case "mendable":
            return fault("staff", f"{path} is damaged. The staff in it are whole.", MEND)
    return fine("staff", f"{STAFF_FILE} is whole.")


def _floor(folder: Path) -> Iterator[Check]:
    if not ((folder / LINK_FILE).exists() and is_running(folder)):
        return
    with suppress(OSError):
        if (silent_s := time.time() - (folder / CONTACT_FILE).stat().st_mtime) >= CUT_OFF_S:
            found = f"Nothing has reached the floor for {silent_s // 60:.0f} min."
            yield fault("floor", found, "The table's log says why, as does /api/v1/health.")
            return
        yield fine("floor", "The floor answers.")


def _identity(folder: Path, journal: Journal, settings: Settings | None) -> Iterator[Check]:
    created = journal.created()
    journal.check_formats()
    if settings and (settings.table, settings.game.name) != (created.table, created.game):
        fix = f'Set table = "{created.table}" and game = "{created.game}" in {FILE_NAME}.'
        yield fault("settings", "The journal is of another table or game.", fix)
    keys = [
        created.public_key,
        *(e.data.public_key for e in journal.marked(lifecycle.EpochStarted)),
    ]
    if chain.public_hex(load_key(folder)) == keys[-1]:
        yield fine("journal", "It opens, and the key is its own.")
    else:
        fix = "Put this table's own key back, or restore a backup."
        yield fault("journal", "It was signed with another key than this folder's.", fix)


def _clock(journal: Journal) -> Check:
    last = next(journal.decoded(journal.newest_rows())).time
    now = wall_clock()
    fix = "Set it with timedatectl set-ntp true, or with timedatectl set-time."
    if now + CLOCK_SLACK < datetime.fromisoformat(last):
        return fault("clock", f"It is behind the journal's last entry, made at {last}.", fix)
    reads = f"It reads {now:%Y-%m-%d %H:%M} UTC"
    with suppress(OSError, subprocess.SubprocessError):
        ask = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
        if subprocess.run(ask, capture_output=True, timeout=5, check=True).stdout.strip() == b"yes":
            return fine("clock", f"{reads}, and follows a time server.")
    return note("clock", f"{reads}, and is not known to follow a time server.", fix)


def _web(web: WebSettings) -> Check:
    family = socket.AF_INET6 if ":" in web.listen else socket.AF_INET
    where = f"{web.listen}, port {web.port}"
    try:
        socket.create_server((web.listen, web.port), family=family).close()
    except OSError as error:
        fix = f"Stop whatever uses the port, or change [web] in {FILE_NAME}."
        return fault("web", f"The table cannot listen on {where}: {error.strerror}.", fix)
    return fine("web", f"The table can listen on {where}.")


def _disk(folder: Path) -> Check:
    free = shutil.disk_usage(folder).free
    found = f"{free // 10**6:,} MB are free."
    if free < LEAST_FREE_BYTES:
        fix = f"Free {LEAST_FREE_BYTES // 10**6} MB or more: play stops when the disk is full."
        return fault("disk", found, fix)
    return fine("disk", found)


def _commit_time(folder: Path) -> Check:
    """On a scratch file beside the journal, written as the journal is."""
    times_ms = []
    try:
        with (
            TemporaryDirectory(prefix=".doctor-", dir=folder) as scratch,
            closing(sqlite3.connect(Path(scratch, "trial"), isolation_level=None)) as db,
        ):
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("CREATE TABLE trial (body BLOB)")
            for _ in range(COMMITS):
                started_s = time.perf_counter()
                db.execute("INSERT INTO trial VALUES (zeroblob(1000))")
                times_ms.append(1000 * (time.perf_counter() - started_s))
    except (OSError, sqlite3.Error) as error:
        fix = "See that the disk is not full or read-only, and that the folder is this user's."
        return fault("commit time", f"Nothing can be written: {error}.", fix)
    usual_ms = statistics.median(times_ms)
    found = f"A commit takes {usual_ms:.1f} ms; the slowest of {COMMITS} took {max(times_ms):.1f}."
    if usual_ms > SLOW_COMMIT_MS:
        fix = f"Move the folder to a local SSD. Above {SLOW_COMMIT_MS:.0f} ms, cards show late."
        return fault("commit time", found, fix)
    return fine("commit time", found)
