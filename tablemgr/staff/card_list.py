"""A table's copy of the players' list, read by its reports."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from pathlib import Path

from tablemgr.journal.reader import Journal
from tablemgr.reports.reading.journals import opened
from tablemgr.staff.database import FILE_NAME
from tablemgr.staff.players import Player


def card_list(find: Callable[[str], Player | None]) -> Callable[[str, str], str]:
    """For `Record.card_list`. It looks each card up once."""
    found = cache(find)
    return lambda card, time: player.name_at(time) if (player := found(card)) else ""


@contextmanager
def opened_with_names(paths: Iterable[Path]) -> Iterator[list[Journal]]:
    """A journal away from its folder has only the names that were recorded in it."""
    with opened(paths) as journals, ExitStack() as stack:
        for journal in journals:
            if (path := journal.path.with_name(FILE_NAME)).is_file():
                journal.card_list = card_list(partial(_find, _reader(stack, path)))
        yield journals


def _reader(stack: ExitStack, path: Path) -> Callable[[], sqlite3.Connection]:
    uri = f"{path.resolve().as_uri()}?mode=ro"
    return cache(lambda: stack.enter_context(closing(sqlite3.connect(uri, uri=True))))


def _find(db: Callable[[], sqlite3.Connection], card: str) -> Player | None:
    try:
        row = db().execute("SELECT * FROM players WHERE card = ?", (card,)).fetchone()
    except sqlite3.Error:
        return None  # A staff.db that cannot be read must not keep anyone from the figures.
    return Player.stored(*row) if row else None
