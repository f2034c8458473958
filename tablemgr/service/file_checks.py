"""Damage to a table's files: mended or refused at the start, and looked for while it runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tablemgr.journal import damage
from tablemgr.journal.reader import FILE_NAME, Journal
from tablemgr.journal.writer import JournalWriter, StorageError, rebuild_file
from tablemgr.refusal import BadInput
from tablemgr.service.folder import load_key, replace_private
from tablemgr.staff import damage as staff_damage
from tablemgr.staff import database as staff

EVERY_S = 6 * 60 * 60
RESTART = "Restart the table between rounds, which mends it"

log = logging.getLogger(__name__)


def sound_journal(folder: Path, *, rebuild: bool = False) -> JournalWriter:
    """A long journal is not read through here, as a table must start quickly."""
    key = load_key(folder)
    try:
        journal = JournalWriter(folder, key)
    except BadInput:
        # Damage can pass for something else, such as a later format.
        with Journal(folder) as unusable:
            if what := damage.examine(unusable).to_entries:
                raise _lost(folder, what) from None
        raise
    try:
        found = damage.examine(journal) if rebuild or damage.is_short(journal) else damage.Damage()
        if found.to_entries:
            raise _lost(folder, found.to_entries)
        if rebuild or found.to_indexes:
            journal.rebuild()
    except StorageError as error:
        journal.close()
        raise BadInput(f"{journal.path}: its indexes cannot be rebuilt: {error}") from None
    except BaseException:
        journal.close()
        raise
    return journal


def _lost(folder: Path, what: str) -> BadInput:
    return BadInput(f"{folder / FILE_NAME}: {what}. {damage.LOST_ENTRIES}")


def mend_staff(folder: Path) -> None:
    path = folder / staff.FILE_NAME
    match staff_damage.condition(path):
        case "lost":
            raise BadInput(f"{path}: the staff in it are damaged. {staff_damage.LOST_STAFF}")
        case "mendable":
            try:
                replace_private(path, staff_damage.mended(path))
            except OSError as error:
                raise BadInput(f"{path}: is damaged, and cannot be mended: {error}") from None
            log.warning("%s was damaged, and is made anew: everyone signs in again", path)


class FileWatch:
    """Finds damage where play never reads. SQLite does the work, outside the interpreter."""

    def __init__(self, folder: Path) -> None:
        self.problems: list[str] = []
        self._folder = folder
        self._ended = threading.Event()

    def look(self) -> None:
        problems = [problem for problem in (self._of_journal(), self._of_staff()) if problem]
        for problem in problems:
            log.error("%s", problem)
        self.problems = problems

    @contextmanager
    def running(self, *, at_once: bool) -> Iterator[None]:
        def work() -> None:
            if at_once:
                self.look()
            while not self._ended.wait(EVERY_S):
                self.look()

        # It only reads, so a stop need not wait for it.
        threading.Thread(target=work, name="file-watch", daemon=True).start()
        try:
            yield
        finally:
            self._ended.set()

    def _of_journal(self) -> str:
        try:
            with closing(Journal(self._folder)) as journal:
                if damage.passes(journal.db, "quick_check"):
                    return ""
                entries_are_whole = damage.passes(journal.db, "quick_check(entries)")
        except BadInput as error:
            return f"{error}."
        if not entries_are_whole:
            return f"The entries in {FILE_NAME} are damaged. {damage.LOST_ENTRIES}."
        with suppress(OSError):
            rebuild_file(self._folder / FILE_NAME).touch(mode=0o600)
        return f"An index in {FILE_NAME} is damaged. {RESTART}."

    def _of_staff(self) -> str:
        match staff_damage.condition(self._folder / staff.FILE_NAME):
            case "lost":
                return f"The staff in {staff.FILE_NAME} are damaged. {staff_damage.LOST_STAFF}."
            case "mendable":
                return f"{staff.FILE_NAME} is damaged. {RESTART}."
        return ""
