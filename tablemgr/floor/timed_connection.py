"""A connection that gives up on a PostgreSQL that hangs. Such a server applies no timeout."""

import math
import time
from collections.abc import Generator
from typing import Any

import psycopg


class TimedConnection(psycopg.Connection[Any]):
    limit_s = math.inf

    def wait(self, gen: Generator[Any, Any, Any], *args: Any, **options: Any) -> Any:
        return super().wait(self._timed(gen), *args, **options)

    def _timed(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes an exchange several times a second, with nothing ready if need be."""
        ends_s = time.monotonic() + self.limit_s
        try:
            wanted = next(exchange)
            while True:
                ready = yield wanted
                if not ready and time.monotonic() > ends_s:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"no answer came in {self.limit_s:g} seconds")
                wanted = exchange.send(ready)
        except StopIteration as done:
            return done.value
