"""The floor's database: SQLite by path, PostgreSQL by URL. Only this file tells them apart."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Table,
    create_engine,
    event,
    exc,
    inspect,
    literal,
    literal_column,
    make_url,
    text,
)

from tablemgr.floor.side_file import SideFile
from tablemgr.refusal import BadInput, Refusal

POOL = 8
MIGRATIONS = Path(__file__).with_name("migrations")
_LOG_LENGTH = text("SELECT coalesce(max(id), 0) FROM log")
# A restore of a dump makes each table anew. A standby that takes over keeps both numbers.
_POSTGRESQL_HOME = (
    "(SELECT system_identifier FROM pg_control_system()) || ' ' || 'floor'::regclass::oid"
)
LOCKED = "is locked by another program"
SILENT = "does not answer"
# By SQLSTATE, or by SQLite's name for the error.
_STATES = {
    "55P03": LOCKED,
    "SQLITE_BUSY": LOCKED,
    "57014": "takes too long over a statement",
    "53100": "has a full disk",
    "SQLITE_FULL": "has a full disk",
    "25006": "is read-only",
    "SQLITE_READONLY": "is read-only",
    "XX001": "is damaged",
    "XX002": "is damaged",
    "SQLITE_CORRUPT": "is damaged",
}


class Timeouts(NamedTuple):
    lock_s: float
    statement_s: float


SERVICE = Timeouts(lock_s=3, statement_s=5)  # People and tables wait for it.
COMMAND_LINE = Timeouts(lock_s=15, statement_s=300)


class Unavailable(Refusal):
    """`cause` has the database's own words, which are not for everyone who calls."""

    def __init__(self, state: str, cause: str) -> None:
        super().__init__(f"The floor's database {state}: try again", "busy")
        self.state = state
        self.cause = cause


class Database:
    def __init__(self, where: str, timeouts: Timeouts = SERVICE) -> None:
        url = _url(where)
        # For messages. The query is left out, as it may hold a password too.
        plain = url.set(drivername=url.get_backend_name(), query={})
        self.name = plain.render_as_string() if "://" in where else where
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url, timeouts) if self.is_sqlite else _postgresql(url, timeouts)
        self._timeouts = timeouts
        self._side = SideFile(Path(url.database or "")) if self.is_sqlite else None
        self._slots = threading.BoundedSemaphore(POOL)
        self._holding = threading.local()
        self._state, self._failed_s = SILENT, -math.inf

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._slot(), self.engine.connect() as db:
            yield db
            db.commit()  # After a rollback psycopg forgets its prepared statements.

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Never open another inside it."""
        if self._side is None:
            with self._slot(), self.engine.begin() as db:
                yield db
            return
        with self._slot(), self._side.turn(self._timeouts.lock_s):
            with self.engine.begin() as db:
                db.exec_driver_sql("BEGIN IMMEDIATE")
                yield db
                noted = self._side.read()
                length = 0 if noted is None else db.execute(_LOG_LENGTH).scalar_one()
            if length > (noted or 0):
                self._side.write(length)

    @property
    def home(self) -> ColumnElement[str]:
        """Says which database this is: a copy that was restored or moved says something else."""
        if self._side is None:
            return literal_column(_POSTGRESQL_HOME)
        return literal("a file" if self._side.read() is not None else "a file that has just come")

    def went_back(self, db: Connection) -> bool:
        """Whether an earlier copy has replaced the file: its log is shorter than was noted.

        Every change of rights is logged, so a copy that lacks one is always noticed.
        """
        noted = self._side.read() if self._side else None
        return noted is not None and noted > db.execute(_LOG_LENGTH).scalar_one()

    def mark_in_place(self, db: Connection) -> None:
        """In a transaction that writes: note that the file as it is now is the current one."""
        if self._side:
            self._side.write(db.execute(_LOG_LENGTH).scalar_one())

    @contextmanager
    def _slot(self) -> Iterator[None]:
        """While the database fails nobody queues for it, so threads stay free for other work."""
        # A thread that has a slot must not wait for a second: all of them might.
        nested = getattr(self._holding, "slot", False)
        failing = time.monotonic() - self._failed_s < self._timeouts.statement_s * 2
        if not (
            nested or self._slots.acquire(timeout=0 if failing else self._timeouts.statement_s)
        ):
            state = self._state if failing else "is locked or overloaded"
            raise Unavailable(state, "every connection is in use")
        self._holding.slot = True
        try:
            with _errors_as_refusals():
                yield
        except Unavailable as error:
            self._state, self._failed_s = error.state, time.monotonic()
            raise
        finally:
            self._holding.slot = nested
            if not nested:
                self._slots.release()

    def upgrade(self) -> None:
        """Create or migrate the tables. Several hosts may start at once."""
        try:
            if not self._is_current():
                self._migrate()
        except Unavailable as error:
            raise BadInput(f"{self.name}: cannot be used: {error.cause}") from None
        except exc.DBAPIError as error:
            raise BadInput(f"{self.name}: cannot be used: {_cause(error)}") from None

    def _is_current(self) -> bool:
        """Loading Alembic takes longer than most commands do. A script is named by its revision."""
        newest = max(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
        with self.reading() as db:
            started = inspect(db).has_table("alembic_version")
            return started and newest == db.scalar(text("SELECT version_num FROM alembic_version"))

    def _migrate(self) -> None:
        logging.getLogger("alembic").setLevel(logging.WARNING)  # It chatters as it is imported.
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            with self.writing() as db:
                if not self.is_sqlite:
                    _lift_timeouts(db)
                    db.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('tablemgr floor'))")
                config.attributes["connection"] = db
                command.upgrade(config, "head")
        except CommandError:
            raise BadInput(f"{self.name}: is a later release's, or another program's") from None
        finally:
            self.engine.dispose()  # The connection without timeouts is not used again.


class InTransaction:
    """Stands in for the database, so that a record reads what this transaction has written."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        yield self._db


def insert_many(db: Connection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Each row has every column, in order. One statement is far quicker in PostgreSQL than many."""
    if db.dialect.name == "sqlite":
        values = ", ".join("?" * len(table.c))
        db.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({values})", list(rows))
    else:
        arrays = ", ".join(f"%b::{column.type.compile(db.dialect)}[]" for column in table.c)
        columns = tuple(map(list, zip(*rows, strict=True)))
        db.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM unnest({arrays})", [columns])


def _url(where: str) -> URL:
    if "://" not in where:
        return URL.create("sqlite", database=where)
    try:
        url = make_url(where)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database:
        return url
    # The text is not repeated: it may hold a password.
    raise BadInput("The database is a file's path, or a URL like postgresql://USER@HOST/NAME")


def _sqlite(url: URL, timeouts: Timeouts) -> Engine:
    path = Path(url.database or "")
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise BadInput(f"{path}: cannot be created: {error.strerror}") from None
    options = {"timeout": timeouts.lock_s, "isolation_level": None}
    engine = create_engine(url, connect_args=options, pool_size=POOL, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _postgresql(url: URL, timeouts: Timeouts) -> Engine:
    from tablemgr.floor.timed_connection import TimedConnection  # psycopg is slow to load.

    usual = {
        "connect_timeout": str(math.ceil(timeouts.lock_s)),
        "tcp_user_timeout": "15000",
        "client_encoding": "utf8",
    }
    options = (
        # A host that dies in mid-transaction must not keep a table's row locked.
        "-c idle_in_transaction_session_timeout=60s",
        f"-c lock_timeout={timeouts.lock_s * 1000:.0f}",
        f"-c statement_timeout={timeouts.statement_s * 1000:.0f}",
        *url.normalized_query.get("options", ()),
    )
    engine = create_engine(
        url.set(query={**usual, **url.query, "options": " ".join(options)}),
        pool_size=POOL,
        max_overflow=POOL,  # For a thread that reads while it holds a connection.
        pool_timeout=timeouts.statement_s,
        pool_pre_ping=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, args: list[Any], params: dict[str, Any]) -> TimedConnection:
        connection = TimedConnection.connect(*args, **params)
        connection.limit_s = timeouts.statement_s + 1  # The server's own answer says more.
        return connection

    return engine


def _lift_timeouts(db: Connection) -> None:
    """A migration takes as long as it takes, and so does the wait for another host's."""
    cast(Any, db.connection.driver_connection).limit_s = math.inf
    db.exec_driver_sql("SET LOCAL lock_timeout = 0")
    db.exec_driver_sql("SET LOCAL statement_timeout = 0")


@contextmanager
def _errors_as_refusals() -> Iterator[None]:
    try:
        yield
    except (exc.DataError, OverflowError):
        raise Refusal("The request holds a value that cannot be stored", "invalid") from None
    except exc.DBAPIError as error:
        code = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
        if code in _STATES or isinstance(error, exc.OperationalError | exc.InterfaceError):
            raise Unavailable(_STATES.get(code or "", SILENT), _cause(error)) from None
        raise
    except exc.TimeoutError as error:
        raise Unavailable(SILENT, _cause(error)) from None
    except TimeoutError:
        raise Unavailable(LOCKED, "another process is writing to it") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
