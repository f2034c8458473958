"""Each person's cash across the tables, kept up as entries arrive."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, Row, Select, Table, delete, func, insert, select, update

from tablemgr.floor import schema
from tablemgr.floor.copies.true_record import record_in_transaction
from tablemgr.floor.pit.running_totals import add_to
from tablemgr.floor.pit.table_status import EnrolledTable, table_statuses
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, timestamp
from tablemgr.pit.cash import CASH
from tablemgr.pit.people import Join, player_label
from tablemgr.reports.reading.corrections import Corrections
from tablemgr.table.menus.cash_log import CashAmount, CashLog
from tablemgr.table.screen import Action, Panel

DAYS_SHOWN = 2
# After these the totals are worked out again, as they may change what any earlier entry means.
_REWRITING = (
    pit_corrections.ExchangeCorrected,
    pit_corrections.PlayerCorrected,
    lifecycle.EpochStarted,
)
_NEVER = "9"  # It sorts after every timestamp.
_REWRITTEN = timedelta(days=14)
_ABOUT_PEOPLE: tuple[type[Data], ...] = (
    pit.SeatChanged,
    pit.PlayersMerged,
    pit_corrections.PlayersParted,
    pit_corrections.PlayerCorrected,
)


class Total(NamedTuple):
    day: str
    player: str
    direction: str


def follow(db: Connection, table: str, new: Sequence[Entry[Data]]) -> bool:
    """The table's row is locked, and the new entries are stored. True if earlier ones changed."""
    if any(isinstance(one.data, _REWRITING) or _reuses_an_id(db, table, one) for one in new):
        # A copy is read up to its head, which the caller has yet to move.
        db.execute(update(schema.tables).filter_by(id=table).values(seq=new[-1].seq))
        _work_out_again(db, table, datetime.fromisoformat(new[0].time) - _REWRITTEN)
        return True
    _add(db, table, [entry.data for entry in new if isinstance(entry.data, pit.Exchanged)])
    for entry in new:
        _note_person(db, table, entry)
    return False


def _reuses_an_id(db: Connection, table: str, entry: Entry[Data]) -> bool:
    """A restored table of the first release can give an unnamed player's id to a second one."""
    player = f"~{table}-{entry.seq}"
    if not (isinstance(entry.data, pit.SeatChanged) and entry.data.player == player):
        return False
    return bool(db.scalar(select(schema.cash.c.day).filter_by(table_id=table, player=player)))


def _add(db: Connection, table: str, exchanges: Sequence[pit.Exchanged]) -> None:
    totals: Counter[Total] = Counter()
    for one in exchanges:
        if one.amount and one.tender in CASH:
            totals[Total(one.day, one.player, CASH[one.tender])] += one.amount
    for total, amount in totals.items():
        add_to(db, schema.cash, total._asdict() | {"table_id": table}, amount=amount)


def _note_person(db: Connection, table: str, entry: Entry[Data]) -> None:
    player = name = ""
    match data := entry.data:
        case pit.PlayersMerged() | pit_corrections.PlayersParted():
            key = {"table_id": table, "player": data.player, "joined_to": data.into}
            db.execute(delete(schema.joins).filter_by(**key))
            if isinstance(data, pit.PlayersMerged):
                db.execute(insert(schema.joins).values(**key, time=entry.time))
                player, name = data.into, data.name
        case pit.SeatChanged():
            player, name = data.player or "", data.name
        case pit_corrections.PlayerCorrected():
            player, name = data.new, data.name
    if player and name:
        key = {"table_id": table, "player": player}
        db.execute(delete(schema.typed_names).filter_by(**key))
        db.execute(insert(schema.typed_names).values(**key, name=name, time=entry.time))


def _work_out_again(db: Connection, table: str, start: datetime) -> None:
    record = record_in_transaction(db, table)
    # No gaming day begins as much as two days before its date in UTC.
    since, first_day = timestamp(start - timedelta(days=2)), start.date().isoformat()
    db.execute(delete(schema.cash).filter_by(table_id=table).where(schema.cash.c.day >= first_day))
    exchanges = map(Corrections(record).exchange, record.marked(pit.Exchanged, since=since))
    _add(db, table, [one for one in exchanges if one.day >= first_day])
    for kept in (schema.joins, schema.typed_names):
        db.execute(delete(kept).filter_by(table_id=table).where(kept.c.time >= since))
    for entry in record.marked(*_ABOUT_PEOPLE, since=since):
        _note_person(db, table, entry)


def days_asked(db: Connection, words: str) -> list[str]:
    """The day that is searched for, or else the last two with any cash."""
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", words):
        return [words]
    days: list[str] = []
    column = schema.cash.c.day
    while len(days) < DAYS_SHOWN:
        earlier = select(func.max(column)).where(*(column < day for day in days))
        if (found := db.scalar(earlier)) is None:
            break
        days.append(found)
    return days


def logs(db: Connection, heard: Sequence[EnrolledTable], days: Collection[str]) -> list[CashLog]:
    """One for each currency, and none until a table that counts has called."""
    houses = {one.id: one.status.house for one in heard if one.status and not one.apart}
    everywhere = db.execute(_CASH.where(schema.cash.c.day.in_(days))).all()
    currencies = sorted({house.currency for house in houses.values()})
    # A revoked table's cash still counts.
    others = {row.table_id for row in everywhere} - houses.keys()
    known = table_statuses(db, revoked=True) if others else heard
    units = {one.id: one.status.house.currency for one in known if one.status}
    return [
        _log(
            db,
            heard,
            {house for house in houses.values() if house.currency == currency},
            [row for row in everywhere if units.get(row.table_id) == currency],
        )
        for currency in currencies
    ]


def with_times(db: Connection, log: CashLog) -> CashLog:
    """Adds when each person's cash began at each table, which only the register knows."""
    kept, days = schema.register.c, {one.day for one in log.amounts}
    logged = select(schema.cash.c.player).where(schema.cash.c.day.in_(days))
    key = (kept.day, kept.table_id, kept.player)
    firsts = select(*key, func.min(kept.time)).group_by(*key)
    firsts = firsts.where(kept.player.in_(logged), kept.tender.in_(list(CASH)), kept.amount != 0)
    times = {(day, table, player): time for day, table, player, time in db.execute(firsts)}
    amounts = [
        one._replace(time=times.get((one.day, one.table, one.player), "")) for one in log.amounts
    ]
    return log._replace(amounts=amounts)


def _log(
    db: Connection,
    heard: Sequence[EnrolledTable],
    houses: set[lifecycle.House],
    rows: Sequence[Row[Any]],
) -> CashLog:
    # Should tables disagree, the strictest thresholds hold.
    least_log = min(house.cash_log for house in houses)
    house = replace(min(houses, key=lambda one: one.cash_report), cash_log=least_log)
    amounts = [
        CashAmount(row.day, row.table_id, row.player, row.direction, row.amount) for row in rows
    ]
    since = (
        str(date.fromisoformat(min(row.day for row in rows)) - timedelta(days=2))
        if rows
        else _NEVER
    )
    joins = db.execute(_JOINS.where(schema.joins.c.time >= since)).all()
    typed = db.execute(_TYPED.where(schema.typed_names.c.time >= since))
    names = {row.player: row.name for row in typed}
    names |= {row.player: row.name for row in rows if row.name}
    names |= {row.joined_to: row.name for row in joins if row.name}

    def routed(action: Action) -> Action | None:
        table_id = action.body["unnamed"][1:].rpartition("-")[0]
        table = next((one for one in heard if one.id == table_id), None)
        sent = table.with_orders(Panel("", actions=(action,))).actions if table else ()
        return next(iter(sent), None)

    return CashLog(
        house,
        amounts,
        [Join(row.player, row.joined_to) for row in joins],
        lambda player: player_label(player, names.get(player, "")),
        routed,
    )


def _without_training(kept: Table) -> Select[Any]:
    """Without the training tables of a live floor."""
    return (
        select(kept)
        .join(schema.tables, schema.tables.c.id == kept.c.table_id)
        .join(schema.floor, schema.floor.c.training == schema.tables.c.training)
    )


def _with_name(kept: Table, column: str) -> Select[Any]:
    listed = _without_training(kept).add_columns(schema.players.c.name)
    return listed.outerjoin(schema.players, schema.players.c.card == kept.c[column])


_CASH = _with_name(schema.cash, "player")
_JOINS = _with_name(schema.joins, "joined_to").order_by(schema.joins.c.time)
_TYPED = _without_training(schema.typed_names).order_by(schema.typed_names.c.time)
