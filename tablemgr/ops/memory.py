"""How a table's process looks after its memory."""

import ctypes
import gc
from contextlib import suppress

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # glibc's numbers for these settings.


def tune_memory() -> None:
    """Call it after the imports, and before any thread starts."""
    gc.freeze()  # Or each full collection walks over the libraries, while a card waits.
    with suppress(AttributeError):  # Other C libraries have no such settings.
        mallopt = ctypes.CDLL(None).mallopt
        # Threads take turns anyway, and with a heap each they keep a megabyte each.
        mallopt(M_ARENA_MAX, 1)
        # Or a PIN's hash, which takes 19 MiB, teaches it to keep all smaller blocks once freed.
        mallopt(M_MMAP_THRESHOLD, 256 << 10)
