"""A new box takes a dead one's place, from the floor's copy."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import FILE_NAME, Journal
from tablemgr.link import wire
from tablemgr.link.client import Connection, FloorAddress, enrol
from tablemgr.ops.restore import NotVerified, Restored, restore_folder
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service import settings


def replace_box(folder: Path, link: FloorAddress, code: str, reason: str) -> Restored:
    """Fetch, audit, start an epoch under a new key, and enrol that key in place of the old."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise BadInput(f"{folder}: already exists, and nothing is ever overwritten")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetched-", dir=folder.parent) as scratch:
            last = _fetch(link, code.strip(), Path(scratch) / FILE_NAME)
            files = {settings.FILE_NAME: last.settings.encode()} if last.settings else {}
            with Journal(Path(scratch)) as copy:
                copy.name = f"The floor's copy of {last.table}"
                done = restore_folder(
                    copy,
                    folder,
                    manager=last.manager,
                    reason=reason,
                    files=files,
                    fingerprints=_keys(copy),
                    epoch=last.epoch or None,
                    role_is_checked=True,
                )
    except (OSError, sqlite3.Error) as error:
        raise BadInput(f"{folder}: was not made: {error}") from None
    except NotVerified as error:
        raise BadInput(f"The floor's copy does not verify: {error}") from None
    try:
        enrol(folder, link, code)
    except (BadInput, Refusal) as error:
        raise BadInput(f"{folder} is restored, but run tablemgr floor enrol: {error}") from None
    return done


def _keys(copy: Journal) -> list[str]:
    """The floor took each key in only with a manager's code. This copy has no index to ask."""
    declaring = (lifecycle.TableCreated, lifecycle.EpochStarted)
    every = (entry.data for entry in copy.entries())
    return [chain.fingerprint(one.public_key) for one in every if isinstance(one, declaring)]


def _fetch(link: FloorAddress, code: str, path: Path) -> wire.Page:
    seq, head = 0, chain.GENESIS
    with closing(Connection(link)) as floor, closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE entries (seq INTEGER PRIMARY KEY, body TEXT, hash TEXT)")
        while (page := floor.call("copy", wire.Fetch(code, seq), wire.Page)).entries:
            for body in page.entries:
                seq, head = seq + 1, chain.link(head, body.encode())
                db.execute("INSERT INTO entries VALUES (?, ?, ?)", (seq, body, head))
        db.commit()
    if page.head != wire.Point(seq, head):
        raise BadInput("The floor's copy does not lead to its own head: run tablemgr floor audit")
    return page
