"""A manager's commands on the staff. Their work is in staff.db; the journal gets their events."""

from msgspec.structs import replace

from tablemgr.pit.roles import MANAGERS, OVERSIGHT, ROLES, Person, Role
from tablemgr.refusal import Refusal
from tablemgr.staff.roster import Member, Roster
from tablemgr.table import forms
from tablemgr.table.commands.base import Command, Name, Text, Word
from tablemgr.table.draft import Draft
from tablemgr.table.menus.entered import correction
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick

OVERSEER = "A supervisor, manager or auditor"


class StaffCommand(Command, frozen=True, kw_only=True):
    roles = MANAGERS
    by_dealer = False
    staff: Word
    pin: Word | None = None
    badge: Name | None = None

    def change(self, roster: Roster, by: str, approver: Person | None) -> None:
        raise NotImplementedError

    def receipt(self) -> str:
        raise NotImplementedError

    def run(self, draft: Draft) -> str:
        """Only its id and its receipt are left to journal."""
        return self.receipt()

    def digest(self, actor: str) -> str:
        return Command.digest(replace(self, pin=None, badge=None), actor)


class AddStaff(StaffCommand, frozen=True, kw_only=True):
    """Add a member of staff, with a PIN."""

    name = "add-staff"
    staff_name: Name
    role: Role

    def change(self, roster: Roster, by: str, approver: Person | None) -> None:
        if self.badge is not None:
            raise Refusal("A badge is given afterwards, with change-staff", "invalid")
        roster.add(Person(self.staff, self.staff_name, self.role), self.pin or "", by)

    def receipt(self) -> str:
        staff_id = self.staff.strip().lower()
        return f"Added {self.role} {self.staff_name.strip()}, with the id {staff_id}."


class ChangeStaff(StaffCommand, frozen=True, kw_only=True):
    """Change one of `role`, `pin` (which unlocks), `badge` (empty takes it away) and `enabled`."""

    name = "change-staff"
    role: Role | None = None
    enabled: bool | None = None

    def change(self, roster: Roster, by: str, approver: Person | None) -> None:
        if sum(one is not None for one in (self.role, self.pin, self.badge, self.enabled)) != 1:
            raise Refusal("Give exactly one of role, pin, badge and enabled", "invalid")
        if self.role:
            roster.set_role(self.staff, self.role, by)
        elif self.pin:
            roster.reset_pin(self.staff, self.pin, by)
        elif self.badge is not None:
            roster.set_badge(self.staff, self.badge or None, by)
        else:
            roster.set_enabled(self.staff, bool(self.enabled), by)

    def receipt(self) -> str:
        if self.role:
            return f"Id {self.staff} now has the role {self.role}."
        if self.enabled is not None:
            return f"Id {self.staff} is {'enabled' if self.enabled else 'disabled'}."
        return f"The {'PIN' if self.pin else 'badge'} of id {self.staff} is changed."


class RenameStaff(StaffCommand, frozen=True, kw_only=True):
    """Correct someone's name, with a second signer. Another person gets another id."""

    name = "rename-staff"
    staff_name: Name
    reason: Text

    def change(self, roster: Roster, by: str, approver: Person | None) -> None:
        if self.pin is not None or self.badge is not None:
            raise Refusal("A PIN or a badge is changed with change-staff", "invalid")
        second = second_overseer(by, approver)
        roster.rename(self.staff, self.staff_name, by, self.reason.strip(), second.id)

    def receipt(self) -> str:
        return f"The name of id {self.staff} is now {self.staff_name.strip()}."


def second_overseer(by: str, approver: Person | None) -> Person:
    if approver is None:
        raise Refusal(f"{OVERSEER} must approve this", "needs-approval")
    if approver.id == by:
        raise Refusal("Nobody approves their own act: someone else must sign", "forbidden")
    if approver.role not in OVERSIGHT:
        raise Refusal(f"{OVERSEER} must approve this, not a {approver.role}", "forbidden")
    return approver


STAFF_COMMANDS = {command.name: command for command in (AddStaff, ChangeStaff, RenameStaff)}

_PIN = Field("pin", "secret", "PIN: 4 to 12 digits")
_ROLE = forms.pick("Role", [Pick(role.capitalize(), {"role": role}) for role in ROLES])


def staff_menu(members: list[Member]) -> Menu:
    fields = (Field("staff", "text", "Staff id"), Field("staff_name", "text", "Name"), _ROLE, _PIN)
    add = Panel("New staff", actions=(Action("Add someone", "add-staff", {}, fields, brief=True),))
    return Menu("Staff", (add, *map(_member, members)))


def _member(member: Member) -> Panel:
    def change(label: str, *fields: Field, **body: object) -> Action:
        return Action(label, "change-staff", {"staff": member.id, **body}, fields, brief=True)

    states = {
        "disabled": not member.enabled,
        "locked out": member.locked,
        "has a badge": member.has_badge,
    }
    facts = [f"Id {member.id}", member.role, *(name for name, holds in states.items() if holds)]
    name = Field("staff_name", "text", "The right name", value=member.name)
    sure = forms.pick(f"Disable {member.name}?", [Pick("They may no longer sign in", {})])
    actions = (
        correction("Correct the name", "rename-staff", {"staff": member.id}, name, signer=OVERSEER),
        change("Set the role", _ROLE),
        change("Reset the PIN", _PIN),
        change("Give a badge", Field("badge", "secret", "Scan the badge")),
        *([change("Take the badge away", badge="")] if member.has_badge else []),
        change("Disable", sure, enabled=False)
        if member.enabled
        else change("Enable", enabled=True),
    )
    return Panel(member.name, (", ".join(facts),), actions)
