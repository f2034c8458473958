"""The staff of the whole casino. Every worker and host sees the same sessions and failures."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, func, insert, select, update

from tablemgr.floor import logbook
from tablemgr.floor.database import Database
from tablemgr.floor.link import orders, versions
from tablemgr.floor.schema import floor, log, sessions, staff
from tablemgr.journal.entries.lifecycle import StaffEvent, StaffEventName
from tablemgr.pit.roles import Person
from tablemgr.staff.records import Credential, StaffRecord, StaffRecords
from tablemgr.staff.roster import Roster
from tablemgr.staff.sign_in import Credentials

_UNKNOWN_BADGE = "An unknown badge was shown"
_WORDS: dict[StaffEventName, str] = {
    "signed-in": "Signed in",
    "signed-out": "Signed out",
    "sign-in-failed": "A wrong PIN for {staff}",
    "tried-while-disabled": "{staff} is disabled, and was refused",
    "locked": "Locked {staff} out",
    "added": "Added {role} {staff}, {name}",
    "renamed": "Renamed {staff} from {old} to {name}: {reason}. Approved by {approver}",
    "role-set": "Set the role {role} for {staff}",
    "pin-reset": "Reset the PIN of {staff}",
    "badge-set": "Changed the badge of {staff}",
    "disabled": "Disabled {staff}",
    "enabled": "Enabled {staff}",
}
_RECORDS = select(*(staff.c[name] for name in StaffRecord.__struct_fields__)).order_by(staff.c.id)


def credentials_check(database: Database) -> Credentials:
    return Credentials(partial(_within, database.reading), partial(_within, database.writing))


def roster(db: Connection) -> Roster:
    """It works in its caller's transaction."""
    records: StaffRecords = _Records(db)
    return Roster(lambda: nullcontext(records), lambda: nullcontext(records))


def set_up_floor(db: Connection, manager: Person, pin: str, *, training: bool) -> bool:
    """Start a floor, with its first manager. False if it has been started already."""
    if db.execute(select(floor.c.staff_version).with_for_update()).scalar_one():
        return False
    db.execute(update(floor).values(training=training))
    roster(db).add(manager, pin, "@console")
    return True


def credentials(db: Connection) -> list[Credential]:
    return [one.credential for one in _Records(db).find()]


@contextmanager
def _within(
    transaction: Callable[[], AbstractContextManager[Connection]],
) -> Iterator[StaffRecords]:
    with transaction() as db:
        yield _Records(db)


class _Records:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def find(self, **wanted: object) -> list[StaffRecord]:
        return [StaffRecord(*row) for row in self._db.execute(_RECORDS.filter_by(**wanted))]

    def hold(self, staff_id: str) -> StaffRecord | None:
        row = self._db.execute(_RECORDS.filter_by(id=staff_id).with_for_update()).first()
        return StaffRecord(*row) if row else None

    def begin_change(self) -> None:
        versions.advance(self._db, "staff_version")

    def insert(self, record: StaffRecord) -> None:
        self._db.execute(insert(staff).values(asdict(record)))

    def update(self, staff_id: str, **values: object) -> None:
        self._db.execute(update(staff).filter_by(id=staff_id).values(values))
        if values.keys() & {"role", "pin", "badge"} or values.get("enabled") is False:
            orders.withdraw(self._db, staff_id)

    def start_session(self, digest: str, staff_id: str, now_s: float, ends_s: float) -> None:
        self._db.execute(delete(sessions).where(sessions.c.expires < now_s))
        self._db.execute(insert(sessions).values(token=digest, staff=staff_id, expires=ends_s))

    def session(self, digest: str, now_s: float) -> Person | None:
        who = select(staff.c.id, staff.c.name, staff.c.role).where(staff.c.enabled)
        live = (sessions.c.token == digest) & (sessions.c.expires > now_s)
        row = self._db.execute(who.where(sessions.c.staff == staff.c.id, live)).first()
        return Person(*row) if row else None

    def end_session(self, digest: str) -> str | None:
        ended = delete(sessions).filter_by(token=digest).returning(sessions.c.staff)
        return self._db.scalars(ended).first()

    def end_sessions(self, staff_id: str) -> None:
        self._db.execute(delete(sessions).filter_by(staff=staff_id))

    def note(self, event: StaffEvent, by: str | None = None) -> None:
        logbook.note(self._db, by or logbook.ACTOR, _WORDS[event.event].format(**asdict(event)))

    def note_stranger(self, now_s: float, *, badge: bool) -> None:
        if badge:
            logbook.note(self._db, logbook.ACTOR, _UNKNOWN_BADGE)

    def unknown_badges(self, since_s: float) -> int:
        self._db.execute(select(floor.c.id).with_for_update())
        recent = (log.c.time > since_s) & (log.c.text == _UNKNOWN_BADGE)
        return self._db.execute(select(func.count()).where(recent)).scalar_one()
