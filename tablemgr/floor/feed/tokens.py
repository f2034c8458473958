"""Each consumer's token. It is no sign-in, so it opens nothing but the feed."""

import re
import secrets
import time

from sqlalchemy import Connection, delete, insert, select

from tablemgr.floor import logbook
from tablemgr.floor.schema import feed_tokens, floor
from tablemgr.refusal import Refusal
from tablemgr.staff.sign_in import token_digest


def issue(db: Connection, name: str, by: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise Refusal("A consumer's name is up to 40 small letters, digits and hyphens", "invalid")
    db.execute(select(floor.c.id).with_for_update())
    if name in issued(db):
        raise Refusal(f"{name} has a token already: revoke it first, or use another name")
    token = f"feed_{secrets.token_urlsafe(32)}"
    row = {"name": name, "digest": token_digest(token), "issued": time.time()}
    db.execute(insert(feed_tokens).values(row))
    logbook.note(db, by, f"Issued a feed token to {name}")
    return token


def revoke(db: Connection, name: str, by: str, reason: str) -> None:
    if name not in issued(db):
        raise Refusal(f"{name[:40]} has no feed token", "not-found")
    if not reason.strip():
        raise Refusal("Revoking needs a reason", "invalid")
    db.execute(delete(feed_tokens).filter_by(name=name))
    logbook.note(db, by, f"Revoked the feed token of {name}: {reason.strip()}")


def issued(db: Connection) -> dict[str, float]:
    """When each consumer got its token."""
    return {row.name: row.issued for row in db.execute(select(feed_tokens).order_by("name"))}


def is_good(db: Connection, token: str) -> bool:
    return db.scalar(select(feed_tokens.c.name).filter_by(digest=token_digest(token))) is not None
