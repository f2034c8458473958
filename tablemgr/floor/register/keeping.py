"""Keeps the register up as entries and statuses arrive, and as the cage takes its steps."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Row, func, insert, select, update

from tablemgr.floor.copies.true_record import record_in_transaction
from tablemgr.floor.register import cash_cases, clashes, lines
from tablemgr.floor.schema import branches, entries, joins, register, register_head, tables
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, timestamp
from tablemgr.link.status import Status
from tablemgr.pit.people import Identities, Join, is_unnamed
from tablemgr.pit.register import Line, line_of
from tablemgr.reports.reading.corrections import Corrections

REWRITTEN = timedelta(days=16)  # At least, after a correction, a restore or an upgrade.
_KEY = ("table_id", "time", "place")
_JOINING = (pit.PlayersMerged, pit_corrections.PlayersParted)


def follow(
    db: Connection, table: Row[Any], status: Status, new: Sequence[Entry[Data]], *, rewritten: bool
) -> None:
    """The table's row is locked, and the new entries are stored and in the cash log."""
    exchanges = [(one.time, one.data) for one in new if isinstance(one.data, pit.Exchanged)]
    joined = {
        player
        for one in new
        if isinstance(one.data, _JOINING)
        for player in (one.data.player, one.data.into)
    }
    again = rewritten or not table.in_register
    if not (again or exchanges or joined or status.unsealed):
        return
    change = Change(db, status.house, apart=table.training != table.floor_training)
    if again:
        head = {"seq": new[-1].seq} if new else {}
        db.execute(update(tables).filter_by(id=table.id).values(in_register=True, **head))
        change.work_out_again(table.id, _earliest_changed(db, table.id, new))
    else:
        change.add(table.id, exchanges, early=False)
    change.add(table.id, [(one.time, one.exchange) for one in status.unsealed], early=True)
    change.identify(joined)
    change.finish()


def _earliest_changed(db: Connection, table: str, new: Sequence[Entry[Data]]) -> str:
    """A time before everything that these entries may have changed."""
    start = datetime.fromisoformat(new[0].time) if new else datetime.now(UTC)
    times = [timestamp(start - REWRITTEN)]
    own = entries.c.branch.in_(select(branches.c.id).filter_by(table_id=table))
    for entry in new:
        if isinstance(entry.data, pit_corrections.ExchangeCorrected):
            times.append(str(date.fromisoformat(entry.data.was.day) - timedelta(days=2)))
        elif isinstance(entry.data, pit_corrections.PlayerCorrected):
            sat = select(func.min(entries.c.time)).where(own, entries.c.seq == entry.data.first)
            times.append(db.scalar(sat) or times[0])
    return min(times)


class Change:
    """Some changes to the register, within a transaction. `finish` draws the consequences."""

    def __init__(
        self, db: Connection, house: lifecycle.House | None = None, *, apart: bool = False
    ) -> None:
        self._db = db
        self._house = house or lifecycle.House()  # The cage has none, and needs none.
        self._apart = apart
        # Versions follow the clock, so that a database restored from a backup uses none twice.
        self._version = max(lines.lock(db), time.time_ns() // 1000)
        self._touched: list[Line] = []
        self._people: dict[str, str] = {}

    def add(
        self, table: str, exchanges: Iterable[tuple[str, pit.Exchanged]], *, early: bool
    ) -> None:
        places = dict[str, int]()
        for at, exchange in exchanges:
            if at not in places:
                shipped = select(func.count()).select_from(register).filter_by(early=False)
                places[at] = self._db.scalar(shipped.filter_by(table_id=table, time=at)) or 0
            line = self._line(exchange, table, at, places[at], self._house.currency)
            self.put(line, early=early)
            places[at] += 1

    def work_out_again(self, table: str, since: str) -> None:
        """From the table's true record. A line that no branch has is kept: it did happen."""
        record = record_in_transaction(self._db, table)
        corrections, places = Corrections(record), Counter[str]()
        stored = select(register).filter_by(table_id=table).where(register.c.time >= since)
        kept = {(row.time, row.place): row for row in self._db.execute(stored)}
        houses = list(record.marked(lifecycle.HouseSet))
        for entry in record.marked(pit.Exchanged, since=since):
            place, now = places[entry.time], corrections.exchange(entry)
            places[entry.time] += 1
            earlier = (one.data.house for one in reversed(houses) if one.seq < entry.seq)
            currency = next(earlier, self._house).currency
            old = kept.get((entry.time, place))
            if old and old.player == now.player:
                self._people.setdefault(old.player, old.person)  # `identify` sees to any change.
            line = self._line(now, table, entry.time, place, currency)
            if old is None or old.early or lines.line(old) != line:
                self.put(line)

    def identify(self, players: Collection[str]) -> None:
        """After these were joined or parted."""
        self._people.clear()
        identities, related = _related(self._db, players)
        unnamed = [one for one in related if is_unnamed(one)]
        for row in self._db.execute(select(register).where(register.c.player.in_(unnamed))).all():
            if row.person != (person := identities.of(row.player)):
                self.put(replace(lines.line(row), person=person), early=row.early)

    def put(self, line: Line, *, early: bool = False) -> None:
        key = {name: getattr(line, name) for name in _KEY}
        old = self._db.execute(select(register).filter_by(**key)).first()
        if old and (lines.line(old), old.early) == (line, early):
            return
        self._version += 1
        values = asdict(line) | {"early": early, "version": self._version}
        if old:
            self._db.execute(update(register).filter_by(**key).values(values))
            self._touched.append(lines.line(old))
        else:
            fixed = {"apart": self._apart, "threshold": self._house.cash_report}
            self._db.execute(insert(register).values(values | fixed))
        self._touched.append(line)

    def finish(self) -> None:
        if self._touched:
            self._db.execute(update(register_head).values(version=self._version))
            clashes.review(self._db, self._touched)
            cash_cases.review(self._db, self._touched)

    def _line(
        self, exchange: pit.Exchanged, table: str, at: str, place: int, currency: str
    ) -> Line:
        player = exchange.player
        if is_unnamed(player) and player not in self._people:
            identities, _ = _related(self._db, [player])
            self._people[player] = identities.of(player)
        return line_of(exchange, table, at, currency, self._people.get(player, player), place)


def _related(db: Connection, players: Collection[str]) -> tuple[Identities, set[str]]:
    """Everyone who is joined to these, however indirectly."""
    related, fresh = set(players), set(players)
    found: dict[Join, str] = {}
    while fresh:
        found |= dict(_joins_of(db, fresh))
        fresh = {player for join in found for player in join} - related
        related |= fresh
    return Identities(sorted(found, key=found.__getitem__)), related


def _joins_of(db: Connection, players: Collection[str]) -> Iterator[tuple[Join, str]]:
    theirs = joins.c.player.in_(players) | joins.c.joined_to.in_(players)
    for row in db.execute(select(joins).where(theirs)).all():
        yield Join(row.player, row.joined_to), row.time
