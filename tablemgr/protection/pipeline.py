"""Detectors, run over a journal's entries. The same entries always give the same alerts."""

from collections.abc import Sequence

from tablemgr.journal.entries import Data, Entry
from tablemgr.odds.base import Odds
from tablemgr.protection.corrections import Corrections
from tablemgr.protection.counting import Counting
from tablemgr.protection.detector import Alert, Detector, Handler
from tablemgr.protection.hole_card import HoleCard
from tablemgr.protection.missing import MissingCard
from tablemgr.protection.results import Results
from tablemgr.protection.shortages import ShortDrop, ShortTray
from tablemgr.protection.side_bets import SideBets
from tablemgr.protection.slugs import Slugs
from tablemgr.protection.table_context import TableContext
from tablemgr.protection.unshuffled import Unshuffled

# These need only this shoe and the last. The others need all that came before.
ORDER: tuple[type[Detector], ...] = (Unshuffled, Slugs)
STATISTICAL: tuple[type[Detector], ...] = (
    MissingCard,
    Counting,
    Results,
    SideBets,
    HoleCard,
    ShortTray,
    ShortDrop,
    Corrections,
)


def unavailable(odds: Odds) -> list[str]:
    """The names of the detectors that raise nothing in a game with these odds."""
    return [detector.name for detector in ORDER + STATISTICAL if not detector.works_with(odds)]


class Pipeline:
    def __init__(self, detectors: Sequence[type[Detector]] = ORDER + STATISTICAL) -> None:
        self.context = TableContext()
        self.detectors = [detector(self.context) for detector in detectors]
        self._connect()

    def __getstate__(self) -> tuple[TableContext, list[Detector]]:
        return self.context, self.detectors

    def __setstate__(self, state: tuple[TableContext, list[Detector]]) -> None:
        self.context, self.detectors = state
        self._connect()

    def _connect(self) -> None:
        self._handlers: dict[type[Data], list[Handler]] = {
            kind: [handler] for kind, handler in self.context.handlers().items()
        }
        for detector in self.detectors:
            for kind, handler in detector.handlers().items():
                self._handlers.setdefault(kind, []).append(handler)

    def see(self, entry: Entry[Data]) -> tuple[Alert, ...]:
        alerts: tuple[Alert, ...] = ()
        for handler in self._handlers.get(type(entry.data), ()):
            if alert := handler(entry):
                alerts += (alert,)
        return alerts
