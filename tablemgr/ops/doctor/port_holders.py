"""Which other programs have a serial port open, as far as /proc shows them to this user."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

PROCESSES = Path("/proc")


class Holder(NamedTuple):
    pid: int
    name: str


def other_holders(port: str, folder: Path) -> list[Holder]:
    """Leaves out the table that runs `folder`, its unlocker, and the maker of a pty."""
    from drivers.shoe.exclusive import UNLOCKER  # Not on Windows.

    device = os.path.realpath(port)
    holders = []
    for process in PROCESSES.glob("[0-9]*"):
        with contextlib.suppress(OSError):  # It has ended, or is another user's.
            files = _open_files(process)
            if device not in files.values() or _is_other_end(process, files, device):
                continue
            name = (process / "comm").read_text(errors="replace").strip()
            unlocker = UNLOCKER.encode() in (process / "cmdline").read_bytes()
            if not (unlocker or _runs(process, folder)):
                holders.append(Holder(int(process.name), name))
    return sorted(holders)


def _open_files(process: Path) -> dict[str, str]:
    """Paths, by descriptor."""
    files = {}
    with contextlib.suppress(OSError):
        for link in (process / "fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                files[link.name] = str(link.readlink())
    return files


def _runs(process: Path, folder: Path) -> bool:
    """A table keeps its folder open, to lock it."""
    return str(folder.resolve()) in _open_files(process).values()


def _is_other_end(process: Path, files: dict[str, str], device: str) -> bool:
    mark = f"tty-index:\t{device.removeprefix('/dev/pts/')}\n"
    masters = (descriptor for descriptor, path in files.items() if path.endswith("/ptmx"))
    return any(mark in (process / "fdinfo" / master).read_text() for master in masters)
