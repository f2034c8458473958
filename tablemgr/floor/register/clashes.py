"""What no one table could see was wrong with a marker, a coupon or a player's credit."""

from collections.abc import Iterable, Sequence
from typing import Literal

from sqlalchemy import Connection, delete, insert, select, update

from tablemgr.floor import logbook
from tablemgr.floor.register import lines
from tablemgr.floor.schema import open_markers, paper_clashes, players, register
from tablemgr.money import money
from tablemgr.pit.register import CAGE, COUPON, OF_MARKERS, Line, coupon_fault, debts
from tablemgr.refusal import Refusal

Kind = Literal["marker", "coupon", "limit"]


def review(db: Connection, touched: Sequence[Line]) -> None:
    people = set()
    for number in sorted({line.number for line in touched if line.tender in OF_MARKERS}):
        marker = lines.marker(db, number)
        db.execute(delete(open_markers).filter_by(number=number))
        if marker.owed:
            db.execute(insert(open_markers).values(number=number))
        _keep(db, "marker", number, " ".join(marker.faults().values()), marker.lines)
        people |= {line.person for line in marker.issues}
    for number in sorted({line.number for line in touched if line.tender == COUPON} - {""}):
        uses = lines.find(db, register.c.number == number, register.c.tender == COUPON)
        _keep(db, "coupon", number, coupon_fault(uses, number) or "", uses)
    for person in sorted(people | {line.person for line in touched if line.tender in OF_MARKERS}):
        review_limit(db, person)


def review_limit(db: Connection, card: str) -> None:
    limit = db.scalar(select(players.c.credit_limit).filter_by(card=card))
    theirs = [] if limit is None else lines.of_markers_of(db, card)
    for currency in sorted({line.currency for line in theirs}):
        owed = debts(theirs, card, currency)
        if limit is not None and sum(debt.owed for debt in owed) > limit:
            # No balance is in the words, so that a repayment does not raise it anew.
            who, last = lines.labels(db, [card])[card], owed[-1].issue
            text = f"{who} owes more than their limit of {money(limit)}, with marker {last.number}"
            _keep(db, "limit", card, f"{text} {last.where}.", [last])
            return
    _keep(db, "limit", card, "", ())


def _keep(db: Connection, kind: Kind, about: str, text: str, behind: Iterable[Line]) -> None:
    """It goes when its cause does. One that was answered comes back only if there is more to it."""
    key = {"kind": kind, "about": about}
    old = db.scalar(select(paper_clashes.c.text).filter_by(**key)) or ""
    if text == old:
        return
    db.execute(delete(paper_clashes).filter_by(**key))
    if text:
        tables = " ".join(sorted({line.table_id for line in behind if line.amount} - {CAGE}))
        db.execute(insert(paper_clashes).values(**key, text=text, tables=tables, answered=False))
    logbook.note(db, logbook.ACTOR, text or f"This no longer holds: {old}")


def unanswered(db: Connection, table: str) -> list[str]:
    waiting = select(paper_clashes).filter_by(answered=False).order_by("kind", "about")
    return [row.text for row in db.execute(waiting) if table in row.tables.split()]


def answer(db: Connection, kind: Kind, about: str, by: str, note: str) -> None:
    lines.lock(db)
    waiting = update(paper_clashes).filter_by(kind=kind, about=about, answered=False)
    text = db.scalar(waiting.values(answered=True).returning(paper_clashes.c.text))
    if text is None:
        raise Refusal("That is answered already, or no longer holds", "not-found")
    logbook.note(db, by, f"Answered: {text} {note}")
