"""The feed's one route."""

import re

import msgspec
from flask import request
from sqlalchemy import select

from tablemgr.floor import restores
from tablemgr.floor.current import current_database
from tablemgr.floor.database import Database
from tablemgr.floor.feed import tokens
from tablemgr.floor.feed.events import FeedEvent, FeedPage
from tablemgr.floor.feed.publishing import START, catch_up, position_of
from tablemgr.floor.schema import feed
from tablemgr.refusal import Refusal
from tablemgr.web.shared.routes import API, OPEN, Route, Routes

USUAL_EVENTS, MOST_EVENTS = 100, 1000
TERMS = ("after", "limit")


def page() -> FeedPage:
    """Up to `limit` events, in order, that follow the cursor `after`."""
    database = current_database()
    _check_token(database)
    after, limit = _asked()
    _check_cursor(database, after)
    events, is_all = _following(database, after, limit + 1), False
    if len(events) <= limit:
        is_all = catch_up(database)
        events = _following(database, after, limit + 1)
    sent = events[:limit]
    return FeedPage(sent, sent[-1].cursor if sent else after, len(events) > limit or not is_all)


def _check_token(database: Database) -> None:
    restores.hold_if_restored(database)  # A backup may hold a token that was revoked since.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    with database.reading() as db:
        if scheme.lower() != "bearer" or not tokens.is_good(db, token):
            advice = "tablemgr floor feed issue makes one"
            raise Refusal(f"The feed's token is missing, wrong or revoked: {advice}", "signed-out")


def _asked() -> tuple[str, int]:
    # A misspelt `after` must not pass for a start from the beginning.
    if set(request.args) - set(TERMS):
        raise Refusal("The feed takes only `after` and `limit`", "invalid")
    after, limit = request.args.get("after", START), request.args.get("limit", str(USUAL_EVENTS))
    if after != START and not re.fullmatch(r"[0-9]{1,18}-[0-9a-f]{16}", after):
        raise Refusal("`after` is a cursor from the feed. Leave it out to start", "invalid")
    if not (re.fullmatch(r"[0-9]{1,4}", limit) and 1 <= int(limit) <= MOST_EVENTS):
        raise Refusal(f"`limit` is a number from 1 to {MOST_EVENTS}", "invalid")
    return after, int(limit)


def _check_cursor(database: Database, cursor: str) -> None:
    with database.reading() as db:
        there = db.scalar(select(feed.c.cursor).filter_by(position=position_of(cursor)))
    if cursor not in (START, there):
        raise Refusal(
            "This cursor is another floor's, or from before the floor was restored. Start again "
            "without it, and skip each event whose id you have",
            "stale",
        )


def _following(database: Database, cursor: str, most: int) -> list[FeedEvent]:
    later = select(feed.c.body).where(feed.c.position > position_of(cursor))
    with database.reading() as db:
        bodies = db.scalars(later.order_by(feed.c.position).limit(most)).all()
    return [msgspec.json.decode(body, type=FeedEvent) for body in bodies]


routes = Routes()
routes.append(
    Route(
        "GET",
        f"{API}/feed",
        OPEN,
        page,
        page.__doc__ or "",
        answer=FeedPage,
        query=TERMS,
        token="a feed token",
    )
)
