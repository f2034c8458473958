"""A table's own journal behind the report pages, read by its worker."""

from tablemgr.journal.entries import lifecycle
from tablemgr.pit.roles import Person
from tablemgr.reports.jobs import Job
from tablemgr.service.running import Table
from tablemgr.service.workers.report_worker import ReportWorker
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import Note


class TableArchive:
    def __init__(self, table: Table) -> None:
        self.worker = ReportWorker(table.folder)
        self.name = f"{table.settings.table} · {table.settings.game.title}"
        self.training = table.writer.state.training
        self._writer = table.writer

    def ask(self, job: Job) -> bytes:
        return self.worker.ask(job)

    def note_look(self, person: Person, table: str, number: int) -> None:
        self._writer.note(Happening(person.id, Note(lifecycle.CardsLooked(number))))
