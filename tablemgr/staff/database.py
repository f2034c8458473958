"""staff.db: who works here, their credentials and their sign-ins. None of it is journaled.

What happens to them is: each event waits in `events` until the running table journals it, so the
command line can manage staff beside it.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Database, Migrations

from tablemgr.journal.entries.lifecycle import StaffEvent, StaffRenamed
from tablemgr.journal.reader import is_damage
from tablemgr.pit.register import Line
from tablemgr.pit.roles import Person
from tablemgr.refusal import BadInput, Refusal
from tablemgr.staff import copies, register_copy
from tablemgr.staff.players import Player
from tablemgr.staff.records import Credential, StaffRecord, StaffRecords
from tablemgr.staff.roster import Roster
from tablemgr.staff.sign_in import Credentials

FILE_NAME = "staff.db"
UNKNOWN = "?"
_COLUMNS = ", ".join(StaffRecord.__struct_fields__)

migrations = Migrations("staff")


@migrations(name="001-staff")
def _tables(db: Database) -> None:
    db.execute(
        "CREATE TABLE staff (id TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,"
        " pin TEXT NOT NULL, badge TEXT UNIQUE, enabled INTEGER NOT NULL DEFAULT 1,"
        " failures INTEGER NOT NULL DEFAULT 0, locked_until REAL NOT NULL DEFAULT 0) STRICT"
    )
    db.execute(
        "CREATE TABLE sessions"
        " (token TEXT PRIMARY KEY, staff TEXT NOT NULL, expires REAL NOT NULL) STRICT"
    )
    db.execute(
        "CREATE TABLE events (id INTEGER PRIMARY KEY, actor TEXT NOT NULL, event BLOB NOT NULL)"
        " STRICT"
    )


@migrations(name="002-copies")
def _copies(db: Database) -> None:
    db.execute("CREATE TABLE players (card TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT")
    db.execute("CREATE TABLE versions (staff INTEGER NOT NULL, players INTEGER NOT NULL) STRICT")
    db.execute("INSERT INTO versions VALUES (0, 0)")


@migrations(name="003-former-holders")
def _former_holders(db: Database) -> None:
    db.execute("ALTER TABLE players ADD COLUMN former TEXT NOT NULL DEFAULT '[]'")


@migrations(name="004-looks")
def _looks(db: Database) -> None:
    db.execute(
        "CREATE TABLE looks (id INTEGER PRIMARY KEY, auditor TEXT NOT NULL, round INTEGER NOT NULL)"
        " STRICT"
    )


class Look(NamedTuple):
    id: int
    auditor: str
    round: int


@migrations(name="004-register")
def _register(db: Database) -> None:
    for statement in register_copy.TABLES:
        db.execute(statement)
    db.execute("UPDATE versions SET players = 0")  # So that their limits and exclusions come.


class Staff:
    def __init__(self, folder: Path, now_s: Callable[[], float] = time.time) -> None:
        path = folder / FILE_NAME
        self._lock = threading.RLock()
        self.is_damaged = False
        try:
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            migrations.apply(Database(self._db, execute_plugins=False))
        except (OSError, sqlite3.Error, LookupError, UnicodeDecodeError) as error:
            advice = ": run tablemgr doctor" if is_damage(error) else ""
            raise BadInput(f"{path}: cannot be opened: {error}{advice}") from None
        self._records = _Records(folder, self._query)
        self.credentials = Credentials(self._reading, self._writing, now_s)
        self.register = register_copy.RegisterCopy(self._query)
        self.roster = Roster(self._reading, self._writing, now_s)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def events(self) -> list[tuple[int, str, StaffEvent]]:
        """The id, actor and content of each event that is not journaled yet."""
        rows = self._query("SELECT id, actor, event FROM events ORDER BY id")
        return [(id_, by, read_event(event)) for id_, by, event in rows]

    def forget_event(self, event_id: int) -> None:
        with self._writing():
            self._query("DELETE FROM events WHERE id = ?", event_id)

    def leave_looks(self, auditor: str, numbers: Sequence[int]) -> None:
        """Looks at rounds' unshown cards, for the running table to journal."""
        with self._writing():
            for number in numbers:
                self._query("INSERT INTO looks (auditor, round) VALUES (?, ?)", auditor, number)

    def looks(self) -> list[Look]:
        return [Look(*row) for row in self._query("SELECT * FROM looks ORDER BY id")]

    def forget_look(self, look: Look) -> None:
        with self._writing():
            self._query("DELETE FROM looks WHERE id = ?", look.id)

    def player_name(self, card: str) -> str:
        """From the floor's list. Empty if the card is not on it."""
        rows = self._query("SELECT name FROM players WHERE card = ?", card.upper())
        return str(rows[0][0]) if rows else ""

    def versions(self) -> tuple[int, int]:
        """Of the copies of the floor's staff and players."""
        staff, players = self._query("SELECT staff, players FROM versions")[0]
        return staff, players

    def forget_versions(self) -> None:
        with self._writing():
            self._query("UPDATE versions SET staff = 0, players = 0")
            self.register.forget()

    def copy_staff(self, listed: Sequence[Credential], version: int, keep_own: bool) -> None:
        with self._writing() as records:
            copies.replace_staff(records, listed, keep_own)
            self._query("UPDATE versions SET staff = ?", version)

    def copy_players(self, players: Sequence[Player], version: int) -> None:
        with self._writing():
            rows = ((one.card, one.name, one.former_json) for one in players)
            self._db.executemany("REPLACE INTO players VALUES (?, ?, ?)", rows)
            self.register.put_standings(players)
            self._query("UPDATE versions SET players = ?", version)

    def copy_register(self, lines: Sequence[Line], version: int, first_day: str) -> None:
        with self._writing():
            self.register.put_lines(lines, version, first_day)

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._db.execute(sql, values).fetchall()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self.is_damaged = True
                raise Refusal(f"{FILE_NAME} is damaged: run tablemgr doctor", "storage") from None

    def _reading(self) -> AbstractContextManager[StaffRecords]:
        return nullcontext(self._records)

    @contextmanager
    def _writing(self) -> Iterator[StaffRecords]:
        with self._lock:
            try:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._records
                self._db.execute("COMMIT")
            except sqlite3.Error as error:
                raise Refusal(f"{FILE_NAME} cannot be written: {error}", "storage") from None
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")


def read_event(stored: bytes) -> StaffEvent:
    fields = msgspec.json.decode(stored)
    return msgspec.convert(fields, StaffRenamed if "old" in fields else StaffEvent)


class _Records:
    def __init__(self, folder: Path, query: Callable[..., list[Any]]) -> None:
        self._folder = folder
        self._query = query
        self._stranger_noted_s = 0.0
        self._unknown_badges_s: list[float] = []

    def find(self, **wanted: object) -> list[StaffRecord]:
        where = " AND ".join(f"{name} = ?" for name in wanted) or "1"
        sql = f"SELECT {_COLUMNS} FROM staff WHERE {where} ORDER BY id"
        return [
            StaffRecord(staff_id, name, role, pin, badge, bool(enabled), *lockout)
            for staff_id, name, role, pin, badge, enabled, *lockout in self._query(
                sql, *wanted.values()
            )
        ]

    def hold(self, staff_id: str) -> StaffRecord | None:
        return next(iter(self.find(id=staff_id)), None)

    def begin_change(self) -> None:
        copies.check_may_change(self._folder)
        self._query("UPDATE versions SET staff = 0")  # So the floor sends its list again.

    def insert(self, record: StaffRecord) -> None:
        values = msgspec.structs.astuple(record)
        marks = ", ".join("?" * len(values))
        self._query(f"INSERT INTO staff ({_COLUMNS}) VALUES ({marks})", *values)

    def update(self, staff_id: str, **values: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self._query(f"UPDATE staff SET {assignments} WHERE id = ?", *values.values(), staff_id)

    def start_session(self, digest: str, staff_id: str, now_s: float, ends_s: float) -> None:
        self._query("DELETE FROM sessions WHERE expires < ?", now_s)
        self._query("INSERT INTO sessions VALUES (?, ?, ?)", digest, staff_id, ends_s)

    def session(self, digest: str, now_s: float) -> Person | None:
        rows = self._query(
            "SELECT id, name, role FROM sessions JOIN staff ON staff = id"
            " WHERE token = ? AND expires > ? AND enabled",
            digest,
            now_s,
        )
        return Person(*rows[0]) if rows else None

    def end_session(self, digest: str) -> str | None:
        rows = self._query("DELETE FROM sessions WHERE token = ? RETURNING staff", digest)
        return rows[0][0] if rows else None

    def end_sessions(self, staff_id: str) -> None:
        self._query("DELETE FROM sessions WHERE staff = ?", staff_id)

    def note(self, event: StaffEvent, by: str | None = None) -> None:
        encoded = msgspec.json.encode(event)
        self._query("INSERT INTO events (actor, event) VALUES (?, ?)", by or "@table", encoded)

    def note_stranger(self, now_s: float, *, badge: bool) -> None:
        if badge:
            self._unknown_badges_s.append(now_s)
        # Once a minute at most, so that a stranger cannot fill the journal.
        if abs(now_s - self._stranger_noted_s) >= 60:
            self._stranger_noted_s = now_s
            self.note(StaffEvent("sign-in-failed", UNKNOWN))

    def unknown_badges(self, since_s: float) -> int:
        self._unknown_badges_s = [at_s for at_s in self._unknown_badges_s if at_s > since_s]
        return len(self._unknown_badges_s)
