"""Journals on disk, opened for one report."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput


@contextmanager
def opened(paths: Iterable[Path]) -> Iterator[list[Journal]]:
    """Each is seen as at one moment, though its table deals on."""
    journals: dict[str, Journal] = {}
    names = []
    try:
        with ExitStack() as stack:
            for path in paths:
                journal = stack.enter_context(Journal(path))
                names.append(journal.name)
                journal.db.execute("BEGIN")
                table = journal.created().table
                if other := journals.get(table):
                    raise BadInput(
                        f"{other.name} and {journal.name} are both table {table}, "
                        "which would count twice: give only the newer"
                    )
                journals[table] = journal
            yield list(journals.values())
    except sqlite3.Error as error:
        which = " or ".join(names)
        raise BadInput(f"{which}: cannot be read ({error}): run tablemgr audit") from None
