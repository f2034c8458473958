"""The pit page: a tile for each table, the totals, and the waiting list."""

import time
from collections import Counter
from functools import cache

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from tablemgr.floor import schema
from tablemgr.floor.pit import running_totals
from tablemgr.floor.pit.notices import Level, Notice, notices
from tablemgr.floor.pit.table_status import EnrolledTable, table_statuses
from tablemgr.pit.roles import COUNT_TEAM, SUPERVISORS, Person
from tablemgr.table.screen import Action, Device, Field, Pick

MOST_NOTICES = 100


class Tile(Struct, frozen=True, omit_defaults=True):
    table: str
    state: str  # new, closed, open or paused
    silent_s: int
    cut_off: bool
    apart: bool  # A training table on a live floor.
    seq: int  # The floor's copy goes this far.
    behind: int  # Sealed entries that are still to come.
    level: Level | None = None  # Of its most urgent notice.
    flag: str = ""
    game: str = ""
    banked: bool = True
    limits: str = ""
    dealer: str = ""
    seats: tuple[str | None, ...] = ()
    pace: int | None = None
    rounds: int = 0  # In this gaming day, like the win.
    win: int | None = None  # By the rounds' results. The reports' win is by count.
    currency: str = ""
    tray: int | None = None
    low_tray: bool = False
    devices: tuple[Device, ...] = ()
    chips: tuple[int, ...] = ()
    seat_numbers: tuple[int, ...] = ()
    untracked: bool = False
    beads: tuple[str, ...] = ()


class Totals(Struct, frozen=True):
    tables: int
    open: int
    players: int
    seats: int
    rounds: int
    pace: int
    win: int  # Of the tiles in `currency`, which most of them have.
    currency: str
    other_wins: dict[str, int]  # By currency.


class Waiter(Struct, frozen=True):
    name: str
    wants: str
    minutes: int
    actions: tuple[Action, ...]


class WaitingList(Struct, frozen=True):
    free: dict[str, int]  # Empty seats at open poker tables.
    people: list[Waiter]
    join: Action | None
    has_poker: bool  # Whether the floor has a poker table, open or not.


class Board(Struct, frozen=True):
    tiles: list[Tile]
    totals: Totals
    notices: list[Notice]
    more_notices: int
    waiting: WaitingList


def board(db: Connection, person: Person) -> Board:
    heard = table_statuses(db)
    listed = notices(db, heard, person)
    worst = {table: one for one in reversed(listed) for table in (one.table, *one.also)}
    day_at = cache(running_totals.today)
    today = {one.id: day_at(one.status.house) for one in heard if one.status}
    rows = db.execute(select(schema.days).where(schema.days.c.day.in_(set(today.values()))))
    sums = {
        row.table_id: (row.rounds, row.win) for row in rows if today.get(row.table_id) == row.day
    }
    tiles = [_tile(one, person, worst.get(one.id), *sums.get(one.id, (0, 0))) for one in heard]
    counted = [tile for tile in tiles if not tile.apart]
    running = [tile for tile in counted if tile.state == "open"]
    currencies = Counter(tile.currency for tile in counted if tile.currency).most_common()
    wins = {
        currency: sum(tile.win or 0 for tile in counted if tile.currency == currency)
        for currency, _ in currencies
    }
    usual = next(iter(wins), "")
    totals = Totals(
        tables=len(counted),
        open=len(running),
        players=sum(seat is not None for tile in running for seat in tile.seats),
        seats=sum(len(tile.seats) for tile in running),
        rounds=sum(tile.rounds for tile in counted),
        pace=sum(tile.pace or 0 for tile in counted),
        win=wins.get(usual, 0),
        currency=usual,
        other_wins={currency: win for currency, win in wins.items() if currency != usual},
    )
    more = max(len(listed) - MOST_NOTICES, 0)
    return Board(tiles, totals, listed[:MOST_NOTICES], more, _waiting(db, counted, person))


def _tile(
    heard: EnrolledTable, person: Person, notice: Notice | None, rounds: int, win: int
) -> Tile:
    row, status = heard.row, heard.status
    behind = max(row.sealed - row.seq, 0)
    tile = Tile(heard.id, "new", heard.silent_s, heard.cut_off, heard.apart, row.seq, behind)
    if notice:
        tile = replace(tile, level=notice.level, flag=notice.flag)
    if status is None:
        return tile
    blind = person.id == status.dealer  # Whoever deals also counts the tray.
    hides_rake = not status.banked and person.role in COUNT_TEAM  # It is the box's figure.
    dealing = status.status == "open" and not heard.cut_off
    return replace(
        tile,
        state=status.status,
        game=status.title,
        banked=status.banked,
        limits=status.limits,
        dealer=status.dealer_name,
        seats=status.seats,
        pace=running_totals.pace(row.recent_rounds, time.time()) if dealing else None,
        rounds=rounds,
        win=None if blind or hides_rake or status.untracked else win,
        currency=status.house.currency,
        tray=None if blind or status.untracked or status.status == "closed" else status.tray,
        low_tray=dealing and status.tray_is_low,
        devices=status.devices,
        chips=status.house.chips,
        seat_numbers=status.seat_numbers,
        untracked=status.untracked,
        beads=status.beads if dealing else (),
    )


def _waiting(db: Connection, tiles: list[Tile], person: Person) -> WaitingList:
    every, may = (
        [tile for tile in tiles if tile.game and not tile.banked],
        person.role in SUPERVISORS,
    )
    poker = [tile for tile in every if tile.state == "open"]
    free = {tile.table: tile.seats.count(None) for tile in poker if not tile.cut_off}
    people = []
    for row in db.execute(select(schema.waiting).order_by(schema.waiting.c.since)):
        leave = Action("Take off", "leave-waiting", {"place": row.id})
        minutes = max(int(time.time() - row.since) // 60, 0)
        people.append(Waiter(row.name, row.wants, minutes, (leave,) if may else ()))
    limits = [limit for limit, _ in Counter(tile.limits for tile in poker).most_common(8)]
    picks = (Pick("Any limit", {}), *(Pick(limit, {"wants": limit[:80]}) for limit in limits))
    fields = (
        Field("who", "text", "Name, or card number"),
        Field("pick", "pick", "For", picks=picks),
    )
    join = Action("Add to the list", "join-waiting", {}, fields, brief=True) if may else None
    free = {table: seats for table, seats in free.items() if seats}
    return WaitingList(free, people, join, has_poker=bool(every))
