"""How the report pages reach the records: a table's own, or all those of a floor."""

from functools import partial
from typing import Protocol, TypeVar

import msgspec
from flask import current_app, render_template

from tablemgr.audit.evidence.file import Evidence
from tablemgr.pit.roles import Person
from tablemgr.reports.jobs import Job
from tablemgr.reports.sheet import FIGURES, shown
from tablemgr.web.shared.app import current_person
from tablemgr.web.shared.session import current_entrance

Answer = TypeVar("Answer")


class Archive(Protocol):
    """An app that serves `sheets.routes` and `replays.routes` keeps one as "archive"."""

    @property
    def name(self) -> str:
        """For the bar at the top of a page."""

    @property
    def training(self) -> bool:
        """For a page that has no report to say so."""

    def ask(self, job: Job) -> bytes:
        """What `jobs.answer` gives. Raises Refusal or BadInput."""

    def note_look(self, person: Person, table: str, number: int) -> None:
        """Record that an auditor sees a round's unshown cards. Raises Refusal if it cannot."""

    def evidence(self, person: Person, table: str, number: int) -> Evidence:
        """A round's evidence, once the auditor's look at its unshown cards is recorded."""


def archive() -> Archive:
    found: Archive = current_app.extensions["archive"]
    return found


def ask_archive(job: Job, answer: type[Answer]) -> Answer:
    return msgspec.json.decode(archive().ask(job), type=answer)


def page(template: str, *, training: bool, whole_chips: bool = False, **values: object) -> str:
    person = current_person()
    return render_template(
        template,
        training=training,
        place=archive().name,
        person=person,
        pages=current_entrance().pages(person),
        shown=partial(shown, whole_chips=whole_chips),
        FIGURES=FIGURES,
        **values,
    )
