"""Where audits leave their state, so that the next one can start from a verified head."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tablemgr.journal.summaries import write_derived

FOLDER_NAME = "checkpoints"
MOST_KEPT = 40  # For each table. Those that were written longest ago go first.


class Checkpoints(Protocol):
    """Losing any of them costs only time, so a failure to read or to write is not an error."""

    def seqs(self) -> list[int]: ...

    def read(self, seq: int) -> bytes | None: ...

    def write(self, day: str, seq: int, content: bytes) -> None:
        """It replaces any other from which that gaming day's audit would have started."""


class FolderCheckpoints:
    def __init__(self, table_folder: Path) -> None:
        self._folder = table_folder / FOLDER_NAME

    def seqs(self) -> list[int]:
        names = (re.fullmatch(r".*_([0-9]{1,18})", path.stem) for path in self._files("*"))
        return [int(name[1]) for name in names if name]

    def read(self, seq: int) -> bytes | None:
        for path in self._files(f"*_{seq}"):
            with suppress(OSError):
                return path.read_bytes()
        return None

    def write(self, day: str, seq: int, content: bytes) -> None:
        path = self._folder / f"{day}_{seq}.json"
        if not write_derived(path, content):
            return
        with suppress(OSError):
            by_age = sorted(self._files("*"), key=lambda one: one.stat().st_mtime_ns)
            for old in {*by_age[:-MOST_KEPT], *self._files(f"{day}_*")} - {path}:
                old.unlink()

    def _files(self, pattern: str) -> list[Path]:
        with suppress(OSError):
            return list(self._folder.glob(f"{pattern}.json"))
        return []
