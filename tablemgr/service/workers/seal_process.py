"""The child process that checks seals for a long audit: they are over a third of its work.

Each line on its input is a key, a head and a signature. It ends at the first that is false.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from tablemgr.journal import chain
from tablemgr.service.workers.child import run_child, start_child, tell_parent

ALL_SIGNED = b"all signed\n"
Result = TypeVar("Result")


def with_seals_aside(audit: Callable[[chain.IsSigned], Result]) -> Result:
    """Run an audit that takes each seal as good, while the child checks that it is.

    Unless the child vouches for them all, the audit runs again and checks them itself. So the
    findings never depend on the child.
    """
    # The pipe breaks when the child ends early.
    with suppress(OSError), start_child(__name__) as child:

        def send(*seal: str) -> bool:
            if child.stdin:
                child.stdin.write(msgspec.json.encode(seal) + b"\n")
            return True

        result = audit(send)
        if child.communicate()[0] == ALL_SIGNED:
            return result
    return audit(chain.is_signed)


def main() -> None:
    if all(chain.is_signed(*msgspec.json.decode(line)) for line in sys.stdin.buffer):
        tell_parent(ALL_SIGNED)


if __name__ == "__main__":
    run_child(main, "The check of the seals")
