"""Making a file or a folder whole, or not at all."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablemgr.journal.writer import StorageError
from tablemgr.refusal import BadInput


@contextmanager
def in_one_step(target: Path) -> Iterator[Path]:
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
