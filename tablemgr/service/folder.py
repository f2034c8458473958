"""A table's folder: its settings, journal, staff and signing key."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from string import Template

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.journal import chain, reader
from tablemgr.journal.entries import FORMAT, Entry, lifecycle, timestamp
from tablemgr.journal.writer import JournalWriter
from tablemgr.refusal import BadInput
from tablemgr.service import settings

KEY_NAME = "table.key"
STAMP_NAME = "last-backup"  # Empty. Its time is that of the last backup.
# For the examples in a new table.toml. A seat gets the first pair that its game has.
_SEAT_ACTIONS = (("hit", "stand"), ("check or call", "fold"))
_ROUND_KEYS = 'KEY_KPENTER = "paid or shuffled or deal", KEY_KPMINUS = "undo", '


def create_folder(
    folder: Path, game: str, table: str, *, training: bool, now: datetime | None = None
) -> None:
    if not settings.TABLE_ID.fullmatch(table):
        raise BadInput(f"The table's id must be {settings.TABLE_ID_RULE}, not {table!r}")
    for name in (reader.FILE_NAME, settings.FILE_NAME, KEY_NAME):
        if (folder / name).exists():
            raise BadInput(f"{folder}: already holds {name}. Choose a new folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        write_private(folder / settings.FILE_NAME, settings_text(game, table).encode())
        key = create_key(folder)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be created: {error.strerror}") from None
    created = lifecycle.TableCreated(FORMAT, table, game, chain.public_hex(key), training)
    with closing(JournalWriter.create(folder / reader.FILE_NAME, key)) as journal:
        time = timestamp(now or datetime.now(UTC))
        # The first release's floor does not look at `format`, but it refuses the second entry.
        first = enumerate((created, lifecycle.FormatRaised(FORMAT)), 1)
        journal.append([Entry(seq, time, "@table", data) for seq, data in first], seal=True)


def table_id_for(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name).strip("-")[:24] or "table"


def settings_text(game: str, table: str) -> str:
    has_rounds = game in games_with_rounds()
    return Template(_template("table.toml.in")).substitute(
        table=table,
        game=game,
        rules=GAMES[game].template,
        shoe=_template("shoe.toml.in") if has_rounds else "",
        seat_buttons=_seat_buttons_example(game),
        round_keys=_ROUND_KEYS if has_rounds else "",
        shuffle_at_percent=lifecycle.House().shuffle_at_percent,
    )


def _seat_buttons_example(game: str) -> str:
    """Empty for a game in which players decide nothing."""
    for first, second in _SEAT_ACTIONS:
        if {*first.split(" or "), second} <= set(GAMES[game].actions):
            return Template(_template("seat_buttons.toml.in")).substitute(
                first=first, second=second
            )
    return ""


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def create_key(folder: Path) -> Ed25519PrivateKey:
    key = Ed25519PrivateKey.generate()
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_private(folder / KEY_NAME, pem)
    return key


def load_key(folder: Path) -> Ed25519PrivateKey:
    path = folder / KEY_NAME
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise BadInput(f"{path}: is not a table's signing key")
    return key


def write_private(path: Path, content: bytes) -> None:
    """A new file, for its owner alone, safely on disk."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def replace_private(path: Path, content: bytes) -> None:
    """Like `write_private`, over an existing file. A crash leaves the old one or the new."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    write_private(draft, content)
    draft.replace(path)


def check_folder(folder: Path) -> None:
    if not (folder / reader.FILE_NAME).is_file():
        raise BadInput(f"{folder}: is not a table's folder. Create one with tablemgr init")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only process that runs this table. The lock goes with the process, however it ends."""
    import fcntl  # Not on Windows, where auditors only read.

    check_folder(folder)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"{folder}: another process is already running this table") from None
        yield
    finally:
        os.close(descriptor)
