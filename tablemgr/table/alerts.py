"""The alerts that a table has raised, and who may see them. No view holds any of this."""

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, lifecycle
from tablemgr.pit.gaming_day import local_time
from tablemgr.pit.roles import WATCHERS, Person

CLOSED_KEPT = 10  # The journal has the rest.


class Alert(Struct, frozen=True):
    raised: lifecycle.AlertRaised
    handling: tuple[str, ...] = ()  # Who did what about it, and when.
    acknowledged: bool = False
    closed: bool = False

    def is_for(self, person: Person, dealer: str | None) -> bool:
        """Never for whoever is dealing, nor for anyone whom it names."""
        return person.role in WATCHERS and person.id not in (dealer, *self.raised.people)


class Alerts(Struct, frozen=True):
    listed: dict[int, Alert] = field(default_factory=dict)  # The last to change comes last.
    # For each detector, how far through the journal its alerts go.
    reached: dict[str, int] = field(default_factory=dict)

    def is_new(self, raised: lifecycle.AlertRaised) -> bool:
        """After a restart the detectors read the journal again, and find the same things."""
        return raised.at > self.reached.get(raised.detector, 0)

    def after(self, entry: Entry[Data], house: lifecycle.House) -> "Alerts":
        data = entry.data
        if isinstance(data, lifecycle.AlertRaised):
            listed = self.listed | {entry.seq: Alert(data)}
            return Alerts(listed, self.reached | {data.detector: data.at})
        if not isinstance(data, lifecycle.AlertHandled) or data.alert not in self.listed:
            return self
        listed = dict(self.listed)
        alert = listed.pop(data.alert)
        act = f"{'Closed' if data.closed else 'Acknowledged'} by {entry.actor}"
        line = f"{act}, {local_time(house, entry.time):%Y-%m-%d %H:%M:%S %Z}"
        if data.note:
            line += f": {data.note}"
        listed[data.alert] = Alert(alert.raised, (*alert.handling, line), True, data.closed)
        for seq in [seq for seq, one in listed.items() if one.closed][:-CLOSED_KEPT]:
            del listed[seq]
        return replace(self, listed=listed)
