"""Child processes that end when their parent does: both sides of that."""

import logging
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

Child = subprocess.Popen[bytes]

log = logging.getLogger(__name__)


def start_child(
    module: str, *arguments: object, niceness: int = 0, pass_fds: Sequence[int] = ()
) -> Child:
    """Run a module with pipes to its input and output. Closing its input ends it."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    pipe = subprocess.PIPE
    # In a session of its own, Ctrl-C passes it by, so its parent decides when it stops.
    child = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, pass_fds=pass_fds, start_new_session=True
    )
    if niceness:  # Windows has no such call, and the audit runs there.
        with suppress(OSError):  # It is refused where the parent runs at a lower priority still.
            os.setpriority(os.PRIO_PROCESS, child.pid, niceness)
    return child


def _exit_at_once() -> NoReturn:
    os._exit(0)  # A child stores nothing, so whatever it is working out can be dropped.


def follow_parent(
    on_line: Callable[[bytes], object], on_end: Callable[[], object] = _exit_at_once
) -> None:
    """In the child: hand on each line that the parent sends, until the parent has gone."""

    def listen() -> None:
        # Not sys.stdin, whose lock would be held by this thread while the interpreter exits.
        with open(0, "rb", closefd=False) as lines:
            for line in lines:
                on_line(line)
        on_end()

    threading.Thread(target=listen, daemon=True).start()


def tell_parent(message: bytes) -> None:
    try:
        sys.stdout.buffer.write(message)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        _exit_at_once()


def run_child(work: Callable[[], object], what: str) -> None:
    """A failure is logged with its place but not its own words, which could name a secret card."""
    try:
        work()
    except Exception as error:
        trace = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s failed with %s\n%s", what, type(error).__name__, trace)
        os._exit(1)
