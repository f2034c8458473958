"""Alerts as the audit's warnings. They are a matter of chance, so they never fail an audit."""

from typing import Any

from msgspec.structs import asdict

from tablemgr.journal.entries import Data, Entry
from tablemgr.protection.pipeline import Pipeline

MOST_LISTED = 2_000


class AuditWarnings:
    """Give `see` each entry of one journal, in order."""

    def __init__(self) -> None:
        self.warnings: list[dict[str, Any]] = []
        self._unlisted = self._skipped = 0
        self._pipeline = Pipeline()

    def see(self, entry: Entry[Data]) -> None:
        try:
            alerts = self._pipeline.see(entry)
        except Exception:
            # A damaged journal can break a detector, and that must not stop the audit.
            self._skipped += 1
            return
        for alert in alerts:
            if len(self.warnings) < MOST_LISTED:
                where = {"table": self._pipeline.context.table, "time": entry.time}
                self.warnings.append(where | asdict(alert))
            else:
                self._unlisted += 1

    def notes(self) -> list[str]:
        counts = {
            "Entries that the fraud detectors could not follow": self._skipped,
            "Further warnings, not listed": self._unlisted,
        }
        return [f"{what}: {count:,}" for what, count in counts.items() if count]
