"""The floor's copies, behind the same report pages as a table has."""

import threading
import time
from functools import partial

import msgspec
from sqlalchemy import select

from tablemgr.audit.evidence.file import Evidence
from tablemgr.floor import logbook
from tablemgr.floor.copies.evidence import gather_on_floor, issue
from tablemgr.floor.copies.lags import lags
from tablemgr.floor.copies.true_record import true_record
from tablemgr.floor.database import Database
from tablemgr.floor.people import players
from tablemgr.floor.pit.slip_papers import open_slip
from tablemgr.floor.register.for_reports import FloorRegister
from tablemgr.floor.schema import floor, tables
from tablemgr.journal.record import Record
from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.reports import jobs
from tablemgr.reports.slips import SlipPaper
from tablemgr.staff.card_list import card_list
from tablemgr.staff.players import Player

MOST_JOBS = 2  # In each worker. Its other threads stay free for the tables' calls.
LIMIT_S = 45.0


def records(database: Database, table: str = "", ends_s: float | None = None) -> list[Record]:
    """The table that is named, or else all that count: on a live floor, no training table."""
    with database.reading() as db:
        training = db.execute(select(floor.c.training)).scalar_one()
        rows = db.execute(select(tables.c.id, tables.c.training).where(tables.c.seq > 0)).all()
    if table:
        chosen = [row.id for row in rows if row.id.casefold() == table.casefold()]
    else:
        chosen = [row.id for row in rows if row.training == training]
    if table and not chosen:
        raise Refusal(f"The floor has nothing of a table {table[:40]}", "not-found")
    if not chosen:
        apart = ". A training table is reported on by its name" if rows else ""
        raise Refusal(f"No table that counts has shipped anything yet{apart}", "not-found")
    found = [true_record(database, one, ends_s) for one in chosen]
    names = card_list(partial(_listed, database))
    for record in found:
        record.card_list = names
    return found


def _listed(database: Database, card: str) -> Player | None:
    with database.reading() as db:
        return players.find(db, card)


class FloorArchive:
    name = "Floor"

    def __init__(self, database: Database) -> None:
        self._database = database
        self._places = threading.BoundedSemaphore(MOST_JOBS)

    @property
    def training(self) -> bool:
        with self._database.reading() as db:
            return bool(db.scalar(select(floor.c.training)))

    def ask(self, job: jobs.Job) -> bytes:
        if not self._places.acquire(blocking=False):
            raise Refusal("Other reports are being worked out: try again in a moment", "busy")
        try:
            if isinstance(job, jobs.SlipJob):
                return msgspec.json.encode(self._slip(job))
            if isinstance(job, jobs.ReportJob | jobs.ExportJob):
                # Asked first, so that a table which catches up meanwhile is not called complete.
                behind = lags(self._database, job.query)
                register = FloorRegister(self._database)
                return jobs.answer(job, self._records(job.query.table), behind, register)
            if isinstance(job, jobs.StrategyJob):
                return jobs.answer(job, [])
            return jobs.answer(job, self._records(job.table))
        finally:
            self._places.release()

    def _records(self, table: str) -> list[Record]:
        return records(self._database, table, time.monotonic() + LIMIT_S)

    def _slip(self, job: jobs.SlipJob) -> SlipPaper:
        try:
            answer = jobs.answer(job, self._records(job.serial.rsplit("-", 2)[0]))
        except Refusal as refusal:
            if refusal.code == "not-found" and (
                told := open_slip(self._database, job.serial, None)
            ):
                return told
            raise
        shipped = msgspec.json.decode(answer, type=SlipPaper)
        return open_slip(self._database, job.serial, shipped) or shipped

    def note_look(self, person: Person, table: str, number: int) -> None:
        with self._database.writing() as db:
            logbook.note(db, person.id, f"Saw the unshown cards of round {number} at table {table}")

    def evidence(self, person: Person, table: str, number: int) -> Evidence:
        return issue(self._database, gather_on_floor(self._database, table, number), person.id)
