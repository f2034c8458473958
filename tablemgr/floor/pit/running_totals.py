"""The running totals behind the pit page, added to as entries arrive: each of them once."""

from collections import Counter
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, insert, select, update

from tablemgr.floor.schema import days
from tablemgr.journal.accounts import DROP, TRAY
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play, timestamp
from tablemgr.pit.gaming_day import gaming_day
from tablemgr.refusal import Refusal

ROUNDS_TIMED = 12
IDLE_S = 600
LARGEST = 2**63 - 1


def add(db: Connection, table: str, house: lifecycle.House, new: list[Entry[Data]]) -> None:
    win: Counter[str] = Counter()
    rounds: Counter[str] = Counter()
    for entry in new:
        match data := entry.data:
            case play.Transfer() if data.round is not None:
                day = day_of(house, entry.time[:16])
                if data.destination in (TRAY, DROP):
                    win[day] += data.amount
                if data.source in (TRAY, DROP):
                    win[day] -= data.amount
            case pit.CommissionSettled(waived=False):
                win[day_of(house, entry.time[:16])] += data.amount
            case play.RoundFinished():
                rounds[day_of(house, entry.time[:16])] += 1
    for day in sorted(win.keys() | rounds.keys()):
        add_to(db, days, {"day": day, "table_id": table}, win=win[day], rounds=rounds[day])


def today(house: lifecycle.House) -> str:
    return day_of(house, timestamp(datetime.now(UTC))[:16])


@lru_cache(maxsize=256)
def day_of(house: lifecycle.House, minute: str) -> str:
    """The gaming day of a timestamp's first 16 characters."""
    try:
        return gaming_day(house, f"{minute}:00.000Z").isoformat()
    except (ValueError, KeyError, OSError, OverflowError):
        raise Refusal("The floor cannot use the table's time or time zone", "invalid") from None


def timed(recent_rounds: str, new: list[Entry[Data]]) -> str:
    """When the last few rounds ended, as JSON."""
    ends = [entry.time for entry in new if isinstance(entry.data, play.RoundFinished)]
    seconds = [round(datetime.fromisoformat(end).timestamp()) for end in ends[-ROUNDS_TIMED:]]
    kept = [*msgspec.json.decode(recent_rounds), *seconds][-ROUNDS_TIMED:]
    return msgspec.json.encode(kept).decode()


def pace(recent_rounds: str, now_s: float) -> int | None:
    """Rounds an hour, if the table is dealing."""
    ends: list[int] = [end for end in msgspec.json.decode(recent_rounds) if end > now_s - 3600]
    if len(ends) < 2 or now_s - ends[-1] > IDLE_S:
        return None
    return round((len(ends) - 1) * 3600 / max(ends[-1] - ends[0], 1))


def add_to(db: Connection, totals: Table, key: dict[str, Any], **amounts: int) -> None:
    # The table's row is locked, so nobody else can insert in between.
    old = dict(db.execute(select(totals).filter_by(**key)).mappings().first() or {})
    # A sum that no column can hold must not stop a table's shipping. Reports have the true one.
    sums = {name: old.get(name, 0) + amount for name, amount in amounts.items()}
    more = {name: max(-LARGEST, min(total, LARGEST)) for name, total in sums.items()}
    if not db.execute(update(totals).filter_by(**key).values(more)).rowcount:
        db.execute(insert(totals).values(key | more))
