"""A table's own journal behind the report pages, read by its worker."""

import msgspec

from tablemgr.audit.evidence.file import Evidence
from tablemgr.audit.evidence.gather import Gathered
from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle
from tablemgr.pit.roles import Person
from tablemgr.reports.jobs import EvidenceJob, Job
from tablemgr.service.folder import load_key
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
        self._folder = table.folder

    def ask(self, job: Job) -> bytes:
        return self.worker.ask(job)

    def note_look(self, person: Person, table: str, number: int) -> None:
        self._writer.note(Happening(person.id, Note(lifecycle.CardsLooked(number))))

    def evidence(self, person: Person, table: str, number: int) -> Evidence:
        key = load_key(self._folder)
        job = EvidenceJob(table, number, chain.public_hex(key))
        gathered = msgspec.json.decode(self.ask(job), type=Gathered)
        for looked_at in gathered.looks:
            self.note_look(person, table, looked_at)
        return gathered.issue(person.id, key)
