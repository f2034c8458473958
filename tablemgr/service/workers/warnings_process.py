"""The child process that runs the detectors beside a long audit. It answers once, in JSON."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from tablemgr.journal.reader import Journal
from tablemgr.journal.record import LAST, Record
from tablemgr.refusal import BadInput
from tablemgr.service.workers.child import follow_parent, run_child, start_child, tell_parent

PROGRESS_EVERY = 10_000
Warnings = list[dict[str, Any]]
Found = tuple[Warnings, list[str]]  # With the notes.


def find_warnings(record: Record, last: int, done: Callable[[int], object]) -> Found:
    # The detectors load the table's own rules, which the audit itself never does.
    from tablemgr.protection.audit_warnings import AuditWarnings

    audit_warnings = AuditWarnings()
    for entry in record.entries(1, last):
        audit_warnings.see(entry)
        if not entry.seq % PROGRESS_EVERY:
            done(entry.seq)
    return audit_warnings.warnings, audit_warnings.notes()


@contextmanager
def finding_in_child(path: Path) -> Iterator[Callable[[], Found | None]]:
    """Yields a wait for the child's answer, which gives None if it has failed."""
    with start_child(__name__, path) as child:

        def answer() -> Found | None:
            try:
                return msgspec.json.decode(child.stdout.read() if child.stdout else b"", type=Found)
            except ValueError:
                return None

        try:
            yield answer
        finally:
            child.kill()


def main() -> None:
    follow_parent(lambda _: None)
    # The audit says what is wrong with a journal that cannot be read.
    with suppress(BadInput), Journal(Path(sys.argv[1])) as journal:
        tell_parent(msgspec.json.encode(find_warnings(journal, LAST, lambda _: None)))


if __name__ == "__main__":
    run_child(main, "The fraud detectors")
