"""Checks PINs and badges, and keeps sessions."""

import hashlib
import math
import secrets
import time
from collections.abc import Callable

from tablemgr.journal.entries.lifecycle import StaffEvent
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.staff import pins
from tablemgr.staff.records import StaffRecord, StaffRecords, Transaction
from tablemgr.table.commands.base import Approval

TRIES = 5
LOCKOUT_S = 15 * 60
SESSION_S = 12 * 60 * 60


class Credentials:
    def __init__(
        self, reading: Transaction, writing: Transaction, now_s: Callable[[], float] = time.time
    ) -> None:
        self._reading = reading
        self._writing = writing
        self._now_s = now_s

    def check_pin(self, staff_id: str, pin: str) -> Person:
        """Each wrong PIN counts toward a lockout, whether it was to sign in or to approve."""
        with pins.turn():
            # Counted before it is judged, or a full disk or many workers would give more tries.
            with self._writing() as records:
                record = self._count_try(records, staff_id.strip().lower())
            right = pins.matches(record.pin if record else None, pin)
            with self._writing() as records:
                if record is None:
                    records.note_stranger(self._now_s(), badge=False)
                elif not record.enabled:
                    records.note(_tried_while_disabled(record))
                elif right:
                    records.update(record.id, failures=0, locked_until=0)
                    return record.person
                else:
                    records.note(StaffEvent("sign-in-failed", record.id))
                    if record.failures + 1 >= TRIES:
                        records.note(StaffEvent("locked", record.id))
        raise Refusal("The id or the PIN is wrong", "signed-out")

    def check_badge(self, badge: str) -> Person:
        with pins.turn():
            hashed = pins.hash_badge(badge)
        now_s = self._now_s()
        with self._writing() as records:
            if records.unknown_badges(now_s - LOCKOUT_S) >= TRIES:
                raise Refusal("Too many unknown badges: use an id and a PIN", "locked")
            for holder in records.find(badge=hashed, enabled=True):
                if holder.locked_until <= now_s:
                    return holder.person
            if disabled := records.find(badge=hashed, enabled=False):
                # A try is counted, so that one badge cannot fill the journal.
                self._count_try(records, disabled[0].id)
                records.note(_tried_while_disabled(disabled[0]))
            else:
                records.note_stranger(now_s, badge=True)
        raise Refusal("That badge is not known", "signed-out")

    def approver(self, approval: Approval) -> Person:
        try:
            if approval.staff and approval.pin:
                return self.check_pin(approval.staff, approval.pin)
            if approval.badge:
                return self.check_badge(approval.badge)
        except Refusal as refusal:
            # The approver's mistake must not look as if the sender were signed out.
            code = "forbidden" if refusal.code == "signed-out" else refusal.code
            raise Refusal(refusal.message, code) from None
        raise Refusal("An approval is an id and a PIN, or a badge's code", "invalid")

    def sign_in(self, staff_id: str, pin: str) -> tuple[str, Person]:
        """A new session's token, and whose it is."""
        person, token = self.check_pin(staff_id, pin), secrets.token_urlsafe(32)
        now_s = self._now_s()
        with self._writing() as records:
            records.start_session(token_digest(token), person.id, now_s, now_s + SESSION_S)
            records.note(StaffEvent("signed-in", person.id, person.name, person.role), person.id)
        return token, person

    def signed_in(self, token: str) -> Person | None:
        with self._reading() as records:
            return records.session(token_digest(token), self._now_s())

    def sign_out(self, token: str) -> None:
        with self._writing() as records:
            if staff_id := records.end_session(token_digest(token)):
                records.note(StaffEvent("signed-out", staff_id), staff_id)

    def _count_try(self, records: StaffRecords, staff_id: str) -> StaffRecord | None:
        """The record as it was before."""
        record = records.hold(staff_id)
        if record is None:
            return None
        if (left_s := record.locked_until - self._now_s()) > 0:
            wait = f"{math.ceil(left_s / 60)} minutes" if left_s > 60 else "a minute"
            raise Refusal(f"Too many wrong PINs. Wait {wait}, or have a manager reset it", "locked")
        if record.failures + 1 >= TRIES:
            records.update(staff_id, failures=0, locked_until=self._now_s() + LOCKOUT_S)
        else:
            records.update(staff_id, failures=record.failures + 1)
        return record


def _tried_while_disabled(record: StaffRecord) -> StaffEvent:
    return StaffEvent("tried-while-disabled", record.id, record.name)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
