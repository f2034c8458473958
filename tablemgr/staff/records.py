"""What is kept about staff, and what the rules ask of the place that keeps it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from tablemgr.journal.entries.lifecycle import StaffEvent
from tablemgr.pit.roles import Person


class Credential(Person, frozen=True):
    pin: str  # Hashed, like the badge.
    badge: str | None
    enabled: bool


class StaffRecord(Credential, frozen=True):
    failures: int = 0
    locked_until: float = 0

    @property
    def person(self) -> Person:
        return Person(self.id, self.name, self.role)

    @property
    def credential(self) -> Credential:
        return Credential(self.id, self.name, self.role, self.pin, self.badge, self.enabled)


class StaffRecords(Protocol):
    """A table's staff.db or the floor's database, within one transaction."""

    def find(self, **wanted: object) -> list[StaffRecord]:
        """Those whose fields have these values, in the order of their ids."""

    def hold(self, staff_id: str) -> StaffRecord | None:
        """Nobody else can change it until the transaction ends."""

    def begin_change(self) -> None:
        """Called before a manager's change. Raises Refusal if none may be made here."""

    def insert(self, record: StaffRecord) -> None: ...

    def update(self, staff_id: str, **values: object) -> None: ...

    def start_session(self, digest: str, staff_id: str, now_s: float, ends_s: float) -> None:
        """It also forgets those that have run out."""

    def session(self, digest: str, now_s: float) -> Person | None:
        """Whose it is, while it lasts and they are enabled."""

    def end_session(self, digest: str) -> str | None:
        """Returns whose it was."""

    def end_sessions(self, staff_id: str) -> None: ...

    def note(self, event: StaffEvent, by: str | None = None) -> None:
        """Without `by`, the table or the floor itself says so."""

    def note_stranger(self, now_s: float, *, badge: bool) -> None:
        """An id or a badge that nobody has. It is not kept: a mistyped id may be a PIN."""

    def unknown_badges(self, since_s: float) -> int:
        """No other is noted until the transaction ends."""


Transaction = Callable[[], AbstractContextManager[StaffRecords]]
