"""The register, as the daily packet and the cash log read it."""

from typing import Any

from sqlalchemy import Connection, Row, select

from tablemgr.floor.database import Database
from tablemgr.floor.register import lines
from tablemgr.floor.schema import cash_cases, cash_steps, open_markers, paper_clashes, register
from tablemgr.pit.register import COUPON, ISSUED, OF_MARKERS, Line
from tablemgr.reports.reading.register import Clash, Filing


class FloorRegister:
    def __init__(self, database: Database) -> None:
        self._database = database

    def marker_lines(self, first_day: str) -> list[Line]:
        # Cash has no number, so the index of numbers passes over it.
        lately = select(register.c.number).where(
            register.c.number > "", register.c.day >= first_day
        )
        wanted = register.c.number.in_(lately.union(select(open_markers.c.number)))
        with self._database.reading() as db:
            return lines.find(db, wanted, register.c.tender.in_(OF_MARKERS))

    def clashes(self) -> list[Clash]:
        with self._database.reading() as db:
            rows = db.execute(select(paper_clashes).order_by("kind", "about")).all()
            return [Clash(row.text, row.answered, _behind(db, row)) for row in rows]

    def filings(self, first_day: str, last_day: str) -> list[Filing]:
        filed = select(cash_cases, cash_steps.c.detail).where(
            cash_steps.c.id == cash_cases.c.filed, cash_cases.c.day.between(first_day, last_day)
        )
        with self._database.reading() as db:
            cases = db.execute(filed).all()
            names = lines.names(db, {case.person for case in cases})
        return [_filing(case, names[case.person]) for case in cases]


def _behind(db: Connection, clash: Row[Any]) -> list[Line]:
    column = register.c
    if clash.kind == "limit":
        return lines.find(db, column.person == clash.about, column.tender == ISSUED)
    tenders = [COUPON] if clash.kind == "coupon" else OF_MARKERS
    return lines.find(db, column.number == clash.about, column.tender.in_(tenders))


def _filing(case: Row[Any], name: str) -> Filing:
    tables = case.tables.split(", ") if case.tables else []
    stands = case.state == "filed"
    return Filing(case.day, case.person, name, case.currency, tables, case.detail, stands)
