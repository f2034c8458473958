"""What the feed has said of each subject, on whichever branch it was entered."""

from hashlib import sha256
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from tablemgr.floor.database import Database
from tablemgr.floor.feed.events import FeedEvent
from tablemgr.floor.schema import feed


class Published(NamedTuple):
    event: FeedEvent
    gist: str  # Of its entry. It is alike for two that say the same, whoever signed them.


def digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class History:
    """It includes the events that are worked out, but not yet stored."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._new: dict[str, list[Published]] = {}

    def add(self, published: Published) -> None:
        self._new.setdefault(published.event.subject, []).append(published)

    def of(self, subject: str) -> list[Published]:
        with self._database.reading() as db:
            rows = db.execute(select(feed).filter_by(subject=subject).order_by("position")).all()
        stored = [
            Published(msgspec.json.decode(row.body, type=FeedEvent), row.gist) for row in rows
        ]
        return stored + self._new.get(subject, [])

    def last(self, subject: str) -> FeedEvent | None:
        published = self.of(subject)
        return published[-1].event if published else None
