"""Commands on markers, cash reports and credit. A docstring goes into the API document."""

from datetime import UTC, datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from tablemgr.floor import logbook
from tablemgr.floor.command_base import FloorCommand, required
from tablemgr.floor.feed.desk_steps import queue_cage_step
from tablemgr.floor.people import players
from tablemgr.floor.pit import running_totals
from tablemgr.floor.pit.table_status import table_statuses
from tablemgr.floor.register import cash_cases, clashes, lines
from tablemgr.floor.register.keeping import Change
from tablemgr.floor.schema import register
from tablemgr.journal.entries import timestamp
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.register import CAGE, PASSED, REPAID_AT_CAGE, Line, Marker, tidy_number
from tablemgr.pit.roles import AUDITORS, MANAGERS, SUPERVISORS, Person, Roles
from tablemgr.refusal import Refusal
from tablemgr.staff.commands import second_overseer
from tablemgr.table.commands.base import Amount, AmountOrZero, Name, Text, Word

CASHIERS: Roles = frozenset({"cashier"})
DESK_STAFF: Roles = SUPERVISORS | CASHIERS
READERS: Roles = DESK_STAFF | AUDITORS
NO_REASON = "A correction needs a reason"


def _owed(db: Connection, number: str) -> Marker:
    marker = lines.marker(db, tidy_number(number))
    if not marker.issues:
        raise Refusal(f"Marker {marker.number} is not in the register", "not-found")
    if not marker.owed:
        raise Refusal(f"Marker {marker.number} is repaid in full")
    return marker


def _at_cage(db: Connection, marker: Marker, tender: str, amount: int, by: str) -> Line:
    issue, now = marker.debts()[0].issue, timestamp(datetime.now(UTC))
    issuer = next((one for one in table_statuses(db) if one.id == issue.table_id), None)
    day = running_totals.today(issuer.status.house) if issuer and issuer.status else now[:10]
    place = len(lines.find(db, register.c.table_id == CAGE, register.c.time == now))
    step = replace(issue, table_id=CAGE, time=now, place=place, day=day, signer=by)
    return replace(step, tender=tender, amount=amount)


def _record(db: Connection, change: Change, step: Line) -> None:
    change.put(step)
    change.finish()
    queue_cage_step(db, step)


class PassMarker(FloorCommand, frozen=True, kw_only=True):
    """A cashier takes what is owed on a marker over from the pit, which signs as well."""

    name = "pass-marker"
    roles = CASHIERS

    number: Name

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        change = Change(db)
        marker = _owed(db, self.number)
        if marker.passed:
            raise Refusal(f"Marker {marker.number} is with the cage already")
        second = second_overseer(by, approver)
        _record(db, change, _at_cage(db, marker, PASSED, marker.owed, by))
        told = f"Marker {marker.number} is passed to the cage, with {money(marker.owed)} owed"
        logbook.note(db, by, f"{told}. Approved by {second.id}")
        return f"{told}."


class RepayMarker(FloorCommand, frozen=True, kw_only=True):
    """A marker that is with the cage is repaid there, in part or whole."""

    name = "repay-marker"
    roles = CASHIERS

    number: Name
    amount: Amount

    def act(self, db: Connection, by: str) -> str:
        change = Change(db)
        marker = _owed(db, self.number)
        if not marker.passed:
            raise Refusal(f"Marker {marker.number} is in the pit: pass it to the cage first")
        if self.amount > marker.owed:
            raise Refusal(f"Only {money(marker.owed)} is owed on marker {marker.number}")
        _record(db, change, _at_cage(db, marker, REPAID_AT_CAGE, self.amount, by))
        left = marker.owed - self.amount
        rest = f"{money(left)} of it is still owed" if left else "It is repaid in full"
        told = f"{money(self.amount)} of marker {marker.number} is repaid at the cage. {rest}"
        logbook.note(db, by, told)
        return f"{told}."


class StrikeCageStep(FloorCommand, frozen=True, kw_only=True):
    """Take back the cage's last step on a marker, made at `time`, with a second signer."""

    name = "strike-cage-step"
    roles = CASHIERS

    number: Name
    time: Word
    reason: Text

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        change, reason = Change(db), required(self.reason, NO_REASON)
        marker = lines.marker(db, tidy_number(self.number))
        steps = [line for line in marker.lines if line.table_id == CAGE]
        if not steps or steps[-1].time != self.time:
            raise Refusal(f"That is not the cage's last step on marker {marker.number}", "stale")
        second, step = second_overseer(by, approver), steps[-1]
        _record(db, change, replace(step, amount=0))
        what = "passing to the cage" if step.tender == PASSED else "repayment at the cage"
        told = f"Struck: the {what} of {money(step.amount)} of marker {marker.number}"
        logbook.note(db, by, f"{told}: {reason}. Approved by {second.id}")
        return f"{told}."


class AnswerClash(FloorCommand, frozen=True, kw_only=True):
    """Say what was found about a marker, a coupon or a limit that the register raised."""

    name = "answer-clash"
    roles = SUPERVISORS

    kind: clashes.Kind
    about: Name
    note: Text

    def act(self, db: Connection, by: str) -> None:
        note = required(self.note, "Say what was found")
        clashes.answer(db, self.kind, self.about, by, note)


class NoteIdentification(FloorCommand, frozen=True, kw_only=True):
    """Identification was seen of a player for whom a cash report is due."""

    name = "note-identification"
    roles = DESK_STAFF

    day: Word
    person: Word
    currency: Name
    document: Name

    def act(self, db: Connection, by: str) -> str:
        document = required(self.document, "Say what kind of document was seen")
        case = cash_cases.locked(db, cash_cases.Key(self.day, self.person, self.currency))
        if is_unnamed(self.person):
            raise Refusal("Give this player a card first, in the cash log")
        if case.identified:
            raise Refusal("Their identification is recorded already")
        return cash_cases.take_step(db, case, self.id, "identified", document, by)


class NoteFiling(FloorCommand, frozen=True, kw_only=True):
    """The casino has filed a cash report, or amended one, with these amounts."""

    name = "note-filing"
    roles = DESK_STAFF

    day: Word
    person: Word
    currency: Name
    cash_in: int
    cash_out: int
    reference: Name

    def act(self, db: Connection, by: str) -> str:
        reference = required(self.reference, "Give the report's number, so that it can be found")
        case = cash_cases.locked(db, cash_cases.Key(self.day, self.person, self.currency))
        if case.state == "filed":
            raise Refusal("This report is recorded as filed already")
        if (case.cash_in, case.cash_out) != (self.cash_in, self.cash_out):
            now = f"{money(case.cash_in)} in and {money(case.cash_out)} out"
            raise Refusal(f"Their cash is now {now}: check the report against that", "stale")
        told = cash_cases.take_step(db, case, self.id, "filed", reference, by)
        return told if case.identified else f"{told} No identification is recorded."


class StrikeCashStep(FloorCommand, frozen=True, kw_only=True):
    """Take back an identification or a filing, by its command's id, with a second signer."""

    name = "strike-cash-step"
    roles = DESK_STAFF

    step: Word
    reason: Text

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        why = f"{required(self.reason, NO_REASON)}. Approved by {second_overseer(by, approver).id}"
        return cash_cases.strike_step(db, self.step, by, why)


class SetTier(FloorCommand, frozen=True, kw_only=True):
    """Give a player a tier. An empty one takes it away."""

    name = "set-tier"
    roles = DESK_STAFF

    player: Word
    tier: Name = ""

    def act(self, db: Connection, by: str) -> str:
        return players.change(db, self.player, by, tier=" ".join(self.tier.split()))


class SetCreditLimit(FloorCommand, frozen=True, kw_only=True):
    """Set how much a player may owe on markers, with a second signer."""

    name = "set-credit-limit"
    roles = MANAGERS | CASHIERS

    player: Word
    limit: AmountOrZero

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        note = f". Approved by {second_overseer(by, approver).id}"
        return players.change(db, self.player, by, note, credit_limit=self.limit)


class ExcludePlayer(FloorCommand, frozen=True, kw_only=True):
    """From now on, this player's card at any table calls a supervisor."""

    name = "exclude-player"
    roles = SUPERVISORS

    player: Word
    reason: Text

    def act(self, db: Connection, by: str) -> str:
        reason = required(self.reason, "An exclusion needs a reason")
        return players.change(db, self.player, by, exclusion=reason)


class LiftExclusion(FloorCommand, frozen=True, kw_only=True):
    """A manager ends a player's exclusion, with a second signer."""

    name = "lift-exclusion"

    player: Word
    reason: Text

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str:
        reason = required(self.reason, "Lifting an exclusion needs a reason")
        note = f": {reason}. Approved by {second_overseer(by, approver).id}"
        return players.change(db, self.player, by, note, exclusion="")


COMMANDS = {
    command.name: command
    for command in FloorCommand.__subclasses__()
    if command.__module__ == __name__
}
