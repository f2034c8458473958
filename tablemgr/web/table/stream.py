"""Server-sent events: each is a whole view, and its id is the view's seq."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter

from flask import Response, current_app, request

from tablemgr.pit.roles import EVERYONE
from tablemgr.refusal import Refusal
from tablemgr.service.feed import Feed, Frame
from tablemgr.table.screen import View
from tablemgr.web.shared.app import current_person
from tablemgr.web.shared.routes import API, OPEN, Routes
from tablemgr.web.shared.session import current_entrance
from tablemgr.web.table.current import current_table

# Each stream holds a thread. Displays need no sign-in, so they have a cap of their own, and the
# dealer has a few that nobody else can take.
CAPS = {"staff": 24, "display": 8, "dealer": 4}
PING_S = 5.0
CLIENT_CHECK_S = 0.5  # How soon a stream notices that its client has gone.

routes = Routes()


class Streams:
    def __init__(self) -> None:
        self.open: Counter[str] = Counter()
        self._lock = threading.Lock()

    def take(self, *pools: str) -> str:
        with self._lock:
            for pool in pools:
                if self.open[pool] < CAPS[pool]:
                    self.open[pool] += 1
                    return pool
        raise Refusal("Too many streams are open: close a page", "busy")

    def give_back(self, pool: str) -> None:
        with self._lock:
            self.open[pool] -= 1


@routes.add("GET", f"{API}/stream", EVERYONE, answer=View, streams=True)
def stream() -> Response:
    """Each new view. With `Last-Event-ID` it resumes after that one, or from the latest."""
    table, token = current_table(), current_entrance().token()
    pools = ("staff", "dealer") if current_person().id == table.writer.state.dealer else ("staff",)
    return _respond(
        pools, attrgetter("for_staff"), lambda: bool(table.staff.credentials.signed_in(token))
    )


@routes.add("GET", f"{API}/display/stream", OPEN, answer=View, streams=True)
def display_stream() -> Response:
    """Each new view, as the players see it."""
    return _respond(("display",), attrgetter("for_players"), lambda: True)


def _respond(
    pools: tuple[str, ...], encoded: Callable[[Frame], bytes], admitted: Callable[[], bool]
) -> Response:
    feed, streams = current_table().writer.feed, current_app.extensions["streams"]
    missed = feed.resume(request.headers.get("Last-Event-ID", type=int))
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    pool = streams.take(*pools)
    events = _events(feed, missed, encoded, admitted, gone)
    response = Response(events, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
    response.call_on_close(lambda: streams.give_back(pool))
    return response


def _events(
    feed: Feed,
    frames: list[Frame],
    encoded: Callable[[Frame], bytes],
    admitted: Callable[[], bool],
    gone: Callable[[], bool],
) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    pinged_s, number = time.monotonic(), 0
    while True:
        for frame in frames:
            number = frame.number
            yield b"id: %d\ndata: %b\n\n" % (frame.view.seq, encoded(frame))
        if feed.closed or gone():
            return
        if time.monotonic() - pinged_s >= PING_S:
            if not admitted():
                return
            pinged_s = time.monotonic()
            yield b"event: ping\ndata: {}\n\n"
        frames = feed.after(number, CLIENT_CHECK_S)
