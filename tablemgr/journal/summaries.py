"""Where reports keep what they have added up. It can all be made again from the entries."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol

FOLDER_NAME = "summaries"


class Summaries(Protocol):
    """One for each year. Losing any costs only time, so a failure to write is not an error."""

    how_to_delete: str

    def years(self) -> list[int]: ...

    def read(self, year: int) -> bytes | None: ...

    def write(self, year: int, content: bytes) -> None: ...


class FolderSummaries:
    def __init__(self, table_folder: Path) -> None:
        self._folder = table_folder / FOLDER_NAME
        self.how_to_delete = f"delete {self._folder}"

    def years(self) -> list[int]:
        with suppress(OSError):
            return sorted(int(path.name) for path in self._folder.glob("[1-9][0-9][0-9][0-9]"))
        return []

    def read(self, year: int) -> bytes | None:
        with suppress(OSError):
            return (self._folder / str(year)).read_bytes()
        return None

    def write(self, year: int, content: bytes) -> None:
        write_derived(self._folder / str(year), content)


def write_derived(path: Path, content: bytes) -> bool:
    """Write a file, whole or not at all, in a folder of its own inside a table's folder."""
    with suppress(OSError):
        # Files of another user's, such as root's, would lock the table's own process out.
        if os.name == "posix" and path.parent.parent.stat().st_uid != os.geteuid():
            return False
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            Path(scratch, "new").write_bytes(content)
            Path(scratch, "new").replace(path)
        return True
    return False


def checksummed(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode() + b"\n" + body


def if_whole(content: bytes | None) -> bytes:
    """What was checksummed, or nothing if it is damaged."""
    body = (content or b"").partition(b"\n")[2]
    return body if checksummed(body) == content else b""
