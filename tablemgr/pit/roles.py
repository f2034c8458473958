"""Staff roles, and who may do what."""

from typing import Literal, get_args

from msgspec import Struct

Role = Literal["dealer", "supervisor", "cashier", "runner", "auditor", "manager", "surveillance"]
Roles = frozenset[Role]

ROLES: tuple[Role, ...] = get_args(Role)
EVERYONE: Roles = frozenset(ROLES)
MANAGERS: Roles = frozenset({"manager"})
AUDITORS: Roles = frozenset({"auditor"})
SUPERVISORS: Roles = MANAGERS | {"supervisor"}
DEALERS: Roles = SUPERVISORS | {"dealer"}
CAGE: Roles = frozenset({"cashier", "runner"})
COUNT_TEAM: Roles = MANAGERS | AUDITORS | {"cashier"}
OVERSIGHT: Roles = SUPERVISORS | AUDITORS
SURVEILLANCE: Roles = frozenset({"surveillance"})
WATCHERS: Roles = OVERSIGHT | SURVEILLANCE  # They see the pit and replays, and handle alerts.


def is_known(role: Role, format_: int) -> bool:
    """To a release that writes this format. It cannot read a message that has any other role."""
    return format_ > 1 or role not in SURVEILLANCE


class Person(Struct, frozen=True):
    id: str
    name: str
    role: Role
