"""Fills and credits: who signs, in what order, and where the chips are meanwhile."""

from msgspec import Struct

from tablemgr.journal.accounts import CAGE, TRANSIT, TRAY
from tablemgr.journal.entries.pit import Capacity, SlipKind, SlipRequested
from tablemgr.pit import roles

# Those within one step sign in either order.
STEPS: dict[SlipKind, tuple[tuple[Capacity, ...], ...]] = {
    "fill": (("cashier",), ("runner",), ("dealer", "supervisor")),
    "credit": (("dealer", "supervisor"), ("runner",), ("cashier",)),
}
SIGNERS: dict[Capacity, roles.Roles] = {
    "cashier": frozenset({"cashier"}),
    "runner": frozenset({"runner"}),
    "dealer": roles.DEALERS,
    "supervisor": roles.SUPERVISORS,
}


class Slip(Struct, frozen=True):
    request: SlipRequested
    signed: dict[Capacity, str]

    @property
    def due(self) -> tuple[Capacity, ...]:
        """Who can sign now. Empty once the slip is complete."""
        for step in STEPS[self.request.slip]:
            if missing := tuple(capacity for capacity in step if capacity not in self.signed):
                return missing
        return ()

    @property
    def origin(self) -> str:
        return CAGE if self.request.slip == "fill" else TRAY

    @property
    def account(self) -> str:
        """Where the chips are: in transit from the first step until the last."""
        if not self.due:
            return TRAY if self.request.slip == "fill" else CAGE
        return self.origin if self.due[0] in STEPS[self.request.slip][0] else TRANSIT

    @property
    def waits_for_the_table(self) -> bool:
        return "dealer" in self.due or "supervisor" in self.due

    @property
    def half_signed_at_table(self) -> bool:
        return ("dealer" in self.signed) != ("supervisor" in self.signed)
