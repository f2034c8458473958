"""The list of staff, and a manager's changes to it."""

import re
import time
from collections.abc import Callable

from tablemgr.journal.entries.lifecycle import StaffEvent, StaffEventName, StaffRenamed
from tablemgr.pit.roles import Person, Role
from tablemgr.refusal import Refusal
from tablemgr.staff import pins
from tablemgr.staff.records import StaffRecord, StaffRecords, Transaction

STAFF_ID = re.compile(r"[a-z0-9][a-z0-9._-]{0,23}")
MOST_STAFF = 10_000  # Each table gets the floor's whole list.
SIGNS_OUT = ("pin-reset", "disabled")


class Member(Person, frozen=True):
    enabled: bool
    locked: bool
    has_badge: bool


def checked(person: Person) -> Person:
    staff_id, name = person.id.strip().lower(), person.name.strip()
    if not STAFF_ID.fullmatch(staff_id):
        raise Refusal("A staff id is 1 to 24 letters, digits, dots or dashes", "invalid")
    if not name or len(name) > 80 or not name.isprintable():
        raise Refusal("A name is 1 to 80 printable characters", "invalid")
    return Person(staff_id, name, person.role)


def _held(records: StaffRecords, staff_id: str) -> StaffRecord:
    if (record := records.hold(staff_id.strip().lower())) is None:
        raise Refusal(f"Nobody has the id {staff_id}", "not-found")
    return record


class Roster:
    def __init__(
        self, reading: Transaction, writing: Transaction, now_s: Callable[[], float] = time.time
    ) -> None:
        self._reading = reading
        self._writing = writing
        self._now_s = now_s

    def members(self) -> list[Member]:
        with self._reading() as records:
            everyone, now_s = records.find(), self._now_s()
        return [
            Member(
                one.id, one.name, one.role, one.enabled, one.locked_until > now_s, bool(one.badge)
            )
            for one in everyone
        ]

    def if_enabled(self, staff_id: str) -> Person | None:
        with self._reading() as records:
            return next((one.person for one in records.find(id=staff_id, enabled=True)), None)

    def add(self, person: Person, pin: str, by: str) -> None:
        person, hashed = checked(person), pins.hash_pin(pin)
        with self._writing() as records:
            records.begin_change()
            if records.hold(person.id):
                raise Refusal(f"The id {person.id} is taken, and ids are never used again")
            if len(records.find()) >= MOST_STAFF:
                raise Refusal(f"There can be at most {MOST_STAFF:,} staff")
            records.insert(StaffRecord(person.id, person.name, person.role, hashed, None, True))
            records.note(StaffEvent("added", person.id, person.name, person.role), by)

    def set_role(self, staff_id: str, role: Role, by: str) -> None:
        self._change(staff_id, "role-set", by, role=role)

    def rename(self, staff_id: str, name: str, by: str, reason: str, approver: str | None) -> str:
        """Correct the name of the same person. Returns the old one."""
        if not reason.strip():
            raise Refusal("A correction needs a reason", "invalid")
        with self._writing() as records:
            records.begin_change()
            old = _held(records, staff_id)
            new = checked(Person(old.id, name, old.role))
            if new.name == old.name:
                raise Refusal(f"The name is {old.name} already")
            records.update(old.id, name=new.name)
            event = StaffRenamed("renamed", old.id, new.name, old.role, old.name, reason, approver)
            records.note(event, by)
        return old.name

    def reset_pin(self, staff_id: str, pin: str, by: str) -> None:
        self._change(staff_id, "pin-reset", by, pin=pins.hash_pin(pin), failures=0, locked_until=0)

    def set_enabled(self, staff_id: str, enabled: bool, by: str) -> None:
        self._change(staff_id, "enabled" if enabled else "disabled", by, enabled=enabled)

    def set_badge(self, staff_id: str, badge: str | None, by: str) -> None:
        self._change(staff_id, "badge-set", by, badge=pins.new_badge(badge))

    def _change(self, staff_id: str, event: StaffEventName, by: str, **values: object) -> None:
        staff_id = staff_id.strip().lower()
        with self._writing() as records:
            records.begin_change()
            old = _held(records, staff_id)
            badge = values.get("badge")
            if badge and badge != old.badge and records.find(badge=badge):
                raise Refusal("That badge is someone else's")
            records.update(staff_id, **values)
            was_manager = old.role == "manager" and old.enabled
            if was_manager and not records.find(role="manager", enabled=True):
                raise Refusal("That is the last manager: add another first")
            if event in SIGNS_OUT:
                records.end_sessions(staff_id)
            (new,) = records.find(id=staff_id)
            records.note(StaffEvent(event, staff_id, new.name, new.role), by)
