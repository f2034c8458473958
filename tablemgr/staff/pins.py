"""Hashes of PINs and badges."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from argon2 import PasswordHasher, Type
from argon2.exceptions import VerificationError
from argon2.low_level import hash_secret_raw

from tablemgr.refusal import Refusal

PIN = re.compile(r"[0-9]{4,12}")
MEMORY_KIB, PASSES = 19 * 1024, 2
MOST_WAITING = 4
Result = TypeVar("Result")

_hasher = PasswordHasher(time_cost=PASSES, memory_cost=MEMORY_KIB, parallelism=1)
# The allocator keeps a hash's 19 MiB for the thread that used it, so only one thread ever hashes.
_hashing = cache(lambda _process: ThreadPoolExecutor(1, "pins"))
_checking = threading.Lock()
_waiting = threading.BoundedSemaphore(MOST_WAITING)


@contextmanager
def turn() -> Iterator[None]:
    """One check at a time, so that guesses cannot outrun the lockout or take every web thread."""
    if not _waiting.acquire(blocking=False):
        raise Refusal("Too many people are signing in at once: try again", "busy")
    try:
        with _checking:
            yield
    finally:
        _waiting.release()


def check_form(pin: str) -> None:
    if not PIN.fullmatch(pin):
        raise Refusal("A PIN is 4 to 12 digits", "invalid")


def hash_pin(pin: str) -> str:
    check_form(pin)
    return _run(lambda: _hasher.hash(pin))


def matches(hashed: str | None, pin: str) -> bool:
    """An unknown id takes as long as a wrong PIN."""
    against = hashed or _decoy()
    try:
        return _run(lambda: _hasher.verify(against, pin)) and hashed is not None
    except VerificationError:
        return False


def hash_badge(badge: str) -> str:
    """With a fixed salt, because a badge is looked up by its code alone."""
    code = badge.strip().encode()
    salt = b"tablemgr badge"
    return _run(lambda: hash_secret_raw(code, salt, PASSES, MEMORY_KIB, 1, 32, Type.ID)).hex()


def new_badge(badge: str | None) -> str | None:
    """The hash of a badge that is given to someone."""
    if badge is not None and len(badge.strip()) < 6:
        raise Refusal("A badge's code has at least 6 characters", "invalid")
    return badge and hash_badge(badge)


@cache
def _decoy() -> str:
    return hash_pin("0000")


def _run(work: Callable[[], Result]) -> Result:
    # The floor's workers are forked, and a fork has none of its parent's threads.
    return _hashing(os.getpid()).submit(work).result()
