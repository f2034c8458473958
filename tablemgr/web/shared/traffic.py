"""Counts and times an app's answers, and logs those that turn somebody away."""

import logging
import mmap
import threading
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import accumulate

from flask import Flask, Response, g, request
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric

from tablemgr.ops.logs import facts

BOUNDS_S = (0.005, 0.025, 0.1, 0.5, 2.5, 10.0)
STATUSES = 600
_BUCKETS, _SUM = STATUSES, STATUSES + len(BOUNDS_S) + 1
_STARTED = "tablemgr.started"

log = logging.getLogger(__name__)


class Traffic:
    """The counts are in shared memory, so workers that are forked later add to the same ones.

    `turn` must then exclude other processes too. No route is a label, since even a count of
    `close-alert` would tell a dealer something.
    """

    def __init__(self, turn: Callable[[], AbstractContextManager[object]] | None = None) -> None:
        lock = threading.Lock()
        self._turn = turn or (lambda: lock)
        # A count for each status, one for each bucket, and the sum of the microseconds.
        self._cells = memoryview(mmap.mmap(-1, 8 * (_SUM + 1))).cast("q")

    def watch(self, app: Flask) -> None:
        # First of all, so that a request which a guard refuses is timed too.
        app.before_request_funcs.setdefault(None, []).insert(0, _start)
        app.after_request(self._answered)

    def collect(self) -> Iterator[Metric]:
        with self._turn():
            cells = self._cells.tolist()
        answers = CounterMetricFamily("tablemgr_http_responses", "Answers.", labels=["status"])
        for status, count in enumerate(cells[:STATUSES]):
            if count or status == 500:  # A rate cannot see a series rise from nothing.
                answers.add_metric([str(status)], count)
        yield answers
        bounds = (*map(str, BOUNDS_S), "+Inf")
        yield HistogramMetricFamily(
            "tablemgr_http_response_seconds",
            "From a request to the start of its answer.",
            buckets=list(zip(bounds, accumulate(cells[_BUCKETS:_SUM]), strict=True)),
            sum_value=cells[_SUM] / 1e6,
        )

    def _answered(self, response: Response) -> Response:
        status, took_s = response.status_code, time.monotonic() - request.environ[_STARTED]
        with self._turn():
            self._cells[status] += 1
            self._cells[_BUCKETS + bisect_left(BOUNDS_S, took_s)] += 1
            self._cells[_SUM] += round(took_s * 1e6)
        # Every page asks who is signed in, so a 401 is news only if something was sent.
        if status in (403, 429) or (status == 401 and request.method == "POST"):
            _log_refusal(status)
        return response


def _start() -> None:
    request.environ[_STARTED] = time.monotonic()


def _log_refusal(status: int) -> None:
    """Nothing that the sender typed: a PIN may have gone into any field."""
    staff = person.id if (person := g.get("person")) else None
    seen = facts(route=request.endpoint, status=status, client=_client(), staff=staff)
    log.warning("A request was refused", extra=seen)


def _client() -> str | None:
    """Only a proxy on this host is believed."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()[:45]
    return forwarded if forwarded and request.remote_addr == "127.0.0.1" else request.remote_addr
