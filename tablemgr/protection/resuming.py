"""The statistical detectors' memory, kept in the table's folder so that they resume at a start.

It is used only if it is whole, of this code, and of an entry that the journal still has.
Otherwise they read from the first entry, as the audit's detectors always do.
"""

import hashlib
import io
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.journal.summaries import FOLDER_NAME, checksummed, if_whole, write_derived
from tablemgr.odds.base import Odds
from tablemgr.odds.registry import odds_for
from tablemgr.protection.follow import Follower, Progress
from tablemgr.protection.pipeline import STATISTICAL, Pipeline

FILE_NAME = "detectors"
SAVE_AFTER = 2_000  # Entries. A start reads about that many again.
# A pickle can name any function. This one may name only these, and the classes of these modules.
_PLAIN = {
    "builtins": ("list", "range"),
    "collections": ("Counter", "defaultdict", "deque"),
    "functools": ("partial",),
    "msgspec._core": ("_rebuild",),
}
_OWN = (
    "tablemgr.protection.",
    "tablemgr.journal.entries.",
    "tablemgr.journal.wagers",
    "tablemgr.odds.base",
)


class Saved(Struct, frozen=True):
    made_by: str
    seq: int
    hash: str
    odds_from: lifecycle.RulesSet | None
    untold: tuple[lifecycle.AlertRaised, ...]  # Found, and not yet seen in the journal.
    pipeline: bytes


class ResumingFollower(Follower):
    def __init__(self, journal: Journal) -> None:
        super().__init__(journal, Pipeline(STATISTICAL))
        self._path = journal.path.parent / FOLDER_NAME / FILE_NAME
        self._untold: tuple[lifecycle.AlertRaised, ...] = ()
        # Whatever is wrong with the file, reading from the first entry is the cure.
        with suppress(Exception):
            self._resume(msgspec.json.decode(if_whole(self._path.read_bytes()), type=Saved))
        self._saved_seq = self.seq

    def resumed(self) -> Progress:
        """The table may have stopped before it stored these alerts."""
        return Progress(self.seq, self._untold)

    def catch_up(self, last: int | None = None) -> Iterator[Progress]:
        for progress in super().catch_up(last):
            self._untold += progress.alerts
            yield progress

    def save_if_due(self, after: int = SAVE_AFTER) -> None:
        if self.seq < self._saved_seq + after:
            return
        context, file = self.pipeline.context, io.BytesIO()
        try:
            _Pickler(file, context.odds).dump(self.pipeline)
            _Unpickler(io.BytesIO(file.getvalue()), context.odds).load()
        except (pickle.PickleError, AttributeError, TypeError):
            return  # Until a round starts under new rules, a detector holds the old odds.
        self._forget_told()
        [(_, _, digest)] = self.journal.rows(self.seq, self.seq)
        saved = Saved(
            _made_by(), self.seq, digest, context.odds_from, self._untold, file.getvalue()
        )
        write_derived(self._path, checksummed(msgspec.json.encode(saved)))
        self._saved_seq = self.seq

    def _resume(self, saved: Saved) -> None:
        found = [digest for _, _, digest in self.journal.rows(saved.seq, saved.seq)]
        if saved.made_by == _made_by() and found == [saved.hash]:
            rules = saved.odds_from
            odds = odds_for(GAMES[rules.game].from_journal(rules.rules)) if rules else Odds()
            self.pipeline = _Unpickler(io.BytesIO(saved.pipeline), odds).load()
            self.seq, self._untold = saved.seq, saved.untold

    def _forget_told(self) -> None:
        if self._untold:
            first = self._untold[0].at
            told = self.journal.among(lifecycle.AlertRaised, first=first, last=self.seq)
            reached = {one.data.detector: one.data.at for one in told}
            self._untold = tuple(
                one for one in self._untold if one.at > reached.get(one.detector, 0)
            )


def _shared(odds: Odds) -> list[object]:
    """What comes from the rules. The detectors know these by identity, so they are not copied."""
    return [odds, *(one.by for one in (odds.shoe.watched() if odds.shoe else ()))]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, odds: Odds) -> None:
        super().__init__(file)
        self._shared = _shared(odds)
        self._places = {id(one): place for place, one in enumerate(self._shared)}

    def persistent_id(self, obj: object) -> int | None:
        return self._places.get(id(obj))


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, odds: Odds) -> None:
        super().__init__(file)
        self._shared = _shared(odds)

    def persistent_load(self, pid: int) -> object:
        return self._shared[pid]

    def find_class(self, module: str, name: str) -> Any:
        if name in _PLAIN.get(module, ()):
            return super().find_class(module, name)
        if module.startswith(_OWN) and module != __name__ and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of the detectors' memory")


@cache
def _made_by() -> str:
    """Changed detectors would have drawn other conclusions from the same entries."""
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return f"{version('tablemgr')} {hashlib.sha256(code).hexdigest()}"
