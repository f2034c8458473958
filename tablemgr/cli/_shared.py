"""What several commands have in common."""

import os
import secrets
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

import click
import msgspec

from tablemgr.refusal import BadInput

Item = TypeVar("Item")

folder_argument = click.argument(
    "folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path)
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
ask_pin_option = click.option(
    "--ask-pin", is_flag=True, help="Type the PIN. Without this, one is made up and shown once."
)
log_format_option = click.option(
    "--log-format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Of the log, on standard error.",
)


def print_json(document: object) -> None:
    click.echo(msgspec.json.encode(document).decode())


def some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def flags(states: Mapping[str, bool]) -> str:
    """The states that hold, for the end of a line in a listing."""
    return "".join(f"  {name}" for name, holds in states.items() if holds)


def progress(items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """A bar on a terminal; nothing in a pipe."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, label, total, console=console, transient=True, disable=not console.is_terminal
    )


def new_pin(ask: bool) -> str:
    if ask:
        typed: str = click.prompt("PIN (4 to 12 digits)", hide_input=True, confirmation_prompt=True)
        return typed
    return f"{secrets.randbelow(10**8):08}"


def log_to_stderr(form: str = "text") -> None:
    from tablemgr.ops import logs

    logs.start(form)


def stop_signal() -> threading.Event:
    """Set by Ctrl-C or SIGTERM."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # From a thread: the handler may have interrupted `wait` while that holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


@contextmanager
def created(path: Path) -> Iterator[TextIO]:
    """A new file for its owner alone. It is removed again if the work fails."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise BadInput(f"{path}: cannot be created: {error.strerror}") from None
