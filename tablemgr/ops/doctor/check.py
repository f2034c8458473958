"""One line of the doctor's report."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from tablemgr.refusal import BadInput
from tablemgr.service.folder import locked


class Check(Struct, frozen=True):
    subject: str
    verdict: Literal["ok", "note", "fault"]  # A note is advice: the table can run.
    found: str
    fix: str = ""


def fine(subject: str, found: str) -> Check:
    return Check(subject, "ok", found)


def note(subject: str, found: str, fix: str) -> Check:
    return Check(subject, "note", found, fix)


def fault(subject: str, found: str, fix: str) -> Check:
    return Check(subject, "fault", found, fix)


def is_running(folder: Path) -> bool:
    """The lock is let go at once: holding it would keep the table from starting."""
    try:
        with locked(folder):
            return False
    except BadInput:
        return True
