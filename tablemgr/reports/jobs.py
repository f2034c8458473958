"""What pages ask of the records, as values that can cross to another process."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from tablemgr.audit.evidence.gather import gather
from tablemgr.games.registry import GAMES
from tablemgr.journal.record import Record
from tablemgr.odds.registry import odds_for
from tablemgr.refusal import Refusal
from tablemgr.reports.bookkeeping.signed import day_figures
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.output.exports import as_csv, as_xlsx
from tablemgr.reports.query import Query
from tablemgr.reports.reading.lag import Lag
from tablemgr.reports.reading.register import Register
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.recent import recent_rounds
from tablemgr.reports.replay.steps import replay
from tablemgr.reports.slips import slip_paper


class ReportJob(Struct, frozen=True, tag=True):
    name: str
    query: Query
    page: int = 1
    page_size: int = 100


class ExportJob(Struct, frozen=True, tag=True):
    name: str
    query: Query
    form: Literal["csv", "xlsx"]
    section: str = ""


class ReplayJob(Struct, frozen=True, tag=True):
    table: str
    round: int
    unshown: bool = False  # Whoever sets this has first recorded the look.


class RecentJob(Struct, frozen=True, tag=True):
    table: str


class SlipJob(Struct, frozen=True, tag=True):
    serial: str


class DayJob(Struct, frozen=True, tag=True):
    """The figures that a sign-off would record."""

    table: str
    day: str


class StrategyJob(Struct, frozen=True, tag=True):
    """A game's strategy card, which can take seconds to work out."""

    game: str
    rules: dict[str, Any]  # As the journal has them.


class EvidenceJob(Struct, frozen=True, tag=True):
    table: str
    round: int
    public_key: str  # Of the key that will sign it.


Job = ReportJob | ExportJob | ReplayJob | RecentJob | SlipJob | DayJob | StrategyJob | EvidenceJob


def answer(
    job: Job, records: Sequence[Record], lags: Sequence[Lag] = (), register: Register | None = None
) -> bytes:
    """JSON; or for an export, the file's name, a newline, and the file."""
    if isinstance(job, ReportJob | ExportJob):
        # Every role that reads reports is also in the count team.
        report = run_report(job.name, records, job.query, blind=True, lags=lags, register=register)
        if isinstance(job, ReportJob):
            return msgspec.json.encode(report.page(job.page, job.page_size))
        file = as_csv(report, job.section) if job.form == "csv" else as_xlsx(report)
        days = dict.fromkeys((report.first_day, report.last_day))
        parts = (
            "TRAINING" if report.training else "",
            report.name,
            job.section if job.form == "csv" else "",
            *days,
            "INCOMPLETE" if report.behind else "",
            "UNVERIFIED" if any(head.problem for head in report.heads) else "",
        )
        return f"{'_'.join(filter(None, parts))}.{job.form}\n".encode() + file
    if isinstance(job, StrategyJob):
        card = odds_for(GAMES[job.game].from_journal(job.rules)).strategy_card
        return msgspec.json.encode(card.html() if card else "")
    sources = [Source(record) for record in records]
    if isinstance(job, SlipJob):
        return msgspec.json.encode(slip_paper(sources, job.serial))
    if isinstance(job, ReplayJob):
        return msgspec.json.encode(replay(sources, job.table, job.round, unshown=job.unshown))
    for source in sources:
        if source.table == job.table and isinstance(job, EvidenceJob):
            gathered = gather(source.record, number=job.round, public_key=job.public_key)
            return msgspec.json.encode(gathered)
        if source.table == job.table and isinstance(job, DayJob):
            return msgspec.json.encode(day_figures(source.record, job.day))
        if source.table == job.table:
            return msgspec.json.encode(recent_rounds(source))
    raise Refusal(f"There is no table {job.table[:40]}", "not-found")
