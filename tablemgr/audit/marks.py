"""Reports find entries through the index of marks, which no seal covers. Does it agree?"""

from collections.abc import Iterable
from typing import Any

from tablemgr.audit.findings import Log
from tablemgr.journal.entries import Entry
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import Record

Mark = tuple[int, str, str, int | None]  # Seq, kind, time and round.
ADVICE = "so reports may be wrong. `tablemgr doctor --mend` rebuilds it"


def stored_marks(record: Record, log: Log) -> Iterable[Mark] | None:
    """None unless the record is a file with an index."""
    if not isinstance(record, Journal):
        return None
    marks = record.marks_table
    if not record.db.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", (marks,)).fetchall():
        return None
    if record.db.execute(f"PRAGMA integrity_check({marks})").fetchall() != [("ok",)]:
        log.find("index", f"The index is damaged, {ADVICE}")
    return record.db.execute(f"SELECT seq, kind, time, round FROM {marks} ORDER BY seq")


def marks_between(record: Record, first: int, last: int) -> Iterable[Mark] | None:
    if not isinstance(record, Journal):
        return None
    select = f"SELECT seq, kind, time, round FROM {record.marks_table}"
    return record.db.execute(f"{select} WHERE seq BETWEEN ? AND ? ORDER BY seq", (first, last))


class Marks:
    def __init__(self, log: Log, stored: Iterable[Mark] | None) -> None:
        self.log = log
        self.stored = None if stored is None else iter(stored)

    def see(self, entry: Entry[Any]) -> None:
        """Each entry that is not routine. One finding is enough: the cure is the same."""
        if self.stored is not None:
            mark = (entry.seq, entry.data.kind, entry.time, getattr(entry.data, "round", None))
            if tuple(next(self.stored, ())) != mark:
                self.log.find("index", f"The index differs from the entries here, {ADVICE}")
                self.stored = None

    def end(self) -> None:
        if self.stored is not None and (extra := next(self.stored, None)):
            why = "The index lists an entry that is not there: the journal may have been cut off"
            self.log.find("index", why, seq=extra[0])
