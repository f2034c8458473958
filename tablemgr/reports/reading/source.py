"""One table's record, with what every report needs to know in order to read it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeVar

from tablemgr.games.protocol import Game
from tablemgr.games.registry import GAMES, usual_game
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.journal.record import LAST, Record
from tablemgr.pit.gaming_day import gaming_day, local_time
from tablemgr.refusal import BadInput
from tablemgr.reports.query import Query
from tablemgr.reports.reading.corrections import Corrections
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.register import Register

D = TypeVar("D", bound=Data)


def natural_order(table: str) -> str:
    """A key that sorts T2 before T10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), table.lower())


def narrowed(entry: Entry[Data], data: D) -> Entry[D]:
    """The same entry, typed by the data that a `match` found in it."""
    return Entry(entry.seq, entry.time, entry.actor, data)


class Source:
    def __init__(self, record: Record) -> None:
        created = record.created()
        record.check_formats()
        if created.game not in GAMES:
            raise BadInput(f"{record.name}: this release does not know {created.game[:40]!r}")
        self.record = record
        self.table = created.table
        self.training = created.training
        self.game = created.game
        self.banked = GAMES[created.game].banked
        self.phrases = GAMES[created.game].phrases
        # What to store for later reports, if the entries that this one read are sound.
        self.once_verified: list[Callable[[], None]] = []
        self.restored = record.originals()[-1] is not record  # With branches left behind.
        self._names: dict[str, str] = {}

    @cached_property
    def title(self) -> str:
        if rules := self.latest(lifecycle.RulesSet):
            with suppress(ValueError, TypeError, KeyError):  # The audit tells of those.
                return GAMES[self.game].from_journal(rules.data.rules).title
        return usual_game(self.game).title

    @cached_property
    def houses(self) -> list[Entry[lifecycle.HouseSet]]:
        return list(self.record.marked(lifecycle.HouseSet))

    @property
    def house(self) -> lifecycle.House:
        return self.houses[-1].data.house if self.houses else lifecycle.House()

    def game_of(self, started: play.RoundStarted) -> Game:
        """The game under the rules of a round."""
        return self.game_under(self.record.entry(started.rules), f"round {started.round}")

    def game_at(self, entry: Entry[Data]) -> Game:
        return self.game_under(self.latest(lifecycle.RulesSet, before=entry), f"entry {entry.seq}")

    def game_under(self, entry: Entry[Data] | None, what: str) -> Game:
        if entry and isinstance(entry.data, lifecycle.RulesSet):
            with suppress(ValueError, TypeError, KeyError):
                return GAMES[self.game].from_journal(entry.data.rules)
        raise BadInput(
            f"{self.record.name}: the rules of {what} cannot be read: run tablemgr audit"
        )

    def shifts(self) -> list[str]:
        """Under any of its settings."""
        houses = [self.house, *(one.data.house for one in self.houses)]
        return [shift.name for house in houses for shift in house.shifts]

    def house_on(self, day: str) -> lifecycle.House:
        """At the end of that gaming day."""
        earlier = (one.data.house for one in reversed(self.houses) if self.day_of(one) <= day)
        return next(earlier, self.house)

    def house_at(self, entry: Entry[Data]) -> lifecycle.House:
        earlier = (one.data.house for one in reversed(self.houses) if one.seq <= entry.seq)
        return next(earlier, self.house)

    def local(self, entry: Entry[Data], timespec: str = "seconds") -> str:
        return local_time(self.house_at(entry), entry.time).isoformat(timespec=timespec)

    def day_of(self, entry: Entry[Data]) -> str:
        """The gaming day by the clock, whatever the counts say."""
        return gaming_day(self.house_at(entry), entry.time).isoformat()

    def newest(self) -> Entry[Data]:
        return next(self.record.decoded(self.record.newest_rows()))

    def latest(self, *kinds: type[D], before: Entry[Data] | None = None) -> Entry[D] | None:
        last = before.seq - 1 if before else self._last_seq
        return next(self.record.backwards(*kinds, last=last), None)

    @cached_property
    def _last_seq(self) -> int:
        return self.newest().seq

    def first_seq(self, period: Period, *kinds: type[Data]) -> int:
        """The seq of the first count or entry of these kinds near the period, or else LAST."""
        since, until = period.window()
        found = self.record.marked(pit.Counted, *kinds, since=since, until=until)
        return next((entry.seq for entry in found), LAST)

    def staff(self, staff_id: str | None, at: Entry[Data]) -> str:
        """The name and id of whoever had the id at that entry. A corrected name is corrected."""
        if not staff_id or staff_id.startswith("@"):
            return "System" if staff_id else ""
        name = ""
        for change in self._renamings.get(staff_id, ()):
            if change.seq > at.seq and change.data.event == "replaced":
                name = change.data.old
                break
            name = change.data.name
        while not name and staff_id not in self._names and (named := next(self._namings, None)):
            self._names.setdefault(*named)
        name = name or self._names.get(staff_id, "")
        return f"{name} ({staff_id})" if name else staff_id

    def staff_names(self, staff_ids: Iterable[str], at: Entry[Data]) -> str:
        return ", ".join(self.staff(one, at) for one in dict.fromkeys(staff_ids))

    @cached_property
    def _renamings(self) -> dict[str, list[Entry[lifecycle.StaffRenamed]]]:
        found = defaultdict(list)
        for change in (*self._renamings_of_format_1(), *self.record.marked(lifecycle.StaffRenamed)):
            found[change.data.staff].append(change)
        return found

    def _renamings_of_format_1(self) -> Iterator[Entry[lifecycle.StaffRenamed]]:
        """There an id's new holder shows only as another name in an event."""
        raised, names = next(self.record.marked(lifecycle.FormatRaised), None), dict[str, str]()
        for event in self.record.among(
            lifecycle.StaffEvent, first=1, last=raised.seq if raised else LAST
        ):
            staff, name = event.data.staff, event.data.name
            if name and (old := names.setdefault(staff, name)) != name:
                names[staff] = name
                yield narrowed(event, lifecycle.StaffRenamed("replaced", staff, name, old=old))

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.record)

    @cached_property
    def _namings(self) -> Iterator[tuple[str, str]]:
        """From both ends: the first staff were added early, and today's signed in lately."""
        oldest = self.record.onwards(lifecycle.StaffEvent, first=1)
        newest = self.record.backwards(lifecycle.StaffEvent, last=self._last_seq)
        for early, late in zip(oldest, newest, strict=False):
            if early.seq > late.seq:
                break
            yield from ((one.data.staff, one.data.name) for one in (early, late) if one.data.name)
        # Someone with no staff event may still have dealt. Not worth the whole journal.
        for change in islice(self.record.backwards(pit.DealerChanged, last=self._last_seq), 10):
            yield change.data.dealer, change.data.name


@dataclass(frozen=True)
class Asked:
    """All that a report is a function of."""

    sources: list[Source]
    period: Period
    query: Query
    blind: bool = False  # Its reader may count drop boxes.
    register: Register | None = None  # Only a floor has one.
