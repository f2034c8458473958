"""What staff ask of the floor itself. A command's docstring goes into the API document."""

import time
from contextlib import suppress
from typing import Annotated

from msgspec import Meta
from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from tablemgr.floor import logbook
from tablemgr.floor.command_base import FloorCommand, required
from tablemgr.floor.database import Database
from tablemgr.floor.link import enrolment, orders, versions
from tablemgr.floor.people import players
from tablemgr.floor.people.staff import credentials_check, roster
from tablemgr.floor.pit import limits
from tablemgr.floor.register import commands as register_commands
from tablemgr.floor.register import lines
from tablemgr.floor.schema import receipts, waiting
from tablemgr.link.wire import TableId
from tablemgr.pit.roles import EVERYONE, SUPERVISORS, Person
from tablemgr.refusal import Refusal
from tablemgr.staff.commands import STAFF_COMMANDS, StaffCommand, second_overseer
from tablemgr.table.commands.base import Command, Name, Text, Word
from tablemgr.table.commands.limits import LimitChange

MOST_WAITING = 100


class IssueCode(FloorCommand, frozen=True, kw_only=True):
    """A one-time code with which a table enrols, or a new box replaces it."""

    name = "issue-code"
    table: TableId

    def act(self, db: Connection, by: str) -> str:
        code = enrolment.issue_code(db, self.table, by)
        return f"Table {self.table}'s code, good once within an hour: {code}"


class RevokeTable(FloorCommand, frozen=True, kw_only=True):
    """Refuse a table's key from now on. The floor keeps its copy."""

    name = "revoke-table"
    table: TableId
    reason: Text

    def act(self, db: Connection, by: str) -> None:
        enrolment.revoke(db, self.table, by, required(self.reason, "Revoking needs a reason"))


class ClearAlarm(FloorCommand, frozen=True, kw_only=True):
    """Clear an alarm, with a note. It comes back if its cause is still there."""

    name = "clear-alarm"
    table: TableId
    kind: logbook.AlarmKind
    note: Text

    def act(self, db: Connection, by: str) -> None:
        finding = required(self.note, "An alarm is cleared with a note of what was found")
        logbook.clear_alarm(db, self.table, self.kind, by, finding)


class SetPlayer(FloorCommand, frozen=True, kw_only=True):
    """Add or rename a player. An empty name removes them."""

    name = "set-player"
    roles = SUPERVISORS | {"cashier"}
    player: Word
    player_name: Name

    def act(self, db: Connection, by: str) -> str:
        player = players.checked(self.player, self.player_name)
        old = players.name_of(db, player.card)
        if not player.name and (listed := players.find(db, player.card)) and listed.excluded:
            raise Refusal(f"{old} is excluded, and stays on the list until that is lifted")
        # Markers go by the card, so its next holder would be shown as owing them.
        if old and not player.name and (owed := lines.numbers_owed(db, player.card)):
            markers = ", ".join(owed)
            raise Refusal(f"{old} stays on the list until their markers are repaid: {markers}")
        players.put(db, [player], by)
        now = f"Card {player.card} is {player.name or 'removed'}"
        return f"{now}, and was {old}." if old not in ("", player.name) else f"{now}."


class AddPlayer(FloorCommand, frozen=True, kw_only=True):
    """Add a player, with a card that is nobody else's."""

    name = "add-player"
    roles = SetPlayer.roles
    player: Word
    player_name: Name

    def act(self, db: Connection, by: str) -> str:
        player = players.checked(self.player, required(self.player_name, "A player needs a name"))
        versions.advance(db, "players_version", 0)  # Locks the list against another like this.
        if holder := players.name_of(db, player.card):
            raise Refusal(f"Card {player.card} is {holder}'s: check the number")
        players.put(db, [player], by)
        return f"Added {player.name}, with card {player.card}."


class RenamePlayer(FloorCommand, frozen=True, kw_only=True):
    """Correct a player's name, with a second signer. It is corrected in every report."""

    name = "rename-player"
    roles = SetPlayer.roles
    player: Word
    player_name: Name
    reason: Text

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        player = players.checked(self.player, required(self.player_name, "A player needs a name"))
        reason = required(self.reason, "A correction needs a reason")
        if not (old := players.name_of(db, player.card)):
            raise Refusal(f"Card {player.card} is not on the list", "not-found")
        if old == player.name:
            raise Refusal(f"The name is {old} already")
        players.put(db, [player], by, f": {reason}. Approved by {second_overseer(by, approver).id}")
        return f"Card {player.card} is {player.name}, not {old}."


class JoinWaiting(FloorCommand, frozen=True, kw_only=True):
    """Put someone on the waiting list for poker: by name, or by a card number that is known."""

    name = "join-waiting"
    roles = SUPERVISORS
    who: Name
    wants: Name = ""

    def act(self, db: Connection, by: str) -> str:
        who = required(self.who, "The waiting list needs a name or a card number")
        if db.execute(select(func.count(waiting.c.id))).scalar_one() >= MOST_WAITING:
            raise Refusal(f"The waiting list is full, at {MOST_WAITING}")
        row = {"id": self.id, "name": players.name_of(db, who) or who, "wants": self.wants.strip()}
        db.execute(insert(waiting).values(**row, since=time.time()))
        return f"{row['name']} is on the waiting list."


class LeaveWaiting(FloorCommand, frozen=True, kw_only=True):
    """Take someone off the waiting list. `place` is the id of the command that put them on it."""

    name = "leave-waiting"
    roles = SUPERVISORS
    place: Word

    def act(self, db: Connection, by: str) -> None:
        if not db.execute(delete(waiting).filter_by(id=self.place)).rowcount:
            raise Refusal("They are no longer on the waiting list", "not-found")


class SetLimits(LimitChange, frozen=True, kw_only=True):
    """Send `set-limits` to each of these tables, or to none if it does not fit one of them."""

    name = "set-limits"
    roles = SUPERVISORS
    tables: Annotated[list[TableId], Meta(min_length=1, max_length=500)]


class DismissAnswers(FloorCommand, frozen=True, kw_only=True):
    """Take the tables' late answers off the sender's pages."""

    name = "dismiss-answers"
    roles = EVERYONE

    def act(self, db: Connection, by: str) -> None:
        orders.mark_seen(db, by)


COMMANDS: dict[str, type[FloorCommand | SetLimits | StaffCommand]] = {
    SetLimits.name: SetLimits,
    **{command.name: command for command in FloorCommand.__subclasses__()},
    **register_commands.COMMANDS,
    **STAFF_COMMANDS,
}


def run(
    database: Database, command: FloorCommand | SetLimits | StaffCommand, person: Person
) -> str:
    """Returns the message for its sender. A retry gets the first answer."""
    digest, approver = command.digest(person.id), _approver(database, command)
    with suppress(_Retry), database.writing() as db:
        try:
            # First, so that a retry which overlaps this waits here for its outcome.
            db.execute(insert(receipts).values(id=command.id, digest=digest, message=""))
        except IntegrityError:
            raise _Retry from None
        if isinstance(command, StaffCommand):
            command.change(roster(db), person.id, approver)
            kept = message = command.receipt()
        elif isinstance(command, SetLimits):
            kept = message = limits.send(db, command, command.tables, person)
        else:
            kept = message = command.act_signed(db, person.id, approver) or ""
        if isinstance(command, IssueCode):
            kept = "A code is shown only once: issue another"
        db.execute(update(receipts).filter_by(id=command.id).values(message=kept))
        return message
    with database.reading() as db:
        earlier = db.execute(select(receipts).filter_by(id=command.id)).one()
    if earlier.digest != digest:
        raise Refusal("Another command had this id: make a new one", "id-reused")
    return str(earlier.message)


class _Retry(Exception):
    """The command's id has a receipt already."""


def _approver(database: Database, command: Command) -> Person | None:
    """A retry spends no credentials."""
    if command.approval is None:
        return None
    with database.reading() as db:
        retry = db.scalar(select(receipts.c.id).filter_by(id=command.id))
    return None if retry else credentials_check(database).approver(command.approval)
