"""The staff that a table gets from the floor, and who may change them meanwhile."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import asdict, astuple, replace

from tablemgr.journal.entries.lifecycle import StaffEvent, StaffEventName, StaffRenamed
from tablemgr.refusal import Refusal
from tablemgr.staff.records import Credential, StaffRecord, StaffRecords
from tablemgr.staff.roster import SIGNS_OUT

LINK_FILE = "floor.toml"
# Its time is that of the last contact. A file, because the command line must see it too.
CONTACT_FILE = "floor.seen"
CUT_OFF_S = 60
ACTOR = "@floor"


def replace_staff(records: StaffRecords, listed: Sequence[Credential], keep_own: bool) -> None:
    """The floor's list replaces the table's. Whoever is not on it is disabled, or else kept."""
    own = {one.id: one.credential for one in records.find()}
    wanted = {one.id: one for one in listed}
    for one in () if keep_own else own.values():
        wanted.setdefault(one.id, replace(one, badge=None, enabled=False))
    for one in wanted.values():
        if one != own.get(one.id):
            _copy(records, own.get(one.id), one)


def _copy(records: StaffRecords, old: Credential | None, new: Credential) -> None:
    for holder in records.find(badge=new.badge) if new.badge else ():
        records.update(holder.id, badge=None)
    if old:
        records.update(new.id, **asdict(new))
    else:
        records.insert(StaffRecord(*astuple(new)))
    if old and old.name != new.name:
        # A PIN's hash is salted, so one that stays the same is the same person's.
        how: StaffEventName = "renamed" if old.pin == new.pin else "replaced"
        records.note(StaffRenamed(how, new.id, new.name, new.role, old.name), ACTOR)
    for event in _changes(old, new):
        if event == "pin-reset":
            records.update(new.id, failures=0, locked_until=0)
        if event in SIGNS_OUT:
            records.end_sessions(new.id)
        records.note(StaffEvent(event, new.id, new.name, new.role), ACTOR)


def _changes(old: Credential | None, new: Credential) -> Iterator[StaffEventName]:
    """What the journal is told when one replaces the other."""
    if old is None:
        yield "added"
        old = Credential(new.id, new.name, new.role, new.pin, None, True)
    if old.role != new.role:
        yield "role-set"
    if old.pin != new.pin:
        yield "pin-reset"
    if old.badge != new.badge:
        yield "badge-set"
    if old.enabled != new.enabled:
        yield "enabled" if new.enabled else "disabled"


def check_may_change(folder: Path) -> None:
    """Staff are the floor's to manage, but a table that is cut off must be able to go on."""
    try:
        silent_s = time.time() - (folder / CONTACT_FILE).stat().st_mtime
    except OSError:
        return
    if (folder / LINK_FILE).exists() and 0 <= silent_s < CUT_OFF_S:
        raise Refusal(
            "This table's staff are managed on the floor: make the change there. It can be made "
            f"here once the table has been cut off for {CUT_OFF_S} seconds, until the link is back"
        )
