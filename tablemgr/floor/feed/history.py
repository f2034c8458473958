"""What the feed has said of each subject, on whichever branch it was entered."""

from hashlib import sha256
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from tablemgr.floor.database import Database
from tablemgr.floor.feed.events import FeedEvent
from tablemgr.floor.schema import feed


class Told(NamedTuple):
    event: FeedEvent
    gist: str  # Of its entry. It is alike for two that say the same, whoever signed them.


def digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class History:
    """It includes the events that are worked out, but not yet stored."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._new: dict[str, list[Told]] = {}

    def add(self, told: Told) -> None:
        self._new.setdefault(told.event.subject, []).append(told)

    def of(self, subject: str) -> list[Told]:
        with self._database.reading() as db:
            rows = db.execute(select(feed).filter_by(subject=subject).order_by("position")).all()
        stored = [Told(msgspec.json.decode(row.body, type=FeedEvent), row.gist) for row in rows]
        return stored + self._new.get(subject, [])

    def last(self, subject: str) -> FeedEvent | None:
        told = self.of(subject)
        return told[-1].event if told else None
